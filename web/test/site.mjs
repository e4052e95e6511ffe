// Installs the packed package in a fresh folder, and serves pages that use it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after } from "node:test";
import { PNG } from "pngjs";
import { launch, serve } from "../tools/browser.mjs";

export const folder = mkdtempSync(join(tmpdir(), "minamo-"));
export const run = (program, ...words) => execFileSync(program, words, { cwd: folder, encoding: "utf8" });
export const write = (name, text) => writeFileSync(join(folder, name), text);
write("package.json", '{ "type": "module" }');
run("npm", "install", "--offline", "--no-audit", `./${run("npm", "pack", "--silent", resolve(".")).trim()}`);

export function picture(name, width, height, pixel) {
  const png = new PNG({ width, height });
  for (let i = 0; i < width * height; i++) png.data.set(pixel(i % width, Math.floor(i / width)), i * 4);
  write(name, PNG.sync.write(png));
}
const wave = (t) => 128 + 110 * Math.sin(t * 0.2);
picture("a.png", 240, 160, (x, y) => [wave(x), wave(y), wave(x + y), 255]);
picture("cut-out.png", 120, 160, (x, y) => [250, wave(y / 4), 30, x * 2]);
picture("left.png", 240, 160, (x) => [...Array(3).fill(x < 120 ? 255 : 0), 255]);
picture("huge.png", 9000, 300, (x) => [wave(x / 40), 90, 200, 255]);
const html = (from) => `<!doctype html><meta name="viewport" content="width=device-width">
  <body style="margin:0;height:3000px;background:#3a6"><img src="a.png" style="display:block;width:240px;height:160px">
  <script type="module">import * as all from "${from}"; Object.assign(window, all);</script>`;
write("plain.html", html("./node_modules/minamo/dist/index.js"));
write("index.html", html("minamo"));

export const [server, browser] = [await serve(folder), await launch()];
after(async () => {
  await browser.close();
  server.close();
  rmSync(folder, { recursive: true });
});

/** A page that fails the test if anything in it throws or the GPU complains. */
export async function visit(t, options = {}, url = `${server.url}/plain.html`, within = browser) {
  const page = await within.newPage({ viewport: { width: 400, height: 300 }, ...options });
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

export const mount = (page, options, on = "img") => page.evaluate(async ([on, options]) => void (window.fx = await minamo(on, options)), [on, options]);
export const shot = async (page, clip = { x: 0, y: 0, width: 240, height: 160 }) => PNG.sync.read(Buffer.from(await page.screenshot({ clip }))).data;
export const gap = (a, b) => a.reduce((sum, byte, i) => sum + Math.abs(byte - b[i]), 0) / a.length;

export async function until(what, holds) {
  for (const start = Date.now(); !(await holds()); ) assert.ok(Date.now() - start < 40_000, `waited in vain until ${what}`);
}

export async function isIdle(page) {
  const before = await page.evaluate(() => fx.frames);
  await page.waitForTimeout(500);
  return before === (await page.evaluate(() => fx.frames));
}
