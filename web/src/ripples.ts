import { type Connection, connect, located } from "./backend.js";
import { type Box, boxOf, uvAt } from "./box.js";
import { Layer } from "./layer.js";
import { type Effect, type Params, declarations } from "./params.js";
import { bytesOf, checkReadable, draw, pixels, ready, shownSize, sizeOf } from "./picture.js";
import { LIFT, PRESS, listen } from "./pointers.js";
import { Subject } from "./subject.js";
import type { Backend, Options, Settings, Source } from "./types.js";
import type { Session, Tuning } from "./webgpu.js";

/** After a stall, the clock moves on by no more than this many seconds. */
const LONGEST_FRAME = 0.25;

/** The finger of `drop`. The mouse is 0, and real fingers start at 2. */
const SCRIPT = 1;

const NONE: Uint8Array = new Uint8Array();

/** What is fetched before the first frame. */
interface Inputs {
  image?: Source;
  stencils: (Source | undefined)[];
  sky: Uint8Array;
  normals: Uint8Array;
}

/** An effect on an element. */
export class Ripples<E extends Effect> {
  /** The frames drawn so far. It stands still while the effect is calm, paused, off screen or hidden. */
  frames = 0;
  #connection?: Connection;
  /** `isSound` once a frame has been drawn with no error. */
  #live?: { session: Session; layer: Layer; isSound: boolean };
  #build: Connection["build"];
  #tuning?: Tuning;
  #settings: Settings<E> = {};
  #hasHardPixels = false;
  #subject: Subject;
  #scratch = document.createElement("canvas");
  #stopped = new AbortController();
  #lessMotion = matchMedia("(prefers-reduced-motion: reduce)");
  #request = 0;
  #seconds = 0;
  /** When the last frame was drawn; undefined if the effect has rested since. */
  #lastFrame?: number;
  #paused = false;
  #onScreen = false;
  /** Whether the picture has to be fitted and copied again. */
  #stale = true;
  /** What the stencils were last fitted for. */
  #stenciled = "";

  private constructor(
    private readonly element: HTMLElement,
    private readonly options: Options<E>,
    private readonly inputs: Inputs,
    connection: Connection,
  ) {
    this.#subject = new Subject(element, inputs.image, () => this.refresh());
    this.#build = connection.build;
    this.#adopt(connection);
  }

  /** @internal */
  static async mount<E extends Effect>(element: HTMLElement, options: Options<E>): Promise<Ripples<E>> {
    const { effect = "click-wave", image, mask, obstacles, sky, fit, interactive, live, reducedMotion, backend, ...settings } = options;
    if (!Object.hasOwn(declarations, effect)) {
      throw new TypeError(`there is no effect \`${effect}\`; choose from ${Object.keys(declarations).join(", ")}`);
    }
    if ((mask ?? obstacles) && effect !== "click-wave") throw new TypeError("only click-wave takes a mask or obstacles");
    const [connection, [picture, ...stencils], [panorama = NONE, normals = NONE]] = await Promise.all([
      connect(effect, backend),
      Promise.all([image, obstacles, mask].map((source) => (source ? ready(source) : undefined))),
      effect === "water"
        ? Promise.all([
            pixels(sky ?? located(new URL("./small_sky.jpg", import.meta.url)), 2),
            pixels(located(new URL("./normal_map.png", import.meta.url)), 1),
          ])
        : [],
    ]);
    const ripples = new Ripples(element, options, { image: picture, stencils, sky: panorama, normals }, connection);
    try {
      ripples.set(settings as Settings<E>);
      if (!options.camera) await ripples.#subject.check();
      await ripples.#watch();
    } catch (error) {
      ripples.destroy();
      throw error;
    }
    return ripples;
  }

  /** What it draws with; undefined while it recovers from a lost context, and once destroyed. */
  get backend(): Backend | undefined {
    return this.#connection?.backend;
  }

  /** Touches the point `u` across and `v` down the element, each from 0 to 1. */
  drop(u: number, v: number): void {
    if (!Number.isFinite(u) || !Number.isFinite(v)) throw new TypeError(`a drop needs two numbers, not ${u} and ${v}`);
    this.#pointer(PRESS, SCRIPT, u, v);
    this.#pointer(LIFT, SCRIPT, u, v);
  }

  /** Changes parameters, or the preset. A wrong name or value throws, and changes nothing. */
  set(settings: Settings<E>): void {
    if (this.#stopped.signal.aborted) return;
    const merged = { ...(settings.preset ? { camera: this.#settings.camera } : this.#settings), ...settings } as Settings<E>;
    const { preset = "default", effect, camera, ...params } = merged;
    const own = this.options.effect ?? "click-wave";
    if (effect && effect !== own) throw new TypeError(`these settings are for ${effect}, not for ${own}`);
    if (camera && !(own === "water" && this.options.camera && camera.length === 3 && camera.every(Number.isFinite) && camera[2] > 0)) {
      throw new TypeError("a camera is [yaw, pitch, distance], and only a sea has one");
    }
    const given = Object.entries(params).filter(([, value]) => value !== undefined);
    const tuning = new this.#build.Tuning(own, preset, given.map(([name]) => name), given.map(([, value]) => String(value)));
    this.#tuning?.free();
    const hasHardPixels = own === "click-wave" && tuning.get("hard_pixels") === "true";
    this.#stale ||= hasHardPixels !== this.#hasHardPixels;
    [this.#tuning, this.#settings, this.#hasHardPixels] = [tuning, merged, hasHardPixels];
    if (settings.camera) this.#live?.session.look(...settings.camera);
    this.#wake();
  }

  /** The current value of a parameter. */
  get<Name extends keyof Params[E] & string>(name: Name): Params[E][Name] | undefined {
    return this.#tuning && JSON.parse(this.#tuning.get(name));
  }

  /** Freezes the waves. */
  pause(): void {
    this.#paused = true;
  }

  play(): void {
    this.#paused = false;
    this.#wake();
  }

  /** Reads the picture and the element's styles again. Loads, resizes and videos need no call. */
  refresh(): void {
    this.#stale = true;
    this.#wake();
  }

  /** Removes the effect, frees its GPU memory, and leaves the element as it was. */
  destroy(): void {
    this.#stopped.abort();
    this.#disconnect();
    this.#tuning?.free();
    [this.#tuning, this.#scratch.width] = [undefined, 0];
  }

  #adopt(connection: Connection): void {
    if (this.#stopped.signal.aborted) return;
    [this.#connection, this.#build] = [connection, connection.build];
    connection.events.addEventListener("lost", () => this.#recover(), { signal: this.#stopped.signal });
  }

  #disconnect(): void {
    cancelAnimationFrame(this.#request);
    this.#live?.layer.hide();
    this.#live?.session.free();
    [this.#request, this.#live, this.#connection] = [0, undefined, undefined];
  }

  /** The still picture shows meanwhile, and stays if the GPU does not come back. */
  #recover(): void {
    this.#disconnect();
    const retry = async (): Promise<void> => {
      if (this.#stopped.signal.aborted) return;
      this.#adopt(await connect(this.options.effect ?? "click-wave", this.options.backend));
      this.set({});
    };
    setTimeout(() => retry().catch(reportError), 500);
  }

  /** Resolves once the first frame, if one is due, has been drawn. */
  async #watch(): Promise<void> {
    const { element } = this;
    const { signal } = this.#stopped;
    const refresh = (): void => this.refresh();
    const [resized, restyled] = [new ResizeObserver(refresh), new MutationObserver(refresh)];
    resized.observe(element);
    restyled.observe(element, { attributes: true });
    const scrolled = new IntersectionObserver((entries) => {
      this.#onScreen = entries.at(-1)!.isIntersecting;
      refresh();
    });
    scrolled.observe(element);
    signal.addEventListener("abort", () => [resized, restyled, scrolled].forEach((observer) => observer.disconnect()));

    for (const type of ["play", "seeked", "load", "loadeddata"]) (this.inputs.image ?? element).addEventListener(type, refresh, { signal });
    addEventListener("resize", refresh, { signal });
    document.addEventListener("visibilitychange", refresh, { signal });
    this.#lessMotion.addEventListener("change", refresh, { signal });
    const watchRatio = (): void => {
      refresh();
      matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", watchRatio, { once: true, signal });
    };
    watchRatio();

    const report = (action: number, finger: number, x: number, y: number): void => {
      const [u, v] = uvAt(element, boxOf(element, this.#subject.isBackground), x, y);
      if (Number.isFinite(u + v)) this.#pointer(action, finger, u, v);
    };
    const hovers = (this.options.effect ?? "click-wave") === "click-wave";
    if (this.options.interactive ?? true) listen(element, hovers, report, signal);

    // The observer answers only after the next frame, and a `drop` may come before it.
    const { top, bottom, left, right } = element.getBoundingClientRect();
    this.#onScreen = bottom > 0 && top < innerHeight && right > 0 && left < innerWidth;
    await this.#draw(performance.now());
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
    if (!this.#connection) return;
    this.#request ||= requestAnimationFrame((now) => {
      this.#request = 0;
      const connection = this.#connection;
      this.#draw(now).catch((error: unknown) => {
        // A context that was lost in the middle of a frame is on its way back.
        if (connection !== this.#connection || (error instanceof DOMException && error.name !== "SecurityError")) return;
        this.destroy();
        reportError(error);
      });
    });
  }

  #start({ gpu, build }: Connection, tuning: Tuning): { session: Session; layer: Layer; isSound: boolean } {
    const [canvas, { camera }] = [document.createElement("canvas"), this.#settings];
    const session = new build.Session(gpu, canvas, tuning, Boolean(camera), this.inputs.sky, this.inputs.normals);
    if (camera) session.look(...camera);
    [this.#seconds, this.#stale, this.#stenciled] = [0, true, ""];
    return { session, layer: new Layer(this.element, canvas, this.#subject.isBackground), isSound: false };
  }

  /** Hands the session the picture as the element shows it. False if there is none yet. */
  #copyPicture({ gpu }: Connection, session: Session, layer: Layer, box: Box, isFresh: boolean): boolean {
    // Until it is shown again, the element's own styles can be read.
    if (isFresh) layer.hide();
    const { source, fit: usual } = this.#subject.read(!layer.isShown);
    const [scratch, sides, own] = [this.#scratch, [box.width, box.height], source ? sizeOf(source) : [0, 0]];
    const size = this.options.fit ?? usual.size;
    // Water that moves whole pixels is drawn at the picture's own size, and the browser enlarges it.
    const pixelsAcross = (this.#hasHardPixels && own[0] / shownSize(own, sides, { ...usual, size })[0]) || Infinity;
    const ratio = Math.min(devicePixelRatio, pixelsAcross, gpu.longest_side() / Math.max(...sides));
    const isPixelated = ["pixelated", "crisp-edges"].includes(getComputedStyle(this.element).imageRendering);
    const fit = { ...usual, size, isHard: isPixelated || ratio === pixelsAcross };
    layer.canvas.style.imageRendering = fit.isHard ? "pixelated" : "";
    const [width, height] = sides.map((side) => Math.max(Math.round(side * ratio), 1));
    if (width !== scratch.width || height !== scratch.height) Object.assign(scratch, { width, height });
    if (!this.#settings.camera) {
      if (!source || own.includes(0)) return false;
      if (isFresh) checkReadable(source);
      const fitted = JSON.stringify([width, height, own, fit]);
      if (this.inputs.stencils.some(Boolean) && this.#stenciled !== fitted) {
        const [obstacles, mask] = this.inputs.stencils.map((stencil) => (stencil ? (draw(scratch, stencil, own, sides, fit), bytesOf(scratch)) : NONE));
        session.set_stencils(width, obstacles, mask);
        this.#stenciled = fitted;
      }
      draw(scratch, source, own, sides, fit);
    }
    scratch.getContext("2d");
    session.show(scratch);
    return true;
  }

  async #draw(now: number): Promise<void> {
    this.#seconds = this.#timeAt(now);
    this.#lastFrame = undefined;
    const [connection, tuning, { element, inputs }] = [this.#connection, this.#tuning, this];
    if (!connection || !tuning || document.hidden) return;
    const box = boxOf(element, this.#subject.isBackground);
    // A sea, or a picture given as `image`, has no element to fall back on.
    const standsAlone = Boolean(inputs.image ?? this.#settings.camera);
    const isSeen = this.#onScreen && box.width > 0 && box.height > 0;
    if (!isSeen || (this.#keepsStill && !standsAlone)) return this.#live?.layer.hide();
    const live = (this.#live ??= this.#start(connection, tuning));
    const { session, layer } = live;

    const shown = inputs.image ?? element;
    const plays = Boolean(this.options.live) || (shown instanceof HTMLVideoElement && !shown.paused && !shown.ended);
    const isFresh = this.#stale || !layer.isShown;
    this.#stale = false;
    if ((isFresh || plays) && !this.#copyPicture(connection, session, layer, box, isFresh)) return layer.hide();
    let isCalm = false;
    const drawn = connection.present(layer.canvas, () => (isCalm = session.frame(tuning, this.#seconds)));
    this.frames++;
    const show = (): void => (isCalm && !standsAlone ? layer.hide() : layer.show(box, this.#subject.veil));
    if (live.isSound) show();
    if ((plays && (standsAlone || !isCalm)) || !(isCalm || this.#paused || this.#keepsStill)) {
      this.#lastFrame = now;
      this.#wake();
    }
    await drawn;
    if (!live.isSound && live === this.#live) {
      live.isSound = true;
      if (standsAlone || !isCalm) this.#wake();
    }
  }
}
