import { Box3, Matrix4, Mesh, type SkinnedMesh, Vector3 } from 'three';
import type { Cloth, Pin } from '../../api/index.js';
import { verticesOf } from '../drawing.js';
import { boneFrame } from './form.js';

/** A pin has one distance, so vertices share one if theirs are within this factor of the least of them. */
const SAME_DISTANCE = 1.2;

const [matrix, point, target] = [new Matrix4(), new Vector3(), new Vector3()];

interface Band {
  readonly pin: Pin;
  readonly distance: number;
  readonly vertices: readonly number[];
  readonly targets: Float64Array;
}

/** The vertices of each pin, with those that are held most closely first. */
function bandsOf(distances: Float64Array, welds: Uint32Array): { distance: number; vertices: number[] }[] {
  const distanceOf = (i: number) => distances[i] as number;
  const held = [...distances.keys()].filter((i) => distanceOf(i) < Infinity);
  const bands: ReturnType<typeof bandsOf> = [];
  const taken = new Set<number | undefined>();
  for (const i of held.sort((a, b) => distanceOf(a) - distanceOf(b))) {
    if (taken.has(welds[i])) continue;
    taken.add(welds[i]);
    const last = bands.at(-1);
    if (last && distanceOf(i) <= SAME_DISTANCE * last.distance) last.vertices.push(i);
    else bands.push({ distance: distanceOf(i), vertices: [i] });
  }
  return bands;
}

/** Keeps each vertex of a cloth within a distance of where a skeleton would put it. */
export class Cape {
  readonly #mesh: SkinnedMesh;
  readonly #cloth: Cloth;
  /** The skin as it was given: each vertex before any bone moves it, and its four bones and weights. */
  readonly #rest: Float32Array;
  readonly #bones: Uint32Array;
  readonly #weights: Float64Array;
  /** From the geometry to the world, for each bone that has any weight. */
  readonly #frames: Matrix4[] = [];
  readonly #used: readonly number[];
  /** Where the bones put each vertex, in the world. */
  readonly #skin: Float64Array;
  readonly #simulated: Float64Array;
  readonly #bands: readonly Band[];
  /** The vertices that stay on the skin. */
  readonly #firm: readonly number[];
  readonly #size: number;
  /** Counts the poses that the skeleton has had. */
  #pose = 0;
  #followed = -1;

  /** The cloth is in the skin's present pose. `distances` has one for each vertex. */
  constructor(mesh: SkinnedMesh, cloth: Cloth, distances: Float64Array, welds: Uint32Array) {
    const { count } = cloth;
    const [bones, weights] = [mesh.geometry.getAttribute('skinIndex'), mesh.geometry.getAttribute('skinWeight')];
    this.#mesh = mesh;
    this.#cloth = cloth;
    const unskinned = Object.assign(new Mesh(mesh.geometry, mesh.material), {
      morphTargetInfluences: mesh.morphTargetInfluences,
    });
    this.#rest = verticesOf(unskinned);
    this.#weights = Float64Array.from({ length: 4 * count }, (_, i) => weights.getComponent(i >> 2, i & 3));
    this.#bones = Uint32Array.from(this.#weights, (_, i) => bones.getComponent(i >> 2, i & 3));
    this.#used = [...new Set(this.#bones.filter((_, i) => this.#weights[i] !== 0))];
    for (const bone of this.#used) this.#frames[bone] = new Matrix4().multiplyScalar(0);
    this.#skin = new Float64Array(3 * count);
    this.#simulated = cloth.readPositions(new Float64Array(3 * count));
    this.#size = new Box3().setFromArray(this.#simulated).getSize(point).length();
    this.#bands = bandsOf(distances, welds).map(({ distance, vertices }) => {
      const pin = cloth.pin(vertices, { distance });
      return { pin, distance, vertices, targets: new Float64Array(3 * vertices.length) };
    });
    const firm = new Set(welds.filter((_, i) => distances[i] === 0));
    this.#firm = [...welds.keys()].filter((i) => firm.has(welds[i] as number));
  }

  /** Skins the vertices again if any bone has moved, and gives a number that then changes. */
  renew(): number {
    let moved = false;
    for (let i = 0; i < this.#used.length; i++) {
      const bone = this.#used[i] as number;
      const frame = this.#frames[bone] as Matrix4;
      moved = !frame.equals(boneFrame(this.#mesh, bone, matrix)) || moved;
      frame.copy(matrix);
    }
    if (!moved) return this.#pose;
    for (let i = 0; i < this.#skin.length / 3; i++) this.#skinVertex(i);
    return ++this.#pose;
  }

  /** The pins may have other targets than those that they were last given. */
  forget(): void {
    this.#followed = -1;
  }

  /** Aims the pins at the skin, for the next step. */
  follow(): void {
    const pose = this.renew();
    if (pose === this.#followed) return;
    const skin = this.#skin;
    for (let band = 0; band < this.#bands.length; band++) {
      const { pin, vertices, targets } = this.#bands[band] as Band;
      for (let i = 0; i < targets.length; i++)
        targets[i] = skin[3 * (vertices[(i / 3) | 0] as number) + (i % 3)] as number;
      if (!pin.destroyed) pin.setTargets(targets);
    }
    if (this.#hasJumped()) this.#cloth.setPositions(skin);
    this.#followed = pose;
  }

  /** The cloth is up to a step behind the skeleton, so it is drawn moved along, with its pinned vertices on the skin. */
  catchUp(points: Float64Array): void {
    const firm = this.#firm;
    const skin = this.#skin;
    if (firm.length === 0 || !this.#holds()) return;
    for (let k = 0; k < 3; k++) {
      let sum = 0;
      for (let i = 0; i < firm.length; i++) {
        const at = 3 * (firm[i] as number) + k;
        sum += (skin[at] as number) - (points[at] as number);
      }
      for (let at = k; at < points.length; at += 3) points[at] = (points[at] as number) + sum / firm.length;
      for (let i = 0; i < firm.length; i++)
        points[3 * (firm[i] as number) + k] = skin[3 * (firm[i] as number) + k] as number;
    }
  }

  /** The caller may have let go of it, by way of `world.parts`. */
  #holds(): boolean {
    const band = this.#bands[0];
    return band !== undefined && !band.pin.destroyed && band.pin.enabled;
  }

  /** Dragging it farther than its own size in one step would fling it, and all that is in the way. */
  #hasJumped(): boolean {
    if (!this.#holds()) return false;
    const band = this.#bands[0] as Band;
    const at = 3 * (band.vertices[0] as number);
    point.fromArray(this.#cloth.readPositions(this.#simulated), at);
    return point.distanceTo(target.fromArray(this.#skin, at)) > this.#size + band.distance;
  }

  /** Weights that were stored in bytes add up only nearly to 1, which would move a vertex that is far from the origin. */
  #skinVertex(vertex: number): void {
    const x = this.#rest[3 * vertex] as number;
    const y = this.#rest[3 * vertex + 1] as number;
    const z = this.#rest[3 * vertex + 2] as number;
    for (let k = 0; k < 3; k++) {
      let sum = 0;
      let total = 0;
      for (let i = 4 * vertex; i < 4 * vertex + 4; i++) {
        const weight = this.#weights[i] as number;
        if (weight === 0) continue;
        const { elements } = this.#frames[this.#bones[i] as number] as Matrix4;
        const turned = (elements[k] as number) * x + (elements[4 + k] as number) * y + (elements[8 + k] as number) * z;
        sum += weight * (turned + (elements[12 + k] as number));
        total += weight;
      }
      this.#skin[3 * vertex + k] = sum / total;
    }
  }
}
