import type { Entry } from '../catalogue.ts';
import { create, element, setText } from './dom.ts';

const TOKENS =
  /(?<comment>\/\/.*|\/\*[\s\S]*?\*\/)|(?<string>'[^'\n]*'|"[^"\n]*"|`[^`]*`)|\b(?<keyword>import|from|export|default|const|let|function|return|for|of|if|else|new|async|await|type|satisfies)\b|\b(?<number>\d[\d_.]*)/g;

/** Shows a scene's file, coloured. */
export async function showSource({ name, source }: Entry): Promise<void> {
  const text = (await source?.()) ?? '';
  const pieces: (Node | string)[] = [];
  let end = 0;
  for (const { 0: token, index, groups = {} } of text.matchAll(TOKENS)) {
    const className = Object.keys(groups).find((kind) => groups[kind]);
    pieces.push(text.slice(end, index), create('span', { className }, token));
    end = index + token.length;
  }
  setText(element('source-name'), `web-demo/scenes/${name}.ts`);
  element('code').replaceChildren(...pieces, text.slice(end));
  element<HTMLDialogElement>('source').showModal();
  element('code').scrollTo(0, 0);
}
