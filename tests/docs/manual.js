// Reads the README and the pages of docs/. docs/contributing.md says how their code blocks are marked.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { marked } from 'marked';
import { listFiles, ROOT } from '../../scripts/lib/system.js';

const HIDDEN = /^<!-- (before|after)\s(.*?)-->/s;

function readPage(path) {
  const text = readFileSync(join(ROOT, path), 'utf8');
  const tokens = [];
  marked.walkTokens(marked.lexer(text), (token) => void tokens.push(token));
  return { path, text, tokens: tokens.filter(({ type }) => type !== 'space') };
}

function hiddenCode(token, side) {
  const [, found, code] = (token?.type === 'html' && token.text.match(HIDDEN)) || [];
  return found === side ? code : '';
}

function blocksOf({ path, text, tokens }) {
  const fenceLines = text.split('\n').flatMap((line, index) => (/^\s*```/.test(line) ? [index + 1] : []));
  const indices = tokens.flatMap(({ type }, index) => (type === 'code' ? [index] : []));
  return indices.map((index, number) => {
    const { lang = '', text: code } = tokens[index];
    const [language, ...marks] = lang.split(' ');
    const [before, after] = [hiddenCode(tokens[index - 1], 'before'), hiddenCode(tokens[index + 1], 'after')];
    return { page: path, place: `${path}:${fenceLines[2 * number]}`, language, marks, code, before, after };
  });
}

export const PAGES = ['README.md', 'CHANGELOG.md', 'bench/README.md', ...listFiles('docs', /^[^/]*\.md$/)].map(
  readPage,
);
export const BLOCKS = PAGES.flatMap(blocksOf);

/** The blocks in these languages, as rows for `test.each`. */
export function blocksIn(...languages) {
  return BLOCKS.filter(({ language }) => languages.includes(language)).map((block) => [block.place, block]);
}

/** The blocks that run before this one, and then itself. */
export function withEarlier(block) {
  const earlier = BLOCKS.slice(0, BLOCKS.indexOf(block)).filter(
    ({ page, language }) => page === block.page && language === block.language,
  );
  if (block.marks.includes('continued')) return [...withEarlier(earlier.at(-1)), block];
  const setup = !block.marks.includes('setup') && earlier.findLast(({ marks }) => marks.includes('setup'));
  return setup && !isWhole(block) ? [setup, block] : [block];
}

/** A block that imports the package, and has nothing hidden before it, must run as it stands. */
export function isWhole({ code, before, marks }) {
  return /\bfrom 'cairn-physics(\/threads)?'/.test(code) && !before && !marks.includes('continued');
}
