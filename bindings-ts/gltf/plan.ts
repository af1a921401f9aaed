// Which bodies and joints a file has. It reads only the JSON, and adds nothing to the world.
import type { BodyOptions, Engine, SixDofOptions } from '../api/index.js';
import { determinant, isCollapsed, type Split, signsOf, split } from '../scene/affine.js';
import { isRecord } from '../scene/faults.js';
import { type Collider, readCollider, readScenery, type Source } from './colliders.js';
import { corrupt, Entry, RIGID_BODIES } from './entry.js';
import { readJoint } from './joints.js';
import { Meshes } from './meshes.js';
import { readMotion } from './motions.js';
import { descendants, readNodes, readScene, type SceneNode } from './nodes.js';
import type { Settings } from './settings.js';

export interface BodyPlan {
  readonly node: SceneNode;
  readonly place: Split;
  options: BodyOptions;
  /** It may have none. */
  readonly colliders: Collider[];
  /** The moving body that a trigger rides on. */
  readonly carrier?: BodyPlan;
}

/** One end of a joint. */
export interface Anchor {
  /** Null for the world. */
  readonly body: BodyPlan | null;
  readonly place: Split;
}

export interface JointPlan {
  readonly node: SceneNode;
  readonly own: Anchor;
  readonly connected: Anchor;
  readonly constraints: readonly SixDofOptions[];
}

export interface Plan {
  /** A carrier comes before what it carries. */
  readonly bodies: readonly BodyPlan[];
  readonly joints: readonly JointPlan[];
  readonly meshes: Meshes;
}

class Planner {
  readonly #engine: Engine;
  readonly #source: Source;
  readonly #lengthUnit: number;
  /** The bodies of motions and of static colliders. */
  readonly #owners = new Map<SceneNode, BodyPlan>();
  readonly #others: BodyPlan[] = [];

  constructor(engine: Engine, source: Source, lengthUnit: number) {
    this.#engine = engine;
    this.#source = source;
    this.#lengthUnit = lengthUnit;
  }

  bodies(): BodyPlan[] {
    const owners = [...this.#owners.values()].sort((first, second) => first.node.index - second.node.index);
    return [...owners, ...this.#others];
  }

  motion(node: SceneNode): void {
    const place = node.place();
    const options = readMotion(this.#engine, node.physics.child('motion'), place, this.#lengthUnit);
    this.#owners.set(node, { node, place, options, colliders: [] });
  }

  collider(node: SceneNode): void {
    const collider = readCollider(this.#source, node, node.physics.child('collider'));
    if (isCollapsed(node.world)) return;
    const mover = this.#moverOf(node);
    if (mover) mover.colliders.push(collider);
    else this.#owners.set(node, this.#fixed(node, [collider]));
  }

  scenery(node: SceneNode): void {
    if (!isCollapsed(node.world)) this.#others.push(this.#fixed(node, [readScenery(this.#source, node)]));
  }

  triggers(nodes: readonly SceneNode[]): void {
    const members = new Map(nodes.map((node) => [node, this.#membersOf(node)]));
    const listed = new Set([...members.values()].flat());
    for (const node of nodes.filter((each) => !listed.has(each))) {
      const all = new Set([node]);
      for (const each of all) for (const member of members.get(each) ?? []) all.add(member);
      const colliders = [...all]
        .filter((each) => members.get(each)?.length === 0)
        .map((each) => readCollider(this.#source, each, each.physics.child('trigger')))
        .filter((collider) => !isCollapsed(collider.node.world));
      if (colliders.length > 0) this.#trigger(node, colliders);
    }
  }

  joint(node: SceneNode): JointPlan {
    const { file, nodes } = this.#source;
    const joint = node.physics.child('joint');
    const other = nodes[joint.index('connectedNode', file, 'nodes')] as SceneNode;
    // Two nodes with the same axes must get the same frame, whichever of their ancestors holds a mirror.
    const alike = determinant(node.world) < 0 === determinant(other.world) < 0;
    const anchorAt = (end: SceneNode): Anchor => ({
      body: this.#ownerOf(end),
      place: alike ? split(end.world) : end.place(),
    });
    const [own, connected] = [anchorAt(node), anchorAt(other)];
    const signs = signsOf(own.place.stretch);
    const collide = joint.flag('enableCollision');
    const described = joint.follow('joint', file.extension(RIGID_BODIES), 'physicsJoints');
    const constraints = readJoint(described, signs, this.#lengthUnit).map((axes) => ({ ...axes, collide }));
    return { node, own, connected, constraints };
  }

  #fixed(node: SceneNode, colliders: Collider[]): BodyPlan {
    return { node, place: node.place(), options: { motion: this.#engine.Motion.Static }, colliders };
  }

  #moverOf(node: SceneNode): BodyPlan | undefined {
    return this.#owners.get(node.nearest(({ physics }) => physics.has('motion')) as SceneNode);
  }

  #ownerOf(node: SceneNode): BodyPlan | null {
    return this.#owners.get(node.nearest((each) => this.#owners.has(each)) as SceneNode) ?? null;
  }

  /** The nodes that a compound trigger lists. */
  #membersOf(node: SceneNode): SceneNode[] {
    const { file, nodes } = this.#source;
    const trigger = node.physics.child('trigger');
    if (trigger.oneOf('geometry', 'nodes') === 'geometry') return [];
    const members = trigger.indices('nodes', file, 'nodes').map((index) => nodes[index] as SceneNode);
    if (members.length === 0) trigger.refuse('nodes', 'one or more nodes');
    for (const member of members) {
      if (!member.parent?.nearest((each) => each === node))
        trigger.complain(`lists ${member.label}, which is not below it`);
      if (!member.physics.has('trigger')) trigger.complain(`lists ${member.label}, which has no trigger`);
    }
    return members;
  }

  #trigger(node: SceneNode, colliders: Collider[]): void {
    const sensing = { sensor: true, events: true };
    const carrier = this.#moverOf(node);
    if (carrier?.node === node && carrier.colliders.length === 0) {
      carrier.options = { ...carrier.options, ...sensing };
      carrier.colliders.push(...colliders);
      return;
    }
    const motion = carrier ? this.#engine.Motion.Dynamic : this.#engine.Motion.Static;
    this.#others.push({
      node,
      place: node.place(),
      options: { motion, ...sensing },
      colliders,
      ...(carrier && { carrier }),
    });
  }
}

/** Nodes that are not drawn where their transforms at rest say. */
function animatedNodes({ file, nodes }: Source): SceneNode[] {
  const targets = file
    .children('animations')
    .flatMap((animation) => animation.children('channels'))
    .map((channel) => channel.child('target'))
    .filter((target) => target.has('node') && target.json.path !== 'weights');
  const moved = targets.map((target) => nodes[target.index('node', file, 'nodes')] as SceneNode);
  return [...descendants([...new Set(moved)]), ...nodes.filter(({ entry }) => entry.has('skin'))];
}

export function planLevel(engine: Engine, json: unknown, { origin, lengthUnit, staticMeshes }: Settings): Plan {
  if (!isRecord(json) || !isRecord(json.asset)) throw corrupt('it is not a glTF file: it has no asset');
  const file = new Entry(json, '');
  if (!/^2\./.test(String(json.asset.version))) file.child('asset').refuse('version', '"2.0"');
  const source = { file, nodes: readNodes(file, origin), meshes: new Meshes(file) };
  const scene = readScene(file, source.nodes);
  const having = (...keys: string[]) => scene.filter(({ physics }) => keys.some((key) => physics.has(key)));

  const planner = new Planner(engine, source, lengthUnit);
  for (const node of having('motion')) planner.motion(node);
  for (const node of having('collider')) planner.collider(node);
  planner.triggers(having('trigger'));
  const joints = having('joint').map((node) => planner.joint(node));

  if (staticMeshes ?? having('motion', 'collider', 'trigger', 'joint').length === 0) {
    const spared = new Set([
      ...descendants(having('motion')),
      ...having('collider', 'trigger'),
      ...animatedNodes(source),
    ]);
    for (const node of scene) if (node.entry.has('mesh') && !spared.has(node)) planner.scenery(node);
  }
  return { bodies: planner.bodies(), joints, meshes: source.meshes };
}
