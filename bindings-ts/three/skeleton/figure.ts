// Fits capsules and the limits of human joints to a rig in its bind pose, whether that is a T or an A.
import { Line3, MathUtils, type Object3D, Quaternion, Vector3 } from 'three';
import type { Bone } from '../../api/index.js';
import { Fault } from '../../scene/faults.js';
import { describe } from '../objects.js';
import { type Humanoid, SIDES } from './humanoid.js';
import type { HumanoidBone } from './options.js';
import type { Rig } from './rig.js';

const { clamp, degToRad } = MathUtils;

type Triple = [number, number, number];

/** In degrees. The middle of the cone is outward, upward and forward. They take in a sprint and a reach overhead. */
interface Socket {
  readonly middle: Triple;
  readonly swing: number;
  readonly twist: number;
  /** How far the middle of the twist is turned outward. An arm that is raised in front has turned that way. */
  readonly outward?: number;
}
const BACK: Socket = { middle: [0, 1, 0.15], swing: 30, twist: 30 };
const NECK: Socket = { middle: [0, 1, 0.1], swing: 50, twist: 70 };
const SHOULDER: Socket = { middle: [0.8, -0.25, 0.5], swing: 110, twist: 105, outward: 35 };
const HIP: Socket = { middle: [0.2, -0.8, 0.55], swing: 75, twist: 45 };
const ANKLE = { swing: degToRad(45), twistMin: degToRad(-25), twistMax: degToRad(25) };
const MOST_BEND = degToRad(150);

/** An elbow that is bound with more bend than this shows its own axis. */
const PLAIN_BEND = degToRad(15);

/** With fewer vertices than this on a bone, it takes the proportions of an average person. */
const LEAST_SAMPLES = 8;

/** The share of vertices at either end of a span that is passed over, as belonging to hair, a belt or a cuff. */
const OUTLIERS = 0.04;

/** In metres: the `size` of a tall person. */
export const HUMAN_SIZE = 1.6;

/** A bone of the ragdoll. */
export interface Segment {
  readonly place: HumanoidBone;
  readonly node: Object3D;
  /** The index of an earlier segment, or -1. */
  readonly parent: number;
  readonly bone: Bone;
}

export interface Figure {
  readonly segments: readonly Segment[];
  /** Bones that show, but hang from no segment, as in a Rigify export. Each has the index of the segment to ride on. */
  readonly strays: ReadonlyMap<Object3D, number>;
  /** From the ankles to the head's joint. */
  readonly size: number;
}

interface Capsule {
  readonly from: Vector3;
  readonly to: Vector3;
  readonly radius: number;
}

/** The least and greatest of the points along an axis from an origin, or null if they are too few to tell. */
function spanOf(points: readonly Vector3[], origin: Vector3, axis: Vector3): [number, number] | null {
  if (points.length < LEAST_SAMPLES) return null;
  const values = Float64Array.from(points, (point) => point.dot(axis) - origin.dot(axis)).sort();
  const skipped = Math.floor(OUTLIERS * values.length);
  return [values[skipped] as number, values[values.length - 1 - skipped] as number];
}

/** The middle and half length of that span. A skirt or a stick figure is held within reach of the usual size. */
function extentOf(points: readonly Vector3[], origin: Vector3, axis: Vector3, usual: number, most = 1.6) {
  const [low, high] = spanOf(points, origin, axis) ?? [-usual, usual];
  return { middle: clamp((low + high) / 2, -usual, usual), half: clamp((high - low) / 2, 0.6 * usual, most * usual) };
}

const along = (origin: Vector3, axis: Vector3, distance: number) => origin.clone().addScaledVector(axis, distance);

function ancestorAmong(node: Object3D | null, among: { has(node: Object3D): boolean }): Object3D | null {
  return node === null || among.has(node) ? node : ancestorAmong(node.parent, among);
}

/** Lengths that are not measured are shares of `size`, which is 1.5 m in a person of 1.8 m. */
class Fitter {
  readonly segments: Segment[] = [];
  readonly capsules: Capsule[] = [];
  readonly size: number;
  readonly #rig: Rig;
  readonly #humanoid: Humanoid;
  readonly #skin = new Map<Object3D, Vector3[]>();
  readonly #origin: Vector3;
  readonly #up: Vector3;
  readonly #left: Vector3;
  readonly #forward: Vector3;

  constructor(rig: Rig, humanoid: Humanoid) {
    this.#rig = rig;
    this.#humanoid = humanoid;
    this.#origin = this.#at('hips');
    const rest = rig.restOf(humanoid.hips);
    if (!(Math.abs(rest.determinant()) > 0)) throw new Fault('its scale is 0, or its transform is not finite');
    const ankles = this.#at('leftFoot').lerp(this.#at('rightFoot'), 0.5);
    this.size = ankles.distanceTo(this.#at('head'));
    this.#left = this.#direction('rightUpperLeg', 'leftUpperLeg');
    this.#up = this.#at('head').sub(ankles).projectOnPlane(this.#left).normalize();
    this.#forward = this.#left.clone().cross(this.#up).multiplyScalar(Math.sign(rest.determinant()));

    for (const node of Object.values(humanoid)) this.#skin.set(node, []);
    for (const { bone, point } of rig.samples()) {
      const owner = ancestorAmong(bone, this.#skin);
      if (owner) this.#skin.get(owner)?.push(point);
    }

    const trunk = (['hips', 'spine', 'chest'] as const).filter((place) => humanoid[place]);
    for (const [i, place] of trunk.entries()) this.#addTrunk(place, i - 1, trunk[i + 1]);
    this.#addHead(trunk.length - 1);
    for (const side of SIDES) this.#addArm(side, trunk.length - 1);
    const shins = SIDES.map((side) => this.#addLeg(side));
    for (const [i, side] of SIDES.entries()) this.#addFoot(`${side}Foot`, shins[i] as number);
  }

  #at(place: HumanoidBone): Vector3 {
    return this.#rig.pointOf(this.#humanoid[place] as Object3D);
  }

  #pointsOn(place: HumanoidBone): Vector3[] {
    return this.#skin.get(this.#humanoid[place] as Object3D) ?? [];
  }

  #direction(from: HumanoidBone, to: HumanoidBone): Vector3 {
    const way = this.#at(to).sub(this.#at(from));
    if (way.length() > 1e-3 * this.size) return way.normalize();
    const [first, second] = [from, to].map((place) => `${describe(this.#humanoid[place] as Object3D)} (${place})`);
    throw new Fault(`${first} and ${second} are at one point in the bind pose`);
  }

  #socket({ middle: [out, up, forward], swing, twist, outward = 0 }: Socket, side = 'left'): Partial<Bone> {
    const axis = this.#left.clone().multiplyScalar(side === 'left' ? out : -out);
    const swingAxis = axis.addScaledVector(this.#up, up).addScaledVector(this.#forward, forward).toArray();
    const handedness = Math.sign(this.#left.clone().cross(this.#up).dot(this.#forward));
    const turn = handedness * (side === 'left' ? -outward : outward);
    return { swingAxis, swing: degToRad(swing), twistMin: degToRad(turn - twist), twistMax: degToRad(turn + twist) };
  }

  /** From straight, or from the bind pose if that is past straight, to fully bent. */
  #hinge(upper: Vector3, lower: Vector3, axis: Vector3): Partial<Bone> {
    const bend = Math.atan2(upper.clone().cross(lower).dot(axis), upper.dot(lower));
    return { hinge: axis.toArray(), min: Math.min(0, -bend), max: clamp(MOST_BEND - bend, 0, Math.PI) };
  }

  /** Returns its index. */
  #add(place: HumanoidBone, parent: number, capsule: Capsule, joint: Partial<Bone>): number {
    const node = this.#humanoid[place] as Object3D;
    const [pivot, rotation] = [new Vector3(), new Quaternion()];
    this.#rig.restOf(node).decompose(pivot, rotation, new Vector3());
    // The engine keeps bones in single precision, so they count from the hips.
    const local = (point: Vector3) => point.clone().sub(this.#origin).toArray();
    const bone: Bone = {
      from: local(capsule.from),
      to: local(capsule.to),
      radius: capsule.radius,
      pivot: local(pivot),
      rotation: rotation.normalize().toArray() as [number, number, number, number],
      ...(parent < 0 ? {} : { parent, ...joint }),
    };
    this.capsules.push(capsule);
    return this.segments.push({ place, node, parent, bone }) - 1;
  }

  /** These capsules lie across the body, so that it comes to rest on its back or its front. */
  #addTrunk(place: HumanoidBone, parent: number, next: HumanoidBone | undefined): void {
    const pivot = this.#at(place);
    const top = next ? this.#at(next) : this.#at('leftUpperArm').lerp(this.#at('rightUpperArm'), 0.5);
    const bottom = parent < 0 ? this.#at('leftUpperLeg').lerp(this.#at('rightUpperLeg'), 0.5) : pivot;
    const centre = bottom.clone().lerp(top, parent < 0 ? 0.3 : 0.5);
    const points = this.#pointsOn(place);
    const depth = extentOf(points, centre, this.#forward, 0.07 * this.size);
    const width = extentOf(points, centre, this.#left, 0.1 * this.size);
    const half = Math.max(width.half - depth.half, 0.01 * this.size);
    centre.addScaledVector(this.#forward, depth.middle);
    const capsule = { from: along(centre, this.#left, -half), to: along(centre, this.#left, half), radius: depth.half };
    // The cone holds the line from the pivot to the centre, which leans wherever the spine lies behind the middle.
    const lean = centre.clone().sub(pivot).normalize().addScaledVector(this.#forward, BACK.middle[2]);
    this.#add(place, parent, capsule, { ...this.#socket(BACK), swingAxis: lean.toArray() });
  }

  #addHead(parent: number): void {
    const [pivot, points, usual] = [this.#at('head'), this.#pointsOn('head'), 0.06 * this.size];
    const depth = extentOf(points, pivot, this.#forward, usual, 4);
    const radius = (depth.half + extentOf(points, pivot, this.#left, usual, 4).half) / 2;
    const top = clamp(spanOf(points, pivot, this.#up)?.[1] ?? 0, 2 * radius, 3 * radius);
    const base = along(pivot, this.#forward, depth.middle / 2);
    const capsule = { from: along(base, this.#up, 0.6 * radius), to: along(base, this.#up, top - radius), radius };
    this.#add('head', parent, capsule, this.#socket(NECK));
  }

  /** The capsule's far cap ends at `beyond` past the next joint. */
  #limb(place: HumanoidBone, next: HumanoidBone, usual: number, beyond: number): Capsule {
    const [from, axis, points] = [this.#at(place), this.#direction(place, next), this.#pointsOn(place)];
    const first = this.#forward.clone().projectOnPlane(axis).normalize();
    const halves = [first, axis.clone().cross(first)].map((across) => extentOf(points, from, across, usual).half);
    const radius = ((halves[0] as number) + (halves[1] as number)) / 2;
    const length = from.distanceTo(this.#at(next)) + beyond;
    return { from, to: along(from, axis, Math.max(length - radius, length / 2)), radius };
  }

  /** A hand rides on the forearm, whose capsule reaches to the knuckles. */
  #addArm(side: 'left' | 'right', parent: number): void {
    const [arm, forearm, hand] = [`${side}UpperArm`, `${side}LowerArm`, `${side}Hand`] as const;
    const [upper, lower] = [this.#direction(arm, forearm), this.#direction(forearm, hand)];
    const bent = upper.angleTo(lower) > PLAIN_BEND;
    const reaching = Math.abs(upper.dot(this.#forward)) > Math.cos(PLAIN_BEND);
    const axis = upper.clone().cross(bent ? lower : reaching ? this.#up : this.#forward);
    const usual = 0.03 * this.size;
    const index = this.#add(arm, parent, this.#limb(arm, forearm, usual, usual), this.#socket(SHOULDER, side));
    const capsule = this.#limb(forearm, hand, 0.85 * usual, 0.08 * this.size);
    this.#add(forearm, index, capsule, this.#hinge(upper, lower, axis.normalize()));
  }

  /** Returns the index of the shin. */
  #addLeg(side: 'left' | 'right'): number {
    const [thigh, shin, foot] = [`${side}UpperLeg`, `${side}LowerLeg`, `${side}Foot`] as const;
    const [upper, lower] = [this.#direction(thigh, shin), this.#direction(shin, foot)];
    const axis = this.#forward.clone().cross(upper).normalize();
    const usual = 0.048 * this.size;
    const index = this.#add(thigh, 0, this.#limb(thigh, shin, usual, usual), this.#socket(HIP, side));
    return this.#add(shin, index, this.#limb(shin, foot, 0.7 * usual, 0), this.#hinge(upper, lower, axis));
  }

  #addFoot(place: HumanoidBone, parent: number): void {
    const [ankle, points] = [this.#at(place), this.#pointsOn(place)];
    const radius = 0.026 * this.size;
    const sole = clamp(spanOf(points, ankle, this.#up)?.[0] ?? -2 * radius, -5 * radius, -radius);
    const toe = clamp(spanOf(points, ankle, this.#forward)?.[1] ?? 4 * radius, 3 * radius, 8 * radius);
    const from = along(ankle, this.#up, sole + radius);
    this.#add(place, parent, { from, to: along(from, this.#forward, toe - radius), radius }, ANKLE);
  }
}

export function fitFigure(rig: Rig, humanoid: Humanoid): Figure {
  const { segments, capsules, size } = new Fitter(rig, humanoid);
  const placed = new Set(segments.map(({ node }) => node));
  const strays = new Map<Object3D, number>();
  const nodes = new Set(rig.nodes);
  for (const node of rig.nodes) {
    // What a game hangs on a bone above the hips, such as a shadow, is meant to stay on the ground.
    const isRoot = ancestorAmong(humanoid.hips, new Set([node])) !== null;
    const shows = rig.weighted.has(node) || (!isRoot && node.children.some((child) => !nodes.has(child)));
    if (!shows || ancestorAmong(node, placed)) continue;
    const point = rig.pointOf(node);
    const gaps = capsules.map(
      ({ from, to, radius }) =>
        new Line3(from, to).closestPointToPoint(point, true, new Vector3()).distanceTo(point) - radius,
    );
    strays.set(node, gaps.indexOf(Math.min(...gaps)));
    if (!isRoot) placed.add(node);
  }
  return { segments, strays, size };
}
