// Finds a back end that works, and fetches its build and no other.

import type { Effect } from "./params.js";
import type { Backend } from "./types.js";
import type { Session } from "./webgpu.js";

export interface Connection {
  backend: Backend;
  canvas: HTMLCanvasElement;
  session: Session;
  /** Frees the session and its context at once, and reports no loss. */
  close(): void;
}

interface Device {
  lost: Promise<unknown>;
  destroy(): void;
}

// Water is larger than the other three effects together, so it has builds of its own.
const modules = {
  webgpu: () => import("./webgpu.js"),
  webgl: () => import("./webgl.js"),
  "webgpu-water": () => import("./webgpu-water.js"),
  "webgl-water": () => import("./webgl-water.js"),
};
type Build = keyof typeof modules;

const builds: Partial<Record<Build, Promise<typeof Session>>> = {};

async function load(name: Build): Promise<typeof Session> {
  const build = await modules[name]();
  await build.default();
  return build.Session;
}

function loseContext(context: WebGL2RenderingContext | null): void {
  context?.getExtension("WEBGL_lose_context")?.loseContext();
}

async function checkSupport(backend: Backend): Promise<void> {
  if (backend === "webgpu") {
    const gpu = (navigator as { gpu?: { requestAdapter(): Promise<unknown> } }).gpu;
    if (!(await gpu?.requestAdapter())) throw new Error("this browser has no adapter");
  } else {
    const context = document.createElement("canvas").getContext("webgl2");
    if (!context) throw new Error("this browser gives no context");
    loseContext(context);
  }
}

async function pixels(url: URL): Promise<Uint8Array> {
  const bitmap = await createImageBitmap(await (await fetch(url)).blob(), { colorSpaceConversion: "none" });
  const context = new OffscreenCanvas(bitmap.width, bitmap.height).getContext("2d")!;
  context.drawImage(bitmap, 0, 0);
  return new Uint8Array(context.getImageData(0, 0, bitmap.width, bitmap.height).data.buffer);
}

async function open(backend: Backend, effect: Effect, onLost: () => void): Promise<Connection> {
  await checkSupport(backend);
  const name: Build = effect === "water" ? `${backend}-water` : backend;
  const files = [new URL("./small_sky.jpg", import.meta.url), new URL("./normal_map.png", import.meta.url)];
  const [build, sky = new Uint8Array(), normals = new Uint8Array()] = await Promise.all([
    (builds[name] ??= load(name)).catch((error: unknown) => {
      delete builds[name];
      throw error;
    }),
    ...(effect === "water" ? files.map(pixels) : []),
  ]);
  // A canvas keeps the first kind of context that it gives, so each try has its own.
  const canvas = document.createElement("canvas");
  const session = await build.open(canvas, effect, sky, normals);
  const device = session.device() as Device | undefined;
  let closed = false;
  const report = (): void => void (closed || onLost());
  void device?.lost.then(report);
  canvas.addEventListener("webglcontextlost", report);

  const close = (): void => {
    closed = true;
    session.free();
    if (device) device.destroy();
    else loseContext(canvas.getContext("webgl2"));
  };
  return { backend, canvas, session, close };
}

export async function connect(effect: Effect, only: Backend | undefined, onLost: () => void): Promise<Connection> {
  const reasons: string[] = [];
  for (const backend of only ? [only] : (["webgpu", "webgl"] as const)) {
    try {
      return await open(backend, effect, onLost);
    } catch (error) {
      reasons.push(`${backend === "webgpu" ? "WebGPU" : "WebGL2"}: ${error instanceof Error ? error.message : error}`);
    }
  }
  throw new Error(`minamo cannot draw here (${reasons.join("; ")})`);
}
