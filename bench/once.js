// One measurement, in this process, so that a profiler sees it: node bench/once.js --scene pile
import { setFlagsFromString } from 'node:v8';
import { isPeer } from './engines/index.js';
import { engineName, runCommand, sceneName, threadCount, UsageError } from './flags.js';
import { contestants, measure, v8FlagsFor } from './measure.js';
import { formatMeasurement } from './report.js';

const FLAGS = {
  scene: { help: 'The scene', parse: sceneName, fallback: 'pile' },
  engine: { help: 'The engine', parse: engineName, fallback: 'cairn' },
  threads: { help: "Cairn's threads", parse: threadCount, fallback: '1' },
};

await runCommand(FLAGS, async (job) => {
  if (isPeer(job.engine) && (job.threads > 1 || job.profile)) {
    throw new UsageError('--threads and --profile apply to Cairn only');
  }
  const [contestant] = contestants(job.scene, [job.engine], [job.threads]);
  if (!contestant) throw new UsageError(`${job.engine} is not measured on ${job.scene}`);
  if (contestant.threads !== job.threads) throw new UsageError(`${job.engine} runs ${job.scene} on one thread`);
  setFlagsFromString(v8FlagsFor(job));
  const measurement = await measure(job);
  console.log(job.json ? JSON.stringify(measurement) : formatMeasurement(measurement));
});
