// Times frames beside jquery.ripples: the same picture, size and grid, and one step a frame.

import { launch, serve } from "./browser.mjs";

const server = await serve(".");
const browser = await launch();

/** Runs in the page. Frames are driven by hand and waited for, so neither side is capped by the screen's rate. */
async function measure([library, drops]) {
  document.body.innerHTML = `<img src="pebbles.jpg" width="1280" height="720" style="position:fixed;inset:0">
    <div style="position:fixed;inset:0;width:1280px;height:720px;background:url(pebbles.jpg) 0 0/100% 100%"></div>`;
  const [image, box] = document.body.children;
  let [waiting, now] = [[], 0];
  window.requestAnimationFrame = (callback) => waiting.push(callback);
  performance.now = () => now;

  let [drop, gl, device] = [];
  for (const { prototype } of [HTMLCanvasElement, OffscreenCanvas]) {
    const { getContext } = prototype;
    prototype.getContext = function (kind, options) {
      const context = getContext.call(this, kind, options);
      if (kind.startsWith("webgl")) gl = context;
      return context;
    };
  }
  const { requestDevice } = GPUAdapter.prototype;
  GPUAdapter.prototype.requestDevice = async function (options) {
    return (device = await requestDevice.call(this, options));
  };

  if (library === "jquery.ripples") {
    image.remove();
    $(box).ripples({ resolution: 512, dropRadius: 50 });
    drop = (u, v) => $(box).ripples("drop", u * 1280, v * 720, 50, 0.05);
  } else {
    box.remove();
    const { minamo } = await import("../dist/index.js");
    const ripples = await minamo(image, { backend: library, preset: "classic", resolution: 512 });
    drop = (u, v) => ripples.drop(u, v);
  }
  await new Promise((resolve) => setTimeout(resolve, 1000));

  const times = [];
  for (let frame = 0; frame < 45; frame++) {
    const start = Date.now();
    for (let i = 0; i < drops; i++) drop(Math.random(), Math.random());
    if (drops === "pointer") {
      const at = { clientX: 100 + 20 * frame, clientY: 360, pointerType: "mouse" };
      for (const type of ["pointermove", "mousemove"]) (image.isConnected ? image : box).dispatchEvent(new PointerEvent(type, at));
    }
    now += 1000 / 60;
    const callbacks = waiting.splice(0);
    callbacks.forEach((callback) => callback(now));
    if (callbacks.length && device) await device.queue.onSubmittedWorkDone();
    if (callbacks.length && gl) {
      gl.bindFramebuffer(gl.FRAMEBUFFER, null);
      gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
    }
    times.push(Date.now() - start);
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
  return times.slice(20).sort((a, b) => a - b)[12];
}

console.log(`Chromium ${browser.version()}, median ms a frame`);
for (const drops of [0, "pointer", 1, 100]) {
  const row = { drops };
  for (const library of ["jquery.ripples", "webgpu", "webgl"]) {
    const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
    await page.route("**/blank", (route) => route.fulfill({ contentType: "text/html", body: "<body>" }));
    await page.goto(`${server.url}/demo/blank`);
    await page.addScriptTag({ path: "node_modules/jquery/dist/jquery.js" });
    await page.addScriptTag({ path: "node_modules/jquery.ripples/dist/jquery.ripples.js" });
    row[library] = await page.evaluate(measure, [library, drops]);
    await page.close();
  }
  console.log(JSON.stringify(row));
}
await browser.close();
server.close();
