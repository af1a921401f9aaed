// How LoadOptions become a cn_LoadOptions.
import { type Field, type Fields, flagField, integerField, writeOptions, writeRecord } from '../arguments/fields.js';
import { Staging } from '../arguments/staging.js';
import { getU32, setU32 } from '../module/heap.js';
import { LIMITS, LOAD_OPTIONS, RESULT } from '../module/layout.generated.js';
import type { Pointer } from '../module/native.js';
import { failure } from '../module/result.js';
import { settleThreads } from '../module/threads.js';
import type { LoadLimits, LoadOptions } from './load-options.js';
import { checkBytes, withData } from './saved-data.js';

// The members of cn_Limits, which are all 32-bit counts, in their order.
const LIMIT_NAMES: readonly (keyof LoadLimits)[] = ['bytes', 'bodies', 'subSteps', 'ticks'];

const LIMIT_FIELDS: ReadonlyMap<string, Field> = new Map(
  LIMIT_NAMES.map((name, place) => [name, integerField(4 * place, 1, 2 ** 32 - 1)]),
);

const FIELDS: ReadonlyMap<string, Field> = new Map(
  Object.entries({
    threads: integerField(LOAD_OPTIONS.threads, 0, LIMITS.maxThreads),
    profile: flagField(LOAD_OPTIONS.profile),
    limits: (struct, value, name) => writeRecord(name, struct + LOAD_OPTIONS.limits, LIMIT_FIELDS, value),
    exact: flagField(LOAD_OPTIONS.exact),
  } satisfies Fields<LoadOptions>),
);

const BYTE_LIMIT: ReadonlyMap<string, Field> = new Map([...LIMIT_FIELDS].slice(0, 1));

/** The options that apply to a shape. */
export const SHAPE_LOAD_FIELDS: ReadonlyMap<string, Field> = new Map<string, Field>([
  ['limits', (struct, value, name) => writeRecord(name, struct + LOAD_OPTIONS.limits, BYTE_LIMIT, value)],
  // It is an argument of the engine's call, and no member of the struct.
  ['since', () => {}],
]);

/** Checks a file and its options, and lends `open` copies of both in the module's memory. */
export function withFile<T>(
  call: string,
  file: unknown,
  options: LoadOptions,
  open: (start: Pointer, size: number, options: Pointer) => T,
  fields = FIELDS,
): T {
  const data = checkBytes(`${call}: bytes`, file);
  return Staging.during(call, (staging) => {
    const struct = staging.structs(LOAD_OPTIONS.size);
    setU32(struct + LOAD_OPTIONS.threads, 1);
    writeOptions(call, struct, fields, options);
    settleThreads(struct + LOAD_OPTIONS.threads);

    const limit = getU32(struct + LOAD_OPTIONS.limits);
    if (limit !== 0 && data.length > limit) {
      const reason = `the data passes a limit: it has ${data.length} bytes, and limits.bytes is ${limit}`;
      throw failure(call, RESULT.dataOverLimit, { [RESULT.dataOverLimit]: reason });
    }
    return withData(call, data, (start, size) => open(start, size, struct));
  });
}
