import { arenaRadius } from './layout.ts';
import { element, showErrors } from './page.ts';
import { Pile } from './pile.ts';
import { Readouts } from './readouts.ts';
import { readSettings } from './settings.ts';
import { Stage } from './stage.ts';
import { onTap } from './tap.ts';

showErrors();

const settings = readSettings(new URLSearchParams(location.search));
const canvas = element('view') as HTMLCanvasElement;
const stage = new Stage(canvas, arenaRadius(settings.bodies));
const readouts = new Readouts();

function dropPile(): Pile {
  const dropped = new Pile(settings, (ms) => readouts.countStep(ms));
  stage.scene.add(dropped.group);
  return dropped;
}

let pile = dropPile();
let previousFrame: number | undefined;

function frame(now: number): void {
  pile.update((now - (previousFrame ?? now)) / 1000);
  previousFrame = now;
  stage.render();
  readouts.refresh(pile, now);
  requestAnimationFrame(frame);
}

onTap(canvas, (x, y) => pile.throwBall(stage.rayThrough(x, y)));
element('reset').addEventListener('click', () => {
  pile.destroy();
  pile = dropPile();
});
requestAnimationFrame(frame);
