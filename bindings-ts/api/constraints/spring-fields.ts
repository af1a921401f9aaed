// How springs become a cn_Spring.
import { checkFlag, checkNumber, checkOptions, invalid, isRecord } from '../arguments/check.js';
import { type Field, readable } from '../arguments/fields.js';
import { PhysicsError } from '../base/error.js';
import { getDecimal, getF32, getU32, setF32, setU32 } from '../module/heap.js';
import { LIMITS, SPRING, SPRING_MODE } from '../module/layout.generated.js';
import type { Pointer } from '../module/native.js';
import type { Spring } from './axis-options.js';

const { maxRate, maxLoad } = LIMITS;

const KEYS: ReadonlySet<string> = new Set(['frequency', 'stiffness', 'damping', 'acceleration']);
const FORMS = '{ frequency, damping? } or { stiffness, damping?, acceleration? }';

export const MIN_FREQUENCY = 1 / maxRate;

export function setSpring(at: Pointer, mode: number, stiffness = 0, damping = 0): void {
  setU32(at + SPRING.mode, mode);
  setF32(at + SPRING.stiffness, stiffness);
  setF32(at + SPRING.damping, damping);
}

export function springMode(at: Pointer): number {
  return getU32(at + SPRING.mode);
}

function writeSpring(at: Pointer, name: string, spring: object): void {
  checkOptions(name, spring, KEYS);
  const { frequency, stiffness, damping, acceleration } = spring;
  const byFrequency = frequency !== undefined;
  if (byFrequency ? stiffness !== undefined || acceleration !== undefined : stiffness === undefined) {
    throw new PhysicsError('INVALID_ARGUMENT', `${name} must be either ${FORMS}`);
  }
  const scaled = acceleration !== undefined && checkFlag(`${name}.acceleration`, acceleration) === 1;
  const limit = byFrequency || scaled ? maxRate : maxLoad;
  const drag = damping === undefined ? undefined : checkNumber(`${name}.damping`, damping, 0, limit);
  if (byFrequency) {
    setSpring(at, SPRING_MODE.frequency, checkNumber(`${name}.frequency`, frequency, MIN_FREQUENCY, limit), drag ?? 1);
  } else {
    const mode = scaled ? SPRING_MODE.acceleration : SPRING_MODE.force;
    setSpring(at, mode, checkNumber(`${name}.stiffness`, stiffness, 0, limit), drag);
  }
}

/** Undefined for a mode that has no numbers. */
function readSpring(at: Pointer): Spring | undefined {
  const [mode, stiffness, damping] = [
    springMode(at),
    getDecimal(at + SPRING.stiffness),
    getDecimal(at + SPRING.damping),
  ];
  if (mode === SPRING_MODE.none || mode === SPRING_MODE.rigid) return undefined;
  if (mode === SPRING_MODE.frequency) return { frequency: stiffness, damping };
  return { stiffness, damping, acceleration: mode === SPRING_MODE.acceleration };
}

/** `words` are the other values that it takes, each with the mode that it stands for. */
export function springField(offset: number, ...words: readonly (readonly [string | null, number])[]): Field {
  const modes = new Map<unknown, number>(words);
  const expected = [...words.map(([word]) => JSON.stringify(word)), FORMS].join(', ');
  const read = (struct: Pointer): unknown => {
    const word = words.find(([, mode]) => mode === springMode(struct + offset));
    return word === undefined ? readSpring(struct + offset) : word[0];
  };
  return readable((struct, value, name) => {
    const mode = modes.get(value);
    if (mode !== undefined) setSpring(struct + offset, mode);
    else if (isRecord(value)) writeSpring(struct + offset, name, value);
    else throw invalid(name, expected, value);
  }, read);
}

/** The `frequency` of a spring that is written without an object. It keeps a damping ratio that is there. */
export function frequencyField(offset: number): Field {
  return (struct, value, name) => {
    const at = struct + offset;
    const ratio = springMode(at) === SPRING_MODE.frequency ? getF32(at + SPRING.damping) : 1;
    setSpring(at, SPRING_MODE.frequency, checkNumber(name, value, MIN_FREQUENCY, maxRate), ratio);
  };
}

/** Its `damping`, to be written afterwards. */
export function ratioField(offset: number): Field {
  return (struct, value, name) => {
    setF32(struct + offset + SPRING.damping, checkNumber(name, value, 0, maxRate));
    if (springMode(struct + offset) === SPRING_MODE.frequency) return;
    throw new PhysicsError('INVALID_ARGUMENT', `${name} is the ratio of a spring, so give frequency too`);
  };
}
