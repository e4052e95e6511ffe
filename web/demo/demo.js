import { declarations, minamo } from "../dist/index.js";

const SLIDERS = {
  "click-wave": ["rain", "speed", "fade", "drop_size", "strength", "caustics"],
  "grab-ripple": ["power", "period", "speed", "turbulence", "shading", "fringe"],
  "touch-ripple": ["amplitude", "frequency", "speed", "duration", "waves", "shading"],
  water: ["normal_strength", "normal_speed", "refraction", "caustics", "clarity", "glitter"],
};

const backend = new URLSearchParams(location.search).get("backend") ?? undefined;
const create = (tag, properties) => Object.assign(document.createElement(tag), properties);

/** Cubed, since most of a range's interest is at its low end. */
function slider(ripples, { name, range: [least, most] }) {
  const input = create("input", { type: "range", min: 0, max: 1, step: 0.001 });
  const output = create("output");
  const show = () => (output.value = Number(ripples.get(name).toPrecision(3)));
  input.value = Math.cbrt((show() - least) / (most - least));
  input.oninput = () => {
    ripples.set({ [name]: Math.min(least + (most - least) * input.value ** 3, most) });
    show();
  };
  const label = create("label", { textContent: name });
  label.append(input, output);
  return label;
}

async function addCard(effect) {
  const card = document.querySelector("template").content.firstElementChild.cloneNode(true);
  const [image, title, menu, sliders, alert] = card.querySelectorAll("img, span, select, div, p");
  const { presets, params } = declarations[effect];
  image.src = effect.endsWith("ripple") ? "sprite.png" : "pebbles.jpg";
  title.textContent = effect;
  menu.append(...presets.map((name) => new Option(name)));
  document.querySelector("main").append(card);
  try {
    const ripples = await minamo(image, { effect, backend, ...(effect === "click-wave" && { rain: 1.5 }) });
    const controls = SLIDERS[effect].map((name) => params.find((param) => param.name === name));
    const fill = () => sliders.replaceChildren(...controls.map((param) => slider(ripples, param)));
    menu.onchange = () => {
      ripples.set({ preset: menu.value });
      fill();
    };
    fill();
    if (effect !== "grab-ripple") ripples.drop(0.5, 0.5);
  } catch (error) {
    alert.textContent = error.message;
  }
}

function usePicture(file) {
  if (!file?.type.startsWith("image/")) return;
  const [images, url] = [document.querySelectorAll("section img"), URL.createObjectURL(file)];
  URL.revokeObjectURL(images[0].src);
  for (const image of images) image.src = url;
}

document.querySelector("[type=file]").onchange = (event) => usePicture(event.target.files[0]);
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  usePicture(event.dataTransfer.files[0]);
});
Object.keys(SLIDERS).forEach(addCard);
