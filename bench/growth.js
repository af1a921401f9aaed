// Times jobs at two sizes, on one thread and on two, and a cylinder against a box. With --report, it rewrites their
// section of the manual.

import { readFileSync, writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { Shape, World } from 'cairn-physics';
import { FIELDS } from './growth/fields.js';
import { EDITS, IN_LEVEL, JOBS, rolling, SHARED, sliding, standing, tumbling } from './growth/jobs.js';
import { PARTICLE_JOBS } from './growth/particles.js';
import { VOXEL_EDITS } from './growth/voxels.js';
import { median } from './statistics.js';

/** @import { Job } from './growth/jobs.js' */

const ROUNDS = 9;
const [SMALL, LARGE] = [1000, 10000];
const LEVEL = 100000;
const CELLS_A_METRE = [5, 10, 20];

const PAGE = new URL('../docs/performance.md', import.meta.url);
const SECTION = /(?<=<!-- growth -->\n)[\s\S]*(?=<!-- end of growth -->)/;

/**
 * The worlds are all set up first, so that ten small ones press on the cache as one large one does.
 * @type {(job: Job, size: number, count?: number, threads?: number) => number}
 */
function meanMs(job, size, count = 1, threads = 1) {
  const worlds = Array.from({ length: count }, () => new World({ sleeping: false, threads }));
  const works = worlds.map((world) => job(world, size));
  const start = performance.now();
  for (const work of works) work();
  const ms = (performance.now() - start) / count;
  for (const world of worlds) world.destroy();
  return ms;
}

/**
 * The two take turns, after a round that warms them up.
 * @type {(name: string, first: () => number, second: () => number) => string}
 */
function compare(name, first, second) {
  const rounds = Array.from({ length: 1 + ROUNDS }, () => [first(), second()]).slice(1);
  const times = [0, 1].map((side) => median(rounds.map((round) => round[side])).toPrecision(3));
  return `| ${name} | ${times.map(Number).join(' | ')} | **${median(rounds.map(([a, b]) => b / a)).toFixed(1)}** |`;
}

const { values } = parseArgs({ options: { report: { type: 'boolean' } } });
// All worlds share the workers, which join only between tasks.
const starter = new World({ threads: 2 });
await starter.ready;
const [BOX, CYLINDER] = [Shape.box(0.5, 0.5, 0.5), Shape.cylinder(0.5, 0.5)];
/** @type {Record<string, [Job, Job]>} */
const ON_FINE_GROUND = {
  Tumbling: [tumbling(BOX), tumbling(CYLINDER)],
  'Sliding or rolling': [sliding(BOX), rolling(CYLINDER)],
  Standing: [standing(BOX), standing(CYLINDER)],
};
const tables = [
  '| Job | ms for 1,000 | ms for 10,000 | × |\n|---|---|---|---|',
  ...Object.entries({ ...JOBS, ...PARTICLE_JOBS }).map(([name, job]) =>
    compare(
      name,
      () => meanMs(job, SMALL, LARGE / SMALL),
      () => meanMs(job, LARGE),
    ),
  ),
  '\n| A thousand times, with 10 awake bodies | ms alone | ms among 100,000 static ones | × |\n|---|---|---|---|',
  ...Object.entries(IN_LEVEL).map(([name, job]) =>
    compare(
      name,
      () => meanMs(job, 0),
      () => meanMs(job, LEVEL),
    ),
  ),
  '\n| A thousand edits, each with `setShape` | ms | ms at 16 times the size | × |\n|---|---|---|---|',
  ...Object.entries(EDITS).map(([name, [job, side]]) =>
    compare(
      name,
      () => meanMs(job, side),
      () => meanMs(job, 4 * side),
    ),
  ),
  '\n| Emptying one voxel of 64 × 16 × 64 | µs in Rapier | µs in Cairn | × |\n|---|---|---|---|',
  ...Object.entries(VOXEL_EDITS).map(([name, [rapier, cairn]]) => compare(name, rapier, cairn)),
  '\n| With 10,000 bodies | ms on one thread | ms on two | × |\n|---|---|---|---|',
  ...Object.entries(SHARED).map(([name, job]) =>
    compare(
      name,
      () => meanMs(job, LARGE),
      () => meanMs(job, LARGE, 1, 2),
    ),
  ),
  '\n| Distance fields | ms for the first | ms for the second | × |\n|---|---|---|---|',
  ...Object.entries(FIELDS).map(([name, [first, second]]) =>
    compare(
      name,
      () => meanMs(first, 0),
      () => meanMs(second, 0),
    ),
  ),
  '\n| Two seconds of 16 bodies of 1 m on a rough height field | ms for boxes | ms for cylinders | × |\n|---|---|---|---|',
  ...Object.entries(ON_FINE_GROUND).flatMap(([name, [box, cylinder]]) =>
    CELLS_A_METRE.map((cells) =>
      compare(
        `${name}, on cells of ${100 / cells} cm`,
        () => meanMs(box, cells),
        () => meanMs(cylinder, cells),
      ),
    ),
  ),
].join('\n');

console.log(tables);
if (values.report)
  writeFileSync(
    PAGE,
    readFileSync(PAGE, 'utf8').replace(SECTION, () => `\n${tables}\n\n`),
  );
starter.destroy();
