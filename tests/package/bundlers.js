// Each way of bringing an app to a browser, with no setting that is there for the package's sake. Each resolves to the
// folder of a site.
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../scripts/lib/system.js';
import { execute, runNode } from '../support/processes.js';
import { env } from './tarball.js';

const program = (name) => join(ROOT, 'node_modules/.bin', name);

function finishSite(app, site, script) {
  writeFileSync(join(site, 'index.html'), `<!doctype html><link rel="icon" href="data:,">${script}`);
  if (existsSync(join(app, 'public'))) cpSync(join(app, 'public'), site, { recursive: true });
  return site;
}

async function vite(app) {
  await execute(program('vite'), ['build', '--outDir', 'vite'], { cwd: app, env });
  return join(app, 'vite');
}

// With no options, webpack bundles src/index.js for production, into dist/main.js.
async function webpack(app) {
  const script = `
    require(${JSON.stringify(join(ROOT, 'node_modules/webpack'))})({}, (error, stats) => {
      if (error || stats.hasErrors()) throw error ?? new Error(stats.toString('errors-only'));
    });`;
  await runNode(['--eval', script], { cwd: app, env });
  return finishSite(app, join(app, 'dist'), '<script src="main.js"></script>');
}

// It does not follow `new Worker`, so every script is an entry.
async function esbuild(app) {
  await execute(program('esbuild'), ['src/*.js', '--bundle', '--minify', '--format=esm', '--outdir=esbuild'], {
    cwd: app,
  });
  return finishSite(app, join(app, 'esbuild'), '<script type="module" src="index.js"></script>');
}

export const BUNDLERS = { Vite: vite, webpack, esbuild };

/** The text of each script of a site. */
export function scriptsOf(site) {
  const files = readdirSync(site, { recursive: true }).filter((file) => file.endsWith('.js'));
  return files.map((file) => readFileSync(join(site, file), 'utf8'));
}
