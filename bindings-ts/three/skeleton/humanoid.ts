// Finds the bones of a humanoid by the names that the usual tools give them.
import { type Object3D, PropertyBinding } from 'three';
import { Fault, isRecord } from '../../scene/faults.js';
import { describe } from '../objects.js';
import type { HumanoidBone } from './options.js';
import type { Rig } from './rig.js';

type Trunk = 'spine' | 'chest';
export type Humanoid = Record<Exclude<HumanoidBone, Trunk>, Object3D> & Partial<Record<Trunk, Object3D>>;
type Found = Partial<Record<HumanoidBone, Object3D>>;

export const SIDES = ['left', 'right'] as const;

/** The last words of a name, without its side and numbers. Mixamo's "Arm" is the upper one, and its "Leg" the lower. */
const LIMB_WORDS = {
  UpperArm: ['upperarm', 'uparm', 'arm'],
  LowerArm: ['lowerarm', 'forearm', 'elbow'],
  Hand: ['hand', 'wrist'],
  UpperLeg: ['upperleg', 'upleg', 'thigh'],
  LowerLeg: ['lowerleg', 'leg', 'calf', 'shin', 'knee'],
  Foot: ['foot', 'ankle'],
};
const TRUNK_WORDS = {
  hips: ['hips', 'hip', 'pelvis'],
  spine: ['spine', 'chest', 'upperchest', 'abdomen', 'waist'],
  head: ['head'],
};

/** Words that mark the controls and helpers of a rig, which are often named after the bones that they serve. */
const HELPER = /^(ik|fk|mch|vis|ctrl|twist|roll|aim|sec|adj|tweak|pole|target)$/;

export const PLACES = [
  'hips',
  'spine',
  'chest',
  'head',
  ...SIDES.flatMap((side) => Object.keys(LIMB_WORDS).map((limb) => side + limb)),
] as HumanoidBone[];

/** Where the spine and the chest are best jointed, as shares of the way from the hips to the shoulders. */
const SPINE_HEIGHT = 0.22;
const CHEST_HEIGHT = 0.58;

/** The least share of that way between two joints of the trunk. A bone any shorter would be mostly its neighbours. */
const LEAST_RISE = 0.1;

/** A spine of this many bones may begin with the hips and end with the head, as Rigify's does. */
const WHOLE_SPINE = 6;

/** How many of a rig's names a refusal lists. */
const NAMES_SHOWN = 24;

interface Match {
  readonly bone: Object3D;
  readonly place: string;
  /** Of two matches for a place the plainer wins, such as "thigh.L" over "thigh.L.001". */
  readonly clutter: number;
}

/** Loaders drop dots and colons, so "DEF-upper_arm.L.001" is "DEF-upper_armL001", and case must part the words. */
function matchOf(bone: Object3D): Match | null {
  const tokens = (bone.name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? []).map((token) => token.toLowerCase());
  if (tokens.some((token) => HELPER.test(token))) return null;
  const sideAt = tokens.map((token) => /^(l|r|left|right)$/.test(token)).lastIndexOf(true);
  const side = sideAt < 0 ? '' : tokens[sideAt]?.startsWith('l') ? 'left' : 'right';
  const words = tokens.filter((token, i) => i !== sideAt && !/\d/.test(token));
  for (let first = 0; first < words.length; first++) {
    const ending = words.slice(first).join('');
    const entry = Object.entries(side ? LIMB_WORDS : TRUNK_WORDS).find(([, endings]) => endings.includes(ending));
    if (entry) return { bone, place: side + entry[0], clutter: first + (tokens.length - words.length) / 10 };
  }
  return null;
}

function matchesIn(rig: Rig): Match[] {
  const matches = rig.nodes.flatMap((node) => (node.parent?.name === node.name ? [] : (matchOf(node) ?? [])));
  // Rigify exports its controls too, with such names as "head" and "hips". Only its DEF- bones move the skin.
  const deforming = matches.filter(({ bone }) => /DEF[-_]/.test(bone.name));
  return deforming.some(({ place }) => place === 'leftUpperLeg') ? deforming : matches;
}

function readGiven(rig: Rig, given: unknown): Found {
  if (!isRecord(given)) throw new Fault('bones must be an object, such as { hips: "Pelvis" }');
  const found: Found = {};
  for (const [place, value] of Object.entries(given) as [HumanoidBone, unknown][]) {
    if (!PLACES.includes(place)) throw new Fault(`bones.${place} is not one of ${PLACES.join(', ')}`);
    if (value === undefined || value === null) continue;
    const names = typeof value === 'string' ? [value, PropertyBinding.sanitizeNodeName(value)] : [];
    const bone = rig.nodes.find((node) => node === value || names.includes(node.name));
    if (bone) found[place] = bone;
    else if (names.length > 0) throw new Fault(`bones.${place}: no bone is named "${value}". ${listing(rig)}`);
    else throw new Fault(`bones.${place} must be a bone of the model, or its name`);
  }
  return found;
}

function listing({ nodes }: Rig): string {
  const names = [...new Set(nodes.map(describe))];
  const rest = names.length > NAMES_SHOWN ? ` and ${names.length - NAMES_SHOWN} more` : '';
  return `Its bones are ${names.slice(0, NAMES_SHOWN).join(', ')}${rest}`;
}

function least<T>(items: readonly T[], cost: (item: T) => number): T | undefined {
  return items.reduce<T | undefined>((best, item) => (best && cost(best) <= cost(item) ? best : item), undefined);
}

/** Rigs have from one to seven bones named for the spine, so those are told apart by their heights. */
function findTrunk(rig: Rig, spines: readonly Object3D[], found: Found): void {
  const { leftUpperLeg, rightUpperLeg, leftUpperArm, rightUpperArm } = found;
  if (!leftUpperLeg || !rightUpperLeg || !leftUpperArm || !rightUpperArm) return;
  const base = rig.pointOf(leftUpperLeg).lerp(rig.pointOf(rightUpperLeg), 0.5);
  const rise = rig.pointOf(leftUpperArm).lerp(rig.pointOf(rightUpperArm), 0.5).sub(base);
  const heightOf = (bone: Object3D) => rig.pointOf(bone).sub(base).dot(rise) / rise.lengthSq();
  const choose = (place: HumanoidBone, height: number, low: number, high: number) => {
    const free = spines.filter((bone) => !Object.values(found).includes(bone));
    const within = free.filter((bone) => heightOf(bone) > low && heightOf(bone) < high);
    const bone = found[place] ?? least(within, (each) => Math.abs(heightOf(each) - height));
    if (bone) found[place] = bone;
  };
  if (spines.length >= WHOLE_SPINE) {
    choose('hips', -1, -1, 0.5);
    choose('head', 3, 1, 3);
  }
  if (!found.hips) return;
  const hips = heightOf(found.hips);
  choose('chest', hips + CHEST_HEIGHT * (1 - hips), hips + LEAST_RISE, 1 - LEAST_RISE);
  const chest = found.chest ? heightOf(found.chest) : 1;
  choose('spine', hips + SPINE_HEIGHT * (1 - hips), hips + LEAST_RISE, chest - LEAST_RISE);
}

/** `given` is the option `bones`, which wins over any name. */
export function findHumanoid(rig: Rig, given: unknown = {}): Humanoid {
  const found = readGiven(rig, given);
  const matches = matchesIn(rig).filter(({ bone }) => !Object.values(found).includes(bone));
  const matching = (place: string) => matches.filter((match) => match.place === place);
  const needed = PLACES.filter((place) => place !== 'spine' && place !== 'chest');
  for (const place of needed) {
    const bone = found[place] ?? least(matching(place), ({ clutter }) => clutter)?.bone;
    if (bone) found[place] = bone;
  }
  const spines = matching('spine').map(({ bone }) => bone);
  findTrunk(rig, spines, found);

  const missing = needed.filter((place) => !found[place]);
  if (missing.length > 0) {
    const advice = `name them in the option bones, as in { bones: { ${missing[0]}: "its name" } }`;
    throw new Fault(`no bone was recognised as ${missing.join(', ')}; ${advice}. ${listing(rig)}`);
  }
  for (const place of PLACES) {
    const first = PLACES.find((other) => found[other] === found[place]);
    if (found[place] && first !== place) throw new Fault(`${describe(found[place])} is both ${first} and ${place}`);
  }
  return found as Humanoid;
}
