// `npm run races`: the golden scenes and the C tests that use threads, under ThreadSanitizer.
import { join } from 'node:path';
import { SCENES } from '../../tests/golden/scenes/index.js';
import { execute } from '../../tests/support/processes.js';
import { Failure, main, ROOT, say } from '../lib/system.js';
import { buildNative } from './native.js';

const VARIANT = { folder: join(ROOT, 'build/races'), settings: ['-DCAIRN_SANITIZE=thread'] };
const C_TESTS = ['scheduler_test', 'random_calls_test', 'parts_test'];

// A program in which a race was seen exits with a failure.
async function check(title, program, args, input) {
  say(title);
  await execute(join(VARIANT.folder, program), args, { input, timeout: 0 }).catch((error) => {
    throw new Failure(error.message);
  });
}

await main(async () => {
  say('building with ThreadSanitizer');
  for (const target of ['golden_replay', ...C_TESTS]) await buildNative(target, VARIANT);
  for (const threads of ['2', '8']) {
    for (const [name, { commands }] of Object.entries(SCENES)) {
      const input = commands.map((command) => `${command.join(' ')}\n`).join('');
      await check(`${name} on ${threads} threads`, 'tests/golden/golden_replay', [threads], input);
    }
  }
  for (const name of C_TESTS) await check(name, `tests/c/${name}`, []);
  say('no race was seen');
});
