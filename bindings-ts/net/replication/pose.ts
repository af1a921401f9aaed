// A pose is x, y, z, qx, qy, qz, qw.

import type { Body, Character, Vehicle } from '../../api/index.js';

export type Triple = [number, number, number];
export type Pose = [number, number, number, number, number, number, number];

export function newPose(): Pose {
  return [0.5, 0, 0, 0, 0, 0, 1];
}

export function poseOf(body: Body, out: Pose): Pose {
  out[0] = body.x;
  out[1] = body.y;
  out[2] = body.z;
  out[3] = body.qx;
  out[4] = body.qy;
  out[5] = body.qz;
  out[6] = body.qw;
  return out;
}

/** How far a body's origin is above the point that is sent for it. A character's feet stay in place when it crouches. */
export function riseOf(part: Character | Vehicle | null): number {
  return part !== null && 'height' in part ? part.height / 2 : 0;
}

/** Moves a pose along its own y, which for a character is up. */
export function raise(pose: Pose, height: number): Pose {
  if (height === 0) return pose;
  for (const [i, value] of rotate(pose, 1, 0, height, 0).entries()) pose[i] = (pose[i] as number) + value;
  return pose;
}

export function areEqual(a: Pose, b: Pose): boolean {
  for (let i = 0; i < 7; i++) if (a[i] !== b[i]) return false;
  return true;
}

export function distanceBetween(a: Pose, b: Pose): number {
  return Math.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 + (a[2] - b[2]) ** 2);
}

/** Goes a share of the way from `a` to `b`, at a steady rate and by the shorter turn. The share may pass 1. */
export function blend(a: Pose, b: Pose, share: number, out: Pose): Pose {
  const cosine = a[3] * b[3] + a[4] * b[4] + a[5] * b[5] + a[6] * b[6];
  const angle = Math.acos(Math.min(1, Math.abs(cosine)));
  // The sines of a smaller angle are all rounding error.
  const turns = angle > 1e-3;
  const ofA = turns ? Math.sin((1 - share) * angle) / Math.sin(angle) : 1 - share;
  const ofB = (turns ? Math.sin(share * angle) / Math.sin(angle) : share) * (cosine < 0 ? -1 : 1);
  for (let i = 0; i < 3; i++) out[i] = (a[i] as number) + share * ((b[i] as number) - (a[i] as number));
  for (let i = 3; i < 7; i++) out[i] = ofA * (a[i] as number) + ofB * (b[i] as number);
  return out;
}

/** Sets the rotation of `out` to that of `b` followed by that of `a`. A `sign` of -1 takes the inverse of `b`'s. */
export function multiplyTurns(a: Pose, b: Pose, sign: 1 | -1, out: Pose): Pose {
  const x = sign * b[3];
  const y = sign * b[4];
  const z = sign * b[5];
  const qx = a[6] * x + a[3] * b[6] + a[4] * z - a[5] * y;
  const qy = a[6] * y + a[4] * b[6] + a[5] * x - a[3] * z;
  const qz = a[6] * z + a[5] * b[6] + a[3] * y - a[4] * x;
  out[6] = a[6] * b[6] - a[3] * x - a[4] * y - a[5] * z;
  out[3] = qx;
  out[4] = qy;
  out[5] = qz;
  return out;
}

/** Turns a vector by the rotation of a pose, or with a `sign` of -1 by its inverse. */
export function rotate(pose: Pose, sign: 1 | -1, x: number, y: number, z: number): Triple {
  const [qx, qy, qz, qw] = [pose[3], pose[4], pose[5], sign * pose[6]];
  const [tx, ty, tz] = [2 * (qy * z - qz * y), 2 * (qz * x - qx * z), 2 * (qx * y - qy * x)];
  return [x + qw * tx + qy * tz - qz * ty, y + qw * ty + qz * tx - qx * tz, z + qw * tz + qx * ty - qy * tx];
}

export function clamp(value: number, least: number, most: number): number {
  return Math.min(Math.max(value, least), most);
}
