import { element } from '../page.ts';
import type { Controls } from './table.ts';

const KEYS: Record<string, keyof Controls | undefined> = {
  ArrowLeft: 'left',
  ShiftLeft: 'left',
  ArrowRight: 'right',
  ShiftRight: 'right',
  ArrowDown: 'plunger',
  Space: 'plunger',
};

/** Keeps `controls` in step with the keys and fingers that are down. */
export function listen(controls: Controls): void {
  // By key code or pointer id, so that two of them can hold one control.
  const held = new Map<string | number, keyof Controls>();

  function hold(source: string | number, control?: keyof Controls): void {
    if (control) held.set(source, control);
    else held.delete(source);
    for (const name of ['left', 'right', 'plunger'] as const) controls[name] = [...held.values()].includes(name);
  }

  window.addEventListener('keydown', (event) => {
    if (!KEYS[event.code] || event.altKey || event.metaKey) return;
    event.preventDefault();
    hold(event.code, KEYS[event.code]);
  });
  window.addEventListener('keyup', (event) => hold(event.code));
  element('view').addEventListener('pointerdown', (event) => {
    hold(event.pointerId, event.clientX < innerWidth / 2 ? 'left' : 'right');
  });
  element('launch').addEventListener('pointerdown', (event) => hold(event.pointerId, 'plunger'));
  for (const type of ['pointerup', 'pointercancel'] as const) {
    window.addEventListener(type, (event) => hold(event.pointerId));
  }
  // A long press would open a menu, and a window without focus hears no release.
  for (const id of ['view', 'launch']) element(id).addEventListener('contextmenu', (event) => event.preventDefault());
  window.addEventListener('blur', () => {
    for (const source of [...held.keys()]) hold(source);
  });
}
