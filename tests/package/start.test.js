import { expect, test } from 'vitest';
import { ROOT } from '../../scripts/lib/system.js';
import { execute } from '../support/processes.js';

test('`npm start` prints the time per step and the final hash, and exits', async () => {
  const { stdout } = await execute('npm', ['start'], { cwd: ROOT });
  expect(stdout).toMatch(/time per step: [\d.]+ ms/);
  expect(stdout).toMatch(/final hash: [0-9a-f]{16}/);
});
