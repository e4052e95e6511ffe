// Minifies dist/*.js in place, for pages that load them with no bundler.

import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { minifySync } from "vite";

for (const name of readdirSync("dist").filter((name) => name.endsWith(".js"))) {
  const { code, errors } = minifySync(name, readFileSync(`dist/${name}`, "utf8"), { module: true });
  if (errors.length) throw new Error(`${name}: ${errors[0].message}`);
  writeFileSync(`dist/${name}`, code);
}
