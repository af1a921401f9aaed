// The bones of a model, and where they and its skin are in the pose that it was bound in.
import { type Bone, Matrix4, type Mesh, type Object3D, type SkinnedMesh, Vector3 } from 'three';
import { Fault } from '../../scene/faults.js';
import { isSkinned } from '../drawing.js';
import { renewWorldMatrix } from '../world-matrix.js';

/** Of each mesh. More would take longer, and fit the capsules no better. */
const MOST_SAMPLES = 3000;

/** A vertex at rest, and the bone that moves it most. */
export interface Sample {
  readonly bone: Object3D;
  readonly point: Vector3;
}

const isBone = (object: Object3D | null): object is Bone => Boolean((object as Bone | null)?.isBone);
const inverseOf = (mesh: SkinnedMesh, index: number): Matrix4 => mesh.skeleton.boneInverses[index] ?? new Matrix4();

/** FBXLoader gives each further mesh a copy of a bone, below the one that is animated. */
function originalOf(bone: Object3D): Object3D {
  const { parent } = bone;
  return isBone(parent) && bone.name !== '' && parent.name === bone.name ? originalOf(parent) : bone;
}

function topOf(bone: Object3D): Object3D {
  let top = bone;
  for (let above = bone.parent; above; above = above.parent) if (isBone(above)) top = above;
  return top;
}

/** The bones at and below `object` and whatever lies between them, parents first. */
function branchOf(object: Object3D, joints: ReadonlySet<Object3D>): Object3D[] {
  const below = object.children.flatMap((child) => branchOf(child, joints));
  return isBone(object) || joints.has(object) || below.length > 0 ? [object, ...below] : [];
}

/** The indices of the bones that move any vertex. */
function weightedIn({ geometry, skeleton }: SkinnedMesh): number[] {
  const [indices, weights] = [geometry.getAttribute('skinIndex'), geometry.getAttribute('skinWeight')];
  const found = new Set<number>();
  for (let i = 0; i < (weights?.count ?? 0); i++) {
    for (let k = 0; k < 4; k++) if (weights.getComponent(i, k) > 0) found.add(indices.getComponent(i, k));
  }
  return [...found].filter((index) => skeleton.bones[index]);
}

export class Rig {
  readonly meshes: readonly SkinnedMesh[];
  /** Parents come first. */
  readonly nodes: readonly Object3D[];
  /** The bones that move a vertex. */
  readonly weighted = new Set<Object3D>();
  readonly #rest = new Map<Object3D, Matrix4>();
  readonly #nodes: ReadonlySet<Object3D>;

  constructor(model: Object3D) {
    const meshes: SkinnedMesh[] = [];
    model.traverse((each) => {
      if ((each as SkinnedMesh).isSkinnedMesh && isSkinned(each as Mesh)) meshes.push(each as SkinnedMesh);
    });
    if (meshes.length === 0) throw new Fault('it has no SkinnedMesh with a skeleton');
    this.meshes = meshes;
    const joints = new Set(meshes.flatMap((mesh) => mesh.skeleton.bones.filter(Boolean)));
    this.#nodes = new Set([...new Set([...joints].map(topOf))].flatMap((top) => branchOf(top, joints)));
    this.nodes = [...this.#nodes];
    const skins = meshes.map((mesh) => ({ mesh, weighted: weightedIn(mesh) }));
    skins.sort((a, b) => b.weighted.length - a.weighted.length);
    for (const { mesh, weighted } of skins) this.#addSkin(mesh, weighted);
  }

  /** A bone's matrix in the bind pose, which stands somewhere in the world at the model's size. */
  restOf(node: Object3D): Matrix4 {
    const known = this.#rest.get(node);
    if (known) return known.clone();
    const world = renewWorldMatrix(node).clone();
    return node.parent && this.#nodes.has(node.parent) ? this.restOf(node.parent).multiply(node.matrix) : world;
  }

  pointOf(node: Object3D): Vector3 {
    return new Vector3().setFromMatrixPosition(this.restOf(node));
  }

  samples(): Sample[] {
    const samples: Sample[] = [];
    for (const mesh of this.meshes) {
      const { position, skinIndex, skinWeight } = mesh.geometry.attributes;
      if (!position || !skinIndex || !skinWeight) continue;
      const bones = mesh.skeleton.bones.map((bone) => bone && originalOf(bone));
      const maps = bones.map((bone, i) => bone && this.restOf(bone).multiply(inverseOf(mesh, i)));
      for (let i = 0; i < position.count; i += Math.ceil(position.count / MOST_SAMPLES)) {
        let most = 0;
        for (let k = 1; k < 4; k++) if (skinWeight.getComponent(i, k) > skinWeight.getComponent(i, most)) most = k;
        const index = skinIndex.getComponent(i, most);
        const [bone, map] = [bones[index], maps[index]];
        const point = new Vector3().fromBufferAttribute(position, i).applyMatrix4(mesh.bindMatrix);
        if (bone && map) samples.push({ bone, point: point.applyMatrix4(map) });
      }
    }
    return samples;
  }

  /** Each skin is bound in a space of its own, as after quantisation, so one of its bones ties it to the others. */
  #addSkin(mesh: SkinnedMesh, weighted: readonly number[]): void {
    const bones = mesh.skeleton.bones.map((bone) => bone && originalOf(bone));
    const boneAt = (index: number) => bones[index] as Object3D;
    const inOrder = [...weighted].sort((a, b) => this.nodes.indexOf(boneAt(a)) - this.nodes.indexOf(boneAt(b)));
    const tie = inOrder.find((index) => this.#rest.has(boneAt(index))) ?? inOrder[0];
    if (tie === undefined) return;
    const space = this.restOf(boneAt(tie)).multiply(inverseOf(mesh, tie));
    for (const [index, bone] of bones.entries()) {
      if (bone && !this.#rest.has(bone))
        this.#rest.set(bone, inverseOf(mesh, index).clone().invert().premultiply(space));
    }
    for (const index of weighted) this.weighted.add(boneAt(index));
  }
}
