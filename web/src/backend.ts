// Finds a back end that works, and fetches its build and no other. All effects of one build share one device.

import type { Effect } from "./params.js";
import type { Backend } from "./types.js";
import type * as Module from "./webgpu.js";

export interface Connection {
  backend: Backend;
  build: typeof Module;
  gpu: Module.Gpu;
  /** Sends `lost` once, after which it draws no more. */
  events: EventTarget;
  /** Runs `draw`, brings its frame to `canvas`, and resolves if the GPU had no complaint. */
  present(canvas: HTMLCanvasElement, draw: () => void): Promise<void>;
}

interface Device {
  lost: Promise<unknown>;
  pushErrorScope(filter: "validation"): void;
  popErrorScope(): Promise<{ message: string } | null>;
}

/** Vite 7 and older serve a copy of this code from a folder of their own, and leave its files behind. */
export const located = (url: URL): string => url.href.replace(/\/\.vite\/deps\//, "/minamo/dist/");

// Water is larger than the other three effects together, so it has builds of its own.
const modules = {
  webgpu: () => [import("./webgpu.js"), new URL("./webgpu_bg.wasm", import.meta.url)] as const,
  webgl: () => [import("./webgl.js"), new URL("./webgl_bg.wasm", import.meta.url)] as const,
  "webgpu-water": () => [import("./webgpu-water.js"), new URL("./webgpu-water_bg.wasm", import.meta.url)] as const,
  "webgl-water": () => [import("./webgl-water.js"), new URL("./webgl-water_bg.wasm", import.meta.url)] as const,
};
type Build = keyof typeof modules;

const connections: Partial<Record<Build, Promise<Connection>>> = {};

async function open(backend: Backend, name: Build): Promise<Connection> {
  const own = new OffscreenCanvas(1, 1);
  if (backend === "webgpu") {
    const gpu = (navigator as { gpu?: { requestAdapter(): Promise<unknown> } }).gpu;
    if (!(await gpu?.requestAdapter())) throw new Error("this browser has no adapter");
  } else if (!own.getContext("webgl2", { antialias: false, depth: false })) {
    throw new Error("this browser gives no context");
  }
  const [code, wasm] = modules[name]();
  const build = (await code) as typeof Module;
  await build.default({ module_or_path: located(wasm) });
  const [gpu, events] = [await build.Gpu.open(own), new EventTarget()];
  const device = gpu.device() as Device | undefined;
  const lose = (): void => {
    delete connections[name];
    events.dispatchEvent(new Event("lost"));
  };
  void device?.lost.then(lose);
  own.addEventListener("webglcontextlost", lose);

  const present = async (canvas: HTMLCanvasElement, draw: () => void): Promise<void> => {
    device?.pushErrorScope("validation");
    let checked: Promise<{ message: string } | null> | undefined;
    try {
      draw();
    } finally {
      checked = device?.popErrorScope();
    }
    if (!device) {
      const { width, height } = own;
      if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
      canvas.getContext("bitmaprenderer")!.transferFromImageBitmap(own.transferToImageBitmap());
    }
    const error = await checked;
    if (error) throw new Error(error.message);
  };
  return { backend, build, gpu, events, present };
}

export async function connect(effect: Effect, only: Backend | undefined): Promise<Connection> {
  const reasons: string[] = [];
  for (const backend of only ? [only] : (["webgpu", "webgl"] as const)) {
    const name: Build = effect === "water" ? `${backend}-water` : backend;
    try {
      return await (connections[name] ??= open(backend, name));
    } catch (error) {
      delete connections[name];
      reasons.push(`${backend === "webgpu" ? "WebGPU" : "WebGL2"}: ${error instanceof Error ? error.message : error}`);
    }
  }
  throw new Error(`minamo cannot draw here (${reasons.join("; ")})`);
}
