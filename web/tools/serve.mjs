import { serve } from "./browser.mjs";

console.log(`The demo is at ${(await serve(".", Number(process.env.PORT ?? 8080))).url}/demo/`);
