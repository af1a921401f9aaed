// One measurement, in this process, so that a profiler sees it: node bench/once.js --scene pile
import { setFlagsFromString } from 'node:v8';
import { engineName, runCommand, sceneName, threadCount, UsageError } from './flags.js';
import { contestants, measure } from './measure.js';
import { formatMeasurement } from './report.js';
import { SCENES } from './scenes/index.js';
import { TASKS } from './tasks.js';
import { OPTIMISE_AT_LOAD } from './v8-flags.js';

const FLAGS = {
  scene: { help: 'The scene', parse: sceneName, fallback: 'pile' },
  engine: { help: 'The engine', parse: engineName, fallback: 'cairn' },
  threads: { help: "Cairn's threads", parse: threadCount, fallback: '1' },
};

await runCommand(FLAGS, async (job) => {
  if (job.engine !== 'cairn' && (job.threads > 1 || job.profile)) {
    throw new UsageError('--threads and --profile apply to Cairn only');
  }
  const [contestant] = contestants(job.scene, [job.engine], [job.threads]);
  if (!contestant) throw new UsageError(`${job.scene} is for Cairn only`);
  if (contestant.threads !== job.threads) throw new UsageError(`${job.scene} runs on one thread`);
  if (!job.tiered && !TASKS[SCENES[job.scene].task].cold) setFlagsFromString(OPTIMISE_AT_LOAD);
  const measurement = await measure(job);
  console.log(job.json ? JSON.stringify(measurement) : formatMeasurement(measurement));
});
