// `npm test`: builds, then runs every stage, or those named as arguments. A stage that fails does not stop the others.
import { Failure, main, ROOT, run } from '../lib/system.js';
import { BACKGROUND_STAGE, STAGES } from './stages.js';

async function build() {
  await run('sh', [`${ROOT}/build.sh`], { live: true, env: { CAIRN_ONLY: '' } });
}

async function runStage(name, stage) {
  console.log(`\n== ${name}`);
  const start = performance.now();
  let counts;
  try {
    counts = (await stage()) ?? { passed: 1, failed: 0 };
  } catch (error) {
    console.log(`${name}:`, error instanceof Failure ? error.message : error);
    counts = { passed: 0, failed: 1 };
  }
  return { name, seconds: (performance.now() - start) / 1000, ...counts };
}

function summarise(results) {
  console.log();
  for (const { name, seconds, passed, failed } of results) {
    const verdict = failed > 0 ? 'FAIL' : 'ok';
    console.log(`${verdict.padEnd(5)}${name.padEnd(14)}${passed} of ${passed + failed} in ${seconds.toFixed(0)} s`);
  }
  const total = (key) => results.reduce((sum, result) => sum + result[key], 0);
  console.log(`\n${total('passed')} passed, ${total('failed')} failed`);
  process.exitCode = total('failed') > 0 ? 1 : 0;
}

await main(async () => {
  const known = Object.keys(STAGES);
  const names = process.argv.length > 2 ? process.argv.slice(2) : known;
  const unknown = names.find((name) => !known.includes(name));
  if (unknown) throw new Failure(`there is no stage "${unknown}"; the stages are ${known.join(', ')}`);

  const inBackground = names.includes(BACKGROUND_STAGE) && runStage(BACKGROUND_STAGE, STAGES[BACKGROUND_STAGE]);
  const results = [await runStage('build', build)];
  // Without a build, the rest would test whatever an earlier one left.
  const inTurn = results[0].failed === 0 ? names.filter((name) => name !== BACKGROUND_STAGE) : [];
  for (const name of inTurn) results.push(await runStage(name, STAGES[name]));
  if (inBackground) results.push(await inBackground);
  summarise(results);
});
