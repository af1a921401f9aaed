import { ContactKind, Motion, Motor, Solver } from '../base/enums.js';
import { PhysicsError } from '../base/error.js';
import { Body } from '../bodies/body.js';
import { Constraint } from '../constraints/constraint.js';
import { Contact } from '../contacts/contact.js';
import type { PartClasses } from '../parts/part-kinds.js';
import * as parts from '../parts/part-kinds.js';
import { Shape } from '../shapes/shape.js';
import { Replay } from './replay.js';
import { Runner } from './runner.js';
import { World } from './world.js';

/** The classes and enums of one build, for libraries that work with a world without importing an engine. */
export interface Engine extends PartClasses {
  /** This build's `World`. */
  readonly World: typeof World;
  /** This build's `Shape`. Its worlds take no other's. */
  readonly Shape: typeof Shape;
  /** This build's `Body`. */
  readonly Body: typeof Body;
  /** This build's `Constraint`. */
  readonly Constraint: typeof Constraint;
  /** This build's `Contact`. */
  readonly Contact: typeof Contact;
  /** This build's `Runner`. */
  readonly Runner: typeof Runner;
  /** This build's `Replay`. */
  readonly Replay: typeof Replay;
  /** The class of the errors that this build throws. */
  readonly PhysicsError: typeof PhysicsError;
  /** The `Motion` enum. */
  readonly Motion: typeof Motion;
  /** The `ContactKind` enum. */
  readonly ContactKind: typeof ContactKind;
  /** The `Motor` enum. */
  readonly Motor: typeof Motor;
  /** The `Solver` values. */
  readonly Solver: typeof Solver;
}

let engine: Engine | undefined;

/** @internal It is made on first use, since it and World import each other. */
export function thisEngine(): Engine {
  engine ??= Object.freeze({
    World,
    Shape,
    Body,
    Constraint,
    Contact,
    ...parts,
    Runner,
    Replay,
    PhysicsError,
    Motion,
    ContactKind,
    Motor,
    Solver,
  });
  return engine;
}
