// A state names its shapes by these. If one changes, no later release can restore an earlier state that has such a
// shape, so nothing records them anew.
import { expect, test } from 'vitest';
import { sectionsOf } from '../api/saved-bytes.js';
import { makeShapes } from './shapes.js';

const HASHES = {
  sphere: '4b6e1df3ff9c212b',
  capsule: 'c5d9cb8acbf231d3',
  box: '74ac2c7c7ad37b35',
  roundBox: 'c1c452559da9eabf',
  cylinder: '8a1075a6a03cba91',
  roundCylinder: 'a5d15638895f4342',
  cone: '9bb7495621e9226c',
  hull: '49ddfdcc6be60fe6',
  roundHull: 'd36761e50e2d4d60',
  mirroredHull: '20b8ee50a8b48f97',
  egg: '4f9b61438e855b96',
  compound: '51ddfa0bdb3aa9c1',
  skewedCompound: 'a1f3e4a19d6392d2',
  plane: '67ca8d9ea2922358',
  mesh: '11e2992a1973efd7',
  sheet: '4c5e31125b80657a',
  field: '75516d654ed459b3',
  mirroredMesh: '75156fc1056d333e',
  stretchedField: '9d1591645d07bb9f',
  level: '8f951e62b768944d',
};

/** The key of the last record, as docs/format-shapes.md lays them out. */
function hashOf(shape) {
  const file = sectionsOf(shape.serialize()).SHAP.data;
  const after = (at) => at + 20 + file.readUInt32LE(at + 12) + file.readUInt32LE(at + 16);
  let at = 0;
  while (after(at) < file.length) at = after(at);
  return file.readBigUInt64LE(at).toString(16).padStart(16, '0');
}

test('every kind of shape has the content hash that it has always had', () => {
  const shapes = Object.values(makeShapes()).flatMap(Object.entries);
  expect(Object.fromEntries(shapes.map(([name, shape]) => [name, hashOf(shape)]))).toEqual(HASHES);
});
