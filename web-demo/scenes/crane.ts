import { Motion, Shape } from 'cairn-physics';
import { COLORS, compound, type Scene } from '../src/scene.ts';
import { addBridge, BANK } from './crane/bridge.ts';
import { addCrane } from './crane/crane.ts';

export default {
  title: 'Crane and rope bridge',
  group: 'Deformables',
  order: 2,
  about: 'Slew and winch with the arrow keys, WASD or the stick. Set crates down on the bridge, or cut its ropes.',
  view: { eye: [4.5, 7, 15.5], target: [0, 3.2, 0], aspect: 1.4 },
  check: { key: 'KeyA' },
  build(demo) {
    demo.ground();
    demo.tint({ floor: 0xb5d6dc, haze: 0xeaf1f0 });
    const bank = compound([
      { shape: Shape.box(1.5, BANK.top / 2 - 0.1, 2.9), position: [0, BANK.top / 2 - 0.1, 0], color: COLORS.stone },
      { shape: Shape.box(1.55, 0.1, 2.95), position: [0, BANK.top - 0.1, 0], color: 0x8fb573 },
    ]);
    for (const side of [-1, 1]) {
      demo.add(bank, { motion: Motion.Static, position: [side * (BANK.edge + 1.55), 0, -1], friction: 0.8 });
    }
    const bridge = addBridge(demo);

    const crate = Shape.box(0.35, 0.35, 0.35);
    const crates = [
      { position: [1.1, 3.7, 0], color: COLORS.orange },
      { position: [-1.2, BANK.top + 0.3, 0], color: COLORS.teal },
      { position: [-4.2, BANK.top + 0.35, -1.6], color: COLORS.blue },
    ].map((options) => demo.add(crate, { ...options, mass: 60, friction: 0.8 }));
    const cable = addCrane(demo, crates);

    const uncut = () => bridge.find((rope) => rope.cuts === 0);
    demo.button(
      'Cut',
      () => uncut()?.cut(8),
      'KeyC',
      () => Boolean(uncut()),
    );
    demo.readout('Cable', () => `${Math.round(cable.tension())} N`);
    demo.readout('Bridge', () => `${Math.round(Math.max(...bridge.map((rope) => rope.tension())))} N`);
  },
} satisfies Scene;
