import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as engine from 'cairn-physics';
import { expect, test } from 'vitest';
import { listFiles, ROOT } from '../../scripts/lib/system.js';
import { runNode } from '../support/processes.js';

test('the reference is generated with nothing undocumented, and has a page for every export', async () => {
  await runNode([join(ROOT, 'scripts/reference/main.js')]);
  const names = listFiles('build/docs', /\.html$/).map((file) => file.split('.').at(-2));
  expect(names).toEqual(expect.arrayContaining([...Object.keys(engine), 'ScenePhysics', 'gltfPlugin']));
  const body = readFileSync(join(ROOT, 'build/docs/classes/cairn-physics.Body.html'), 'utf8');
  expect(body).toContain('id="applyimpulseat"');
});
