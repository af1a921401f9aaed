// A small level for the manual's examples. `node tests/gltf/level.js FILE` writes it.
import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { BoxGeometry, SphereGeometry } from 'three';
import { box, makeFile, primitive, sphere, toGlb } from './files.js';

export function makeLevel() {
  const cube = { mesh: 0, collider: { shape: box() } };
  const limits = [
    { linearAxes: [0, 1, 2], min: 0, max: 0 },
    { angularAxes: [0, 2], min: 0, max: 0 },
  ];
  const nodes = [
    { name: 'Floor', ...cube, translation: [0, -0.5, 0], scale: [20, 1, 20] },
    { name: 'Crate', ...cube, translation: [0, 3, 0], motion: { mass: 20 } },
    { name: 'Ball', mesh: 1, translation: [3, 4, 0], motion: { mass: 1 }, collider: { shape: sphere(0.5) } },
    { name: 'Goal', translation: [3, 1, 0], trigger: { shape: box(2, 2, 2) }, extras: { points: 10 } },
    { name: 'Door', ...cube, translation: [-3, 1.1, 0], scale: [1, 2, 0.1], motion: { mass: 15 }, children: [5] },
    { name: 'Edge', translation: [-0.5, 0, 0] },
    { name: 'Hinge', translation: [-3.5, 1.1, 0], joint: { connectedNode: 5, joint: { limits } } },
  ];
  return makeFile(nodes, [new BoxGeometry(), new SphereGeometry(0.5, 12, 8)].map(primitive));
}

if (process.argv[1] === fileURLToPath(import.meta.url)) writeFileSync(process.argv[2], toGlb(await makeLevel()));
