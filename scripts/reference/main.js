// `npm run docs`: the manual as a site, with a reference that TypeDoc makes from the shipped declarations.
import { join } from 'node:path';
import { installPackages, readJson } from '../lib/packages.js';
import { Failure, main, ROOT, say } from '../lib/system.js';

const HERE = 'scripts/reference';
const SITE = join(ROOT, 'build/docs');

const OPTIONS = {
  name: 'Cairn',
  tsconfig: join(ROOT, HERE, 'tsconfig.json'),
  entryPoints: [join(ROOT, 'dist/types/*/index.d.ts')],
  readme: join(ROOT, 'README.md'),
  projectDocuments: [join(ROOT, 'docs/*.md'), join(ROOT, 'CHANGELOG.md')],
  highlightLanguages: ['c', 'console', 'html', 'http', 'js', 'json', 'sh', 'ts'],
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
  for (const page of project.documents) page.name = page.content[0].text.match(/^# (.*)/)[1];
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
  const { Application, Converter } = await import('typedoc');
  const typedoc = await Application.bootstrap(OPTIONS, []);
  typedoc.converter.on(Converter.EVENT_RESOLVE_BEGIN, ({ project }) => rename(project));
  const project = await typedoc.convert();
  if (!project) throw new Failure('TypeDoc could not read the declarations');
  typedoc.validate(project);
  for (const name of undocumented(project)) typedoc.logger.error(`${name} has no documentation`);
  await typedoc.generateDocs(project, SITE);
  if (typedoc.logger.hasErrors() || typedoc.logger.hasWarnings()) throw new Failure('the reference has faults');
  say(`open ${join(SITE, 'index.html')}`);
});
