// The entries that hold no engine, through `require`.
const { NodeIO } = require('@gltf-transform/core');
const engine = require('cairn-physics');
const { loadGltf } = require('cairn-physics/gltf');
const { ScenePhysics } = require('cairn-physics/three');
const { BoxGeometry, Mesh } = require('three');

async function main() {
  const { dropPile } = await import('./pile.mjs');
  const world = new engine.World();
  await loadGltf(world, new NodeIO(), 'threads/public/level.glb');
  const mass = new ScenePhysics(new engine.World()).add(new Mesh(new BoxGeometry(1, 2, 3))).mass();
  console.log(JSON.stringify({ hash: dropPile(engine, world), mass }));
}

main();
