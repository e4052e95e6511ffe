// The package as people build with it: types, bundlers, React and the custom element.

import assert from "node:assert/strict";
import { readFileSync, readdirSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";
import * as vite8 from "vite";
import * as vite7 from "vite7";
import webpack from "webpack";
import { serve } from "../tools/browser.mjs";
import { folder, gap, mount, run, server, shot, until, visit, write } from "./site.mjs";

for (const name of ["react", "react-dom", "@types"]) symlinkSync(resolve("node_modules", name), join(folder, "node_modules", name));

test("the types know each effect's parameters", () => {
  write("use.ts", `import { minamo } from "minamo";
    (await minamo("img", { effect: "water", preset: "lake", foam: 1 })).set({ deep_color: "#036" });
    // @ts-expect-error
    await minamo("img", { effect: "touch-ripple", rain: 1 });
    // @ts-expect-error
    await minamo("img", { edges: "bounce" });
    import { Minamo } from "minamo/react";
    Minamo({ src: "a.png", rain: 2 });
    // @ts-expect-error
    Minamo({ src: "a.png", rain: "much" });`);
  assert.equal(run(resolve("node_modules/.bin/tsc"), "--noEmit", "--strict", "--target", "esnext", "--module", "nodenext", "use.ts"), "");
});

for (const [name, { build, createServer }] of Object.entries({ vite7, vite8 })) {
  test(`it works from ${name}, built and served`, async (t) => {
    await build({ root: folder, logLevel: "error" });
    const options = { root: folder, logLevel: "error", server: { host: "127.0.0.1" }, optimizeDeps: { force: true, entries: "index.html" } };
    const [vite, built] = [await (await createServer(options)).listen(), await serve(join(folder, "dist"))];
    t.after(() => Promise.all([vite.close(), built.close()]));
    for (const url of [built.url, vite.resolvedUrls.local[0]]) {
      const page = await visit(t, {}, url);
      const still = await shot(page);
      await mount(page, { effect: "water", backend: "webgpu" });
      await until("water shows", async () => gap(await shot(page), still) > 1);
      await page.evaluate(() => fx.destroy());
    }
  });
}

test("the React component renders on a server, and runs in StrictMode from webpack", async (t) => {
  const imports = 'import { StrictMode, createElement as h } from "react"; import { Minamo } from "minamo/react"; import "minamo/element";';
  const app = '(rain) => h(StrictMode, null, h(Minamo, { src: "a.png", alt: "A", rain, fade: 0.2, resolution: 64, onReady: (fx) => (window.fx = fx) }))';
  write("server.js", `${imports} import { renderToString } from "react-dom/server"; console.log(renderToString((${app})(9)));`);
  const html = run("node", "server.js").match(/<img.*>/)[0];
  assert.equal(html, '<img src="a.png" alt="A"/>');

  write("app.js", `${imports} import { hydrateRoot } from "react-dom/client"; const app = ${app};
    const root = hydrateRoot(document.querySelector("main"), app(9));
    window.minamo = (rain) => root.render(rain === undefined ? null : app(rain));`);
  const stats = await promisify(webpack)({ mode: "development", devtool: false, context: folder, entry: "./app.js", output: { path: join(folder, "packed") } });
  assert.deepEqual(stats.toJson().errors, []);
  write("react.html", `<!doctype html><body style="margin:0"><main>${html}</main><script src="packed/main.js"></script>`);
  const page = await visit(t, {}, `${server.url}/react.html`);
  const layers = (count) => page.waitForFunction((count) => document.querySelectorAll("minamo-layer").length === count, count);
  for (const [rain, count] of [[9, 1], [0, 0], [5, 1], [undefined, 0]]) {
    await page.evaluate((rain) => minamo(rain), rain);
    await layers(count);
  }

  await page.evaluate(() => (document.body.innerHTML = '<minamo-ripples rain="9" fade="0.2" drop-size="0.1" resolution="64"><img src="a.png"></minamo-ripples>'));
  await layers(1);
  assert.equal(await page.evaluate(async () => (await document.body.firstChild.ripples).get("drop_size")), 0.1);
  await page.evaluate(() => document.body.firstChild.removeAttribute("rain"));
  await layers(0);
});

test("the WebGPU build is at most 250 KB gzipped", (t) => {
  const dist = join(folder, "node_modules/minamo/dist");
  const files = readdirSync(dist).filter((name) => /\.(js|wasm)$/.test(name) && !/^(webgl|presets|react|element)|water/.test(name));
  const bytes = files.reduce((sum, name) => sum + gzipSync(readFileSync(join(dist, name)), { level: 9 }).length, 0);
  t.diagnostic(`${bytes} bytes`);
  assert.ok(bytes <= 250_000, `${bytes} bytes`);
});
