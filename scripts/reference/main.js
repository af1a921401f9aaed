// `npm run docs`: the manual as a site, with a reference that TypeDoc makes from the shipped declarations.
// `--out` names its folder, and `--gallery` the path from there to a gallery that every page is to link to.
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { installPackages, readJson } from '../lib/packages.js';
import { Failure, main, ROOT, say } from '../lib/system.js';

const HERE = 'scripts/reference';
const { out = join(ROOT, 'build/docs'), gallery } = parseArgs({
  options: { out: { type: 'string' }, gallery: { type: 'string' } },
}).values;

const OPTIONS = {
  name: 'Cairn',
  tsconfig: join(ROOT, HERE, 'tsconfig.json'),
  entryPoints: [join(ROOT, 'dist/types/*/index.d.ts')],
  readme: join(ROOT, 'README.md'),
  projectDocuments: [join(ROOT, 'docs/*.md'), join(ROOT, 'CHANGELOG.md'), join(ROOT, 'bench/README.md')],
  highlightLanguages: ['c', 'console', 'html', 'http', 'js', 'json', 'sh', 'ts'],
  customCss: join(ROOT, HERE, 'manual.css'),
  favicon: join(ROOT, 'web-demo/icon.svg'),
  disableSources: true,
  excludeExternals: true,
  excludePrivate: true,
  logLevel: 'Warn',
  skipErrorChecking: true,
  // It refuses links to folders. tests/docs checks every link.
  validation: { invalidPath: false },
};

/** TypeDoc names entries and pages after their files. */
function rename(project) {
  const { name } = readJson('package.json');
  for (const entry of project.children) entry.name = entry.name === 'api' ? name : `${name}/${entry.name}`;
  for (const page of project.documents) {
    const text = page.content.map((part) => part.text).join('');
    page.name = text.match(/^# (.*)/)[1].replaceAll('`', '');
  }
}

/** Exports and their members. TypeDoc's own check also wants words on each setter, and on the `x` of a vector. */
function undocumented(project) {
  const exported = project.children.flatMap((entry) => entry.children);
  const hasWords = (item) => [item, item.getSignature, ...(item.signatures ?? [])].some((part) => part?.hasComment());
  return exported
    .flatMap((item) => [item, ...(item.children ?? [])])
    .filter((item) => item.name !== 'constructor' && !hasWords(item))
    .map((item) => item.getFriendlyFullName());
}

await main(async () => {
  await installPackages(HERE);
  const { Application, Converter, JSX } = await import('typedoc');
  const typedoc = await Application.bootstrap(OPTIONS, []);
  typedoc.converter.on(Converter.EVENT_RESOLVE_BEGIN, ({ project }) => rename(project));
  // The theme's own links need a whole URL, and a phone hides them.
  typedoc.renderer.hooks.on('content.begin', ({ relativeURL }) => {
    if (!gallery) return null;
    const href = relativeURL('index.html').replace(/index\.html$/, gallery);
    return JSX.createElement('p', { class: 'to-gallery' }, JSX.createElement('a', { href }, 'Live examples'));
  });
  const project = await typedoc.convert();
  if (!project) throw new Failure('TypeDoc could not read the declarations');
  typedoc.validate(project);
  for (const name of undocumented(project)) typedoc.logger.error(`${name} has no documentation`);
  await typedoc.generateDocs(project, out);
  if (typedoc.logger.hasErrors() || typedoc.logger.hasWarnings()) throw new Failure('the reference has faults');
  say(`open ${join(out, 'index.html')}`);
});
