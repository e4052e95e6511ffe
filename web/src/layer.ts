// The canvas that stands in for an element's picture. It is in the page only while the water moves.
//
// It hangs from an anchor of no size in the element's own flow, so the browser scrolls, clips, transforms and stacks
// it as it does the element. The element stays, with its shadow, its events and its controls.

import { type Box, middleOf, parentOf, stepInside } from "./box.js";

type Styles = Record<string, string>;

/** What the canvas takes from an element that it lies beside. */
const SHARED = ["padding", "opacity", "filter", "clipPath", "mask", "mixBlendMode", "transform", "transformOrigin", "rotate", "scale"] as const;

/** Those that rules such as `:first-child` usually change. */
const WATCHED = ["display", "color", "backgroundColor", "borderColor", "borderRadius", "boxShadow", "opacity", "filter", "fontWeight"] as const;

/** The look and the place of what is in and round `parent`. */
function survey(parent: Element, anchor: Element): string {
  const describe = (element: Element): unknown[] => {
    const style = getComputedStyle(element);
    return [Object.values(element.getBoundingClientRect().toJSON()), WATCHED.map((name) => style[name])];
  };
  const some = (selector: string): Element[] => [...parent.querySelectorAll(selector)].filter((each) => each !== anchor).slice(0, 60);
  return [parent, ...some("*"), ...some(":scope > *"), ...[...parent.children].filter((each) => each !== anchor).slice(-2)].map(describe).join();
}

/** Unlike a style attribute, these changes stack, and nobody else's code overwrites them or sees them. */
function restyle(element: Element, styles: Styles): Animation {
  const animation = element.animate([styles, styles], { duration: 1e9 });
  animation.pause();
  return animation;
}

export class Layer {
  #anchor = document.createElement("minamo-layer");
  /** The background layers that lie over the picture. */
  #veil = document.createElement("div");
  #changes: Animation[] = [];
  #offset = [0, 0];

  constructor(
    private readonly element: HTMLElement,
    readonly canvas: HTMLCanvasElement,
    private readonly isBackground: boolean,
  ) {
    this.#anchor.setAttribute("aria-hidden", "true");
    this.#anchor.attachShadow({ mode: "open" }).append(canvas, ...(isBackground ? [this.#veil] : []));
  }

  get isShown(): boolean {
    return this.#anchor.parentNode === (this.isBackground ? this.element : this.element.parentNode ?? undefined);
  }

  /** Puts the canvas in place of the picture, or follows the element if it is there. */
  show(box: Box, veil = "none"): void {
    const { element, canvas, isBackground } = this;
    const style = getComputedStyle(element);
    if (!this.isShown) {
      this.hide();
      this.#insert(style);
      // Beside the element, the canvas may be painted first, so it has the background and the border too.
      const { background, borderColor, borderStyle } = style;
      Object.assign(canvas.style, isBackground ? { border: "solid transparent" } : { background, borderColor, borderStyle });
      // The page's own background reaches beyond the body's box.
      const isAlone = veil === "none" && element !== document.body && !style.backgroundImage.includes("), ");
      const hidden = isBackground ? { isolation: "isolate", ...(isAlone && { backgroundImage: "none" }) } : { objectPosition: "-1e6px 0", background: "none", borderColor: "transparent" };
      this.#changes.push(restyle(element, hidden as Styles));
    }
    const { borderWidth, borderRadius } = style;
    const shape = { display: "block", borderWidth, borderRadius, width: `${box.width}px`, height: `${box.height}px` };
    Object.assign(canvas.style, shape, { visibility: style.visibility === "hidden" ? "hidden" : "inherit" });
    if (!isBackground) SHARED.forEach((name) => (canvas.style[name] = style[name]));

    const [to, from] = [middleOf(element), middleOf(canvas)];
    const step = stepInside(this.#anchor, to[0] - from[0], to[1] - from[1]);
    const [x, y] = (this.#offset = this.#offset.map((offset, axis) => (Math.abs(step[axis]) > 0.02 ? offset + step[axis] : offset)));
    canvas.style.margin = `${y}px 0 0 ${x}px`;
    if (isBackground) Object.assign(this.#veil.style, { border: "solid transparent" }, shape, { position: "absolute", left: `${x}px`, top: `${y}px`, backgroundImage: veil });
  }

  hide(): void {
    this.#anchor.remove();
    this.#changes.splice(0).forEach((change) => change.cancel());
  }

  /** Takes the first place and manner for the anchor that changes nothing round it. */
  #insert(style: CSSStyleDeclaration): void {
    const { element, isBackground } = this;
    const [anchor, parent] = [this.#anchor, isBackground ? element : (element.parentElement ?? parentOf(element)!)];
    let container = isBackground ? element : parentOf(element)!;
    while (getComputedStyle(container).display === "contents") container = parentOf(container)!;
    const around = getComputedStyle(container);

    const isLifted = style.position !== "static" || style.transform !== "none" || style.opacity !== "1";
    const level = isBackground ? "position:relative;z-index:-1" : `position:${isLifted ? "relative" : "static"};z-index:${style.zIndex}`;
    const gap = (length: string): number => (around.display.includes("flex") && parseFloat(length)) || 0;
    const flowing = `float:left;flex:none;order:${style.order};margin:0 ${-gap(around.columnGap)}px ${-gap(around.rowGap)}px 0;${level}`;
    // In a grid, even an item of no size takes a cell. Out of the flow, it is clipped and scrolled only as what holds it is.
    const manners: [string, Styles?][] = [[flowing], [`${level};position:absolute`, around.position === "static" ? { position: "relative" } : {}], [`${level};position:absolute`]];
    if (!isBackground && ["fixed", "absolute"].includes(style.position)) manners.unshift([`${level};position:${style.position}`]);
    const ends = [() => parent.append(anchor), () => parent.prepend(anchor)];
    const places = isBackground ? ends : [() => element.before(anchor), () => element.after(anchor), ...ends];

    const before = survey(parent, anchor);
    for (const [manner, holding] of manners) {
      const rules = `all:initial;display:block;direction:ltr;visibility:inherit;pointer-events:none;width:0;height:0;${manner}`;
      anchor.style.cssText = rules.replace(/;|$/g, "!important;");
      const change = holding && restyle(container, holding);
      const fits = (place: () => void): boolean => (place(), survey(parent, anchor) === before);
      if (places.some(fits)) return void (change && this.#changes.push(change));
      change?.cancel();
    }
    places[0]();
  }
}
