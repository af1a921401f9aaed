import { checkOptions } from '../arguments/check.js';
import { type Field, type Fields, readOptions } from '../arguments/fields.js';
import type { Pointer } from '../module/native.js';
import type { ConstraintKind, ConstraintOptions } from './constraint-options.js';
import { COMMON_FIELDS } from './joint-fields.js';

interface Description<Options> {
  readonly name: ConstraintKind;
  /** The cn_Axis values that it can set, in a draft's order. Without `measure`, the first is its main axis. */
  readonly axes: readonly number[];
  /** What to do instead of setting any other axis. */
  readonly advice: string;
  /** What `value()` reads on a kind with no main axis. */
  readonly measure?: number;
  /** Options are written in this order, so a later one overrides an earlier. */
  readonly fields: Fields<Omit<Options, keyof ConstraintOptions>>;
  /** The options that only its maker takes. */
  readonly placing?: readonly (keyof Options)[];
  /** Gives a new draft, whose axes are free, the defaults that follow from its options. */
  start?(draft: Pointer, options: Options): void;
  /** Checks the options together, once they are written. */
  finish?(draft: Pointer, options: Options): void;
}

/** What one kind of constraint can do, and how its options are written. */
export class JointKind<Options = never> {
  readonly name: ConstraintKind;
  readonly axes: readonly number[];
  readonly advice: string;
  readonly main: number | undefined;
  readonly measure: number;
  readonly #description: Pick<Description<unknown>, 'start' | 'finish'>;
  readonly #makerFields: ReadonlyMap<string, Field>;
  readonly #changeFields: ReadonlyMap<string, Field>;

  constructor(description: Description<Options>) {
    const { name, axes, measure, fields, placing } = description;
    const entries = [...Object.entries<Field>(fields), ...COMMON_FIELDS];
    this.name = name;
    this.axes = axes;
    this.advice = description.advice;
    this.main = measure === undefined ? axes[0] : undefined;
    this.measure = measure ?? (axes[0] as number);
    this.#description = description;
    this.#makerFields = new Map(entries);
    this.#changeFields = new Map(entries.filter(([key]) => !placing?.includes(key as keyof Options)));
  }

  writeNew(draft: Pointer, options: unknown): void {
    checkOptions(this.name, options, this.#makerFields);
    this.#description.start?.(draft, options);
    this.#write(draft, this.#makerFields, options);
  }

  writeChanges(draft: Pointer, options: unknown): void {
    checkOptions('set', options, this.#changeFields);
    this.#write(draft, this.#changeFields, options);
  }

  read<Changes>(draft: Pointer): Changes {
    return readOptions(draft, this.#changeFields);
  }

  #write(draft: Pointer, fields: ReadonlyMap<string, Field>, options: Record<string, unknown>): void {
    for (const [key, field] of fields) {
      const value = options[key];
      if (value !== undefined) field(draft, value, key);
    }
    this.#description.finish?.(draft, options);
  }
}
