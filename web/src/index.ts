import { located } from "./backend.js";
import { Ripples } from "./ripples.js";
import type { Effect, Params, Presets } from "./params.js";
import type { Options } from "./types.js";

export type { Effect, Params, Presets } from "./params.js";
export { declarations } from "./params.js";
export type { Backend, Options, Settings, Source } from "./types.js";
export type { Ripples };

/** Reads the text of a preset file, as the studio saves it, into options for `minamo` or `set`. */
export async function readPreset<E extends Effect>(text: string): Promise<Params[E] & { effect: E; preset: Presets[E] }> {
  const build = await import("./presets.js");
  await build.default({ module_or_path: located(new URL("./presets_bg.wasm", import.meta.url)) });
  return JSON.parse(build.read_preset(text));
}

/**
 * Puts an effect on an image, a video, a canvas, or an element's background image.
 *
 * Where the browser can draw it with neither WebGPU nor WebGL2, the element stays as it is and the promise rejects
 * with the reason.
 */
export async function minamo<E extends Effect = "click-wave">(
  element: HTMLElement | string,
  options: Options<E> = {},
): Promise<Ripples<E>> {
  const found = typeof element === "string" ? document.querySelector(element) : element;
  if (!(found instanceof HTMLElement)) throw new TypeError(`minamo needs an element, and ${String(element)} is none`);
  return Ripples.mount(found, options);
}

/** Fills a canvas, or the background of any element, with the open sea in 3D. Dragging turns the camera. */
export function sea(element: HTMLElement | string, options: Options<"water"> = {}): Promise<Ripples<"water">> {
  return minamo(element, { preset: "ocean", camera: [0, 10, 17], ...options, effect: "water" });
}
