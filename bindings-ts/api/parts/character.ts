import { checkNumber, checkXyz } from '../arguments/check.js';
import { readOptions, writeOptions } from '../arguments/fields.js';
import { stagePosition, writeDirection, writeVector } from '../arguments/vectors.js';
import { PhysicsError } from '../base/error.js';
import type { Output } from '../base/types.js';
import type { Body } from '../bodies/body.js';
import { floats, setF32, wasm, withBlock } from '../module/heap.js';
import { CHARACTER, CHARACTER_COMMAND, CHARACTER_DEF, CHARACTER_OPTIONS, LIMITS } from '../module/layout.generated.js';
import type { WorldHandle } from '../world/world-handle.js';
import { CHANGE_FIELDS, checkHeight, writeCharacterDef } from './character-fields.js';
import type { CharacterChanges, CharacterOptions } from './character-options.js';
import { ARGUMENTS, type PartHandle } from './part-handle.js';
import { ThingPart } from './thing-part.js';

/** What a character has under its feet. */
export const GroundState = Object.freeze({
  /** Ground that it can walk on and jump from. */
  OnGround: 0,
  /** A slope that is steeper than `maxSlope`, down which it slides. */
  OnSteepSlope: 1,
  /** Nothing. */
  InAir: 2,
} as const);
export type GroundState = (typeof GroundState)[keyof typeof GroundState];

const { maxRate } = LIMITS;

/** @internal */
export function makeCharacter(owner: WorldHandle, options: CharacterOptions): Character {
  return withBlock('character', CHARACTER_DEF.size, (def) => {
    wasm.cn_character_defaults(owner.pointer(), def);
    writeCharacterDef(def, options);
    return owner.parts.create('character', def, CHARACTER_DEF.size, options) as Character;
  });
}

/** An upright capsule that walks, climbs stairs, rides platforms and pushes things, made by `world.character`. */
export class Character extends ThingPart {
  readonly #handle: PartHandle;
  #body: Body;

  /** @internal */
  constructor(handle: PartHandle) {
    super(handle);
    this.#handle = handle;
    this.#body = handle.body(handle.hostIds[0] as number);
  }

  /** The dynamic body that stands for it in contacts, hits and filters. Its position is the middle of the capsule. */
  get body(): Body {
    // A restore may have brought the character back with another object for its body.
    if (this.#body.destroyed) this.#body = this.#handle.body(this.#handle.hostIds[0] as number);
    return this.#body;
  }

  /** The x of its feet. */
  get x(): number {
    return this.body.x - (this.upX * this.height) / 2;
  }

  /** The y of its feet. */
  get y(): number {
    return this.body.y - (this.upY * this.height) / 2;
  }

  /** The z of its feet. */
  get z(): number {
    return this.body.z - (this.upZ * this.height) / 2;
  }

  /** The x of the unit vector from its feet to its head. */
  get upX(): number {
    return this.#handle.float(CHARACTER.up);
  }

  /** The y of that vector. */
  get upY(): number {
    return this.#handle.float(CHARACTER.up + 4);
  }

  /** The z of that vector. */
  get upZ(): number {
    return this.#handle.float(CHARACTER.up + 8);
  }

  /** Its velocity along x, in the world. */
  get vx(): number {
    return this.body.vx;
  }

  /** Its velocity along y, in the world. */
  get vy(): number {
    return this.body.vy;
  }

  /** Its velocity along z, in the world. */
  get vz(): number {
    return this.body.vz;
  }

  /** Of its capsule. */
  get radius(): number {
    return this.#handle.float(CHARACTER.radius);
  }

  /** From its feet to the top of its head. */
  get height(): number {
    return this.#handle.float(CHARACTER.height);
  }

  /** What it has under its feet. */
  get groundState(): GroundState {
    return this.#handle.word(CHARACTER.groundState) as GroundState;
  }

  /** The body that it stands or slides on, or null. */
  get ground(): Body | null {
    const handle = this.#handle;
    return handle.owner.bodies.find(handle.word(CHARACTER.ground))?.body ?? null;
  }

  /** The id of the ground's material: its triangle's, else its child's, else its body's. 0 in the air. */
  get groundMaterial(): number {
    return this.#handle.word(CHARACTER.groundMaterial);
  }

  /** The x of the ground's normal, which is zero in the air. On the edge of a stair it is that of the tread. */
  get nx(): number {
    return this.#handle.float(CHARACTER.groundNormal);
  }

  /** The y of the ground's normal. */
  get ny(): number {
    return this.#handle.float(CHARACTER.groundNormal + 4);
  }

  /** The z of the ground's normal. */
  get nz(): number {
    return this.#handle.float(CHARACTER.groundNormal + 8);
  }

  /** The same as `walk(vx, 0, vz)`, for a character whose `up` is +y. */
  move(vx: number, vz: number): void {
    checkXyz('move: v', vx, 0, vz, maxRate);
    const memory = floats(ARGUMENTS + 8);
    memory[ARGUMENTS >>> 2] = vx;
    memory[(ARGUMENTS >>> 2) + 1] = vz;
    this.#handle.command('move', CHARACTER_COMMAND.move, ARGUMENTS, 8);
  }

  /** Sets the velocity that it tries to walk at, over its ground, from now on. The part along `up` is ignored. */
  walk(vx: number, vy: number, vz: number): void {
    writeVector(ARGUMENTS, 'walk: v', vx, vy, vz, maxRate);
    this.#handle.command('walk', CHARACTER_COMMAND.walk, ARGUMENTS, 12);
  }

  /**
   * Turns it the shortest way, so that this direction of any length is up. On the ground it turns about its foot, and in
   * the air about its middle. The velocity that it tries to walk at turns with it. Gravity does not change.
   */
  setUp(x: number, y: number, z: number): void {
    writeDirection(ARGUMENTS, 'setUp: ', x, y, z);
    if (x === 0 && y === 0 && z === 0)
      throw new PhysicsError('INVALID_ARGUMENT', 'setUp: x, y and z must not all be zero');
    this.#handle.command('setUp', CHARACTER_COMMAND.setUp, ARGUMENTS, 12);
  }

  /** Leaves the ground upward at this speed. False, with nothing done, unless it is `OnGround`. */
  jump(speed: number): boolean {
    const stood = this.groundState === GroundState.OnGround;
    setF32(ARGUMENTS, checkNumber('jump: speed', speed, 0, maxRate));
    this.#handle.command('jump', CHARACTER_COMMAND.jump, ARGUMENTS, 4);
    return stood;
  }

  /** Puts its feet at a point, and keeps its velocity. If that is inside something, the next step takes it out. */
  setPosition(x: number, y: number, z: number): void {
    this.#handle.command('setPosition', CHARACTER_COMMAND.setPosition, stagePosition('setPosition: ', x, y, z), 24);
  }

  /** Sets its velocity in the world, for a launch, a knock or a jump in the air. */
  setVelocity(x: number, y: number, z: number): void {
    writeVector(ARGUMENTS, 'setVelocity: ', x, y, z, maxRate);
    this.#handle.command('setVelocity', CHARACTER_COMMAND.setVelocity, ARGUMENTS, 12);
  }

  /** Crouches or stands, with its feet where they are. False, with nothing done, if there is no room above it. */
  setHeight(height: number): boolean {
    const before = this.height;
    setF32(ARGUMENTS, checkHeight('setHeight: height', height, this.radius));
    this.#handle.command('setHeight', CHARACTER_COMMAND.setHeight, ARGUMENTS, 4);
    if (this.height !== before) this.#handle.owner.parts.follow(this.#handle.id);
    return this.height === Math.fround(height);
  }

  /** A new object of all the options that `set` takes. */
  override get(): CharacterChanges {
    return withBlock('get', CHARACTER_OPTIONS.size, (block) =>
      readOptions(this.#handle.copyData(CHARACTER.options, CHARACTER_OPTIONS.size, block), CHANGE_FIELDS),
    );
  }

  /** Changes the options that are given. */
  set(options: CharacterChanges): void {
    const handle = this.#handle;
    withBlock('set', CHARACTER_OPTIONS.size, (block) => {
      handle.copyData(CHARACTER.options, CHARACTER_OPTIONS.size, block);
      writeOptions('set', block, CHANGE_FIELDS, options);
      handle.command('set', CHARACTER_COMMAND.setOptions, block, CHARACTER_OPTIONS.size);
    });
    handle.noteEdit();
  }

  /** As `body.readPose`, but for its feet. The rotation takes +y to `up`; which way it faces is for the game to say. */
  readPose<Out extends Output>(out: Out, alpha = 1): Out {
    // Its body can outlive it, as another world's body of the same id.
    this.#handle.world();
    this.body.readPose(out, alpha);
    const half = this.height / 2;
    out[0] = (out[0] as number) - this.upX * half;
    out[1] = (out[1] as number) - this.upY * half;
    out[2] = (out[2] as number) - this.upZ * half;
    return out;
  }
}
