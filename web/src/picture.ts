// The browser decodes the picture and fits it, at the size that it is shown, on a 2D canvas.

import type { Source } from "./types.js";

/** How CSS lays a picture in a box. */
export interface Fit {
  /** A value of `object-fit` or `background-size`. */
  size: string;
  position: string;
  repeat?: string;
  /** Whether its pixels stay square when it is enlarged. */
  isHard?: boolean;
}

export function isSource(element: unknown): element is Source {
  return element instanceof HTMLImageElement || element instanceof HTMLVideoElement || element instanceof HTMLCanvasElement;
}

/** Zero while it has no picture. */
export function sizeOf(source: Source): [number, number] {
  if (source instanceof HTMLImageElement) return [source.naturalWidth, source.naturalHeight];
  if (source instanceof HTMLCanvasElement) return [source.width, source.height];
  return source.readyState < source.HAVE_CURRENT_DATA ? [0, 0] : [source.videoWidth, source.videoHeight];
}

export function load(url: string): HTMLImageElement {
  return Object.assign(new Image(), { crossOrigin: "", src: url });
}

/** Rejects if the picture is broken or may not be read. It waits only for an image that is on its way. */
export async function ready(source: Source | string): Promise<Source> {
  const element = typeof source === "string" ? load(source) : source;
  const failed = (url: string): Error => new Error(`minamo cannot load ${url}`);
  if (element instanceof HTMLImageElement) {
    if (!element.complete && element.loading !== "lazy") {
      await new Promise((resolve) => ["load", "error"].forEach((type) => element.addEventListener(type, resolve, { once: true })));
    }
    if (element.complete && element.loading !== "lazy" && element.src && !element.naturalWidth) throw failed(element.src);
  } else if (element instanceof HTMLVideoElement && element.error) {
    throw failed(element.currentSrc);
  }
  checkReadable(element);
  return element;
}

export function checkReadable(source: Source): void {
  const context = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true })!;
  if (!sizeOf(source).includes(0)) context.drawImage(source, 0, 0, 1, 1, 0, 0, 1, 1);
  try {
    context.getImageData(0, 0, 1, 1);
  } catch {
    throw new Error("minamo cannot read a picture from another origin; serve it with CORS, and set `crossorigin` on it");
  }
}

/** Splits a CSS list at `separator`, outside brackets and quotes. */
function split(list: string, separator: string): string[] {
  const parts = [""];
  let depth = 0;
  for (const token of list.match(/"(?:\\.|[^"])*"|./gs) ?? []) {
    depth += Number(token === "(") - Number(token === ")");
    if (token === separator && !depth) parts.push("");
    else parts[parts.length - 1] += token;
  }
  return parts.map((part) => part.trim());
}

/** The first picture in a CSS background, and the layers over it. */
export function backgroundOf(style: CSSStyleDeclaration): { url?: string; fit: Fit; veil: string } {
  const layers = split(style.backgroundImage, ",");
  const index = layers.findIndex((layer) => layer.startsWith("url("));
  const [size, position, repeat] = [style.backgroundSize, style.backgroundPosition, style.backgroundRepeat]
    .map((list) => split(list, ","))
    .map((values) => values[Math.max(index, 0) % values.length]);
  const url = layers[index]?.slice(5, -2).replace(/\\(.)/g, "$1");
  return { url, fit: { size, position, repeat }, veil: layers.slice(0, Math.max(index, 0)).join() || "none" };
}

/** A computed length, whose percentages are of `whole`. */
function length(text: string, whole: number): number {
  const terms = [...text.replace(/- /g, "-").matchAll(/(-?[\d.]+(?:e[+-]?\d+)?)(%?)/g)];
  return terms.reduce((sum, [, number, percent]) => sum + Number(number) * (percent ? whole / 100 : 1), 0);
}

/** The size at which CSS shows a picture of size `own` in a box of size `box`. */
export function shownSize(own: number[], box: number[], fit: Fit): number[] {
  const ratios = box.map((side, axis) => side / own[axis]);
  const contain = Math.min(...ratios);
  const [across = "auto", down = "auto"] = split(fit.size === "fill" ? "100% 100%" : fit.size, " ");
  const named = { cover: Math.max(...ratios), contain, none: 1, "scale-down": Math.min(contain, 1) }[across];
  const scales = [across, down].map((side, axis) => named ?? (side === "auto" ? undefined : length(side, box[axis]) / own[axis]));
  return own.map((side, axis) => side * (scales[axis] ?? scales[1 - axis] ?? 1));
}

/** Draws `source` where CSS would draw a picture of size `own` in a box of size `box`, which the canvas covers. */
export function draw(canvas: HTMLCanvasElement, source: Source, own: number[], box: number[], fit: Fit): void {
  const context = canvas.getContext("2d")!;
  context.reset();
  if (sizeOf(source).includes(0)) return;
  const size = shownSize(own, box, fit);

  const repeats = split({ "repeat-x": "repeat no", "repeat-y": "no repeat" }[fit.repeat ?? ""] ?? fit.repeat ?? "no", " ");
  const [xs, ys] = split(fit.position, " ").map((at, axis) => {
    const [start, step] = [length(at, box[axis] - size[axis]), Math.max(size[axis], 1)];
    if ((repeats[axis] ?? repeats[0]).startsWith("no")) return [start];
    return Array.from({ length: Math.ceil(box[axis] / step) + 1 }, (_, index) => start + (index - Math.ceil(start / step)) * step);
  });
  [context.imageSmoothingEnabled, context.imageSmoothingQuality] = [!fit.isHard, "high"];
  context.scale(canvas.width / box[0], canvas.height / box[1]);
  for (const y of ys) for (const x of xs) context.drawImage(source, x, y, size[0], size[1]);
}

export function bytesOf(canvas: HTMLCanvasElement): Uint8Array {
  return new Uint8Array(canvas.getContext("2d")!.getImageData(0, 0, canvas.width, canvas.height).data.buffer);
}

/** The RGBA bytes of a picture, stretched to this width over height. */
export async function pixels(picture: Source | string, aspect: number): Promise<Uint8Array> {
  const source = await ready(picture);
  const height = Math.min(sizeOf(source)[1], 2048);
  const canvas = Object.assign(document.createElement("canvas"), { width: height * aspect, height });
  canvas.getContext("2d")!.drawImage(source, 0, 0, canvas.width, height);
  return bytesOf(canvas);
}
