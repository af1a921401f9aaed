// Reads the shipped declarations by name, so that moving one to another file changes nothing.
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { listFiles, ROOT } from '../../scripts/lib/system.js';

const DECLARED = /^(?:export )?(?:declare )?(?:abstract )?(?:class|const|let|enum|function|interface|type) (\w+)/;

/** The compiler starts each statement, and nothing else but its closing bracket, at the start of a line. */
function statementsOf(file) {
  return readFileSync(join(ROOT, file), 'utf8')
    .replace(/^ *(\/\*[\s\S]*?\*\/|\/\/.*|#private;)\n/gm, '')
    .split(/^(?=\w)/m);
}

function declarationsOf(file) {
  return statementsOf(file).flatMap((text) => {
    const name = text.match(DECLARED)?.[1];
    return name ? [{ file, name, text: text.replace(/^(export )?(declare )?/, '') }] : [];
  });
}

/** Each is `{ file, name, text }`. */
export const allDeclarations = () => listFiles('dist/types', /\.d\.ts$/).flatMap(declarationsOf);

/** Those that a file exports from others. */
function passedOnBy(file) {
  return statementsOf(file).flatMap((statement) => {
    const [, allTypes, list, stem] = statement.match(/^export (type )?(\*|\{[^}]*\}) from '(.*)\.js';/) ?? [];
    if (!stem) return [];
    const words = list.match(/(type )?\w+/g);
    const source = join(dirname(file), `${stem}.d.ts`);
    return [...declarationsOf(source), ...passedOnBy(source)].flatMap((each) => {
      const word = words?.find((other) => other.split(' ').at(-1) === each.name);
      if (words && !word) return [];
      const hidesValue = (allTypes || word?.includes(' ')) && !/^(type|interface) /.test(each.text);
      return [{ ...each, text: hidesValue ? `type ${each.text}` : each.text }];
    });
  });
}

/** Those that an entry's index exports, by name. `text` starts with `type` if only the type of a value is exported. */
export function exportedFrom(folder) {
  const exported = passedOnBy(join('dist/types', folder, 'index.d.ts'));
  return exported.sort((first, second) => Number(first.name > second.name) - Number(first.name < second.name));
}
