import { exact, GroundState } from 'cairn-physics';
import { COLORS, type Scene } from '../src/scene.ts';
import { addCourse } from './character/course.ts';
import { drawFace } from './character/face.ts';

export default {
  title: 'Character',
  group: 'Game parts',
  order: 1,
  about: 'Walk with the arrow keys, WASD or the stick. Try the stairs, the lift, the crates and the low tunnel.',
  view: { eye: [0, 7.5, 17], target: [0, 1, 2] },
  check: { key: 'KeyW' },
  build(demo) {
    demo.ground();
    addCourse(demo);

    const player = demo.world.character({ position: [0, 0, 2] });
    player.body.setGravityFactor(2);
    demo.paint(player.body, { color: COLORS.red, finish: 'glossy' });
    drawFace(demo, player);
    demo.follow(player);

    const stick = demo.stick();
    const jump = demo.control('Jump', 'Space');
    const crouch = demo.control('Crouch', 'KeyC');
    demo.beforeStep(() => {
      // It stays low for as long as there is no room to stand.
      player.setHeight(crouch.held ? 1 : 1.8);
      const speed = player.height < 1.5 ? 2.5 : 5;
      player.move(speed * stick.ground.x, speed * stick.ground.z);
      if (jump.held) player.jump(7.5);
    });

    // Three more walk in a ring, and are in the way like anything else.
    for (const phase of [0, 2.1, 4.2]) {
      const ring = (time: number) => [7 + 2 * exact.cos(time + phase), 0, 4 + 2 * exact.sin(time + phase)] as const;
      const walker = demo.world.character({ position: ring(0), height: 1.5 });
      demo.paint(walker.body, { color: COLORS.teal, finish: 'glossy' });
      drawFace(demo, walker);
      demo.beforeStep((dt) => {
        const [x, , z] = ring(0.7 * demo.world.tick * dt);
        const pace = 3 / Math.max(1, Math.abs(x - walker.x), Math.abs(z - walker.z));
        walker.move(pace * (x - walker.x), pace * (z - walker.z));
      });
    }

    const states = {
      [GroundState.OnGround]: 'on the ground',
      [GroundState.OnSteepSlope]: 'on a steep slope',
      [GroundState.InAir]: 'in the air',
    };
    demo.readout('State', () => states[player.groundState]);
    demo.readout('Speed', () => `${Math.hypot(player.vx, player.vz).toFixed(1)} m/s`);
  },
} satisfies Scene;
