import { gltfPlugin } from 'cairn-physics/gltf';
import { Motion, Shape, World } from 'cairn-physics/threads';
import { ScenePhysics } from 'cairn-physics/three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { dropPile } from '../../pile.mjs';

async function play() {
  const world = new World({ threads: 2 });
  await world.ready;
  const physics = new ScenePhysics(world);
  const { scene } = await new GLTFLoader().register(gltfPlugin(physics)).loadAsync('level.glb');
  const hash = dropPile({ Motion, Shape }, world);
  physics.sync();
  globalThis.outcome = { threads: world.threads, hash, crateY: scene.getObjectByName('Crate').position.y };
}

play();
