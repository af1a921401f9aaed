import { type BodyOptions, Motion, Runner, Shape, World } from 'cairn-physics/threads';
import * as THREE from 'three';
import { Flock } from './flock.ts';
import { arenaRadius, KERB_STONE, placeColumn, placeKerb } from './layout.ts';
import { box, createPieces, type Piece, sphere } from './pieces.ts';
import type { Settings } from './settings.ts';
import type { Memory } from './time/history.ts';

const GROUND_REACH = 2000;
const GROUND = Shape.box(GROUND_REACH, 5, GROUND_REACH);
const KERB = box(...KERB_STONE);
const BALL_RADIUS = 1.1;
const BALL = sphere(BALL_RADIUS, 32);
const PIECES = createPieces();

// Rolling resistance lets round things come to rest on a slope, so the pile stays tall and falls asleep.
const ROUGH: BodyOptions = { friction: 0.7, rollingResistance: 0.15 };

const MAX_BALLS = 64;
const BALL_COLOR = new THREE.Color(0x4a5563);
const BALL_DENSITY = 8000;
const BALL_SPEED = 45;
const GRAVITY = 9.81;

/** One run of the demo: a world, and the meshes that show it. */
export class Pile {
  readonly group = new THREE.Group();
  readonly world: World;
  readonly runner: Runner;
  readonly timeStep = 1 / 60;
  readonly #flocks: Flock[] = [];
  readonly #balls: Flock;

  /** `onStep` is given the milliseconds that each step took. */
  constructor({ bodies, threads }: Settings, onStep: (ms: number) => void) {
    this.world = new World({ gravity: [0, -GRAVITY, 0], threads });
    let start = 0;
    this.runner = new Runner(this.world, {
      timeStep: this.timeStep,
      maxSteps: 3,
      beforeStep: () => {
        start = performance.now();
      },
      afterStep: () => onStep(performance.now() - start),
    });

    const radius = arenaRadius(bodies);
    this.world.body(GROUND, { ...ROUGH, motion: Motion.Static, position: [0, -5, 0] });
    const stones = placeKerb(radius);
    const kerb = this.#addFlock(KERB, stones.length);
    for (const { color, ...pose } of stones) kerb.add({ ...ROUGH, ...pose, motion: Motion.Static }, color);

    const flocks = PIECES.map((piece) => this.#addFlock(piece, Math.ceil(bodies / PIECES.length)));
    for (const [i, { color, ...pose }] of placeColumn(bodies, 0.6 * radius).entries()) {
      flocks[i % flocks.length].add({ ...ROUGH, ...pose }, color);
    }
    this.#balls = this.#addFlock(BALL, MAX_BALLS);
  }

  /** The bodies that can move, thrown balls included. */
  get bodyCount(): number {
    return this.world.bodies.filter((body) => body.motion === Motion.Dynamic).length;
  }

  sync(): void {
    for (const flock of this.#flocks) flock.sync(this.runner.alpha);
  }

  remember(): Memory {
    return this.#balls.remember();
  }

  /** Throws a ball that is back on the ray where the ray passes the middle of the arena. */
  throwBall({ origin, direction }: THREE.Ray): void {
    const position = origin.clone().addScaledVector(direction, 0.2 * origin.length());
    position.y = Math.max(position.y, BALL_RADIUS);
    const flightTime = position.length() / BALL_SPEED;
    const velocity = direction.clone().multiplyScalar(BALL_SPEED);
    // It drops by g t² / 2, which an upward speed of g t / 2 makes good.
    velocity.y += (GRAVITY * flightTime) / 2;
    this.#balls.add({ ...ROUGH, position, velocity, density: BALL_DENSITY }, BALL_COLOR);
  }

  destroy(): void {
    this.group.removeFromParent();
    for (const flock of this.#flocks) flock.mesh.dispose();
    this.world.destroy();
  }

  #addFlock(piece: Piece, capacity: number): Flock {
    const flock = new Flock(this.world, piece, capacity);
    this.#flocks.push(flock);
    this.group.add(flock.mesh);
    return flock;
  }
}
