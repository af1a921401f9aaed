// What is only seen: the painted playfield, the woodwork around it and the plate over the drain.
import * as THREE from 'three';
import { apron, playfield, wood } from './art.ts';
import { ARCH_CENTRE, ARCH_RADIUS, CABINET, DRAIN_Z, MIDDLE, RAIL_HEIGHT, RAIL_WIDTH } from './plan.ts';

const WOOD_WIDTH = 0.02;
const DEPTH = 0.12;
const BEVEL = 0.003;

export function createCabinet(): THREE.Mesh[] {
  const { left, right, top, bottom } = CABINET;
  const field = sheet(right - left, bottom - top, playfield());
  field.position.set(MIDDLE[0], 0, MIDDLE[1]);

  const length = bottom - DRAIN_Z + 0.03;
  const plate = sheet(-2 * left, length, apron((-2 * left) / length));
  plate.position.set(0, RAIL_HEIGHT + 0.001, bottom - length / 2);
  return [field, plate, createWoodwork()];
}

function sheet(width: number, length: number, map: THREE.Texture): THREE.Mesh {
  const geometry = new THREE.PlaneGeometry(width, length).rotateX(-Math.PI / 2);
  const mesh = new THREE.Mesh(geometry, new THREE.MeshLambertMaterial({ map }));
  mesh.receiveShadow = true;
  return mesh;
}

function createWoodwork(): THREE.Mesh {
  const gap = RAIL_WIDTH + BEVEL;
  const [left, right] = [CABINET.left - gap, CABINET.right + gap];
  const [top, bottom] = [CABINET.top - gap, CABINET.bottom + BEVEL];
  const outline = new THREE.Shape()
    .moveTo(left - WOOD_WIDTH, top - WOOD_WIDTH)
    .lineTo(right + WOOD_WIDTH, top - WOOD_WIDTH)
    .lineTo(right + WOOD_WIDTH, bottom + WOOD_WIDTH)
    .lineTo(left - WOOD_WIDTH, bottom + WOOD_WIDTH);
  outline.holes.push(
    new THREE.Path()
      .moveTo(left, bottom)
      .lineTo(left, ARCH_CENTRE[1])
      .absarc(...ARCH_CENTRE, ARCH_RADIUS + gap, Math.PI, 0)
      .lineTo(right, bottom),
  );
  const geometry = new THREE.ExtrudeGeometry(outline, {
    depth: DEPTH,
    bevelSize: BEVEL,
    bevelThickness: BEVEL,
    curveSegments: 32,
  });
  geometry.rotateX(Math.PI / 2).translate(0, RAIL_HEIGHT, 0);
  const mesh = new THREE.Mesh(geometry, new THREE.MeshStandardMaterial({ map: wood(), roughness: 0.55 }));
  mesh.castShadow = true;
  return mesh;
}
