// Listens to the mouse and to fingers without ever keeping the page from scrolling.

export const PRESS = 0;
export const MOVE = 1;
export const LIFT = 2;

export type Report = (action: number, finger: number, clientX: number, clientY: number) => void;

/** With `hovers`, the mouse leaves a wake with no button down. */
export function listen(element: HTMLElement, hovers: boolean, report: Report, signal: AbortSignal): void {
  const options = { passive: true, signal };
  const mouse = { pointerdown: PRESS, pointermove: MOVE, pointerup: LIFT, pointerleave: LIFT, pointercancel: LIFT };
  for (const [type, action] of Object.entries(mouse) as [keyof typeof mouse, number][]) {
    const onPointer = (event: PointerEvent): void => {
      if (event.pointerType !== "touch" && (action !== MOVE || hovers || event.buttons)) {
        report(action, 0, event.clientX, event.clientY);
      }
    };
    element.addEventListener(type, onPointer, options);
  }
  // Pointer events end when a scroll begins, and touch events go on.
  const fingers = { touchstart: PRESS, touchmove: MOVE, touchend: LIFT, touchcancel: LIFT };
  for (const [type, action] of Object.entries(fingers) as [keyof typeof fingers, number][]) {
    const onTouch = (event: TouchEvent): void => {
      for (const touch of event.changedTouches) {
        report(action, 2 + (Math.abs(touch.identifier) % 2 ** 30), touch.clientX, touch.clientY);
      }
    };
    element.addEventListener(type, onTouch, options);
  }
  // Dragging an image would otherwise carry off a copy of it.
  element.addEventListener("dragstart", (event) => event.target === element && event.preventDefault(), { signal });
}
