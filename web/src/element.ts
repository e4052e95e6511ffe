// Defines <minamo-ripples>, whose attributes are the options of the effect on the element inside it.

import { type Effect, type Options, type Ripples, declarations, minamo } from "./index.js";

const FIXED = ["effect", "image", "mask", "obstacles", "sky", "fit", "interactive", "live", "reduced-motion", "backend"];
const TUNABLE = ["preset", "camera", ...Object.values(declarations).flatMap(({ params }) => params.map(({ name }) => name.replaceAll("_", "-")))];

// A server has no elements, and may still import this.
const Base = globalThis.HTMLElement ?? class {};

export class MinamoElement extends Base {
  static observedAttributes = [...new Set([...FIXED, ...TUNABLE])];

  /** The effect, once it runs. If it cannot, the element sends an `error` event. */
  ripples?: Promise<Ripples<Effect> | undefined>;
  #children = new MutationObserver(() => this.#target !== this.#find() && this.#restart());
  #target?: Element;

  connectedCallback(): void {
    this.style.display ||= "contents";
    this.#children.observe(this, { childList: true, subtree: true });
    this.#restart();
  }

  disconnectedCallback(): void {
    this.#children.disconnect();
    this.#restart();
  }

  attributeChangedCallback(name: string): void {
    if (!this.#target) return;
    if (FIXED.includes(name)) return this.#restart();
    this.ripples?.then((ripples) => (ripples ? ripples.set(this.#read(TUNABLE)) : this.#restart())).catch((error: unknown) => this.#fail(error));
  }

  #find(): Element | undefined {
    return (this.isConnected && this.querySelector(":scope > picture > img, :scope > :not(minamo-layer, picture)")) || undefined;
  }

  #read(names: string[]): Options<Effect> {
    const option = (name: string): [string, unknown] => {
      const text = this.getAttribute(name)!;
      if (name === "camera") return [name, text.split(",").map(Number)];
      if (name === "interactive" || name === "live") return [name, text !== "false"];
      return [name === "reduced-motion" ? "reducedMotion" : name.replaceAll("-", "_"), text || "true"];
    };
    return { preset: "default", ...Object.fromEntries(names.filter((name) => this.hasAttribute(name)).map(option)) };
  }

  #restart(): void {
    void this.ripples?.then((ripples) => ripples?.destroy());
    const target = (this.#target = this.#find());
    this.ripples = target && minamo(target as HTMLElement, this.#read([...FIXED, ...TUNABLE])).catch((error: unknown) => this.#fail(error));
  }

  #fail(error: unknown): undefined {
    if (this.dispatchEvent(new ErrorEvent("error", { error, message: String(error), cancelable: true }))) console.error(error);
  }
}

if (globalThis.customElements && !customElements.get("minamo-ripples")) customElements.define("minamo-ripples", MinamoElement);
