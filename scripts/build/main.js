// What build.sh runs.
import { join } from 'node:path';
import { withLock } from '../lib/lock.js';
import { installPackages } from '../lib/packages.js';
import { settle } from '../lib/parallel.js';
import { Failure, main, ROOT } from '../lib/system.js';
import { writeBoundary } from './boundary.js';
import { bundleAddOns, bundleCommand, bundleForBrowsers, bundleForNode } from './bundles.js';
import { writeDeclarations } from './declarations.js';
import { compileModule, linkModule } from './wasm.js';

const { CAIRN_ONLY: only, CAIRN_NAMES: names, CAIRN_CFLAGS: cflags = '' } = process.env;
const options = { keepNames: Boolean(names) && names !== '0', extraFlags: cflags.split(/\s+/).filter(Boolean) };

async function build() {
  await installPackages();
  await writeBoundary();
  const variants = only ? ['pthread'] : ['pthread', 'plain'];
  for (const variant of variants) await compileModule(variant, options);
  const [pthread, plain] = await settle(variants.map((variant) => linkModule(variant, options)));
  await bundleForNode(pthread);
  await bundleAddOns();
  await bundleCommand();
  if (!only) await settle([bundleForBrowsers(plain, pthread), writeDeclarations()]);
}

await main(() => {
  if (only && only !== 'node') throw new Failure(`CAIRN_ONLY can only be "node", not "${only}"`);
  return withLock(join(ROOT, 'build/lock'), build);
});
