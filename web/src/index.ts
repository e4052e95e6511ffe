import { Ripples } from "./ripples.js";
import type { Effect, Params, Presets } from "./params.js";
import type { Options, Source } from "./types.js";

export type { Effect, Params, Presets } from "./params.js";
export { declarations } from "./params.js";
export type { Backend, Options, Settings, Source } from "./types.js";
export type { Ripples };

/** Reads the text of a preset file, as the studio saves it, into options for `minamo` or `set`. */
export async function readPreset<E extends Effect>(text: string): Promise<Params[E] & { effect: E; preset: Presets[E] }> {
  const build = await import("./presets.js");
  await build.default();
  return JSON.parse(build.read_preset(text));
}

/**
 * Puts an effect on an image, a video or a canvas.
 *
 * Where the browser can draw it with neither WebGPU nor WebGL2, the element stays as it is and the promise rejects
 * with the reason.
 */
export async function minamo<E extends Effect = "click-wave">(
  element: Source | string,
  options: Options<E> = {},
): Promise<Ripples<E>> {
  const found = typeof element === "string" ? document.querySelector(element) : element;
  if (!(found instanceof HTMLImageElement || found instanceof HTMLVideoElement || found instanceof HTMLCanvasElement)) {
    throw new TypeError(`minamo needs an <img>, a <video> or a <canvas>, and ${String(element)} is none`);
  }
  return Ripples.mount(found, options);
}
