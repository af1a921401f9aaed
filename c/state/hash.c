// The options of the first release are hashed by name, so that its recordings still verify. Later ones need no line
// here.
#define CN_OPTIMIZE_FOR_SIZE

#include "state/hash.h"

#include "base/hash.h"
#include "parts/kind.h"
#include "schema/tables.h"
#include "state/gathering.h"
#include "world/joints/plans.h"
#include "world/joints/transmissions.h"

static uint64_t hash_floats(uint64_t hash, const void* floats, size_t bytes) {
    for (size_t offset = 0; offset < bytes; offset += 2 * sizeof(float)) {
        float pair[2] = {0, 0};
        memcpy(&pair[0], (const char*)floats + offset, sizeof(float));
        if (offset + sizeof(float) < bytes)
            memcpy(&pair[1], (const char*)floats + offset + sizeof(float), sizeof(float));
        hash = hash_words(hash, (float[]){pair[0] + 0.0F, pair[1] + 0.0F}, 2);
    }
    return hash;
}

// For a member that is made of floats alone. Zeros of either sign hash alike.
#define HASH_FLOATS(hash, member) hash_floats(hash, &(member), sizeof(member))

// For the members from one to the end of another.
#define SPAN(object, first, last)                                                                                      \
    &(object)->first, (size_t)((const char*)(&(object)->last + 1) - (const char*)&(object)->first)

static uint64_t hash_bytes(uint64_t hash, const void* bytes, size_t count) {
    uint64_t word = 0;
    for (size_t i = 0; i < count; i++) {
        word = word << 8 | ((const uint8_t*)bytes)[i];
        if (i % 8 == 7 || i + 1 == count) hash = hash_word(hash, word);
    }
    return hash;
}

static uint64_t hash_position(uint64_t hash, Position position) {
    return hash_number(hash_number(hash_number(hash, position.x + 0.0), position.y + 0.0), position.z + 0.0);
}

uint64_t hash_body_motion(const World* world, int32_t slot) {
    const BodyState* state = &world->bodies.states.data[slot];
    uint64_t hash = hash_position(HASH_SEED, state->position);
    hash = HASH_FLOATS(hash, state->rotation);
    hash = HASH_FLOATS(hash, state->velocity);
    return HASH_FLOATS(hash, state->angular_velocity);
}

static uint64_t hash_options(uint64_t hash, const cn_BodyOptions* options, float unit) {
    const cn_Material* material = &options->material;
    hash = hash_floats(hash_number(hash, options->tag + 0.0), SPAN(material, friction, surface_velocity));
    hash = hash_bytes(hash, SPAN(material, id, restitution_combine));
    hash = hash_floats(hash, SPAN(options, linear_damping, one_way));
    return body_options_hash_additions(hash_bytes(hash, SPAN(options, motion, pre_solve)), unit, options);
}

uint64_t hash_body(const World* world, int32_t slot) {
    const Body* body = &world->bodies.records.data[slot];
    const Dynamics* dynamics = &world->bodies.dynamics.data[slot];
    uint64_t hash = hash_word(hash_body_motion(world, slot), world->bodies.shapes.data[slot]->content_hash);
    hash =
        hash_word(hash_options(hash, &body->options, world->settings.length_unit), sort_key(body->id, dynamics->flags));
    hash =
        hash_number(hash_word(hash, body_is_awake(world, slot)), world->bodies.histories.data[slot].quiet_time + 0.0F);
    hash = HASH_FLOATS(hash, dynamics->inverse_mass);
    hash = HASH_FLOATS(hash, dynamics->inverse_inertia);
    hash = HASH_FLOATS(hash, dynamics->inertia_rotation);
    hash = HASH_FLOATS(hash, world->bodies.fits.data[slot].local_center);
    if (body_has_trend(world, slot)) hash = hash_words(hash, &world->bodies.trends.data[slot], sizeof(Trend) / 4);
    if (body_depenetrates(world, slot))
        hash = hash_words(hash, &world->bodies.depenetrations.data[slot], sizeof(Depenetration) / 4);
    return HASH_FLOATS(hash, world->bodies.loads.data[slot]);
}

static uint64_t hash_contact(const World* world, const Contact* contact) {
    uint64_t hash = hash_word(HASH_SEED, body_pair_key(world, contact->body_a, contact->body_b));
    hash = hash_word(hash, sort_key((uint32_t)contact->order, contact->color));
    hash = HASH_FLOATS(hash, contact->normal_impulse);
    hash = HASH_FLOATS(hash, contact->friction_impulse);
    hash = HASH_FLOATS(hash, contact->twist_impulse);
    return HASH_FLOATS(hash, contact->rolling_impulse);
}

static uint64_t hash_spring(uint64_t hash, const cn_Spring* spring) {
    const float numbers[] = {(float)spring->mode, spring->stiffness, spring->damping};
    return HASH_FLOATS(hash, numbers);
}

static uint64_t hash_pull(uint64_t hash, const cn_Pull* pull) {
    const float numbers[] = {pull->velocity.x, pull->velocity.y, pull->velocity.z, pull->max_force, pull->friction};
    return HASH_FLOATS(hash_spring(hash, &pull->spring), numbers);
}

static uint64_t hash_axis(const JointAxis* axis, float unit) {
    const cn_AxisDef* def = &axis->def;
    // One that is free is as if it had never been set.
    if (axis_elements(def) == 0 && def->max == INFINITY) return 0;
    const float numbers[] = {(float)def->axis, def->min,    def->max,          def->friction,
                             def->rest,        def->target, def->target_speed, def->max_force};
    uint64_t hash = hash_spring(hash_spring(hash_spring(HASH_SEED, &def->limit_spring), &def->spring), &def->motor);
    hash = axis_def_hash_additions(hash, unit, def);
    return HASH_FLOATS(HASH_FLOATS(hash, numbers), axis->impulses);
}

static uint64_t hash_joint(const World* world, int32_t index) {
    const Joint* joint = &world->joints.records.data[index];
    const JointSetup* setup = &world->joints.setups.data[index];
    const cn_JointOptions* options = &setup->options;
    uint64_t hash = hash_word(HASH_SEED, sort_key(joint->id, setup->kind));
    for (int32_t side = 0; side < 2; side++) {
        hash = hash_word(hash, joint->bodies[side] == NONE ? 0 : world->bodies.records.data[joint->bodies[side]].id);
        hash = hash_position(hash, setup->points[side]);
    }
    for (int32_t i = 0; i < joint_number_count(world, index); i++)
        hash = hash_number(hash, ((const double*)joint_numbers(world, index))[i] + 0.0);
    for (int32_t i = setup->first_axis; i != NONE; i = world->joints.axes.data[i].next)
        hash += hash_axis(&world->joints.axes.data[i], world->settings.length_unit);
    hash = joint_options_hash_additions(hash, world->settings.length_unit, options);
    const float numbers[] = {options->break_force, options->break_torque, options->enabled,
                             options->collide,     options->upright,      joint->flags};
    hash = hash_pull(hash_pull(hash_number(hash, setup->angle + 0.0), &options->linear), &options->angular);
    hash = HASH_FLOATS(HASH_FLOATS(HASH_FLOATS(hash, numbers), setup->rotations), setup->aim);
    hash = HASH_FLOATS(HASH_FLOATS(hash, joint->force), joint->torque);
    if (joint->flags & JOINT_IN_MECHANISM) hash = HASH_FLOATS(hash, setup->tension);
    if (joint->flags & (JOINT_IN_MECHANISM | JOINT_EXACT)) hash = HASH_FLOATS(hash, setup->credit);
    return HASH_FLOATS(HASH_FLOATS(HASH_FLOATS(hash, joint->impulse), joint->angular_impulse), setup->pull_impulses);
}

static uint64_t hash_part(const World* world, const GamePart* part) {
    PartHeader head = part->head;
    head.tag += 0.0;
    const PartKind* kind = part_kind(head.kind);
    if (kind->hash != NULL) return kind->hash(head, part_data(world, part));
    return hash_words(hash_words(HASH_SEED, &head, sizeof head / 4), part_store_data(&world->parts, part),
                      head.size / 4);
}

static uint64_t hash_settings(uint64_t hash, const World* world) {
    const cn_WorldDef* def = &world->settings;
    const uint32_t words[] = {def->sub_steps,        def->solver,           def->sleeping,
                              world->bodies.last_id, world->joints.last_id, world->last_part_id};
    hash = hash_floats(hash_number(hash, world->tick), SPAN(def, gravity, joint_hertz));
    hash = hash_words(HASH_FLOATS(hash, world->dt), words, sizeof words / sizeof *words);
    hash = world_def_hash_additions(hash, def);
    return hash_words(hash, world->layer_masks, CN_LAYER_COUNT);
}

// The two seeds keep a touch that has been reported apart from an exclusion of the same bodies.
static uint64_t hash_relations(const World* world) {
    uint64_t sum = 0;
    for (int32_t i = 0; world->exclusions.pair_count > 0 && i < world->exclusions.entries.count; i++) {
        const Exclusion* entry = &world->exclusions.entries.data[i];
        if (entry->body != 0) sum += hash_word(0, sort_key(entry->body, entry->other));
    }
    for (int32_t i = 0; world->events.reported_pairs > 0 && i < world->graph.pair_slots.used; i++) {
        const Pair* pair = &world->graph.pairs.data[i];
        if (pair->reported) sum += hash_word(HASH_SEED, body_pair_key(world, pair->bodies[0], pair->bodies[1]));
    }
    for (int32_t i = 0; i < world->events.pending.count; i++) {
        const cn_ContactEvent* event = &world->events.pending.data[i];
        sum += hash_words(HASH_SEED,
                          (uint32_t[]){event->a, event->b, event->material_a, event->material_b, event->sensor}, 5);
    }
    return sum;
}

uint64_t hash_world(World* world) {
    // What it has no room for stays loose, and is hashed here.
    scenery_gather(world);
    // A sum does not depend on the order of slots.
    uint64_t sum = world->scenery.sum.hash;
    for (int32_t i = 0; i < world->scenery.loose.count; i++) sum += hash_body(world, world->scenery.loose.data[i]);
    for (int32_t i = 0; i < world->graph.pair_slots.used; i++) {
        for (int32_t contact = world->graph.pairs.data[i].contact; contact != NONE;
             contact = world->graph.contacts.data[contact].next) {
            sum += hash_contact(world, &world->graph.contacts.data[contact]);
        }
    }
    for (int32_t i = 0; i < world->joints.slots.used; i++) {
        if (world->joints.records.data[i].id != 0) sum += hash_joint(world, i);
    }
    for (const GamePart* part = NULL; (part = part_store_next(&world->parts, part)) != NULL;)
        sum += hash_part(world, part);
    return hash_settings(sum + hash_relations(world), world);
}

uint64_t hash_rules(const World* world) {
    uint64_t sum = CN_SIMULATION_ID;
    for (const GamePart* part = NULL; (part = part_store_next(&world->parts, part)) != NULL;) {
        const PartKind* kind = part_kind(part->head.kind);
        uint64_t rule = part->head.enabled && kind->hash_rule != NULL ? kind->hash_rule(part_data(world, part)) : 0;
        if (rule != 0) sum += hash_word(rule, part->head.kind);
    }
    const cn_WorldDef* def = &world->settings;
    uint64_t hash = hash_floats(hash_word(HASH_SEED, sum), SPAN(def, gravity, joint_hertz));
    hash = hash_words(hash, (const uint32_t[]){def->sub_steps, def->solver, def->sleeping}, 3);
    return hash_words(world_def_hash_additions(hash, def), world->layer_masks, CN_LAYER_COUNT);
}
