import { ContactKind, Motion, Shape } from 'cairn-physics';
import * as THREE from 'three';
import { COLORS, type Scene, shade } from '../src/scene.ts';

const BINS = 11;
const PITCH = 0.8;
const TOP = 8.6;

export default {
  title: 'Sensors and events',
  group: 'Contacts',
  order: 3,
  about: 'A peg lights up when an event says that it was struck. Each bin is a sensor, which counts what is in it.',
  view: { eye: [3, 6.5, 20], target: [0, 4.9, 0], aspect: 0.9 },
  check: { button: 'Pour' },
  build(demo) {
    const { world } = demo;
    const fixed = { motion: Motion.Static };
    demo.ground();
    demo.add(Shape.box(4.6, 4.2, 0.1), { ...fixed, position: [0, 4.2, -0.4], color: 0x3a7ca5 });
    for (const x of [-4.5, 4.5]) demo.add(Shape.box(0.1, 4.2, 0.3), { ...fixed, position: [x, 4.2, 0] });

    const peg = Shape.cylinder(0.3, 0.11);
    const pegs = Array.from({ length: 80 }, (_, i) => {
      const row = Math.floor(i / 10);
      const position = [PITCH * ((i % 10) - 4.75 + (row % 2) / 2), 3 + 0.62 * row, 0];
      return demo.add(peg, { ...fixed, position, rotation: [1, 0, 0, 1], events: true });
    });
    const [zone, divider] = [Shape.box(0.15, 1.1, 0.25), Shape.box(0.03, 1.15, 0.3)];
    const bins = Array.from({ length: BINS }, (_, i) => {
      const x = PITCH * (i - (BINS - 1) / 2);
      if (i > 0) demo.add(divider, { ...fixed, position: [x - PITCH / 2, 1.15, 0] });
      demo.label(() => String(tally.counts[i]), [x, -0.1, 0.9]);
      return demo.add(zone, { ...fixed, position: [x, 1.1, 0], sensor: true, events: true, color: COLORS.mint });
    });

    const tally = demo.state({ counts: bins.map(() => 0), glow: pegs.map(() => 0), hits: 0, dropped: 0 });
    demo.afterStep(() => {
      tally.counts = [...tally.counts];
      tally.glow = tally.glow.map((glow) => 0.94 * glow);
      // `a` is the older of the two bodies, and so never a ball.
      for (const { kind, sensor, a, speed } of world.contacts) {
        if (sensor) tally.counts[bins.indexOf(a)] += kind === ContactKind.Added ? 1 : -1;
        else if (kind === ContactKind.Added) {
          tally.glow[pegs.indexOf(a)] = Math.min(1, 0.4 + speed);
          tally.hits++;
        }
      }
    });
    const [dark, lit] = [new THREE.Color(0x1d3f57), new THREE.Color(COLORS.yellow).multiplyScalar(3)];
    demo.onFrame(() => {
      for (const [i, body] of pegs.entries()) demo.paint(body, { color: dark.clone().lerp(lit, tally.glow[i]) });
    });

    const ball = Shape.sphere(0.14);
    const balls = Array.from({ length: 90 }, () =>
      demo.add(ball, {
        enabled: false,
        linearDamping: 2,
        lockPosition: [false, false, true],
        color: shade(demo.random(0.85, 1)),
      }),
    );
    function drop(x: number) {
      balls[tally.dropped++ % balls.length].set({ enabled: true, position: [x, TOP, 0], velocity: [0, 0, 0] });
    }
    demo.beforeStep(() => {
      if (world.tick % 14 === 0) drop(demo.random(-0.3, 0.3));
    });
    function pour() {
      for (const { x } of bins) drop(0.8 * x);
    }
    demo.button('Pour', pour, 'Space');
    demo.readout('Pegs struck', () => tally.hits);
  },
} satisfies Scene;
