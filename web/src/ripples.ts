import { type Connection, connect } from "./backend.js";
import { Overlay } from "./overlay.js";
import { type Effect, type Params, declarations } from "./params.js";
import { checkReadable, fit, ready } from "./picture.js";
import { LIFT, PRESS, listen } from "./pointers.js";
import type { Backend, Options, Settings, Source } from "./types.js";

/** After a stall, the clock moves on by no more than this many seconds. */
const LONGEST_FRAME = 0.25;

/** The finger of `drop`. The mouse is 0, and real fingers start at 2. */
const SCRIPT = 1;

/** An effect on an element. */
export class Ripples<E extends Effect> {
  /** The frames drawn so far. It stands still while the effect is calm, paused, off screen or hidden. */
  frames = 0;
  #live?: Connection & { overlay: Overlay };
  #settings: Settings<E> = {};
  #scratch = document.createElement("canvas");
  #stopped = new AbortController();
  #lessMotion = matchMedia("(prefers-reduced-motion: reduce)");
  #request = 0;
  #seconds = 0;
  /** When the last frame was drawn; undefined if the effect has rested since. */
  #lastFrame?: number;
  #paused = false;
  #onScreen = true;
  /** Whether the picture has to be fitted and copied again. */
  #stale = true;

  private constructor(
    private readonly element: Source,
    private readonly source: Source,
    private readonly options: Options<E>,
  ) {}

  /** @internal */
  static async mount<E extends Effect>(element: Source, options: Options<E>): Promise<Ripples<E>> {
    const { effect = "click-wave", image, fit, interactive, live, reducedMotion, backend, ...settings } = options;
    if (!Object.hasOwn(declarations, effect)) {
      throw new TypeError(`there is no effect \`${effect}\`; choose from ${Object.keys(declarations).join(", ")}`);
    }
    const ripples = new Ripples(element, await ready(image ?? element), options);
    try {
      await ripples.#connect();
      ripples.set(settings as Settings<E>);
      ripples.#watch();
      ripples.#draw(performance.now());
    } catch (error) {
      ripples.destroy();
      throw error;
    }
    return ripples;
  }

  /** What it draws with; undefined while it recovers from a lost context, and once destroyed. */
  get backend(): Backend | undefined {
    return this.#live?.backend;
  }

  /** Touches the point `u` across and `v` down the element, each from 0 to 1. */
  drop(u: number, v: number): void {
    if (!Number.isFinite(u) || !Number.isFinite(v)) throw new TypeError(`a drop needs two numbers, not ${u} and ${v}`);
    this.#pointer(PRESS, SCRIPT, u, v);
    this.#pointer(LIFT, SCRIPT, u, v);
  }

  /** Changes parameters, or the preset. A wrong name or value throws, and changes nothing. */
  set(settings: Settings<E>): void {
    const merged = { ...(settings.preset ? {} : this.#settings), ...settings } as Settings<E>;
    const { preset = "default", effect, ...params } = merged;
    const own = this.options.effect ?? "click-wave";
    if (effect && effect !== own) throw new TypeError(`these settings are for ${effect}, not for ${own}`);
    const given = Object.entries(params).filter(([, value]) => value !== undefined);
    this.#live?.session.configure(preset, given.map(([name]) => name), given.map(([, value]) => String(value)));
    this.#settings = merged;
    this.#wake();
  }

  /** The current value of a parameter. */
  get<Name extends keyof Params[E] & string>(name: Name): Params[E][Name] | undefined {
    return this.#live && JSON.parse(this.#live.session.get(name));
  }

  /** Freezes the waves. */
  pause(): void {
    this.#paused = true;
  }

  play(): void {
    this.#paused = false;
    this.#wake();
  }

  /** Reads the picture and the element's place again. Loads, resizes and videos need no call. */
  refresh(): void {
    this.#stale = true;
    this.#wake();
  }

  /** Removes the effect, frees its GPU context, and leaves the element as it was. */
  destroy(): void {
    this.#stopped.abort();
    this.#disconnect();
    this.#scratch.width = 0;
  }

  async #connect(): Promise<void> {
    const connection = await connect(this.options.effect ?? "click-wave", this.options.backend, () => this.#recover());
    if (this.#stopped.signal.aborted) return connection.close();
    this.#live = { ...connection, overlay: new Overlay(this.element, connection.canvas) };
    this.#seconds = 0;
    this.set(this.#settings);
    this.refresh();
  }

  #disconnect(): void {
    cancelAnimationFrame(this.#request);
    this.#request = 0;
    this.#live?.overlay.remove();
    this.#live?.close();
    this.#live = undefined;
  }

  /** The still picture shows meanwhile, and stays if the GPU does not come back. */
  #recover(): void {
    this.#disconnect();
    const retry = (): void => void (this.#stopped.signal.aborted || this.#connect().catch(reportError));
    // In sight only, or a page with more effects than the browser has contexts would take them from each other.
    setTimeout(() => (this.#onScreen ? retry() : this.#recover()), 500);
  }

  #watch(): void {
    const { element, source } = this;
    const { signal } = this.#stopped;
    const refresh = (): void => this.refresh();
    const resized = new ResizeObserver(refresh);
    for (const watched of [element, element.parentElement ?? element]) resized.observe(watched);
    const scrolled = new IntersectionObserver((entries) => {
      this.#onScreen = entries.at(-1)!.isIntersecting;
      refresh();
    });
    scrolled.observe(element);
    signal.addEventListener("abort", () => [resized, scrolled].forEach((observer) => observer.disconnect()));

    for (const type of ["play", "seeked"]) source.addEventListener(type, refresh, { signal });
    for (const type of ["load", "loadeddata"]) source.addEventListener(type, () => this.#reload(), { signal });
    addEventListener("resize", refresh, { signal });
    document.addEventListener("visibilitychange", refresh, { signal });
    this.#lessMotion.addEventListener("change", refresh, { signal });
    const watchRatio = (): void => {
      refresh();
      matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", watchRatio, { once: true, signal });
    };
    watchRatio();

    const report = (action: number, finger: number, x: number, y: number): void => {
      const box = this.#live?.canvas.getBoundingClientRect();
      if (box?.width && box.height) this.#pointer(action, finger, (x - box.left) / box.width, (y - box.top) / box.height);
    };
    const hovers = (this.options.effect ?? "click-wave") === "click-wave";
    if (this.options.interactive ?? true) listen(element, hovers, report, signal);
  }

  #reload(): void {
    try {
      checkReadable(this.source);
      this.refresh();
    } catch (error) {
      this.destroy();
      reportError(error);
    }
  }

  get #keepsStill(): boolean {
    return this.#lessMotion.matches && this.options.reducedMotion !== "ignore";
  }

  #pointer(action: number, finger: number, u: number, v: number): void {
    const asleep = this.#paused || this.#keepsStill || !this.#onScreen || document.hidden;
    if (asleep && (action !== LIFT || finger === SCRIPT)) return;
    this.#live?.session.pointer(action, finger, u, v, this.#timeAt(performance.now()));
    this.#wake();
  }

  #timeAt(now: number): number {
    const elapsed = this.#paused ? 0 : (now - (this.#lastFrame ?? now)) / 1000;
    return this.#seconds + Math.min(Math.max(elapsed, 0), LONGEST_FRAME);
  }

  #wake(): void {
    if (!this.#live) return;
    this.#request ||= requestAnimationFrame((now) => {
      this.#request = 0;
      this.#draw(now);
    });
  }

  #draw(now: number): void {
    this.#seconds = this.#timeAt(now);
    this.#lastFrame = undefined;
    const { source } = this;
    if (!this.#live || !this.#onScreen || document.hidden) return;
    const { session, overlay } = this.#live;
    // A picture given as `image` has no element to fall back on, so it is drawn still.
    if (this.#keepsStill && source === this.element) return overlay.hide();

    const moving = this.options.live || (source instanceof HTMLVideoElement && !source.paused && !source.ended);
    if (this.#stale || moving) {
      const [width, height] = overlay.place();
      const ratio = Math.min(devicePixelRatio, session.longest_side() / Math.max(width, height));
      const size = { width: Math.round(width * ratio), height: Math.round(height * ratio) };
      if (!(size.width > 0 && size.height > 0)) return overlay.hide();
      if (size.width !== this.#scratch.width || size.height !== this.#scratch.height) Object.assign(this.#scratch, size);
      const { objectFit, objectPosition } = getComputedStyle(this.element);
      fit(this.#scratch, source, this.options.fit ?? objectFit, objectPosition, ratio);
      session.show(this.#scratch);
      this.#stale = false;
    }
    const calm = session.frame(this.#seconds);
    overlay.show();
    this.frames++;
    if (moving || !(calm || this.#paused || this.#keepsStill)) {
      this.#lastFrame = now;
      this.#wake();
    }
  }
}
