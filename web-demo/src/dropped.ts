// A visitor's files, as something that the gallery can show.
import { Motion, Shape } from 'cairn-physics';
import { gltfPlugin } from 'cairn-physics/gltf';
import { ScenePhysics } from 'cairn-physics/three';
import * as THREE from 'three';
import { DRACOLoader } from 'three/addons/loaders/DRACOLoader.js';
import { type GLTF, GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import type { Entry } from './catalogue.ts';
import type { Demo } from './demo.ts';
import type { View } from './draw/stage.ts';
import { survey, viewOf } from './draw/survey.ts';
import { LIMITS } from './time/screening.ts';

/** Exporters' default white shows best against the dark. The camera is placed once the file has loaded. */
const STUDIO: View = { eye: [0, 0, 1], target: [0, 0, 0], night: true, reflections: true };
const BALLS = 60;
/** Of a ball, against the diagonal of the level. */
const BALL_RADIUS = 0.012;

/** A glTF file with any buffers and images that it names, or else a recording. */
export async function entryOf(files: File[]): Promise<Entry> {
  const model = files.find(({ name }) => /\.(glb|gltf)$/i.test(name));
  const file = model ?? files[0];
  const named = { name: file.name.replace(/\.\w+$/, ''), title: file.name };
  if (model) {
    const about = 'Your file, simulated in this page. If it has no physics, its meshes stand still as a level.';
    return {
      ...named,
      about,
      scene: { view: STUDIO, build: (demo) => simulate(demo, model, files) },
    };
  }
  // A byte past the limit is enough to have it refused.
  const recording = new Uint8Array(await file.slice(0, LIMITS.bytes + 1).arrayBuffer());
  return { ...named, about: 'A recording, played again and checked against its hashes.', recording };
}

async function load(physics: ScenePhysics, model: File, files: File[]): Promise<GLTF> {
  const urls = new Map(files.map((file) => [file.name, URL.createObjectURL(file)]));
  // A file must not make the page fetch anything.
  const manager = new THREE.LoadingManager().setURLModifier((uri) => {
    if (/^(data|blob):/.test(uri)) return uri;
    const name = decodeURIComponent(uri.replace(/^.*\//, ''));
    const url = urls.get(name);
    if (!url) throw new Error(`${model.name} needs ${name}. Open the two together.`);
    return url;
  });
  const { MeshoptDecoder } = await import('three/addons/libs/meshopt_decoder.module.js');
  const draco = new DRACOLoader();
  const loader = new GLTFLoader(manager).setMeshoptDecoder(MeshoptDecoder).setDRACOLoader(draco);
  try {
    return await loader.register(gltfPlugin(physics)).parseAsync(await model.arrayBuffer(), '');
  } finally {
    draco.dispose();
    for (const url of urls.values()) URL.revokeObjectURL(url);
  }
}

async function simulate(demo: Demo, model: File, files: File[]): Promise<void> {
  const { world } = demo;
  const physics = new ScenePhysics(world);
  const { scene } = await load(physics, model, files);
  demo.group.add(scene);
  demo.onFrame((alpha) => physics.sync(alpha));
  // The file's lights would add to the stage's.
  for (const light of scene.getObjectsByProperty('isLight', true)) light.layers.disableAll();
  const meshes = scene.getObjectsByProperty('isMesh', true);
  for (const mesh of meshes) Object.assign(mesh, { castShadow: true, receiveShadow: true });
  if (meshes.length > 0) demo.hideBodies();

  const { frame } = survey(world);
  demo.setView({ ...STUDIO, ...viewOf(frame) });

  const [middle, size] = [frame.getCenter(new THREE.Vector3()), frame.getSize(new THREE.Vector3())];
  const radius = BALL_RADIUS * size.length();
  const ball = Shape.sphere(radius);
  function rain() {
    for (let i = 0; i < BALLS; i++) {
      const [x, z] = [middle.x + size.x * demo.random(-0.35, 0.35), middle.z + size.z * demo.random(-0.35, 0.35)];
      const position = [x, frame.max.y + radius * (2 + i / 2), z];
      demo.add(ball, { position, restitution: 0.3, rollingResistance: 0.05, finish: 'glossy' });
    }
  }
  demo.button('Drop balls', rain, 'Space');
  if (world.bodies.every(({ motion }) => motion === Motion.Static)) rain();
}
