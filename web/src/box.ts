// Where an element's picture is on the screen, under any 2D transforms.

/** The part of an element that ripples, in its own CSS pixels. */
export interface Box {
  width: number;
  height: number;
  /** From the middle of its border box to the middle of this part. */
  shift: [number, number];
}

export function parentOf(element: Element): Element | null {
  return element.assignedSlot ?? element.parentElement ?? (element.parentNode as ShadowRoot | null)?.host ?? null;
}

/** A picture fills the content box, and a background the padding box. */
export function boxOf(element: Element, isBackground: boolean): Box {
  const style = getComputedStyle(element);
  const px = (name: string): number => parseFloat(style.getPropertyValue(name)) || 0;
  const along = (size: string, ...sides: string[]): [number, number] => {
    const insets = sides.map((side) => px(`border-${side}-width`) + px(`padding-${side}`));
    const outer = px(size) + (style.boxSizing === "border-box" ? 0 : insets[0] + insets[1]);
    const [near, far] = isBackground ? sides.map((side) => px(`border-${side}-width`)) : insets;
    return [element.getClientRects().length ? outer - near - far : 0, (near - far) / 2];
  };
  const [[width, x], [height, y]] = [along("width", "left", "right"), along("height", "top", "bottom")];
  return { width, height, shift: [x, y] };
}

/** The middle of its border box, in the viewport. Turning or scaling a box leaves that in the middle of its bounds. */
export function middleOf(element: Element): [number, number] {
  const { left, top, width, height } = element.getBoundingClientRect();
  return [left + width / 2, top + height / 2];
}

/** A step in the viewport, in the CSS pixels of what `element` holds. */
export function stepInside(element: Element, x: number, y: number): [number, number] {
  const matrix = new DOMMatrix();
  for (let each: Element | null = element; each; each = parentOf(each)) {
    const { transform, rotate, scale, zoom } = getComputedStyle(each);
    const own = new DOMMatrix().scale(Number(zoom) || 1);
    if (rotate.endsWith("deg") && !rotate.includes(" ")) own.rotateSelf(parseFloat(rotate));
    if (scale !== "none") own.scaleSelf(...scale.split(" ").map(Number));
    matrix.preMultiplySelf(own.multiply(new DOMMatrix(transform)));
  }
  const { a, b, c, d } = matrix;
  const area = a * d - b * c || Infinity;
  return [(d * x - c * y) / area, (a * y - b * x) / area];
}

/** A point of the viewport, from (0, 0) at the top left of `box` to (1, 1). */
export function uvAt(element: Element, { width, height, shift }: Box, x: number, y: number): [number, number] {
  const middle = middleOf(element);
  const [across, down] = stepInside(element, x - middle[0], y - middle[1]);
  return [(across - shift[0]) / width + 0.5, (down - shift[1]) / height + 0.5];
}
