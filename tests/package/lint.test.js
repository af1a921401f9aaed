import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { ROOT } from '../../scripts/lib/system.js';
import { execute } from '../support/processes.js';
import { pack, useScratch } from './tarball.js';

const scratch = useScratch();
let tarball;
beforeAll(async () => {
  tarball = await pack(scratch);
});

async function lint(program, ...args) {
  const env = { ...process.env, NO_COLOR: '1' };
  return (await execute(join(ROOT, 'node_modules/.bin', program), [tarball, ...args], { cwd: scratch, env })).stdout;
}

test('publint has no error, warning or suggestion', async () => {
  expect(await lint('publint', '--strict')).toContain('All good');
});

test('the types are right in every way of resolving them', async () => {
  expect(await lint('attw', '--profile', 'strict')).toContain('No problems found');
});
