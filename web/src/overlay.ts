// The effect is drawn on a canvas over the element. The element keeps its place, its text for screen readers and its
// events, and shows again whenever the effect does not.

export class Overlay {
  #opacity: string | undefined;

  constructor(
    private readonly element: HTMLElement,
    private readonly canvas: HTMLCanvasElement,
  ) {
    canvas.setAttribute("aria-hidden", "true");
    // With no `top` or `left` it keeps to its place in the flow, so it follows the element when the page shifts.
    canvas.style.cssText = "position:absolute;pointer-events:none;visibility:hidden;margin:0;max-width:none;max-height:none";
    element.before(canvas);
  }

  /** Lays the canvas over the element's content, and returns that size in CSS pixels. */
  place(): [number, number] {
    const { element, canvas } = this;
    const style = getComputedStyle(element);
    const px = (name: string): number => parseFloat(style.getPropertyValue(name)) || 0;
    const inset = (side: string): number => px(`padding-${side}`) + px(`border-${side}-width`);
    const outer = style.boxSizing === "border-box" ? 1 : 0;
    const shown = element.getClientRects().length ? 1 : 0;
    const width = shown * (px("width") - outer * (inset("left") + inset("right")));
    const height = shown * (px("height") - outer * (inset("top") + inset("bottom")));
    const { borderRadius, zIndex, filter, clipPath } = style;
    const position = style.position === "fixed" ? "fixed" : "absolute";
    const size = { width: `${width}px`, height: `${height}px` };
    Object.assign(canvas.style, { ...size, position, borderRadius, zIndex, filter, clipPath, translate: "" });
    const [to, from] = [element.getBoundingClientRect(), canvas.getBoundingClientRect()];
    canvas.style.translate = `${to.left + inset("left") - from.left}px ${to.top + inset("top") - from.top}px`;
    return [width, height];
  }

  show(): void {
    this.#opacity ??= this.element.style.opacity;
    this.element.style.opacity = "0";
    this.canvas.style.visibility = "";
  }

  hide(): void {
    this.element.style.opacity = this.#opacity ?? this.element.style.opacity;
    this.#opacity = undefined;
    this.canvas.style.visibility = "hidden";
  }

  remove(): void {
    this.hide();
    this.canvas.remove();
  }
}
