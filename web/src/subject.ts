// What an element shows: its own picture, its poster, its background, or a picture given in its place.

import { type Fit, backgroundOf, isSource, load, ready } from "./picture.js";
import type { Source } from "./types.js";

export class Subject {
  readonly isBackground: boolean;
  /** The background layers over the picture. */
  veil = "none";
  #fit: Fit = { size: "fill", position: "50% 50%" };
  /** A poster or a background, and its URL. */
  #fetched?: [string, HTMLImageElement];

  /** `onChange` is called when a picture has arrived. */
  constructor(
    private readonly element: HTMLElement,
    readonly given: Source | undefined,
    private readonly onChange: () => void,
  ) {
    this.isBackground = !isSource(element);
  }

  /** Rejects if there is a picture that will never do. */
  async check(): Promise<void> {
    const { source } = this.read(true);
    if (!source) throw new TypeError(`minamo needs an <img>, a <video>, a <canvas> or a background image, and <${this.element.localName}> has none`);
    // A poster or a background from another origin is fetched a second time, with CORS.
    await ready(this.element instanceof HTMLVideoElement && !this.given ? this.element : source);
  }

  /** While the layer shows, the element's own styles are covered, and those last seen count. */
  read(stylesAreOwn: boolean): { source?: Source; fit: Fit } {
    const { element, given } = this;
    const style = getComputedStyle(element);
    let url = this.#fetched?.[0];
    if (isSource(element)) {
      this.#fit = { size: style.objectFit, position: stylesAreOwn ? style.objectPosition : this.#fit.position };
      const showsPoster = element instanceof HTMLVideoElement && element.paused && !element.played.length && !element.currentTime;
      url = showsPoster ? element.poster : undefined;
    } else {
      const background = backgroundOf(style);
      if (stylesAreOwn || background.url) [url, this.veil] = [background.url, background.veil];
      this.#fit = url ? background.fit : { size: "cover", position: "50% 50%" };
    }
    if (given || !url) return { source: given ?? (isSource(element) ? element : undefined), fit: this.#fit };
    if (url !== this.#fetched?.[0]) {
      this.#fetched = [url, load(url)];
      this.#fetched[1].onload = this.onChange;
    }
    return { source: this.#fetched[1], fit: this.#fit };
  }
}
