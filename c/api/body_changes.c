#define CN_OPTIMIZE_FOR_SIZE

#include "parts/life.h"
#include "parts/particles/particle_kinds.h"
#include "parts/vehicle/stepping.h"
#include "record/notes.h"
#include "world/bodies/arguments.h"
#include "world/bodies/bodies.h"
#include "world/bodies/edits.h"
#include "world/bodies/loads.h"
#include "world/deformables/arguments.h"
#include "world/deformables/deformable.h"
#include "world/deformables/following.h"
#include "world/deformables/point_loads.h"
#include "world/islands/islands.h"
#include "world/particles/pushes.h"
#include "world/scenery/scenery.h"
#include "world/status.h"

#define ZERO vec3(0, 0, 0)

void cn_body_defaults(const cn_World* world, cn_BodyDef* def) {
    body_def_defaults(world->settings.length_unit, def);
}

cn_Result cn_body_create(cn_World* world, cn_Shape* shape, const cn_BodyDef* def, cn_BodyId* id) {
    cn_BodyDef checked;
    COPY_STRUCT(&checked, def);
    if (world_status(world) != CN_OK) return world_status(world);
    if (!body_def_check(&checked)) return CN_INVALID_ARGUMENT;
    if (!shape_suits_motion(shape, checked.options.motion) || shape->rest_mesh != NULL) return CN_WRONG_SHAPE;
    if (world->bodies.last_id == UINT32_MAX) return CN_IDS_EXHAUSTED;
    if (body_create(world, shape, &checked) == NONE) return CN_OUT_OF_MEMORY;
    RECORD(note_new_body, world, shape, &checked);
    *id = world->bodies.last_id;
    return CN_OK;
}

cn_Result cn_body_destroy(cn_World* world, cn_BodyId id) {
    int32_t slot;
    cn_Result result = find_changeable(world, id, &slot);
    if (result != CN_OK) return result;
    RECORD(note_ids, world, CALL_BODY_DESTROY, id, 0, 0);
    body_destroy_with_parts(world, id);
    return CN_OK;
}

// Finds the body, provided that the call's other arguments are valid.
static cn_Result admit(const World* world, cn_BodyId id, bool valid, int32_t* slot) {
    cn_Result result = find_changeable(world, id, slot);
    return result == CN_OK && !valid ? CN_INVALID_ARGUMENT : result;
}

// A deformable, a liquid or a set of grains is enabled just when its body is.
static void switch_with_body(World* world, int32_t slot) {
    bool enabled = world->bodies.records.data[slot].options.enabled;
    for (GamePart* part = NULL; (part = body_next_hosted_part(world, slot, part)) != NULL;) {
        if ((part_is_deformable(part) || part_is_particles(part)) && part->head.enabled != enabled) {
            part->head.enabled = enabled;
            world->part_batches.current = false;
        }
    }
}

cn_Result cn_body_set_options(cn_World* world, cn_BodyId id, const cn_BodyOptions* options) {
    cn_BodyOptions checked = *options;
    int32_t slot;
    cn_Result result = admit(world, id, body_options_check(&checked), &slot);
    if (result != CN_OK) return result;
    if (!shape_suits_motion(world->bodies.shapes.data[slot], checked.motion)) return CN_WRONG_SHAPE;
    cn_BodyOptions* own = &world->bodies.records.data[slot].options;
    if (body_is_deformable(world, slot) &&
        ((checked.motion != own->motion && !particles_allow(world, slot, "motion")) ||
         (checked.mass != own->mass && !particles_allow(world, slot, "mass")) ||
         !deformable_options_suit(&checked, !body_is_dynamic(world, slot))))
        return CN_INVALID_ARGUMENT;
    if (body_options_differ(own, &checked) && !body_set_options(world, slot, &checked)) return CN_OUT_OF_MEMORY;
    body_loosen(world, slot);
    own->tag = checked.tag;
    if (body_is_deformable(world, slot)) switch_with_body(world, slot);
    RECORD(note_body_options, world, id, &checked);
    return CN_OK;
}

cn_Result cn_body_set_shape(cn_World* world, cn_BodyId id, cn_Shape* shape) {
    int32_t slot;
    cn_Result result = find_changeable(world, id, &slot);
    if (result != CN_OK) return result;
    if (!particles_allow(world, slot, "shape") ||
        !arg_holds(!body_is_deformable(world, slot), "shape",
                   "cannot be changed on the body of a rope, a cloth or a soft body"))
        return CN_INVALID_ARGUMENT;
    if (!shape_suits_motion(shape, world->bodies.records.data[slot].options.motion) || shape->rest_mesh != NULL)
        return CN_WRONG_SHAPE;
    if (shape->content_hash == world->bodies.shapes.data[slot]->content_hash &&
        shape->kind == world->bodies.shapes.data[slot]->kind) {
        // Saved data cannot tell equal shapes apart, so the simulation must not.
        cn_shape_retain(shape);
        cn_shape_release(world->bodies.shapes.data[slot]);
        world->bodies.shapes.data[slot] = shape;
        return CN_OK;
    }
    // A recording holds an edit as its difference from the shape before.
    Shape* before = world->bodies.shapes.data[slot];
    cn_shape_retain(before);
    EditPlan plan = {0};
    bool done = edit_plan(world, slot, shape, &plan);
    if (done && plan.shape != NULL) vehicles_unbury_wheels(world, &plan);
    while (lifts_spread(world, &plan)) vehicles_ride_lifts(world, &plan);
    done = done && !plan.changes.failed && body_edit_shape(world, slot, shape, &plan);
    if (done && plan.is_local) vehicles_follow_edit(world, slot, before, &plan.changes);
    if (done) particles_unbury(world, slot, before, &plan);
    allocator_release(&plan.changes.allocator);
    if (done) RECORD(note_body_shape, world, id, shape, before);
    cn_shape_release(before);
    return done ? CN_OK : CN_OUT_OF_MEMORY;
}

cn_Result cn_body_set_transform(cn_World* world, cn_BodyId id, const cn_Position* position, const cn_Quat* rotation) {
    Quat unit = rotation != NULL ? *rotation : QUAT_IDENTITY;
    int32_t slot;
    cn_Result result = admit(
        world, id, (position == NULL || arg_position("position", position)) && arg_rotation("rotation", &unit), &slot);
    if (result != CN_OK) return result;
    if (!body_may_turn(world, slot, "rotation", quat_vector(unit))) return CN_INVALID_ARGUMENT;
    RECORD(note_motion, world, CALL_BODY_SET_TRANSFORM, id, ZERO, position, rotation, 0);
    const BodyState* state = &world->bodies.states.data[slot];
    body_teleport_with_attached(world, slot, position != NULL ? *position : state->position,
                                rotation != NULL ? unit : state->rotation);
    return CN_OK;
}

cn_Result cn_body_set_velocity(cn_World* world, cn_BodyId id, float x, float y, float z) {
    int32_t slot;
    cn_Result result = admit(world, id, arg_vector("", vec3(x, y, z), CN_MAX_RATE), &slot);
    if (result != CN_OK) return result;
    RECORD(note_motion, world, CALL_BODY_SET_VELOCITY, id, vec3(x, y, z), NULL, NULL, 0);
    body_set_velocities(world, slot, vec3(x, y, z), world->bodies.states.data[slot].angular_velocity);
    return CN_OK;
}

cn_Result cn_body_set_angular_velocity(cn_World* world, cn_BodyId id, float x, float y, float z) {
    int32_t slot;
    cn_Result result = admit(world, id, arg_vector("", vec3(x, y, z), CN_MAX_RATE), &slot);
    if (result != CN_OK) return result;
    if (!body_may_turn(world, slot, "angular_velocity", vec3(x, y, z))) return CN_INVALID_ARGUMENT;
    RECORD(note_motion, world, CALL_BODY_SET_ANGULAR_VELOCITY, id, vec3(x, y, z), NULL, NULL, 0);
    body_set_velocities(world, slot, world->bodies.states.data[slot].velocity, vec3(x, y, z));
    return CN_OK;
}

cn_Result cn_body_move_to(cn_World* world, cn_BodyId id, const cn_Position* position, const cn_Quat* rotation,
                          float dt) {
    Quat unit = *rotation;
    bool valid = arg_position("position", position) && arg_rotation("rotation", &unit) &&
                 arg_in_range("dt", dt, CN_MIN_TIME_STEP, CN_MAX_TIME_STEP);
    int32_t slot;
    cn_Result result = admit(world, id, valid, &slot);
    if (result != CN_OK) return result;
    if (world->bodies.records.data[slot].options.motion == CN_STATIC) return CN_WRONG_MOTION;
    if (!body_may_turn(world, slot, "rotation", quat_vector(unit))) return CN_INVALID_ARGUMENT;

    const Placement* placement = &world->bodies.placements.data[slot];
    Position center = position_add(*position, quat_rotate(unit, world->bodies.fits.data[slot].local_center));
    Vec3 turn = quat_to_rotation_vector(quat_mul(unit, quat_conjugate(placement->rotation)));
    // Chasing a difference that is only rounding would keep the body, and all that it carries, awake.
    if (vec3_length(turn) < 4 * FLT_EPSILON) turn = ZERO;
    Vec3 velocity = vec3_scale(position_sub(center, placement->center), 1 / dt);
    Vec3 angular_velocity = vec3_scale(turn, 1 / dt);
    bool reachable = vec3_within(velocity, CN_MAX_RATE) && vec3_within(angular_velocity, CN_MAX_RATE);
    if (!arg_holds(reachable, "dt", "is too short: the body would have to move faster than 1e9"))
        return CN_INVALID_ARGUMENT;
    RECORD(note_motion, world, CALL_BODY_MOVE_TO, id, ZERO, position, rotation, dt);
    body_set_velocities(world, slot, velocity, angular_velocity);
    return CN_OK;
}

typedef void Apply(World* world, int32_t slot, Vec3 linear, Vec3 lever, Vec3 angular);

static cn_Result apply(CallKind kind, Apply* how, World* world, cn_BodyId id, Vec3 load, const Position* point) {
    bool valid = arg_vector("", load, CN_MAX_LOAD) && (point == NULL || arg_position("point", point));
    int32_t slot = id_map_find(&world->bodies.ids, id);
    if (world_status_for_loads(world) != CN_OK) return world_status(world);
    if (slot == NONE) return CN_UNKNOWN_BODY;
    if (!valid) return CN_INVALID_ARGUMENT;
    bool turns = kind == CALL_BODY_APPLY_ANGULAR_IMPULSE || kind == CALL_BODY_APPLY_TORQUE;
    Particles particles;
    bool scatters =
        (turns || point != NULL) && body_is_deformable(world, slot) && particles_of_body(world, slot, &particles);
    if (!arg_holds(!scatters || kind == CALL_BODY_APPLY_IMPULSE, "body",
                   "is a liquid's or grains', which take an impulse at a point, but no force there and no turn"))
        return CN_INVALID_ARGUMENT;
    RECORD(note_motion, world, kind, id, load, point, NULL, 0);
    Vec3 lever = point == NULL ? ZERO : position_sub(*point, world->bodies.placements.data[slot].center);
    Deformable deformable;
    if (scatters) {
        particles_apply_impulse(world, &particles, load, lever);
    } else if ((turns || point != NULL) && body_is_deformable(world, slot) &&
               deformable_of_body(world, slot, &deformable)) {
        (how == body_apply_load ? deformable_apply_force : deformable_apply_impulse)(world, &deformable, load,
                                                                                     turns ? NULL : &lever);
    } else {
        how(world, slot, turns ? ZERO : load, lever, turns ? load : ZERO);
    }
    return CN_OK;
}

cn_Result cn_body_apply_impulse(cn_World* world, cn_BodyId id, float x, float y, float z, const cn_Position* point) {
    return apply(CALL_BODY_APPLY_IMPULSE, body_apply_impulse, world, id, vec3(x, y, z), point);
}

cn_Result cn_body_apply_angular_impulse(cn_World* world, cn_BodyId id, float x, float y, float z) {
    return apply(CALL_BODY_APPLY_ANGULAR_IMPULSE, body_apply_impulse, world, id, vec3(x, y, z), NULL);
}

cn_Result cn_body_apply_force(cn_World* world, cn_BodyId id, float x, float y, float z, const cn_Position* point) {
    return apply(CALL_BODY_APPLY_FORCE, body_apply_load, world, id, vec3(x, y, z), point);
}

cn_Result cn_body_apply_torque(cn_World* world, cn_BodyId id, float x, float y, float z) {
    return apply(CALL_BODY_APPLY_TORQUE, body_apply_load, world, id, vec3(x, y, z), NULL);
}

cn_Result cn_body_wake(cn_World* world, cn_BodyId id) {
    int32_t slot;
    cn_Result result = find_changeable(world, id, &slot);
    if (result != CN_OK) return result;
    RECORD(note_ids, world, CALL_BODY_WAKE, id, 0, 0);
    body_wake(world, slot);
    return CN_OK;
}

cn_Result cn_body_sleep(cn_World* world, cn_BodyId id) {
    int32_t slot;
    cn_Result result = find_changeable(world, id, &slot);
    if (result != CN_OK || !body_is_awake(world, slot)) return result;
    RECORD(note_ids, world, CALL_BODY_SLEEP, id, 0, 0);
    island_split(world, world->islands.of_body.data[slot]);
    island_sleep(world, world->islands.of_body.data[slot]);
    return CN_OK;
}
