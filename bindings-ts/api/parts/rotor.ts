import { rotorDefFields } from '../arguments/fields.generated.js';
import { readOptions, type Table, tableOf, writeOptions } from '../arguments/fields.js';
import type { Body } from '../bodies/body.js';
import { withBlock } from '../module/heap.js';
import { FLIGHT_COMMAND, ROTOR, ROTOR_DEF } from '../module/layout.generated.js';
import type { WorldHandle } from '../world/world-handle.js';
import type { RotorChanges, RotorOptions } from './flight-options.js';
import { makeMounted, mountedDef } from './mounted.js';
import { Part } from './part.js';
import { partFields } from './part-fields.js';
import { ARGUMENTS, type PartHandle } from './part-handle.js';

const { body: _, ...OWN } = rotorDefFields(0);

const CHANGES = tableOf<RotorChanges>()(OWN);
const OPTIONS: Table = new Map([...CHANGES, ...Object.entries(partFields())]);

/** @internal */
export function makeRotor(owner: WorldHandle, body: Body, options: RotorOptions): Rotor {
  return makeMounted(owner, 'rotor', body, ROTOR_DEF.size, OPTIONS, options) as Rotor;
}

/** A rotor or a propeller, made by `world.rotor`. Its readings are of the last step. */
export class Rotor extends Part {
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

  /** The option of that name: set it to work the throttle. */
  get thrust(): number {
    return this.#handle.float(ROTOR.def + ROTOR_DEF.thrust);
  }

  set thrust(value: number) {
    OWN.thrust(mountedDef(this.#handle, ROTOR.def, ROTOR_DEF.size, ARGUMENTS), value, 'thrust');
    this.#handle.command('thrust', FLIGHT_COMMAND.set, ARGUMENTS, ROTOR_DEF.size);
  }

  /** Its force along `axis`, which is less than `thrust` as air flows in from ahead. */
  get force(): number {
    return this.#handle.float(ROTOR.force);
  }

  /** The power that an ideal rotor needs for its `thrust`. */
  get power(): number {
    return this.#handle.float(ROTOR.power);
  }

  /** A new object of all the options that `set` takes. */
  override get(): RotorChanges {
    return readOptions(mountedDef(this.#handle, ROTOR.def, ROTOR_DEF.size, ARGUMENTS), CHANGES);
  }

  /** Changes the options that are given. If any differs, it wakes the body. */
  set(changes: RotorChanges): void {
    withBlock('set', ROTOR_DEF.size, (def) => {
      writeOptions('set', mountedDef(this.#handle, ROTOR.def, ROTOR_DEF.size, def), CHANGES, changes);
      this.#handle.command('set', FLIGHT_COMMAND.set, def, ROTOR_DEF.size);
    });
  }
}
