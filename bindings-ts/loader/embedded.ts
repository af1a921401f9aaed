// Reads a module from the text that scripts/build/embedding.js made of it.

export interface EmbeddedModule {
  code: string;
  /** The byte after each local.get, local.set or local.tee in `code`. */
  locals: string;
}

// A character below this is the first of two.
const FIRST_DIGIT = 37;

const LOCAL_GET = 0x20;
const LOCAL_TEE = 0x22;

/** A text begins with its spellings of the bytes 0 to 255. This gives what each means, and where they end. */
function readKey(text: string): [Uint8Array, number] {
  const meanings = new Uint8Array(FIRST_DIGIT << 7);
  let i = 0;
  for (let byte = 0; byte < 256; byte++) {
    const first = text.charCodeAt(i++);
    meanings[first < FIRST_DIGIT ? (first << 7) | text.charCodeAt(i++) : first] = byte;
  }
  return [meanings, i];
}

export function unpackModule({ code, locals }: EmbeddedModule): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(code.length + locals.length);
  let [codeMeanings, i] = readKey(code);
  let [localMeanings, j] = readKey(locals);
  let count = 0;
  // One loop without calls, since much of it runs before it is optimised.
  while (i < code.length) {
    let first = code.charCodeAt(i++);
    const byte = codeMeanings[first < FIRST_DIGIT ? (first << 7) | code.charCodeAt(i++) : first] as number;
    bytes[count++] = byte;
    if (byte < LOCAL_GET || byte > LOCAL_TEE || j === locals.length) continue;
    first = locals.charCodeAt(j++);
    bytes[count++] = localMeanings[first < FIRST_DIGIT ? (first << 7) | locals.charCodeAt(j++) : first] as number;
  }
  return bytes.subarray(0, count);
}
