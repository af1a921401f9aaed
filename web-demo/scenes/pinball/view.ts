// The game's bodies as meshes, and its state as lamps.
import type { Body } from 'cairn-physics';
import { ScenePhysics } from 'cairn-physics/three';
import * as THREE from 'three';
import { toGeometry } from '../../src/scene.ts';
import { COLORS } from './art.ts';
import { createCabinet } from './cabinet.ts';
import type { Game } from './game.ts';
import { Lamp } from './lamp.ts';
import { BALL_RADIUS, BUMPER_RADIUS, POST_RADIUS, SLINGSHOT } from './plan.ts';
import type { Part, PartKind } from './table.ts';

/** Seconds in which a flash fades to a third. */
const FLASH_TIME = 0.2;

const plastic = (color: string) => new THREE.MeshStandardMaterial({ color, roughness: 0.35 });
const STEEL = new THREE.MeshStandardMaterial({ color: 0xdfe6ee, metalness: 0.85, roughness: 0.35 });
const CHROME = new THREE.MeshStandardMaterial({ metalness: 0.9, roughness: 0.12, emissive: 0x30343a });
const CREAM = plastic(COLORS.cream);
const RED = plastic(COLORS.red);

/** The parts that are drawn as their shapes. */
const MATERIALS: Partial<Record<PartKind, THREE.Material>> = {
  rail: STEEL,
  gate: plastic(COLORS.gold),
  post: CREAM,
  bumper: CREAM,
  slingshot: CREAM,
  target: plastic(COLORS.gold),
  flipper: RED,
  plunger: RED,
};

export class View {
  readonly group = new THREE.Group();
  readonly #game: Game;
  readonly #followers: [Body, THREE.Object3D][] = [];
  readonly #lamps: [Lamp, () => number][] = [];
  readonly #physics: ScenePhysics;

  constructor(game: Game) {
    this.#game = game;
    this.#physics = new ScenePhysics(game.table.world);
    this.group.add(...createCabinet());
    this.#follow(game.table.ball, solid(new THREE.SphereGeometry(BALL_RADIUS, 32, 24), CHROME));
    for (const part of game.table.parts) {
      const material = MATERIALS[part.kind];
      if (material) {
        const mesh = solid(toGeometry(part.body.shape), material);
        for (const piece of trim(part)) mesh.add(piece);
        this.#follow(part.body, mesh);
      }
      this.#light(part);
    }
    for (const level of [2, 3, 4, 5]) {
      const lamp = new Lamp(COLORS.teal, `${level}×`, 0.013);
      this.#addLamp(lamp, 0.034 * (level - 3.5), 0.325, () => Number(game.multiplier >= level));
    }
  }

  sync(alpha: number): void {
    this.#physics.sync(alpha);
    for (const [body, object] of this.#followers) object.visible = body.enabled;
    for (const [lamp, brightness] of this.#lamps) lamp.shine(brightness());
  }

  #follow(body: Body, object: THREE.Object3D): void {
    this.#followers.push([body, object]);
    this.group.add(object);
    this.#physics.attach(object, body);
  }

  #addLamp(lamp: Lamp, x: number, z: number, brightness: () => number): void {
    lamp.position.set(x, 0, z);
    this.#lamps.push([lamp, brightness]);
    this.group.add(lamp);
  }

  /** Gives a part its lamp, if it has one. */
  #light(part: Part): void {
    const game = this.#game;
    const { x, z } = part.body;
    const flash = () => Math.exp(((game.struckAt.get(part) ?? -Infinity) - game.time) / FLASH_TIME);
    const steady = () => (game.lit.has(part) ? 1 : flash());
    switch (part.kind) {
      case 'bumper':
        this.#addLamp(new Lamp(COLORS.orange, '100', BUMPER_RADIUS - 0.002, 0.034), x, z, () => 0.12 + 0.88 * flash());
        break;
      case 'slingshot': {
        const [cx, cz] = slingshotCentre(part);
        this.#addLamp(new Lamp(COLORS.gold, '', 0.008, 0.029), cx, cz, flash);
        break;
      }
      case 'target':
        this.#addLamp(
          new Lamp(COLORS.gold, 'CAIRN'[game.table.partsOf('target').indexOf(part)], 0.016),
          x,
          z + 0.028,
          steady,
        );
        break;
      case 'topLane':
        this.#addLamp(new Lamp(COLORS.teal, '×', 0.013), x, z, steady);
        break;
      case 'sideLane':
        this.#addLamp(new Lamp(COLORS.red, '250', 0.012), x, z, flash);
        break;
    }
  }
}

function solid(geometry: THREE.BufferGeometry, material: THREE.Material): THREE.Mesh {
  return Object.assign(new THREE.Mesh(geometry, material), { castShadow: true, receiveShadow: true });
}

function slingshotCentre({ face }: Part): [number, number] {
  const mean = (axis: 0 | 1) => SLINGSHOT.reduce((sum, corner) => sum + corner[axis], 0) / SLINGSHOT.length;
  return [-Math.sign(face?.[0] ?? 0) * mean(0), mean(1)];
}

/** Caps, covers and rods, in the frame of a part's body. */
function trim(part: Part): THREE.Mesh[] {
  const disc = (radius: number, height: number, y: number, material: THREE.Material) =>
    solid(new THREE.CylinderGeometry(radius, radius, height, 32).translate(0, y, 0), material);
  switch (part.kind) {
    case 'bumper':
      return [disc(BUMPER_RADIUS + 0.003, 0.008, 0.018, RED), disc(BUMPER_RADIUS + 0.004, 0.003, -0.0105, STEEL)];
    case 'post':
      return [disc(0.6 * POST_RADIUS, 0.006, 0.015, RED)];
    case 'plunger':
      return [disc(0.004, 0.09, 0.055, STEEL)];
    case 'flipper': {
      const cover = toGeometry(part.body.shape).scale(0.93, 0.2, 0.72).translate(0, 0.022, 0);
      return [solid(cover, CREAM), disc(0.004, 0.002, 0.028, STEEL)];
    }
    case 'slingshot': {
      const [x, z] = slingshotCentre(part);
      const cover = toGeometry(part.body.shape).translate(-x, 0, -z).scale(0.85, 0.2, 0.9).translate(x, 0.024, z);
      return [solid(cover, RED)];
    }
    default:
      return [];
  }
}
