// Every block of JavaScript and TypeScript, against the built package and its declarations.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync, transformSync } from 'esbuild';
import { beforeAll, describe, expect, test } from 'vitest';
import { attempt, ROOT } from '../../scripts/lib/system.js';
import { useChromium } from '../browser/chromium.js';
import { ISOLATED, serveFolder } from '../browser/site.js';
import { runNode } from '../support/processes.js';
import { blocksIn } from './manual.js';
import { PROGRAMS, printedFor, writeProgram } from './programs.js';

const examples = blocksIn('js', 'ts').map(([place, block]) => [place, { ...block, ...writeProgram(block) }]);
const isForBrowser = ([, { marks }]) => marks.includes('browser');

async function typeErrors(language) {
  const compilerOptions = {
    ...{ module: 'preserve', moduleDetection: 'force', target: 'es2022', types: ['node'], skipLibCheck: true },
    ...{ allowJs: true, checkJs: true, noEmit: true, strict: language === 'ts' },
  };
  const files = examples.flatMap(([, example]) => (example.language === language ? [example.file] : []));
  const project = join(PROGRAMS, `tsconfig.${language}.json`);
  writeFileSync(project, JSON.stringify({ compilerOptions, files }));
  const { output } = await attempt(join(ROOT, 'node_modules/.bin/tsc'), ['--project', project, '--pretty', 'false']);
  return output.split(/\n(?! )/).filter(Boolean);
}

describe('the types of', () => {
  let errors;
  beforeAll(async () => {
    errors = (await Promise.all(['js', 'ts'].map(typeErrors))).flat();
  });

  test.each(examples)('%s', (_, { name }) => {
    expect(errors.filter((error) => error.includes(`/${name}/`))).toEqual([]);
  });

  test('all that the blocks import', () => {
    expect(errors.filter((error) => !error.startsWith('build/manual/'))).toEqual([]);
  });
});

function argumentsOf({ source, language, folder }) {
  const isTest = source.includes("from 'vitest'");
  const file = isTest ? 'main.test.js' : 'main.js';
  writeFileSync(join(folder, file), transformSync(source, { loader: language, target: 'node20' }).code);
  if (!isTest) return [file];
  writeFileSync(join(folder, 'vitest.config.js'), 'export default {};');
  return [join(ROOT, 'node_modules/vitest/vitest.mjs'), 'run', '--update'];
}

describe('Node runs', () => {
  test.concurrent.for(examples.filter((row) => !isForBrowser(row)))('%s', async ([, example], { expect }) => {
    const { stdout, stderr } = await runNode(argumentsOf(example), { cwd: example.folder, env: { NO_COLOR: '1' } });
    expect(stderr).toBe('');
    expect(printedFor(example.claims, stdout.split('\n'))).toEqual(example.claims.map((claim) => [claim]));
  });
});

describe('Chromium runs', () => {
  const open = useChromium();
  const PAGE = '<!doctype html><link rel="icon" href="data:,"><body>';

  test.each(examples.filter(isForBrowser))('%s', async (_, { file, folder, claims }) => {
    buildSync({ entryPoints: [file], bundle: true, format: 'esm', outfile: join(folder, 'main.js'), tsconfigRaw: {} });
    writeFileSync(join(folder, 'index.html'), PAGE);
    const { page, errors, warnings } = await open(await serveFolder(folder, ISOLATED));
    const lines = [];
    page.on('console', (message) => lines.push(message.text()));
    // As text, because Vitest rewrites `import`.
    await page.evaluate(`(async () => {
      await import('/main.js');
      for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
    })()`);
    expect([...errors, ...warnings.filter((warning) => !warning.includes('GL Driver Message'))]).toEqual([]);
    expect(printedFor(claims, lines)).toEqual(claims.map((claim) => [claim]));
  });
});
