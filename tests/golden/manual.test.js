// Follows the manual's recipe for golden runs, in a project of its own.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { ROOT } from '../../scripts/lib/system.js';
import { runNode } from '../support/processes.js';

const read = (...path) => readFileSync(join(...path), 'utf8');

test("a user's golden run is written once, and fails from the tick at which the game has changed", async () => {
  const project = mkdtempSync(join(tmpdir(), 'cairn-golden-'));
  onTestFinished(() => rmSync(project, { recursive: true }));
  mkdirSync(join(project, 'node_modules'));
  symlinkSync(ROOT, join(project, 'node_modules/cairn-physics'));
  symlinkSync(join(ROOT, 'node_modules/vitest'), join(project, 'node_modules/vitest'));
  const [snippet] = read(ROOT, 'docs/determinism.md').match(/\/\/ golden\.test\.js.*?(?=```)/s);
  writeFileSync(join(project, 'golden.test.js'), snippet);

  function runWith(game) {
    writeFileSync(join(project, 'game.js'), game);
    // Vitest writes no new snapshots where it finds CI set.
    const env = { PATH: process.env.PATH, NO_COLOR: '1' };
    return runNode(['node_modules/vitest/vitest.mjs', 'run'], { cwd: project, env });
  }

  const game = read(ROOT, 'examples/netcode/game.js');
  await runWith(game);
  expect(read(project, 'match.golden.txt')).toMatch(/^simulation \d+(\n\d+ [\da-f]{16}){300}$/);
  await runWith(game);
  const changed = game.replace('PUSH * input.x', '(world.tick < 99 ? PUSH : 0) * input.x');
  await expect(runWith(changed)).rejects.toThrow(/^ +99 \w+\n- 100 \w+$/m);
});
