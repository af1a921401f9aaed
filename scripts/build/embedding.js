// Turns a module into text that gzips better than the module itself does. bindings-ts/loader/embedded.ts reads it.
//
// Base64 spreads a byte over two characters, differently at each of three offsets, which hides most repeats from a
// compressor. Here a byte is always the same one or two characters.

// Printable ASCII, which survives a wrong charset, without what needs escaping in a string, template or <script>.
const DIGITS = Array.from({ length: 90 }, (_, i) => String.fromCharCode(37 + i)).filter((c) => !"'<\\`".includes(c));
const CODES = ['', '!', '#'].flatMap((prefix) => DIGITS.map((digit) => prefix + digit));

const LOCAL_GET = 0x20;
const LOCAL_TEE = 0x22;

/** The codes of the bytes 0 to 255, and then those of `bytes`. The commonest get the short ones. */
function spell(bytes) {
  const counts = Array(256).fill(0);
  for (const byte of bytes) counts[byte]++;
  const commonestFirst = [...counts.keys()].sort((a, b) => counts[b] - counts[a]);
  const codes = counts.map((_, byte) => CODES[commonestFirst.indexOf(byte)]);
  return codes.join('') + bytes.map((byte) => codes[byte]).join('');
}

/**
 * Code repeats far more once the numbers of its locals are taken out, so those that are read and those that are written
 * each get a text, in which a number is told by how many others have been used since it last was. Nothing is parsed: a
 * byte that only looks like local.get, local.set or local.tee costs a little room, and does no harm.
 */
export function embed(module) {
  const [code, reads, writes] = [[], [], []];
  const recent = [...Array(256).keys()];
  for (let i = 0; i < module.length; i++) {
    const byte = module[i];
    code.push(byte);
    if (byte < LOCAL_GET || byte > LOCAL_TEE) continue;
    // One that ends the module is given a local, which its length leaves out.
    const age = recent.indexOf(module[++i] ?? 0);
    recent.unshift(...recent.splice(age, 1));
    (byte === LOCAL_GET ? reads : writes).push(age);
  }
  return { length: module.length, code: spell(code), reads: spell(reads), writes: spell(writes) };
}
