// What the apps compute, in Node.
import { NodeIO } from '@gltf-transform/core';
import * as engine from 'cairn-physics';
import { loadGltf } from 'cairn-physics/gltf';
import { dropPile } from './pile.mjs';

const world = new engine.World();
const level = await loadGltf(world, new NodeIO(), 'threads/public/level.glb');
const hash = dropPile(engine, world);
console.log(JSON.stringify({ pile: dropPile(engine, new engine.World()), hash, crateY: level.bodyOf('Crate').y }));
