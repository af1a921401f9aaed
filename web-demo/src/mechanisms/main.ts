import { element, show, showErrors } from '../page.ts';
import { Stage } from '../stage.ts';
import { Timeline } from '../time/timeline.ts';
import { Hand } from './hand.ts';
import { vector } from './kit.ts';
import { Yard } from './yard.ts';

const RADIUS = 11.5;

showErrors();

const canvas = element('view') as HTMLCanvasElement;
export const stage = new Stage(canvas, RADIUS, { eye: vector(-0.95, 1.05, 1.85) });

function openYard(): Yard {
  const opened = new Yard();
  stage.scene.add(opened.kit.group);
  return opened;
}

export let yard = openYard();
let hand: Hand | undefined;
const timeline = new Timeline('mechanisms', yard);
const keys = new Set<string>();

function draw(): void {
  if (keys.size > 0 || yard.controls) {
    const either = (more: string, less: string) => Number(keys.has(more)) - Number(keys.has(less));
    yard.controls = { throttle: either('ArrowUp', 'ArrowDown'), steer: either('ArrowLeft', 'ArrowRight') };
  }
  yard.sync();
  stage.render();

  const { world } = yard;
  show('speed', `${Math.round(3.6 * yard.car.speed)} km/h`);
  show('joints', String(world.constraints.length));
  show('broken', String(yard.broken));
  show('awake', String(world.activeCount()));
}

function letGo(): void {
  hand?.release();
  hand = undefined;
}

window.addEventListener('keydown', (event) => {
  if (event.code.startsWith('Arrow') && !event.altKey && !event.metaKey) keys.add(event.code);
});
window.addEventListener('keyup', (event) => keys.delete(event.code));
window.addEventListener('blur', () => keys.clear());

// Caught on its way down, so that a press on a body never reaches the camera's controls.
window.addEventListener(
  'pointerdown',
  (event) => {
    if (event.target !== canvas || !event.isPrimary || event.button !== 0) return;
    letGo();
    hand = Hand.pick(yard.world, stage.rayThrough(event.clientX, event.clientY));
    if (!hand) return;
    event.stopPropagation();
    timeline.play();
  },
  { capture: true },
);
window.addEventListener('pointermove', (event) => {
  if (event.isPrimary) hand?.follow(stage.rayThrough(event.clientX, event.clientY));
});
for (const type of ['pointerup', 'pointercancel', 'blur']) window.addEventListener(type, letGo);

element('reset').addEventListener('click', () => {
  letGo();
  yard.destroy();
  yard = openYard();
  timeline.follow(yard);
});
timeline.run(draw);
