// The effects, in Chromium.

import assert from "node:assert/strict";
import { test } from "node:test";
import { gap, isIdle, mount, picture, shot, until, visit } from "./site.mjs";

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
    await mount(page, { backend, resolution: 16, rain: 9, strength: 0, caustics: 0, reflection: 0, highlight: 0 });
    const cases = [["cut-out.png", "contain", 200], ["cut-out.png", "cover", 130], ["huge.png", "fill", 220]];
    for (const [src, objectFit, width] of cases) {
      await page.evaluate(async ([src, style]) => {
        const image = Object.assign(document.querySelector("img"), { src });
        await image.decode();
        Object.assign(image.style, style);
      }, [src, { objectFit, width: `${width}px`, marginLeft: "12px", padding: "4px" }]);
      await page.emulateMedia({ reducedMotion: "reduce" });
      await page.waitForFunction(() => !document.querySelector("minamo-layer"));
      const native = await shot(page);
      await page.emulateMedia({ reducedMotion: "no-preference" });
      await page.waitForFunction((width) => document.querySelector("minamo-layer")?.shadowRoot.firstChild.width === width, width * 2.5);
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
    await page.evaluate(() => {
      const [{ getContext }, { requestDevice }] = [OffscreenCanvas.prototype, GPUAdapter.prototype];
      OffscreenCanvas.prototype.getContext = function (...words) {
        const context = getContext.apply(this, words);
        if (words[0] === "webgl2") window.lose = () => context.getExtension("WEBGL_lose_context").loseContext();
        return context;
      };
      GPUAdapter.prototype.requestDevice = async function (...words) {
        const device = await requestDevice.apply(this, words);
        window.lose = () => device.destroy();
        return device;
      };
    });
    await mount(page, { backend, rain: 30, resolution: 128 });
    await page.evaluate(() => lose());
    await page.waitForFunction(() => !fx.backend);
    await assert.rejects(page.evaluate(() => fx.set({ rain: -1 })), /rain/);
    await page.waitForFunction(() => fx.backend);
    await until("it rains again", async () => gap(await shot(page), still) > 1);

    const left = await page.evaluate(async (backend) => {
      fx.destroy();
      const { memory } = await (await import(`./node_modules/minamo/dist/${backend}.js`)).default();
      const [sizes, mounted] = [[], []];
      for (let i = 0; i < 50; i++) {
        const ripples = await minamo("img", { backend });
        mounted.push(new WeakRef(ripples));
        ripples.destroy();
        // WebGL says that a frame is done only between tasks.
        await new Promise((resolve) => setTimeout(resolve, 60));
        sizes.push(memory.buffer.byteLength);
      }
      window.mounted = mounted;
      return { canvases: document.querySelectorAll("minamo-layer").length, growth: sizes[49] - sizes[9] };
    }, backend);
    // The heap may take one step of about 2 MB at any time, and then stays.
    assert.ok(left.canvases === 0 && left.growth < 4 << 20, JSON.stringify(left));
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
    await mount(page, { backend, effect: "grab-ripple", preset: "classic" }, "video");
    await mount(page, { backend, live: true, effect: "grab-ripple", preset: "classic" }, "#own");
    await page.waitForFunction(() => document.querySelectorAll("minamo-layer").length === 2);
    await page.evaluate(() => (window.color = "blue"));
    for (const y of [80, 250]) await until("it turns blue", async () => (await shot(page, { x: 100, y, width: 1, height: 1 }))[2] > 240);
  });

  test(`${backend}: fifty cards ripple at once`, async (t) => {
    const page = await visit(t);
    await page.evaluate(() => (document.body.innerHTML = '<img src="a.png" width="40" height="30" style="float:left">'.repeat(50)));
    const cards = [{ x: 0, y: 0, width: 40, height: 30 }, { x: 360, y: 120, width: 40, height: 30 }];
    await page.evaluate(() => Promise.all([...document.images].map((image) => image.decode())));
    const still = await shot(page, cards[0]);
    await page.evaluate((backend) => Promise.all([...document.images].map((image) => minamo(image, { backend, effect: "grab-ripple", preset: "classic" }))), backend);
    await page.waitForFunction(() => document.querySelectorAll("minamo-layer").length === 50);
    for (const card of cards) await until("it ripples", async () => gap(await shot(page, card), still) > 0.1);
    for (const card of cards) assert.ok(gap(await shot(page, card), still) < 20);
  });

  test(`${backend}: the sea has a sky over it, and a camera`, async (t) => {
    const page = await visit(t);
    await page.evaluate(async (backend) => {
      document.body.innerHTML = '<canvas width="240" height="160"></canvas>';
      window.fx = await sea("canvas", { backend });
      fx.pause();
    }, backend);
    const top = async () => (await shot(page, { x: 20, y: 5, width: 1, height: 1 }))[2];
    await until("the sky shows", async () => (await top()) > 190);
    await page.evaluate(() => fx.set({ camera: [180, 80, 30] }));
    await until("it looks down", async () => (await top()) < 150);
  });
}

test("a mask and obstacles hold the waves", async (t) => {
  const page = await visit(t);
  const [left, right] = [0, 130].map((x) => ({ x, y: 0, width: 110, height: 160 }));
  const still = new Map([[left, await shot(page, left)], [right, await shot(page, right)]]);
  for (const [option, wet, dry] of [["mask", left, right], ["obstacles", right, left]]) {
    await mount(page, { [option]: "left.png", preset: "stone", resolution: 128, rain: 30 });
    await until("it rains", async () => gap(await shot(page, wet), still.get(wet)) > 3);
    assert.ok(gap(await shot(page, dry), still.get(dry)) < 0.5, option);
    await page.evaluate(() => fx.destroy());
  }
});

test("enlarged pixel art stays hard, and with hard_pixels so does its water", async (t) => {
  picture("art.png", 30, 20, (x, y) => [((x + y) % 2) * 255, x * 8, y * 12, 255]);
  const page = await visit(t);
  await page.evaluate(() => {
    const image = Object.assign(document.querySelector("img"), { src: "art.png" });
    image.style.imageRendering = "pixelated";
    return image.decode();
  });
  const [sky, water] = [0, 80].map((y) => ({ x: 0, y, width: 240, height: 72 }));
  const still = new Map([[sky, await shot(page, sky)], [water, await shot(page, water)]]);
  const isBlocky = (bytes) => bytes.every((byte, i) => Math.floor(i / 4) % 8 === 0 || byte === bytes[i - 4]);
  await mount(page, { preset: "shore", horizon: 0.5 });
  await until("the shore shows", async () => gap(await shot(page, water), still.get(water)) > 3);
  assert.ok(gap(await shot(page, sky), still.get(sky)) < 0.5);
  assert.ok(!isBlocky(await shot(page, water)));
  await page.evaluate(() => fx.set({ hard_pixels: true }));
  await until("the water is in blocks", async () => isBlocky(await shot(page, water)));
  assert.ok(gap(await shot(page, sky), still.get(sky)) < 0.5);
  assert.ok(gap(await shot(page, water), still.get(water)) > 3);
});

// A software adapter picks the CPU solver, and a browser's compiler is stricter than wgpu's own.
test("the compute solver runs on WebGPU", async (t) => {
  const page = await visit(t);
  const still = await shot(page);
  for (const [edges, model] of [["reflect", "smooth"], ["wrap", "smooth"], ["absorb", "dispersive"]]) {
    await mount(page, { backend: "webgpu", solver: "gpu", resolution: 90, edges, model });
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
  await page.reload();
  await page.evaluate(() => delete Navigator.prototype.gpu);
  await mount(page, {});
  assert.equal(await page.evaluate(() => fx.backend), "webgl");
  await page.reload();
  await page.evaluate(() => (delete Navigator.prototype.gpu, (OffscreenCanvas.prototype.getContext = () => null), 0));
  await assert.rejects(mount(page, {}), /WebGPU: .*no adapter; WebGL2: .*no context/);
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
