// Prints src/params.ts from the effects' own declarations. Its argument is the minamo command.

import { execFileSync } from "node:child_process";

const run = (...words) => execFileSync(process.argv[2], words, { encoding: "utf8" });
const union = (names) => names.map((name) => JSON.stringify(name)).join(" | ");
const types = { number: "number", integer: "number", boolean: "boolean", color: "string | number[]" };

const declarations = {};
let [params, presets] = ["", ""];
for (const effect of ["click-wave", "grab-ripple", "touch-ripple", "water"]) {
  const list = JSON.parse(run("params", effect, "--json"));
  const names = run("params", effect).split("PRESETS\n")[1].match(/^\S+/gm);
  declarations[effect] = { presets: names, params: list.map(({ name, type, range }) => ({ name, type, range })) };
  presets += `  "${effect}": ${union(names)};\n`;
  params += `  "${effect}": {\n`;
  for (const { name, type, range, unit, meaning, default: usual } of list) {
    const limits = types[type] === "number" ? `, from ${range[0]} to ${range[1]} ${unit}`.trimEnd() : "";
    params += `    /** ${meaning} The default is ${usual}${limits}. */\n    ${name}: ${types[type] ?? union(range)};\n`;
  }
  params += "  };\n";
}
console.log(`// Made by tools/declare.mjs.
export interface Params {\n${params}}
export interface Presets {\n${presets}}
export type Effect = keyof Params;
/** Each effect's presets and parameters, for building controls. */
export const declarations: Record<
  Effect,
  { presets: string[]; params: { name: string; type: string; range: number[] | string[] | null }[] }
> = ${JSON.stringify(declarations)};`);
