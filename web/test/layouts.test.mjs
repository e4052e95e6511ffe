// The effect on pages that were not made for it, in Chromium and in Firefox.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launchFirefox } from "../tools/browser.mjs";
import { browser, gap, mount, server, shot, until, visit } from "./site.mjs";

const IMAGE = '<img id="it" src="a.png">';
const styled = (style) => IMAGE.replace(">", ` style="${style}">`);
const BOX = '<p style="width:70px;height:50px;margin:0;background:#fff;flex:none">text</p>';

const LAYOUTS = {
  "a line of text": `Some words ${IMAGE} and more`,
  "a scrolling box": `<div class="scrolls" style="height:90px;width:180px;overflow:auto">${IMAGE}</div>`,
  "round corners": `<div style="width:200px;height:120px;border-radius:50px;overflow:hidden">${IMAGE}</div>`,
  "a scrolling flex row": `<div class="scrolls" style="display:flex;gap:20px;width:220px;overflow:auto">${BOX}${IMAGE}${BOX}</div>`,
  "a spaced flex row": `<div style="display:flex;justify-content:space-between;align-items:center">${BOX}${styled("width:150px")}${BOX}</div>`,
  "a grid in a scrolling box": `<div class="scrolls" style="height:120px;overflow:auto"><div style="display:grid;grid-template-columns:auto auto;gap:9px">${BOX}${IMAGE}${BOX}</div></div>`,
  "a sticky parent": `<div class="scrolls" style="height:200px;overflow:auto"><div style="position:sticky;top:0">${IMAGE}</div><div style="height:400px"></div></div>`,
  "a scaled parent": `<div style="transform:scale(0.6)">${IMAGE}</div>`,
  "a rotated parent": `<div style="rotate:25deg;margin:40px;width:240px">${IMAGE}</div>`,
  "its own transform": styled("transform:rotate(-12deg) scale(0.8);margin:30px;position:absolute;right:0"),
  "captions and a modal": `<div style="position:fixed;left:150px;width:60px;height:90px;background:#222"></div>
    <figure style="position:relative;margin:0"><b style="position:absolute;top:9px;background:#fff">Before</b>${IMAGE}
    <figcaption style="position:absolute;bottom:9px;background:#fff">After</figcaption></figure>`,
  "its own decoration": styled("border:6px solid red;padding:8px 2px 3px 9px;border-radius:30px;box-shadow:9px 9px #000;background:#ff0;opacity:0.7;object-fit:contain;height:120px;width:240px"),
  "structural rules": `<style>#x > :first-child { border-radius:40px } #x > img + p { color:red;margin:20px }</style><div id="x">${IMAGE}<p>text</p></div>`,
  "right to left": `<div dir="rtl">${IMAGE}</div>`,
  "a background under text": '<div id="it" style="width:300px;height:130px;padding:9px;border:4px solid;border-radius:20px;background:linear-gradient(#0000,#0008),url(a.png) right 10px top/cover"><b style="background:#fff">Text</b></div>',
  "a tiled background": '<div id="it" style="display:grid;place-items:center;height:200px;background:url(a.png) 10px 20px/120px"><b style="background:#fff">Text</b></div>',
  "a poster": '<video id="it" poster="a.png" preload="none" width="240" height="160"></video>',
  "a lazy image": '<img id="it" src="a.png?lazy" loading="lazy" width="240" height="160">',
};

const WHOLE = { x: 0, y: 0, width: 400, height: 300 };
const UNSEEN = { strength: 0, caustics: 0, reflection: 0, highlight: 0 };
const firefox = await launchFirefox();
after(() => firefox.close());

const changed = (a, b, by) => Array.from({ length: a.length / 4 }, (_, i) => [0, 1, 2].some((c) => Math.abs(a[4 * i + c] - b[4 * i + c]) > by));
const layers = (page, count) => until(`there are ${count} layers`, async () => (await page.evaluate(() => document.querySelectorAll("minamo-layer").length)) === count);

async function lay(page, html) {
  await page.evaluate(async (html) => {
    window.fx?.destroy();
    // Firefox fades its scroll bars.
    Object.assign(document.body, { innerHTML: `${html}<style>* { scrollbar-width: none }</style>` }).style.height = "auto";
    await Object.assign(new Image(), { src: "a.png" }).decode();
    await new Promise((resolve) => setTimeout(resolve, 150));
    document.querySelector(".scrolls")?.scrollTo(30, 30);
  }, html);
  return shot(page, WHOLE);
}

for (const [name, within] of Object.entries({ chromium: browser, firefox })) {
  test(`${name}: the canvas behaves as the element does`, async (t) => {
    const page = await visit(t, {}, `${server.url}/plain.html`, within);
    for (const [layout, html] of Object.entries(LAYOUTS)) {
      await t.test(layout, async () => {
        const [without, still] = [await lay(page, `${html}<style>#it { visibility: hidden }</style>`), await lay(page, html)];
        const visible = changed(without, still, 0);
        await mount(page, { resolution: 48, drop_size: 0.1, ...UNSEEN }, "#it");
        assert.ok(gap(await shot(page, WHOLE), still) < 0.02, "calm");

        await page.evaluate(() => fx.set({ rain: 60 }));
        await layers(page, 1);
        const standIn = gap(await shot(page, WHOLE), still);
        assert.ok(standIn < 0.7, `the canvas is ${standIn} from the picture`);

        await page.evaluate(() => fx.set({ strength: 0.3, caustics: 2 }));
        await until("it rains", async () => gap(await shot(page, WHOLE), still) > standIn + 0.3);
        // An edge that is not square to the pixels is smoothed differently.
        const isNear = (i) => [0, 1, -1, 400, -400].some((step) => visible[i + step]);
        assert.equal(changed(await shot(page, WHOLE), still, 4).filter((has, i) => has && !isNear(i)).length, 0, "pixels outside");
      });
    }

    await t.test("hidden, removed, and mounted twice", async () => {
      const still = await lay(page, IMAGE);
      await page.evaluate(async () => (window.first = await minamo("#it", { rain: 30, resolution: 32 })).frames);
      await mount(page, { rain: 30, resolution: 32 }, "#it");
      for (const [hide, show] of [["it.hidden = true", "it.hidden = false"], ["(window.kept = it).remove()", "document.body.append(kept)"]]) {
        await layers(page, 2);
        await page.evaluate(`fx.pause(); ${hide}`);
        await layers(page, 0);
        await page.evaluate(`fx.play(); ${show}`);
      }
      await layers(page, 2);
      await page.evaluate(() => [first, fx].forEach((ripples) => ripples.destroy()));
      assert.equal(gap(await shot(page, WHOLE), still), 0);
    });

    await t.test("it settles with no picture yet", async () => {
      await lay(page, '<video></video><video src="none.webm" preload="none"></video><img loading="lazy" src="a.png?far" style="margin-top:30000px">');
      await page.evaluate(async () => void (await Promise.all([...document.querySelectorAll("video, img")].map((element) => minamo(element, { rain: 9 })))));
      await layers(page, 0);
    });

    await t.test("a click lands where it is made on a turned element", async () => {
      const still = await lay(page, `<div style="rotate:180deg;width:240px">${IMAGE}</div>`);
      await mount(page, { effect: "touch-ripple", speed: 30, duration: 8 }, "#it");
      await page.mouse.click(30, 80);
      await until("it shows", async () => gap(await shot(page, WHOLE), still) > 0.05);
      const columns = changed(await shot(page, WHOLE), still, 8).flatMap((has, i) => (has ? [i % 400] : []));
      assert.ok(columns.reduce((sum, x) => sum + x) / columns.length < 90);
    });
  });
}
