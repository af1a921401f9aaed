import { element, show, showErrors } from '../page.ts';
import { Timeline } from '../time/timeline.ts';
import { BALLS, Game } from './game.ts';
import { listen } from './input.ts';
import { Overlay } from './overlay.ts';
import { CABINET } from './plan.ts';
import { Room } from './room.ts';
import { View } from './view.ts';

showErrors();

export const game = new Game();
const room = new Room(element('view') as HTMLCanvasElement);
const view = new View(game);
const overlay = new Overlay(game.table.world);
room.scene.add(view.group, overlay.lines);

function toggleLines(): void {
  overlay.lines.visible = !overlay.lines.visible;
  element('lines').setAttribute('aria-pressed', String(overlay.lines.visible));
}

function draw(): void {
  view.sync();
  overlay.sync();
  room.render(overlay.lines.visible);

  const over = game.ballsLeft === 0;
  const inLane = game.table.ball.x > -CABINET.left && game.table.ball.z > 0;
  show('score', game.score.toLocaleString('en'));
  show('ball', over ? '–' : `${BALLS - game.ballsLeft + 1} of ${BALLS}`);
  show('multiplier', `${game.multiplier}×`);
  show('launch', over ? 'Play again' : 'Hold to launch');
  element('launch').classList.toggle('wanted', over || inLane);
  element('over').hidden = !over;
}

listen(game.controls);
element('lines').addEventListener('click', toggleLines);
window.addEventListener('keydown', (event) => {
  if (event.code === 'KeyD' && !event.repeat) toggleLines();
});
new Timeline('pinball', game).run(draw);
