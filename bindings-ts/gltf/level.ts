import type { Body, Constraint } from '../api/index.js';

/** A node of a glTF file. */
export interface GltfNode {
  /** Its place in the file's `nodes`. */
  readonly index: number;
  /** As the file has it, or empty. */
  readonly name: string;
  /** Its `extras`, which hold Blender's custom properties. */
  readonly extras: unknown;
}

/** What a glTF file added to a world. */
export interface GltfLevel {
  /** Its bodies, oldest first. A trigger is a sensor with `events`. */
  readonly bodies: readonly Body[];
  /** Its constraints, oldest first. */
  readonly constraints: readonly Constraint[];

  /**
   * The body of the node with this name or index, or the body that the node's collider is part of, or null. A node with
   * both a collider and a trigger gives the body of the collider.
   */
  bodyOf(node: string | number): Body | null;

  /** The constraint of the node with this name or index that has a joint, or null. */
  constraintOf(node: string | number): Constraint | null;

  /** The node of a body, or null. With the `child` of a hit or a contact, the node of the collider that was touched. */
  nodeOf(body: Body, child?: number): GltfNode | null;

  /** Destroys its bodies and constraints, and frees its shapes and layers. Twice is harmless. */
  destroy(): void;
}
