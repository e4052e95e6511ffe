// A local server and a headless Chromium, for the demo, the tests and the benchmark.

import { execSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import sirv from "sirv";

export async function serve(folder, port = 0) {
  const server = createServer(sirv(folder, { dev: true })).listen(port, "127.0.0.1");
  await once(server, "listening");
  return { url: `http://127.0.0.1:${server.address().port}`, close: () => server.close().closeAllConnections() };
}

/** With these flags both back ends draw in software. `CHROMIUM` names another browser. */
export async function launch(...more) {
  const { chromium } = await import("playwright-core");
  const executablePath = process.env.CHROMIUM ?? execSync("command -v chromium", { encoding: "utf8" }).trim();
  const software = ["--use-vulkan=swiftshader", "--use-angle=swiftshader", "--use-webgpu-adapter=swiftshader"];
  const args = ["--enable-unsafe-webgpu", "--enable-features=Vulkan", "--enable-unsafe-swiftshader", ...software, ...more];
  return chromium.launch({ executablePath, args });
}

/** The system's own Firefox, or `FIREFOX`, which Playwright cannot drive. It has WebGL only with a display. */
export async function launchFirefox() {
  const { launch } = await import("puppeteer-core");
  const executablePath = process.env.FIREFOX ?? execSync("command -v firefox-esr || command -v firefox", { encoding: "utf8" }).trim();
  const firefox = await launch({ browser: "firefox", executablePath, headless: false, extraPrefsFirefox: { "webgl.force-enabled": true } });
  const newPage = async ({ viewport }) => {
    const page = await firefox.newPage();
    await page.setViewport(viewport);
    return page;
  };
  return { newPage, close: () => firefox.close() };
}
