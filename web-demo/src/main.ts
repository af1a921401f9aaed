import { arenaRadius } from './layout.ts';
import { element, showErrors } from './page.ts';
import { Pile } from './pile.ts';
import { Readouts } from './readouts.ts';
import { readSettings } from './settings.ts';
import { Stage } from './stage.ts';
import { onTap } from './tap.ts';
import { Timeline } from './time/timeline.ts';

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

export let pile = dropPile();
const timeline = new Timeline('pile', pile);

function draw(now: number): void {
  pile.sync();
  stage.render();
  readouts.refresh(pile, now);
}

onTap(canvas, (x, y) => {
  timeline.play();
  pile.throwBall(stage.rayThrough(x, y));
});
element('reset').addEventListener('click', () => {
  pile.destroy();
  pile = dropPile();
  timeline.follow(pile);
});
timeline.run(draw);
