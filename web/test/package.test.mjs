// Installs the packed package in a fresh folder, and uses it in Chromium as a page would.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import { PNG } from "pngjs";
import { build, createServer } from "vite";
import { launch, serve } from "../tools/browser.mjs";

const folder = mkdtempSync(join(tmpdir(), "minamo-"));
const run = (program, ...words) => execFileSync(program, words, { cwd: folder, encoding: "utf8" });
const write = (name, text) => writeFileSync(join(folder, name), text);
write("package.json", '{ "type": "module" }');
run("npm", "install", "--offline", "--no-audit", `./${run("npm", "pack", "--silent", resolve(".")).trim()}`);

function picture(name, width, height, pixel) {
  const png = new PNG({ width, height });
  for (let i = 0; i < width * height; i++) png.data.set(pixel(i % width, Math.floor(i / width)), i * 4);
  write(name, PNG.sync.write(png));
}
const wave = (t) => 128 + 110 * Math.sin(t * 0.2);
picture("a.png", 240, 160, (x, y) => [wave(x), wave(y), wave(x + y), 255]);
picture("cut-out.png", 120, 160, (x, y) => [250, wave(y / 4), 30, x * 2]);
picture("huge.png", 9000, 300, (x) => [wave(x / 40), 90, 200, 255]);
const html = (from) => `<!doctype html><meta name="viewport" content="width=device-width">
  <body style="margin:0;height:3000px;background:#3a6"><img src="a.png" style="display:block;width:240px;height:160px">
  <script type="module">import * as all from "${from}"; Object.assign(window, all);</script>`;
write("plain.html", html("./node_modules/minamo/dist/index.js"));
write("index.html", html("minamo"));

const [server, browser] = [await serve(folder), await launch()];
after(async () => {
  await browser.close();
  server.close();
  rmSync(folder, { recursive: true });
});

/** A page that fails the test if anything in it throws or the GPU complains. */
async function visit(t, options = {}, url = `${server.url}/plain.html`) {
  const page = await browser.newPage({ viewport: { width: 400, height: 300 }, ...options });
  const complaints = [];
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("console", (line) => /invalid|too many|error while/i.test(line.text()) && complaints.push(line.text()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(complaints, []);
  });
  await page.goto(url);
  await page.waitForFunction(() => window.minamo);
  return page;
}

const mount = (page, options, on = "img") => page.evaluate(async ([on, options]) => void (window.fx = await minamo(on, options)), [on, options]);
const shot = async (page, clip = { x: 0, y: 0, width: 240, height: 160 }) => PNG.sync.read(await page.screenshot({ clip })).data;
const gap = (a, b) => a.reduce((sum, byte, i) => sum + Math.abs(byte - b[i]), 0) / a.length;

async function until(what, holds) {
  for (const start = Date.now(); !(await holds()); ) assert.ok(Date.now() - start < 40_000, `waited in vain until ${what}`);
}

async function isIdle(page) {
  const before = await page.evaluate(() => fx.frames);
  await page.waitForTimeout(500);
  return before === (await page.evaluate(() => fx.frames));
}

for (const backend of ["webgpu", "webgl"]) {
  test(`${backend}: each effect moves the picture, and leaves it as it was`, async (t) => {
    const page = await visit(t);
    const still = await shot(page);
    for (const effect of ["click-wave", "touch-ripple", "grab-ripple", "water"]) {
      await mount(page, { effect, backend });
      if (effect === "click-wave" || effect === "touch-ripple") assert.ok(gap(await shot(page), still) < 0.5, effect);
      await page.mouse.click(120, 80);
      await until(`${effect} shows`, async () => gap(await shot(page), still) > 1);
      assert.ok(gap(await shot(page), still) < 45, `${effect} still shows the picture`);
      await page.evaluate(() => fx.destroy());
      assert.equal(gap(await shot(page), still), 0);
    }
  });

  test(`${backend}: it looks like the element at any ratio, fit and size`, async (t) => {
    const page = await visit(t, { deviceScaleFactor: 2.5 });
    await mount(page, { backend, preset: backend === "webgl" ? "classic" : "default" });
    const cases = [["cut-out.png", "contain", 200], ["cut-out.png", "cover", 130], ["huge.png", "fill", 220]];
    for (const [src, objectFit, width] of cases) {
      await page.evaluate(async ([src, style]) => {
        const image = Object.assign(document.querySelector("img"), { src });
        await image.decode();
        Object.assign(image.style, style);
      }, [src, { objectFit, width: `${width}px`, marginLeft: "12px", padding: "4px" }]);
      await page.emulateMedia({ reducedMotion: "reduce" });
      await page.waitForFunction(() => document.querySelector("img").style.opacity === "");
      const native = await shot(page);
      await page.emulateMedia({ reducedMotion: "no-preference" });
      await page.waitForFunction((width) => document.querySelector("img").style.opacity === "0" && document.querySelector("canvas").width === width, width * 2.5);
      await until(`${src} with ${objectFit} matches`, async () => gap(await shot(page), native) < 1);
    }
  });

  test(`${backend}: it rests when calm, paused, off screen or hidden`, async (t) => {
    const page = await visit(t);
    await mount(page, { backend, fade: 0.2, resolution: 128 });
    await page.evaluate(() => fx.drop(0.5, 0.5));
    await until("it is calm", () => isIdle(page));
    await page.evaluate(() => fx.set({ rain: 20 }));
    const hide = (value) => `Object.defineProperty(document, "hidden", { value: ${value}, configurable: true }); document.dispatchEvent(new Event("visibilitychange"))`;
    for (const [stop, go] of [["fx.pause()", "fx.play()"], ["scrollTo(0, 2000)", "scrollTo(0, 0)"], [hide(true), hide(false)]]) {
      await until("it rains", async () => !(await isIdle(page)));
      await page.evaluate(stop);
      await until(stop, () => isIdle(page));
      await page.evaluate(go);
    }
  });

  test(`${backend}: it recovers from a lost context, and fifty mounts leave nothing`, async (t) => {
    const page = await visit(t);
    const still = await shot(page);
    await mount(page, { backend, rain: 30, resolution: 128 });
    await page.evaluate((backend) => {
      window.lost = document.querySelector("canvas");
      if (backend === "webgpu") lost.getContext("webgpu").getConfiguration().device.destroy();
      else lost.getContext("webgl2").getExtension("WEBGL_lose_context").loseContext();
    }, backend);
    await page.waitForFunction(() => !lost.isConnected && fx.backend);
    await until("it rains again", async () => gap(await shot(page), still) > 1);

    const left = await page.evaluate(async (backend) => {
      fx.destroy();
      const { memory } = await (await import(`./node_modules/minamo/dist/${backend}.js`)).default();
      const [sizes, mounted] = [[], []];
      for (let i = 0; i < 50; i++) {
        const ripples = await minamo("img", { backend });
        mounted.push(new WeakRef(ripples));
        ripples.destroy();
        sizes.push(memory.buffer.byteLength);
      }
      window.mounted = mounted;
      return { canvases: document.querySelectorAll("canvas").length, growth: sizes[49] - sizes[9] };
    }, backend);
    assert.ok(left.canvases === 0 && left.growth < 1 << 20, JSON.stringify(left));
    await page.requestGC();
    assert.ok((await page.evaluate(() => mounted.filter((ripples) => ripples.deref()).length)) <= 1);
  });

  test(`${backend}: a canvas and a playing video are pictures too`, async (t) => {
    const page = await visit(t);
    await page.evaluate(async () => {
      const [image, canvas] = [document.querySelector("img"), Object.assign(document.createElement("canvas"), { width: 240, height: 160 })];
      window.paint = (color) => Object.assign(canvas.getContext("2d"), { fillStyle: color }).fillRect(0, 0, 240, 160);
      window.color = "red";
      setInterval(() => paint(color), 30);
      const video = Object.assign(document.createElement("video"), { srcObject: canvas.captureStream(), muted: true });
      canvas.id = "own";
      image.replaceWith(video, canvas);
      await video.play();
    });
    await mount(page, { backend, effect: "touch-ripple" }, "video");
    await mount(page, { backend, live: true }, "#own");
    await page.evaluate(() => (window.color = "blue"));
    for (const y of [80, 250]) await until("it turns blue", async () => (await shot(page, { x: 100, y, width: 1, height: 1 }))[2] > 240);
  });
}

// A software adapter picks the CPU solver, and a browser's compiler is stricter than wgpu's own.
test("the compute solver runs on WebGPU", async (t) => {
  const page = await visit(t);
  const still = await shot(page);
  for (const edges of ["reflect", "wrap"]) {
    await mount(page, { backend: "webgpu", solver: "gpu", resolution: 90, edges });
    await page.mouse.click(120, 80);
    await until("waves show", async () => gap(await shot(page), still) > 1);
    assert.ok(gap(await shot(page), still) < 45);
    await page.evaluate(() => fx.destroy());
  }
});

test("water is as deep on WebGL2 as on WebGPU", async (t) => {
  const page = await visit(t);
  const shots = [await shot(page)];
  for (const backend of ["webgpu", "webgl"]) {
    await mount(page, { effect: "water", backend, wave_speed: 0, normal_speed: 0 });
    await until("water shows", async () => gap(await shot(page), shots[0]) > 1);
    shots.push(await shot(page));
    await page.evaluate(() => fx.destroy());
  }
  assert.ok(gap(shots[1], shots[0]) > 10 && gap(shots[1], shots[2]) < 1.5, `${gap(shots[1], shots[2])} apart`);
});

test("two fingers ripple, and the page still scrolls", async (t) => {
  const page = await visit(t, { hasTouch: true, isMobile: true });
  const halves = [0, 120].map((x) => ({ x, y: 0, width: 120, height: 160 }));
  const still = [await shot(page, halves[0]), await shot(page, halves[1])];
  await mount(page, { effect: "touch-ripple", speed: 12, duration: 20 });
  const input = await page.context().newCDPSession(page);
  const touch = (type, touchPoints) => input.send("Input.dispatchTouchEvent", { type, touchPoints });
  await touch("touchStart", [{ x: 50, y: 80, id: 0 }, { x: 190, y: 80, id: 1 }]);
  await touch("touchEnd", []);
  for (const side of [0, 1]) await until("both show", async () => gap(await shot(page, halves[side]), still[side]) > 0.1);
  await touch("touchStart", [{ x: 100, y: 150 }]);
  for (const y of [120, 80, 40]) await touch("touchMove", [{ x: 100, y }]);
  await touch("touchEnd", []);
  await page.waitForFunction(() => scrollY > 30);
});

test("it falls back to WebGL2, fetched only then, and then to the still picture", async (t) => {
  const page = await visit(t);
  const fetched = () => page.evaluate(() => performance.getEntriesByType("resource").map((entry) => entry.name).join());
  await mount(page, {});
  assert.ok((await page.evaluate(() => fx.backend)) === "webgpu" && !/webgl|presets|sky|water/.test(await fetched()));
  await page.evaluate(() => (fx.destroy(), delete Navigator.prototype.gpu));
  await mount(page, {});
  assert.equal(await page.evaluate(() => fx.backend), "webgl");
  await page.evaluate(() => (fx.destroy(), (HTMLCanvasElement.prototype.getContext = () => null), 0));
  await assert.rejects(mount(page, {}), /WebGPU: .*no adapter; WebGL2: .*no context/);
  assert.equal(await page.evaluate(() => document.querySelector("img").style.opacity), "");
});

test("presets from the studio load, and mistakes are named", async (t) => {
  const page = await visit(t);
  const text = 'version = 1\neffect = "click-wave"\npreset = "pool"\n\n[params]\nrain = 4\n';
  await mount(page, { ...(await page.evaluate((text) => readPreset(text), text)), fade: 2 });
  assert.deepEqual(await page.evaluate(() => ["rain", "fade", "drop_size"].map((name) => fx.get(name))), [4, 2, 0.055]);
  await assert.rejects(page.evaluate(() => fx.set({ rian: 1 })), /did you mean `rain`/);
  await assert.rejects(mount(page, { speed: 9 }), /from 0.01 to 1/);
  await assert.rejects(mount(page, {}, "body"), /needs an <img>/);
});

test("the types know each effect's parameters", () => {
  write("use.ts", `import { minamo } from "minamo";
    (await minamo("img", { effect: "water", preset: "lake", foam: 1 })).set({ deep_color: "#036" });
    // @ts-expect-error
    await minamo("img", { effect: "touch-ripple", rain: 1 });
    // @ts-expect-error
    await minamo("img", { edges: "bounce" });`);
  assert.equal(run(resolve("node_modules/.bin/tsc"), "--noEmit", "--strict", "--target", "esnext", "--module", "nodenext", "use.ts"), "");
});

test("it works from Vite, built and served", async (t) => {
  await build({ root: folder, logLevel: "error" });
  const vite = await (await createServer({ root: folder, logLevel: "error", server: { host: "127.0.0.1" } })).listen();
  const built = await serve(join(folder, "dist"));
  t.after(() => Promise.all([vite.close(), built.close()]));
  for (const url of [built.url, vite.resolvedUrls.local[0]]) {
    const page = await visit(t, {}, url);
    const still = await shot(page);
    await mount(page, { effect: "water" });
    await until("water shows", async () => gap(await shot(page), still) > 1);
    await page.evaluate(() => fx.destroy());
  }
});

test("the WebGPU build is at most 250 KB gzipped", (t) => {
  const dist = join(folder, "node_modules/minamo/dist");
  const files = readdirSync(dist).filter((name) => /\.(js|wasm)$/.test(name) && !/^(webgl|presets)|water/.test(name));
  const bytes = files.reduce((sum, name) => sum + gzipSync(readFileSync(join(dist, name)), { level: 9 }).length, 0);
  t.diagnostic(`${bytes} bytes`);
  assert.ok(bytes <= 250_000, `${bytes} bytes`);
});
