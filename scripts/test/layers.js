// A folder under c/ may include only from itself and from those before it here.
import { sep } from 'node:path';
import { includesOf } from '../lib/includes.js';
import { Failure, listFiles } from '../lib/system.js';

const LAYERS = [
  'include',
  'base',
  'math',
  'geometry',
  'shapes',
  'collide',
  'world',
  'solver',
  'query',
  'parts',
  'state',
  'step',
  'record',
  'api',
];

const layerOf = (file) => LAYERS.indexOf(file.split(sep)[1]);

function faultsOf(file) {
  if (layerOf(file) < 0) return [`${file} is in none of the layers that scripts/test/layers.js lists`];
  return includesOf(file)
    .filter((included) => layerOf(included) < 0 || layerOf(included) > layerOf(file))
    .map((included) => `${file} includes ${included}, which is not in its own layer or an earlier one`);
}

export function checkLayers() {
  const faults = listFiles('c', /\.[ch]$/).flatMap(faultsOf);
  if (faults.length > 0) throw new Failure(faults.join('\n'));
}
