import { NodeIO } from '@gltf-transform/core';
import { type Body, World } from 'cairn-physics';
import { gltfPlugin, loadGltf } from 'cairn-physics/gltf';
import { PhysicsHelper, ScenePhysics } from 'cairn-physics/three';
import { InstancedMesh, Mesh, Scene } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

const world = new World();
const physics = new ScenePhysics(world);
export const one: Body = physics.add(new Mesh());
export const many: readonly Body[] = physics.add(new InstancedMesh(undefined, undefined, 2));
new Scene().add(new PhysicsHelper(world));
new GLTFLoader().register(gltfPlugin(physics));
export const loaded: readonly Body[] = (await loadGltf(world, new NodeIO(), 'level.glb')).bodies;

// These would pass if the declarations had decayed to `any`.
// @ts-expect-error
physics.add('crate');
// @ts-expect-error
gltfPlugin(new Scene());
