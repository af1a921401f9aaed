#include "state/hash.h"

#include "base/hash.h"
#include "world/joints/plans.h"

static uint64_t hash_floats(uint64_t hash, const void* floats, size_t bytes) {
    for (size_t offset = 0; offset < bytes; offset += sizeof(float)) {
        float number;
        memcpy(&number, (const char*)floats + offset, sizeof number);
        hash = hash_number(hash, number + 0.0F);
    }
    return hash;
}

// For a member that is made of floats alone. Zeros of either sign hash alike.
#define HASH_FLOATS(hash, member) hash_floats(hash, &(member), sizeof(member))

static uint64_t hash_position(uint64_t hash, Position position) {
    return hash_number(hash_number(hash_number(hash, position.x + 0.0), position.y + 0.0), position.z + 0.0);
}

uint64_t hash_body_motion(const World* world, int32_t slot) {
    const BodyState* state = &world->states.data[slot];
    uint64_t hash = hash_position(HASH_SEED, state->position);
    hash = HASH_FLOATS(hash, state->rotation);
    hash = HASH_FLOATS(hash, state->velocity);
    return HASH_FLOATS(hash, state->angular_velocity);
}

static uint64_t hash_body(const World* world, int32_t slot) {
    const Body* body = &world->bodies.data[slot];
    const cn_BodyOptions* options = &body->options;
    const cn_Material* material = &options->material;
    const Dynamics* dynamics = &world->dynamics.data[slot];
    const float numbers[] = {material->friction,          material->static_friction,
                             material->restitution,       material->rolling_resistance,
                             dynamics->gravity_factor,    dynamics->linear_damping,
                             dynamics->angular_damping,   dynamics->max_speed,
                             dynamics->max_angular_speed, world->histories.data[slot].quiet_time};
    const uint32_t words[] = {body->id,
                              options->motion,
                              options->layer,
                              options->enabled,
                              material->friction_combine,
                              material->restitution_combine,
                              dynamics->flags,
                              body_is_awake(world, slot),
                              options->pre_solve};
    uint64_t hash = hash_word(hash_body_motion(world, slot), world->shapes.data[slot]->content_hash);
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) hash = hash_word(hash, words[i]);
    hash = HASH_FLOATS(hash, numbers);
    hash = HASH_FLOATS(hash, material->surface_velocity);
    hash = HASH_FLOATS(hash, options->one_way);
    hash = HASH_FLOATS(hash, dynamics->inverse_mass);
    hash = HASH_FLOATS(hash, dynamics->inverse_inertia);
    hash = HASH_FLOATS(hash, dynamics->inertia_rotation);
    hash = HASH_FLOATS(hash, world->fits.data[slot].local_center);
    if (body_has_trend(world, slot)) hash = hash_words(hash, &world->trends.data[slot], sizeof(Trend) / 4);
    if (body_drifts(world, slot)) hash = hash_words(hash, &world->drifts.data[slot], sizeof(Drift) / 4);
    return HASH_FLOATS(hash, world->loads.data[slot]);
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

static uint64_t hash_axis(const JointAxis* axis) {
    const cn_AxisDef* def = &axis->def;
    // One that is free is as if it had never been set.
    if (axis_elements(def) == 0 && def->max == INFINITY) return 0;
    const float numbers[] = {(float)def->axis, def->min,    def->max,          def->friction,
                             def->rest,        def->target, def->target_speed, def->max_force};
    uint64_t hash = hash_spring(hash_spring(hash_spring(HASH_SEED, &def->limit_spring), &def->spring), &def->motor);
    return HASH_FLOATS(HASH_FLOATS(hash, numbers), axis->impulses);
}

static uint64_t hash_joint(const World* world, int32_t index) {
    const Joint* joint = &world->joints.data[index];
    const JointSetup* setup = &world->joint_setups.data[index];
    const cn_JointOptions* options = &setup->options;
    uint64_t hash = hash_word(HASH_SEED, sort_key(joint->id, setup->kind));
    for (int32_t side = 0; side < 2; side++) {
        hash = hash_word(hash, joint->bodies[side] == NONE ? 0 : world->bodies.data[joint->bodies[side]].id);
        hash = hash_position(hash, setup->points[side]);
    }
    for (int32_t i = setup->first_axis; i != NONE; i = world->joint_axes.data[i].next)
        hash += hash_axis(&world->joint_axes.data[i]);
    const float numbers[] = {options->break_force, options->break_torque, options->enabled,
                             options->collide,     options->upright,      joint->flags};
    hash = hash_pull(hash_pull(hash_number(hash, setup->angle + 0.0), &options->linear), &options->angular);
    hash = HASH_FLOATS(HASH_FLOATS(HASH_FLOATS(hash, numbers), setup->rotations), setup->aim);
    if (joint->flags & JOINT_IN_MECHANISM) hash = HASH_FLOATS(hash, setup->tension);
    if (joint->flags & (JOINT_IN_MECHANISM | JOINT_EXACT)) hash = HASH_FLOATS(hash, setup->credit);
    return HASH_FLOATS(HASH_FLOATS(HASH_FLOATS(hash, joint->impulse), joint->angular_impulse), setup->pull_impulses);
}

static uint64_t hash_part(const World* world, const GamePart* part) {
    PartHeader head = part->head;
    head.tag = 0;
    return hash_words(hash_words(HASH_SEED, &head, sizeof head / 4), part_store_data(&world->parts, part),
                      head.size / 4);
}

uint64_t hash_world(const World* world) {
    // A sum does not depend on the order of slots.
    uint64_t sum = 0;
    for (int32_t slot = 0; slot < world->body_slots.used; slot++) {
        if (world->bodies.data[slot].id != 0) sum += hash_body(world, slot);
    }
    for (int32_t i = 0; i < world->pair_slots.used; i++) {
        for (int32_t contact = world->pairs.data[i].contact; contact != NONE;
             contact = world->contacts.data[contact].next) {
            sum += hash_contact(world, &world->contacts.data[contact]);
        }
    }
    for (int32_t i = 0; i < world->joint_slots.used; i++) {
        if (world->joints.data[i].id != 0) sum += hash_joint(world, i);
    }
    for (int32_t i = 0; i < world->parts.list.count; i++) sum += hash_part(world, &world->parts.list.data[i]);
    for (int32_t i = 0; i < world->exclusions.count; i++) sum += hash_word(0, world->exclusions.data[i]);
    uint64_t hash = HASH_FLOATS(hash_number(sum, world->tick), world->settings.gravity);
    for (int32_t layer = 0; layer < CN_LAYER_COUNT; layer++) hash = hash_word(hash, world->layer_masks[layer]);
    return hash;
}
