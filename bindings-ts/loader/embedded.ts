// Reads a module from the text that scripts/build/embedding.js made of it.

export interface EmbeddedModule {
  length: number;
  code: string;
  /** The age of the local after each local.get in `code`, */
  reads: string;
  /** and after each local.set or local.tee. */
  writes: string;
}

// A character below this is the first of two.
const FIRST_DIGIT = 37;

const LOCAL_GET = 0x20;
const LOCAL_TEE = 0x22;

/** A text begins with its spellings of the bytes 0 to 255. */
function readBytes(text: string): Uint8Array {
  const meanings = new Uint8Array(FIRST_DIGIT << 7);
  const bytes = new Uint8Array(text.length);
  for (let i = 0, count = -256; i < text.length; count++) {
    const first = text.charCodeAt(i++);
    const spelling = first < FIRST_DIGIT ? (first << 7) | text.charCodeAt(i++) : first;
    if (count < 0) meanings[spelling] = count + 256;
    else bytes[count] = meanings[spelling] as number;
  }
  return bytes;
}

export function unpackModule(module: EmbeddedModule): Uint8Array<ArrayBuffer> {
  const code = readBytes(module.code);
  const reads = readBytes(module.reads);
  const writes = readBytes(module.writes);
  const recent = Uint8Array.from({ length: 256 }, (_, local) => local);
  const bytes = new Uint8Array(module.length);
  // One loop without calls, since much of it runs before it is optimised.
  for (let count = 0, i = 0, read = 0, written = 0; count < bytes.length; ) {
    const byte = code[i++] as number;
    bytes[count++] = byte;
    if (byte < LOCAL_GET || byte > LOCAL_TEE) continue;
    let age = (byte === LOCAL_GET ? reads[read++] : writes[written++]) as number;
    const local = recent[age] as number;
    for (; age > 0; age--) recent[age] = recent[age - 1] as number;
    recent[0] = bytes[count++] = local;
  }
  return bytes;
}
