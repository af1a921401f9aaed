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
 * Code repeats far more once the numbers of its locals are taken out, so they get a text of their own. Nothing is
 * parsed: a byte that only looks like local.get, local.set or local.tee costs a little room, and does no harm.
 */
export function embed(module) {
  const code = [];
  const locals = [];
  for (let i = 0; i < module.length; i++) {
    code.push(module[i]);
    if (module[i] >= LOCAL_GET && module[i] <= LOCAL_TEE && i + 1 < module.length) locals.push(module[++i]);
  }
  return { code: spell(code), locals: spell(locals) };
}
