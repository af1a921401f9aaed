// What every scene keeps beside its worlds, and the inputs that it was given, checked without a page.

import { Motion, Replay } from 'cairn-physics';
import * as THREE from 'three';
import { expect, onTestFinished, test } from 'vitest';
import { Portrait } from '../../../web-demo/src/draw/portrait.ts';
import { drag, grab, press, slide, tap } from '../../../web-demo/src/input/inputs.ts';
import { History } from '../../../web-demo/src/time/history.ts';
import { retake } from '../../../web-demo/src/time/retake.ts';
import { advance, NAMES, readoutsOf, start, work } from './runs.js';

/** Works every control that a scene has for a second, and ends with a body in hand. */
function meddle(run, side) {
  const { buttons } = run.controls;
  work(run, { held: buttons.map(({ label }) => label), x: side, y: 1, ground: { x: side, z: 0 } });
  for (const { label } of buttons) run.give(press(label));
  for (const { label, most } of run.controls.sliders) run.give(slide(label, (0.3 + 0.1 * side) * most));
  run.give(tap(new THREE.Ray(new THREE.Vector3(side, 20, 0), new THREE.Vector3(0, -1, 0))));
  advance(run, 0.5);
  const body = run.world.bodies.findLast(({ motion, enabled }) => enabled && motion === Motion.Dynamic);
  if (run.draggable) {
    run.give(grab(0, body.id, new THREE.Vector3().copy(body)));
    run.give(drag({ x: body.x + side, y: body.y + 1, z: body.z }));
  }
  advance(run, 0.5);
}

const textOf = (run) => [
  readoutsOf(run),
  run.labels.map(({ read }) => read()),
  run.controls.buttons.map(({ enabled }) => enabled?.()),
];

test.each(NAMES)(
  '%s reads the same after a rewind, and its recording holds only the play that was kept',
  async (name) => {
    const run = await start(name);
    const history = new History(run.worlds, 2 ** 26);
    meddle(run, 1);
    history.keep(run.remember());
    const [{ tick }, text] = [run.world, textOf(run)];
    work(run);
    advance(run, 1);
    history.visit(tick);
    expect(textOf(run)).toEqual(text);

    meddle(run, -1);
    const replay = new Replay(await retake(run));
    onTestFinished(() => replay.destroy());
    replay.seek(replay.length);
    expect([replay.length, replay.world.hash()]).toEqual([2 * tick, run.world.hash()]);
  },
);

test('a scene that plays differently the second time gives no recording', async () => {
  const run = await start('shapes');
  run.world.bodies.at(-1).setVelocity(1, 0, 0);
  advance(run, 0.1);
  await expect(retake(run)).rejects.toThrow('did not play the same way twice');
});

test('a cloth in a recording, which has no mesh of a scene, is drawn where it is', async () => {
  const replay = new Replay(await retake(await start('trampoline')));
  onTestFinished(() => replay.destroy());
  const portrait = new Portrait(replay.world);
  portrait.origin.set(10, 0, 0);
  portrait.sync(1);
  const sheets = portrait.group.children.filter((mesh) => !mesh.isInstancedMesh);
  const { min, max } = sheets[0].geometry.boundingBox;
  expect([sheets.length, min.x, max.x]).toEqual([1, expect.closeTo(-12), expect.closeTo(-8)]);
});
