import { Motion, Shape } from 'cairn-physics';
import * as THREE from 'three';
import { COLORS, type Scene } from '../src/scene.ts';

const RAYS = 240;
const RANGE = 8;
const UNTURNED = [0, 0, 0, 1];

export default {
  title: 'Queries',
  group: 'Contacts',
  order: 5,
  about: 'Rays, a swept ball, an overlap and a closest point, asked afresh in every frame. Drag things into their way.',
  view: { eye: [0, 13, 18], target: [0, 0.3, 0] },
  build(demo) {
    const { world } = demo;
    demo.ground({ layer: 1 });
    const notGround = ~(1 << 1);
    const shapes = [
      Shape.box(0.5, 0.5, 0.5),
      Shape.cylinder(0.8, 0.45),
      Shape.cone(0.7, 0.65),
      Shape.box(0.3, 0.9, 0.6),
    ];
    const things = Array.from({ length: 20 }, (_, i) => {
      const position = new THREE.Vector3().setFromCylindricalCoords(2.6 + 0.22 * i, 2.4 * i, 1);
      return demo.add(shapes[i % 4], { position, rotation: [0, demo.random(-1, 1), 0, 1], friction: 0.6 });
    });
    const lamp = demo.add(Shape.cone(0.35, 0.3, 0.12), {
      motion: Motion.Static,
      position: [0, 0.35, 0],
      color: COLORS.red,
    });

    function ghost(name: string, radius: number, color: number, opacity: number): THREE.Vector3 {
      const material = new THREE.MeshStandardMaterial({ color, opacity, transparent: true, depthWrite: false });
      const mesh = new THREE.Mesh(new THREE.SphereGeometry(radius), material);
      demo.group.add(mesh);
      demo.label(name, mesh.position);
      return mesh.position;
    }
    const [ball, bubble] = [Shape.sphere(0.7), Shape.sphere(1.8)];
    const swept = ghost('shapeCast', 0.7, COLORS.blue, 0.7);
    const zone = ghost('overlapShape', 1.8, COLORS.yellow, 0.35);
    const probe = ghost('closestPoint', 0.1, COLORS.iron, 1);
    demo.label('rayCastMany', [0, 1.2, 0]);

    // Six numbers go in for each ray, and eleven come out.
    const rays = new Float32Array(6 * RAYS);
    const hits = new Float32Array(11 * RAYS);
    for (let i = 0; i < RAYS; i++) {
      const angle = (2 * Math.PI * i) / RAYS;
      rays.set([0, 0.5, 0, RANGE * Math.sin(angle), 0, RANGE * Math.cos(angle)], 6 * i);
    }

    demo.onFrame((alpha) => {
      const time = (world.tick + alpha) / 60;
      world.rayCastMany(rays, hits, { ignore: [lamp] });
      for (let at = 0; at < hits.length; at += 11) {
        demo.line([0, 0.5, 0], [hits[at + 2], hits[at + 3], hits[at + 4]], hits[at] ? COLORS.red : 0xf3b98c);
      }

      const above = new THREE.Vector3().setFromCylindricalCoords(4.6, 0.3 * time, 5);
      const hit = world.shapeCast(ball, above, UNTURNED, 0, -5, 0);
      swept.copy(above).setY(5 - 5 * (hit?.fraction ?? 1));
      demo.line(above, swept, COLORS.blue);

      zone.setFromCylindricalCoords(5, 0.3 * time + 2.1, 0.8);
      const inside = world.overlapShape(bubble, zone, UNTURNED, notGround);
      for (const body of things) demo.paint(body, { color: inside.includes(body) ? COLORS.yellow : COLORS.teal });

      probe.setFromCylindricalCoords(6, 0.3 * time + 4.2, 3.5);
      const nearest = world.closestPoint(probe.x, probe.y, probe.z, RANGE, notGround);
      if (nearest) demo.line(probe, nearest, COLORS.iron);
    });
  },
} satisfies Scene;
