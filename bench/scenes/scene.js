// What a scene is: plain data that names no engine.

/** @typedef {[number, number, number]} Vector */
/** @typedef {[number, number, number, number]} Quaternion */

/**
 * @typedef {{ kind: 'box', half: Vector } | { kind: 'sphere', radius: number } | { kind: 'hull', points: number[] }} ShapeData
 */

/**
 * @typedef {object} BodyData
 * @property {number} shape An index into the scene's shapes.
 * @property {Vector} position
 * @property {Quaternion} rotation
 */

/**
 * @typedef {object} Scene
 * @property {ShapeData[]} shapes
 * @property {BodyData[]} statics The top of the ground is at y = 0.
 * @property {BodyData[]} bodies The dynamic bodies, in the order of their poses.
 * @property {number} steps
 * @property {boolean} readsPoses Whether each timed step also reads every pose into JavaScript.
 * @property {{ kind: 'drift' } | { kind: 'sink' } | { kind: 'escapes', halfWidth: number }} quality
 */

// Shared by every scene and engine. Sleeping, damping and restitution are always off.
export const TIME_STEP = 1 / 60;
export const GRAVITY = 9.81;
export const FRICTION = 0.6;
export const DENSITY = 1000;

/** A pose is a position, then a quaternion. */
export const POSE_LENGTH = 7;

/** @type {Quaternion} */
export const UPRIGHT = [0, 0, 0, 1];
