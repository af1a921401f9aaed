// The command line of run.js and once.js.
import { parseArgs } from 'node:util';
import { ENGINES } from './engines/index.js';
import { DEFAULT_SEED, SCENES } from './scenes/index.js';

/**
 * @typedef {object} Flag
 * @property {string} help
 * @property {(text: string, flag: string) => unknown} [parse] Absent for a switch.
 * @property {string} [fallback]
 */

const MAX_THREADS = 32;

export class UsageError extends Error {}

/** @type {(min: number, max: number) => (text: string, flag: string) => number} */
export const integer = (min, max) => (text, flag) => {
  if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
  throw new UsageError(`--${flag} takes a whole number from ${min} to ${max}, not "${text}"`);
};

/** @type {(table: object) => (text: string, flag: string) => string} */
export const keyOf = (table) => (text, flag) => {
  if (Object.hasOwn(table, text)) return text;
  throw new UsageError(`--${flag} takes ${Object.keys(table).join(', ')}, not "${text}"`);
};

/** @type {<T>(parse: (text: string, flag: string) => T) => (text: string, flag: string) => T[]} */
export const listOf = (parse) => (text, flag) => [...new Set(text.split(',').map((item) => parse(item, flag)))];

export const sceneName = keyOf(SCENES);
export const engineName = keyOf(ENGINES);
export const threadCount = integer(1, MAX_THREADS);

/** @type {Record<string, Flag>} */
const SHARED_FLAGS = {
  size: { help: "Dynamic bodies or a build's triangles, instead of the scene's own number", parse: integer(1, 1e7) },
  steps: { help: "Steps, instead of the scene's own number", parse: integer(1, 1e7) },
  runs: {
    help: 'Runs of a scene of steps, each with the next seed, instead of its own number',
    parse: integer(1, 1000),
  },
  seed: { help: 'Seed of the random scenes', parse: integer(0, 2 ** 32 - 1), fallback: String(DEFAULT_SEED) },
  profile: { help: "Also give Cairn's mean time in each stage" },
  tiered: { help: 'Let V8 optimise WebAssembly as it runs, as in an application, not all at load' },
  json: { help: 'Print JSON instead of text' },
  help: { help: 'Print this text' },
};

/**
 * Runs `main` with the parsed flags. Bad ones end the process with a message and status 2.
 * @param {Record<string, Flag>} ownFlags
 * @param {(options: any) => Promise<void>} main
 * @param {string[]} shared Those of the shared flags that it takes.
 */
export async function runCommand(ownFlags, main, shared = Object.keys(SHARED_FLAGS)) {
  const flags = { ...ownFlags, ...Object.fromEntries(shared.map((name) => [name, SHARED_FLAGS[name]])) };
  try {
    const options = parseFlags(flags, process.argv.slice(2));
    if (options.help) console.log(describe(flags));
    else await main(options);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    console.error(`${error.message}\n\n${describe(flags)}`);
    process.exitCode = 2;
  }
}

/**
 * @param {Record<string, Flag>} flags
 * @param {string[]} args
 * @returns {Record<string, unknown>}
 */
function parseFlags(flags, args) {
  const entries = Object.entries(flags);
  /** @type {import('node:util').ParseArgsConfig['options']} */
  const options = Object.fromEntries(
    entries.map(([name, flag]) => [name, { type: flag.parse ? 'string' : 'boolean' }]),
  );
  /** @type {Record<string, unknown>} */
  let values;
  try {
    values = parseArgs({ args, options }).values;
  } catch (error) {
    throw new UsageError(/** @type {Error} */ (error).message);
  }
  return Object.fromEntries(
    entries.map(([name, { parse, fallback }]) => {
      const given = values[name] ?? fallback;
      if (!parse) return [name, given === true];
      return [name, given === undefined ? undefined : parse(String(given), name)];
    }),
  );
}

/** @param {Record<string, Flag>} flags */
function describe(flags) {
  const lines = Object.entries(flags).map(
    ([name, { help, fallback }]) => `  --${name.padEnd(13)}${help}${fallback ? ` (default: ${fallback})` : ''}`,
  );
  return ['Flags:', ...lines].join('\n');
}
