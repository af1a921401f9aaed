// Reads the pose that an animation has given a rig, and writes another over it.
import { Matrix4, type Object3D, Quaternion, Vector3 } from 'three';
import { renewWorldMatrix } from '../world-matrix.js';
import type { Figure } from './figure.js';
import { Frame } from './frame.js';

export const POSE_LENGTH = 7;

const matrix = new Matrix4();
const inverse = new Matrix4();
const scale = new Vector3();
const turn = new Quaternion();

/**
 * A bone of the rig. A *placed* one is a segment or a stray, and its poses are in the frame of its host, or for the
 * hips in the world. So limbs keep their lengths through a blend, however the rig's own bones are parented. The poses
 * of any other bone are its local ones.
 */
class Link {
  readonly node: Object3D;
  placed = false;
  host: Link | null = null;
  /** As the animation has it. */
  readonly animated = new Frame();
  /** What is shown, but for what is left of `offset`. */
  readonly source = new Frame();
  readonly offset = new Frame();
  readonly shown = new Frame();
  /** Only of a placed bone: its frame and scale in the world. */
  readonly world = new Frame();
  readonly scale = new Vector3();
  /** Its local transform as the animation left it, and as it was then overwritten. */
  readonly own = new Frame();
  readonly written = new Frame();

  constructor(node: Object3D) {
    this.node = node;
  }
}

/** The arrays that it fills or takes are poses of the ragdoll. */
export class Poser {
  /** Parents come first. */
  readonly #links: readonly Link[];
  /** Hosts come first, and the segments before all others. */
  readonly #placed: readonly Link[];
  readonly #segments: readonly Link[];
  readonly #tops: ReadonlySet<Object3D>;
  #overwritten = false;

  constructor(nodes: readonly Object3D[], { segments, strays }: Figure) {
    const links = new Map(nodes.map((node) => [node, new Link(node)]));
    this.#links = [...links.values()];
    this.#tops = new Set(nodes.filter(({ parent }) => !parent || !links.has(parent)));
    const hosts = [...segments.map(({ node, parent }) => [node, parent] as const), ...strays];
    this.#placed = hosts.map(([node]) => links.get(node) as Link);
    this.#segments = this.#placed.slice(0, segments.length);
    for (const [i, [, host]] of hosts.entries()) {
      Object.assign(this.#placed[i] as Link, { placed: true, host: this.#segments[host] ?? null });
    }
  }

  /** Where the hips were last shown, in the world. */
  get hips(): Frame {
    return (this.#segments[0] as Link).shown;
  }

  /**
   * Gives the bones back the animation's pose. A mixer writes only what has changed since it last wrote, and nothing
   * to a bone without a track, so whatever is still as it was overwritten has to be put back.
   */
  restore(): void {
    if (!this.#overwritten) return;
    this.#overwritten = false;
    for (const { node, own, written } of this.#links) {
      if (node.position.equals(written.position)) node.position.copy(own.position);
      if (node.quaternion.equals(written.rotation)) node.quaternion.copy(own.rotation);
    }
  }

  readAnimation(out: Float64Array): void {
    this.restore();
    for (const link of this.#links) {
      const { node, own, world } = link;
      own.position.copy(node.position);
      own.rotation.copy(node.quaternion);
      link.animated.copy(own);
      this.#renew(link);
      if (link.placed) node.matrixWorld.decompose(world.position, world.rotation, link.scale);
    }
    for (const { animated, world, host } of this.#placed) {
      world.rotation.normalize();
      animated.copy(world);
      if (host) animated.enter(host.world);
    }
    this.#readSegments(out);
  }

  /** Takes all bones from the animation. */
  takeAnimation(): void {
    for (const { source, animated } of this.#links) source.copy(animated);
  }

  /** Takes all bones as they were last shown. */
  takeShown(): void {
    for (const { source, shown } of this.#links) source.copy(shown);
  }

  /** Takes the segments from the ragdoll, and leaves the other bones as they were taken. */
  takeRagdoll(pose: Float64Array): void {
    for (let i = 0; i < this.#segments.length; i++) {
      const { source, world, host } = this.#segments[i] as Link;
      world.position.fromArray(pose, POSE_LENGTH * i);
      world.rotation.fromArray(pose, POSE_LENGTH * i + 3);
      source.copy(world);
      if (host) source.enter(host.world);
    }
  }

  /** Notes how what was last shown differs from what has been taken, so that the difference can fade. */
  noteOffsets(): void {
    for (const { offset, shown, source } of this.#links) {
      offset.position.subVectors(shown.position, source.position);
      offset.rotation.copy(source.rotation).conjugate().multiply(shown.rotation).normalize();
    }
  }

  /** Works out what to show: what has been taken, with a share of the offsets. */
  blend(share: number, out: Float64Array): void {
    for (const { offset, shown, source } of this.#links) {
      shown.copy(source);
      if (share === 0) continue;
      shown.position.addScaledVector(offset.position, share);
      shown.rotation.multiply(turn.identity().slerp(offset.rotation, share));
    }
    for (const { shown, world, host } of this.#placed) {
      world.copy(shown);
      if (host) world.leave(host.world);
    }
    this.#readSegments(out);
  }

  /** Writes the blend to the bones. */
  write(): void {
    this.#overwritten = true;
    for (const link of this.#links) {
      const { node, world, written } = link;
      if (link.placed) {
        matrix.compose(world.position, world.rotation, link.scale);
        if (node.parent) matrix.premultiply(inverse.copy(node.parent.matrixWorld).invert());
        matrix.decompose(written.position, written.rotation, scale);
        written.rotation.normalize();
      } else {
        written.copy(link.shown);
      }
      node.position.copy(written.position);
      // Setting a quaternion also works out Euler angles, which most fingers can do without.
      if (!node.quaternion.equals(written.rotation)) node.quaternion.copy(written.rotation);
      this.#renew(link);
    }
  }

  #renew({ node, placed }: Link): void {
    if (placed || node.matrixAutoUpdate) node.updateMatrix();
    if (this.#tops.has(node) || !node.parent) renewWorldMatrix(node);
    else node.matrixWorld.multiplyMatrices(node.parent.matrixWorld, node.matrix);
  }

  #readSegments(out: Float64Array): void {
    for (let i = 0; i < this.#segments.length; i++) {
      const { position, rotation } = (this.#segments[i] as Link).world;
      position.toArray(out, POSE_LENGTH * i);
      rotation.toArray(out, POSE_LENGTH * i + 3);
    }
  }
}
