import { BODY_CALLS } from './bodies.js';
import { CONSTRAINT_CALLS } from './constraints.js';
import { DEFORMABLE_CALLS } from './deformables.js';
import { FUNCTION_CALLS } from './functions.js';
import { PARTICIPANT_CALLS } from './participants.js';
import { PARTICLE_CALLS } from './particles.js';
import { PART_CALLS } from './parts.js';
import { QUERY_CALLS } from './queries.js';
import { RUNNER_CALLS } from './runners.js';
import { SAVED_DATA_CALLS } from './saved-data.js';
import { SHAPE_CALLS } from './shapes.js';
import { THING_CALLS } from './things.js';
import { WORLD_CALLS } from './worlds.js';

/** Every call of the API, by name. `perform.js` says what each has. */
export const CALLS = {
  ...WORLD_CALLS,
  ...SHAPE_CALLS,
  ...BODY_CALLS,
  ...CONSTRAINT_CALLS,
  ...PART_CALLS,
  ...DEFORMABLE_CALLS,
  ...PARTICLE_CALLS,
  ...PARTICIPANT_CALLS,
  ...THING_CALLS,
  ...QUERY_CALLS,
  ...SAVED_DATA_CALLS,
  ...RUNNER_CALLS,
  ...FUNCTION_CALLS,
};
