import { Shape, type Vehicle } from 'cairn-physics';
import * as THREE from 'three';
import { COLORS, compound, type Demo, toGeometry } from '../../src/scene.ts';

const SKIDDING = 0.25;
const MOST_MARKS = 1200;

/** Draws a vehicle's wheels, and the marks that they leave. */
export function drawWheels(demo: Demo, car: Vehicle, width: number): void {
  const { radius } = car.wheels[0];
  const shape = compound([
    { shape: Shape.cylinder(width / 2, radius, 0.07), color: 0x23282e },
    { shape: Shape.cylinder(width / 2 + 0.01, 0.6 * radius), color: COLORS.stone },
    { shape: Shape.box(0.55 * radius, width / 2 + 0.02, 0.04), color: COLORS.iron },
  ]);
  // A wheel's axle is its x.
  const geometry = toGeometry(shape).rotateZ(Math.PI / 2);
  const material = new THREE.MeshStandardMaterial({ vertexColors: true });
  for (const wheel of car.wheels) demo.attach(wheel, new THREE.Mesh(geometry, material));

  type Point = [number, number, number];
  const skids = demo.state({ marks: [] as [Point, Point][], ends: [] as (Point | null)[] });
  demo.afterStep(() => {
    const ends = car.wheels.map(({ slip, ground, groundX, groundY, groundZ }): Point | null =>
      slip > SKIDDING && !ground?.awake ? [groundX, groundY + 0.02, groundZ] : null,
    );
    const fresh = ends.flatMap((end, i): [Point, Point][] => (end && skids.ends[i] ? [[skids.ends[i], end]] : []));
    if (fresh.length > 0) skids.marks = [...skids.marks, ...fresh].slice(-MOST_MARKS);
    skids.ends = ends;
  });
  demo.onFrame(() => {
    for (const [from, to] of skids.marks) demo.line(from, to, COLORS.iron);
  });
}
