// Every block of C, against the shared library, under the sanitizers.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { ROOT } from '../../scripts/lib/system.js';
import { buildNative, NATIVE } from '../../scripts/test/native.js';
import { execute } from '../support/processes.js';
import { blocksIn, withEarlier } from './manual.js';

const FOLDER = join(ROOT, 'build/manual-c');
const FLAGS = ['-std=c17', '-Wall', '-Wextra', '-Werror', '-Wno-unused-variable', '-fsanitize=address,undefined'];
const LIBRARY = [`-I${ROOT}/c/include`, `-L${NATIVE}`, `-Wl,-rpath,${NATIVE}`, '-lcairn', '-lm'];

const inMain = (statements) => `
  #include <stdio.h>
  #include <stdlib.h>
  #include <cairn.h>
  static void check(cn_Result result) { if (result != CN_OK) abort(); }
  int main(void) {
    cn_WorldDef settings;
    cn_world_defaults(1, &settings);
    cn_World* world;
    check(cn_world_create(&settings, &world));
    { ${statements}
    }
    cn_world_destroy(world);
  }`;

beforeAll(() => buildNative('cairn'));

test('the shared library is named by the ABI version that it reports', async () => {
  const program = join(FOLDER, 'version');
  mkdirSync(FOLDER, { recursive: true });
  writeFileSync(`${program}.c`, inMain('printf("%u", cn_version().abi);'));
  await execute('cc', [...FLAGS, `${program}.c`, ...LIBRARY, '-o', program]);
  const { stdout } = await execute(program, []);
  expect(readFileSync(program, 'latin1')).toMatch(new RegExp(`libcairn\\.(so\\.${stdout}\\0|${stdout}\\.dylib)`));
});

test.each(blocksIn('c'))('%s', async (place, block) => {
  const code = `${withEarlier(block)
    .map(({ before, code }) => `${before}\n${code}`)
    .join('\n')}\n${block.after}`;
  const program = join(FOLDER, place.replace(/\W/g, '-'));
  mkdirSync(FOLDER, { recursive: true });
  writeFileSync(`${program}.c`, code.includes('int main(') ? code : inMain(code));
  await execute('cc', [...FLAGS, `${program}.c`, ...LIBRARY, '-o', program]);
  const { stdout, stderr } = await execute(program, []);
  expect(stderr).toBe('');
  for (const [, claim] of block.code.matchAll(/printf\(.*; +\/\/ (-?\d.*?)(?:: .*)?$/gm)) {
    expect(stdout.split('\n')).toContain(claim);
  }
});
