// The browser decodes the picture and fits it, at the size that it is shown, on a 2D canvas.

import type { Source } from "./types.js";

export function sizeOf(source: Source): [number, number] {
  if (source instanceof HTMLImageElement) return [source.naturalWidth, source.naturalHeight];
  return source instanceof HTMLVideoElement ? [source.videoWidth, source.videoHeight] : [source.width, source.height];
}

/** Resolves when `source` has a picture that may be read. */
export async function ready(source: Source | string): Promise<Source> {
  const element = typeof source === "string" ? Object.assign(new Image(), { crossOrigin: "", src: source }) : source;
  if (element instanceof HTMLImageElement) {
    await element.decode().catch(() => Promise.reject(new Error(`minamo cannot load ${element.src}`)));
  } else if (element instanceof HTMLVideoElement && element.readyState < element.HAVE_CURRENT_DATA) {
    await new Promise((resolve, reject) => {
      const fail = (): void => reject(new Error(`minamo cannot load ${element.currentSrc}`));
      if (element.error) fail();
      element.addEventListener("loadeddata", resolve, { once: true });
      element.addEventListener("error", fail, { once: true });
    });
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

/** Draws `source` as CSS would. `ratio` is canvas pixels for each CSS pixel. */
export function fit(canvas: HTMLCanvasElement, source: Source, how: string, position: string, ratio: number): void {
  const context = canvas.getContext("2d")!;
  const [width, height] = sizeOf(source);
  context.clearRect(0, 0, canvas.width, canvas.height);
  if (!width || !height) return;

  const [across, down] = [canvas.width / width, canvas.height / height];
  const contain = Math.min(across, down);
  const scale = { cover: Math.max(across, down), contain, none: ratio, "scale-down": Math.min(contain, ratio) }[how];
  const [w, h] = scale ? [width * scale, height * scale] : [canvas.width, canvas.height];
  const [x = "50%", y = "50%"] = position.includes("calc") ? [] : position.split(" ");
  const place = (at: string, room: number): number => parseFloat(at) * (at.endsWith("%") ? room / 100 : ratio);
  context.imageSmoothingQuality = "high";
  context.drawImage(source, place(x, canvas.width - w), place(y, canvas.height - h), w, h);
}
