import { declarations, minamo, sea } from "../dist/index.js";

const CARDS = {
  "click-wave": { picture: "pebbles.jpg", preset: "stone", sliders: ["rain", "fade", "drop_size", "strength", "caustics"] },
  "touch-ripple": { picture: "sprite.png", preset: "default", sliders: ["amplitude", "frequency", "speed", "duration", "shading"] },
  "grab-ripple": { picture: "sprite.png", preset: "default", sliders: ["power", "period", "speed", "shading", "fringe"] },
  water: { picture: "pebbles.jpg", preset: "default", sliders: ["normal_strength", "refraction", "caustics", "reflection"] },
  sea: { preset: "ocean", presets: ["ocean", "storm"], sliders: ["wave_height", "wave_length", "wind_speed", "swell_height"] },
};

/** Those of the sliders that a classic model has a use for. */
const CLASSIC = ["rain", "strength", "amplitude", "frequency", "speed", "power", "period", "normal_strength"];

const query = new URLSearchParams(location.search);
const common = { backend: query.get("backend") ?? undefined, reducedMotion: query.has("move") ? "ignore" : "respect" };
const create = (tag, properties) => Object.assign(document.createElement(tag), properties);
const complain = (text) => (document.querySelector("header [role=alert]").textContent = text);

/** Cubed, since most of a range's interest is at its low end. */
function slider({ name, range: [least, most] }, value, onChange) {
  const input = create("input", { type: "range", min: 0, max: 1, step: 0.005, value: 0 });
  const output = create("output", { value: Number(value.toPrecision(3)) });
  input.value = Math.cbrt((value - least) / (most - least));
  input.oninput = () => onChange((output.value = Number(Math.min(least + (most - least) * input.value ** 3, most).toPrecision(3))));
  const label = create("label", { textContent: name });
  label.append(input, output);
  return label;
}

async function addCard([name, { picture, preset, presets, sliders }]) {
  const card = document.querySelector("template").content.firstElementChild.cloneNode(true);
  const [image, title, menu, controls, code, copy, alert] = card.querySelectorAll("img, span, select, div, pre, button, p");
  const [effect, shown] = picture ? [name, Object.assign(image, { src: picture })] : ["water", create("canvas", { className: "picture", ariaLabel: "The sea" })];
  if (!picture) image.replaceWith(shown);
  title.textContent = name;
  menu.append(...(presets ?? declarations[effect].presets).map((each) => new Option(each, each, false, each === preset)));
  copy.onclick = () => navigator.clipboard.writeText(code.textContent);
  document.querySelector("main").append(card);
  try {
    const ripples = await (picture ? minamo : sea)(shown, { effect, preset, ...common });
    let settings = { preset };
    const apply = (changes) => {
      ripples.set((settings = changes));
      const options = Object.entries({ ...(picture && { effect }), ...settings }).map(([key, value]) => `${key}: ${JSON.stringify(value)}`);
      const call = picture ? "minamo" : "sea";
      code.textContent = `import { ${call} } from "minamo";\n${call}("${shown.localName}", { ${options.join(", ")} });`;
    };
    menu.onchange = () => {
      apply({ preset: menu.value });
      const used = sliders.filter((each) => !menu.value.startsWith("classic") || CLASSIC.includes(each));
      const params = declarations[effect].params.filter((param) => used.includes(param.name));
      controls.replaceChildren(...params.map((param) => slider(param, ripples.get(param.name), (value) => apply({ ...settings, [param.name]: value }))));
      ripples.drop(0.5, 0.5);
    };
    menu.onchange();
    // Calm water would not show what a slider does.
    controls.onchange = () => ripples.drop(0.5, 0.5);
    image.onkeydown = (event) => event.key === "Enter" && ripples.drop(0.2 + 0.6 * Math.random(), 0.2 + 0.6 * Math.random());
  } catch (error) {
    alert.textContent = error.message;
  }
}

async function usePicture(file) {
  if (!file) return;
  const [images, src] = [document.querySelectorAll("section img"), URL.createObjectURL(file)];
  try {
    await create("img", { src }).decode();
  } catch {
    URL.revokeObjectURL(src);
    return complain(`${file.name} is no picture that this browser can open.`);
  }
  complain("");
  URL.revokeObjectURL(images[0].src);
  for (const image of images) image.src = src;
}

const chooser = document.querySelector("[type=file]");
chooser.onchange = () => usePicture(chooser.files[0]);
document.querySelector("#choose").onclick = () => chooser.click();
document.querySelector("#still button").onclick = () => (location.search += "&move");
if (query.has("move")) document.querySelector("#still").remove();
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  usePicture(event.dataTransfer.files[0]);
});
minamo("header", { rain: 1.5, drop_size: 0.015, edges: "absorb", ...common }).catch((error) => complain(error.message));
Object.entries(CARDS).forEach(addCard);
