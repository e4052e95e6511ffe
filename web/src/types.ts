import type { Effect, Params, Presets } from "./params.js";

/** What an effect can lie on. */
export type Source = HTMLImageElement | HTMLVideoElement | HTMLCanvasElement;

export type Backend = "webgpu" | "webgl";

/** What can change while an effect runs. */
export type Settings<E extends Effect> = Partial<Params[E]> & {
  /** The default is `click-wave`. It cannot change once the effect runs. */
  effect?: E;
  /** A built-in preset. It replaces the parameters that were set before. */
  preset?: Presets[E];
  /** A sea's camera, which circles a point on the water. Its angles are in degrees, and its distance in metres. */
  camera?: [yaw: number, pitch: number, distance: number];
};

export type Options<E extends Effect> = Settings<E> & {
  /** A picture, or its URL, to show in place of the element's own. */
  image?: Source | string;
  /** Where click-wave's water is: white, or in a cut-out whatever is opaque. It is stretched over the picture. */
  mask?: Source | string;
  /** What click-wave's waves bounce off, in the same way. */
  obstacles?: Source | string;
  /** A panorama for water to mirror, twice as wide as it is high. */
  sky?: Source | string;
  /** How the picture fills the element. The default is the element's `object-fit` or `background-size`. */
  fit?: "cover" | "contain" | "fill";
  /** Whether the mouse and fingers disturb it. The default is true. */
  interactive?: boolean;
  /** Reads a canvas again in every frame, for one that is animated. */
  live?: boolean;
  /** By default the picture stays still for people who ask for reduced motion. */
  reducedMotion?: "respect" | "ignore";
  /** Tries only this back end. */
  backend?: Backend;
};
