// A shape's asset is a file, or its difference from another asset: a byte that no file begins with, that asset's number,
// and a file that was saved since that shape.

const MARK = 0;
const HEAD_BYTES = 5;

export function writeDifferenceFrom(baseId: number, file: Uint8Array): Uint8Array {
  const bytes = new Uint8Array(HEAD_BYTES + file.length);
  bytes[0] = MARK;
  new DataView(bytes.buffer).setUint32(1, baseId, true);
  bytes.set(file, HEAD_BYTES);
  return bytes;
}

/** `baseId` is null for a whole shape. */
export function readShapeAsset(bytes: Uint8Array): { baseId: number | null; file: Uint8Array } {
  if (bytes[0] !== MARK || bytes.length < HEAD_BYTES) return { baseId: null, file: bytes };
  return { baseId: new DataView(bytes.buffer, bytes.byteOffset).getUint32(1, true), file: bytes.subarray(HEAD_BYTES) };
}
