// The scenes whose bits must be the same everywhere.
import { bullets } from './bullets.js';
import { castings } from './castings.js';
import { centimetres } from './centimetres.js';
import { chase } from './chase.js';
import { clockwork } from './clockwork.js';
import { coupled } from './coupled.js';
import { craft } from './craft.js';
import { drowsy } from './drowsy.js';
import { hammock } from './hammock.js';
import { handling } from './handling.js';
import { heap } from './heap.js';
import { hoops } from './hoops.js';
import { islands } from './islands.js';
import { level } from './level.js';
import { machines } from './machines.js';
import { parts } from './parts.js';
import { pebbles } from './pebbles.js';
import { planet } from './planet.js';
import { pond } from './pond.js';
import { prediction } from './prediction.js';
import { quarry } from './quarry.js';
import { questions } from './questions.js';
import { robots } from './robots.js';
import { rollback } from './rollback.js';
import { rubble } from './rubble.js';
import { rules } from './rules.js';
import { trials } from './trials.js';

export const SCENES = {
  heap,
  islands,
  level,
  hoops,
  castings,
  rules,
  bullets,
  machines,
  handling,
  centimetres,
  questions,
  rollback,
  coupled,
  parts,
  chase,
  trials,
  pebbles,
  drowsy,
  prediction,
  robots,
  clockwork,
  planet,
  quarry,
  rubble,
  craft,
  hammock,
  pond,
};
