#include "schema/tables.h"
#include "schema/unrolled.h"

static const Field WORLD_DEF_FIELDS[] = {
    // It comes first because a bad one spoils the defaults of others.
    FIELD(cn_WorldDef, length_unit, RANGE(CN_MIN_SIZE, CN_MAX_SIZE), .initial = 1),
    FIELD(cn_WorldDef, gravity, WITHIN(CN_MAX_RATE), .initial = -9.81, .length_power = 1, .component = 1),
    FIELD(cn_WorldDef, sleep_speed, RANGE(0, CN_MAX_RATE), .initial = 0.03F, .length_power = 1),
    FIELD(cn_WorldDef, sleep_time, RANGE(0, CN_MAX_RATE), .initial = 0.5),
    FIELD(cn_WorldDef, min_restitution_speed, OPTIONAL(0, CN_MAX_RATE), .initial = -1),
    FIELD(cn_WorldDef, penetration_slop, OPTIONAL(0, CN_MAX_SIZE), .initial = -1),
    FIELD(cn_WorldDef, speculative_distance, OPTIONAL(0, CN_MAX_SIZE), .initial = -1),
    FIELD(cn_WorldDef, contact_hertz, OPTIONAL(FLT_MIN, CN_MAX_RATE), .initial = -1),
    FIELD(cn_WorldDef, joint_hertz, OPTIONAL(FLT_MIN, CN_MAX_RATE), .initial = -1),
    FIELD(cn_WorldDef, sub_steps, RANGE(1, CN_MAX_SUB_STEPS), .initial = 4),
    FIELD(cn_WorldDef, solver, RANGE(CN_SOLVER_SOFT, CN_SOLVER_AUTO), .initial = CN_SOLVER_AUTO),
    FIELD(cn_WorldDef, threads, RANGE(1, CN_MAX_THREADS), .initial = 1),
    FIELD(cn_WorldDef, reserve_bodies, RANGE(0, CN_MAX_RESERVE)),
    FIELD(cn_WorldDef, reserve_pairs, RANGE(0, CN_MAX_RESERVE)),
    FIELD(cn_WorldDef, reserve_contacts, RANGE(0, CN_MAX_RESERVE)),
    FIELD(cn_WorldDef, sleeping, FLAG, .initial = true),
    FIELD(cn_WorldDef, profile, FLAG),
    FIELD(cn_WorldDef, padding, PADDING),
};
const Schema WORLD_DEF_SCHEMA = {ROWS(WORLD_DEF_FIELDS), GROWING(cn_WorldDef), ADDITIONS_AFTER(cn_WorldDef, padding)};

uint64_t world_def_hash_additions(uint64_t hash, const cn_WorldDef* def) {
    return unrolled_hash_additions(hash, &WORLD_DEF_SCHEMA, def->length_unit, def);
}
