// Makes a program of a block of JavaScript or TypeScript, in a folder where it finds the built package by its name.
import { cpSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as engine from 'cairn-physics';
import { ROOT } from '../../scripts/lib/system.js';
import { isWhole, withEarlier } from './manual.js';

export const PROGRAMS = join(ROOT, 'build/manual');

// As in `console.log(ball.y > 0); // true: it has landed`.
const CLAIM = /console\.log\((.*)\); +\/\/ ((?:-?\d|true\b|false\b|null\b).*?)(?:: .*)?$/gm;

/** What a fragment may take for granted: the package's names, `THREE` and an empty `world`. */
function preambleOf(source) {
  const imports = source.match(/^import [^;]*;/gm)?.join() ?? '';
  const missing = Object.keys(engine).filter((name) => !new RegExp(`\\b${name}\\b`).test(imports));
  const lines = [`import { ${missing.join(', ')} } from 'cairn-physics';`];
  if (/\bTHREE\./.test(source) && !imports.includes('THREE')) lines.push("import * as THREE from 'three';");
  if (!/^(const|let|using) (world\b|[{[][^=]*\bworld\b)/m.test(source)) lines.push('const world = new World();');
  return lines.join(' ');
}

/** `claims` has what each commented `console.log` should print, which it now does after its index. */
export function writeProgram(block) {
  const claims = [];
  const label = (_, values, claim) => `console.log('claim ${claims.push(claim) - 1}:', ${values});`;
  const chain = withEarlier(block);
  const parts = chain.flatMap((each) =>
    each === block ? [each.before, each.code.replace(CLAIM, label), each.after] : [each.before, each.code],
  );
  const body = parts.filter(Boolean).join('\n');
  const source = isWhole(block) ? body : `${preambleOf(body)}\n${body}`;

  const name = block.place.replace(/\W/g, '-');
  const folder = join(PROGRAMS, name);
  const file = join(folder, `example.${block.language}`);
  rmSync(folder, { recursive: true, force: true });
  cpSync(join(import.meta.dirname, 'files'), folder, { recursive: true });
  writeFileSync(file, source);
  return { name, folder, file, source, claims };
}

/** For each claim, the different things that its line printed. */
export function printedFor(claims, lines) {
  return claims.map((_, index) => {
    const label = `claim ${index}: `;
    return [...new Set(lines.filter((line) => line.startsWith(label)).map((line) => line.slice(label.length)))];
  });
}
