import { Runner, Shape } from 'cairn-physics/threads';
import type { Memory } from '../time/history.ts';
import { Car, type Controls } from './car.ts';
import { FIXED, Kit, vector } from './kit.ts';
import { addBigWheel, addPump, addWall, addWreckingBall } from './machines.ts';
import { addRoad } from './road.ts';
import { Ropes } from './ropes.ts';

/** One run of the demo. */
export class Yard {
  readonly kit = new Kit();
  readonly world = this.kit.world;
  readonly timeStep = 1 / 60;
  readonly car: Car;
  /** The car drives itself until this is set. */
  controls: Controls | undefined;
  broken = 0;
  readonly runner: Runner;
  readonly #ropes: Ropes;

  constructor() {
    const { kit } = this;
    kit.world.body(Shape.plane(), { ...FIXED, friction: 0.8 });
    addRoad(kit);
    this.car = new Car(kit);
    addWreckingBall(kit, vector(-4.5, 6, -7.5));
    addWall(kit, vector(-2.5, 0, -7.5));
    addBigWheel(kit, vector(8, 4.2, -6));
    addPump(kit, vector(0.5, 0, 7));
    this.#ropes = new Ropes(kit.world.constraints);
    kit.group.add(this.#ropes.lines);

    this.runner = new Runner(kit.world, {
      timeStep: this.timeStep,
      beforeStep: () => this.car.drive(this.controls ?? this.car.patrol()),
      afterStep: () => {
        this.broken += kit.world.broken.length;
        for (const joint of kit.world.broken) joint.destroy();
      },
    });
  }

  sync(): void {
    this.kit.sync(this.runner.alpha);
    this.#ropes.sync();
  }

  remember(): Memory {
    const { broken, controls } = this;
    const recallCar = this.car.remember();
    return () => {
      Object.assign(this, { broken, controls });
      recallCar();
      // The hand that held something then has long since let go.
      for (const joint of this.world.constraints) if (joint.kind === 'drive') joint.destroy();
    };
  }

  destroy(): void {
    this.#ropes.dispose();
    this.kit.destroy();
  }
}
