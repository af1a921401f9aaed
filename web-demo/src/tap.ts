/** Pixels that a pointer may wander before its press counts as a drag. */
const TAP_SLACK = 8;

/** Calls back on a click or tap, but not at the end of a drag or a pinch. */
export function onTap(target: HTMLElement, callback: (x: number, y: number) => void): void {
  let press: PointerEvent | undefined;
  target.addEventListener('pointerdown', (event) => {
    press = event.isPrimary && event.button === 0 ? event : undefined;
  });
  target.addEventListener('pointermove', (event) => {
    if (press && Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) > TAP_SLACK)
      press = undefined;
  });
  target.addEventListener('pointerup', (event) => {
    if (press?.pointerId === event.pointerId) callback(event.clientX, event.clientY);
    press = undefined;
  });
}
