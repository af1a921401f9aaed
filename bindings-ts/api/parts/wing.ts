import { wingDefFields } from '../arguments/fields.generated.js';
import { readOptions, type Table, tableOf, writeOptions } from '../arguments/fields.js';
import type { Body } from '../bodies/body.js';
import { withBlock } from '../module/heap.js';
import { FLIGHT_COMMAND, WING, WING_DEF } from '../module/layout.generated.js';
import type { WorldHandle } from '../world/world-handle.js';
import type { WingChanges, WingOptions } from './flight-options.js';
import { makeMounted, mountedDef } from './mounted.js';
import { Part } from './part.js';
import { partFields } from './part-fields.js';
import { ARGUMENTS, type PartHandle } from './part-handle.js';

const { body: _, ...OWN } = wingDefFields(0);

const CHANGES = tableOf<WingChanges>()(OWN);
const OPTIONS: Table = new Map([...CHANGES, ...Object.entries(partFields())]);

/** @internal */
export function makeWing(owner: WorldHandle, body: Body, options: WingOptions): Wing {
  return makeMounted(owner, 'wing', body, WING_DEF.size, OPTIONS, options) as Wing;
}

/** A surface that lifts, drags and stalls, made by `world.wing`. Its readings are of the last step. */
export class Wing extends Part {
  readonly #handle: PartHandle;

  /** @internal */
  constructor(handle: PartHandle) {
    super(handle);
    this.#handle = handle;
  }

  /** The body that it acts on. Destroying that destroys it. */
  get body(): Body {
    return this.#handle.body(this.#handle.hostIds[0] as number);
  }

  /** The option of that name: set it to work an elevator, an aileron or a rudder. */
  get angle(): number {
    return this.#handle.float(WING.def + WING_DEF.angle);
  }

  set angle(value: number) {
    OWN.angle(mountedDef(this.#handle, WING.def, WING_DEF.size, ARGUMENTS), value, 'angle');
    this.#handle.command('angle', FLIGHT_COMMAND.set, ARGUMENTS, WING_DEF.size);
  }

  /** Its force across the flow: positive toward `up`. */
  get lift(): number {
    return this.#handle.float(WING.lift);
  }

  /** Its force along the flow. */
  get drag(): number {
    return this.#handle.float(WING.drag);
  }

  /** The angle at which the air meets it: positive from below. */
  get angleOfAttack(): number {
    return this.#handle.float(WING.angleOfAttack);
  }

  /** Its speed through the air. */
  get airspeed(): number {
    return this.#handle.float(WING.airspeed);
  }

  /** Whether the angle of attack is beyond `stallAngle`, either way. */
  get stalled(): boolean {
    return Math.abs(this.angleOfAttack) > this.#handle.float(WING.def + WING_DEF.stallAngle);
  }

  /** A new object of all the options that `set` takes. */
  override get(): WingChanges {
    return readOptions(mountedDef(this.#handle, WING.def, WING_DEF.size, ARGUMENTS), CHANGES);
  }

  /** Changes the options that are given. If any differs, it wakes the body. */
  set(changes: WingChanges): void {
    withBlock('set', WING_DEF.size, (def) => {
      writeOptions('set', mountedDef(this.#handle, WING.def, WING_DEF.size, def), CHANGES, changes);
      this.#handle.command('set', FLIGHT_COMMAND.set, def, WING_DEF.size);
    });
  }
}
