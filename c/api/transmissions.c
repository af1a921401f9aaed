#define CN_OPTIMIZE_FOR_SIZE

#include "include/cairn/transmissions.h"

#include "base/errors.h"
#include "record/notes.h"
#include "world/bodies/arguments.h"
#include "world/joints/arguments.h"
#include "world/joints/frames.h"
#include "world/joints/joints.h"
#include "world/joints/plans.h"
#include "world/joints/transmissions.h"
#include "world/status.h"

// Those that a pulley starts with.
#define MOST_AXES 3

// Takes the next id for a joint with both frames at the centre of mass of its bodies, and room for its numbers.
static cn_Result begin(World* world, uint32_t kind, const int32_t slots[2], size_t bytes, int32_t* index) {
    if (world->joints.last_id == UINT32_MAX) return CN_IDS_EXHAUSTED;
    int32_t count = (int32_t)(bytes / sizeof(double));
    if (!joints_reserve(world, 1, MOST_AXES) || !joints_reserve_numbers(world, count)) return CN_OUT_OF_MEMORY;
    cn_JointDef def;
    joint_defaults(world, kind, slots, &def);
    *index = joint_add(world, ++world->joints.last_id, slots[0], slots[1], kind, &def.options);
    joint_add_numbers(world, *index, count);
    JointSetup* setup = &world->joints.setups.data[*index];
    for (int32_t side = 0; side < 2; side++) {
        setup->rotations[side] = QUAT_IDENTITY;
        if (slots[side] != NONE) setup->points[side] = vec3_widen(world->bodies.fits.data[slots[side]].local_center);
    }
    return CN_OK;
}

static void limit(World* world, int32_t index, int32_t axis, double min, double max) {
    cn_AxisDef def = joint_axis_def(world, index, axis);
    def.min = (float)min;
    def.max = (float)max;
    joint_store_axis(world, index, &def);
}

static cn_Result finish(World* world, int32_t index, double min, double max, cn_JointId* id) {
    const JointSetup* setup = &world->joints.setups.data[index];
    limit(world, index, kind_main_axis(setup->kind), min, max);
    joint_set_options(world, index, &setup->options);
    *id = world->joints.last_id;
    return CN_OK;
}

static bool ratio_check(double size) {
    return arg_holds(size >= 1 / CN_MAX_RATIO && size <= CN_MAX_RATIO, "ratio", "must have a size from 1e-4 to 1e4");
}

static bool geared_check(const World* world, const char* field, int32_t index, uint32_t axis) {
    return arg_holds(!kind_transmits(world->joints.setups.data[index].kind), field,
                     "must not be a gear, a pulley or a path") &&
           arg_holds(gear_takes_axis(axis), field, "must be an offset, a distance, or an angle about one axis");
}

// The body that stands for a joint in its gear: a dynamic one if it can be, and then one that the other joint does not
// share, since those are the wheels whose teeth overlap.
static int32_t geared_body(const World* world, const Joint* joint, const Joint* other, int32_t taken) {
    int32_t best = NONE;
    int32_t best_rank = -1;
    for (int32_t side = 0; side < 2 && joint->bodies[side] != NONE; side++) {
        int32_t slot = joint->bodies[side];
        int32_t rank = 2 * body_is_dynamic(world, slot) + (slot != other->bodies[0] && slot != other->bodies[1]);
        if (slot == taken || rank <= best_rank) continue;
        best = slot;
        best_rank = rank;
    }
    return best;
}

// A distance whose only limits let it shorten freely.
static bool is_rope(const World* world, int32_t index, uint32_t axis) {
    cn_AxisDef def = joint_axis_def(world, index, (int32_t)axis);
    return axis == CN_AXIS_DISTANCE && def.min <= 0 && (isfinite(def.min) || isfinite(def.max));
}

cn_Result cn_gear_create(cn_World* world, cn_JointId first, uint32_t first_axis, cn_JointId second,
                         uint32_t second_axis, double ratio, cn_JointId* id) {
    if (world_status(world) != CN_OK) return world_status(world);
    const int32_t geared[2] = {id_map_find(&world->joints.ids, first), id_map_find(&world->joints.ids, second)};
    if (geared[0] == NONE || geared[1] == NONE) return CN_UNKNOWN_JOINT;
    if (!geared_check(world, "first", geared[0], first_axis) ||
        !geared_check(world, "second", geared[1], second_axis) ||
        !arg_holds(first != second || first_axis != second_axis, "first", "and second must be different axes") ||
        !ratio_check(fabs(ratio)))
        return CN_INVALID_ARGUMENT;
    const Joint* joints = world->joints.records.data;
    int32_t slots[2] = {geared_body(world, &joints[geared[0]], &joints[geared[1]], NONE), NONE};
    slots[1] = geared_body(world, &joints[geared[1]], &joints[geared[0]], slots[0]);
    int32_t index;
    cn_Result result = begin(world, CN_JOINT_GEAR, slots, sizeof(Gear), &index);
    if (result != CN_OK) return result;
    *(Gear*)joint_numbers(world, index) = (Gear){{first, second}, {first_axis, second_axis}, ratio, 0};
    // The sign of the gear's value when a rope is slack. Two ropes that disagree could never be taut, and stay tied.
    int32_t slack =
        is_rope(world, geared[1], second_axis) * (ratio > 0 ? 1 : -1) - is_rope(world, geared[0], first_axis);
    finish(world, index, slack < 0 ? -INFINITY : 0, slack > 0 ? INFINITY : 0, id);
    world->joints.records.data[index].flags |= JOINT_JUMPED;
    RECORD(note_transmission, world,
           &(Call){.ids = {first, second}, .number = CN_JOINT_GEAR, .positions = {{ratio, first_axis, second_axis}}});
    return CN_OK;
}

static bool points_check(const Position* points, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (!arg_position("points", &points[i])) return false;
    }
    return true;
}

cn_Result cn_pulley_create(cn_World* world, cn_BodyId a, cn_BodyId b, const cn_Position points[4], double ratio,
                           cn_JointId* id) {
    if (world_status(world) != CN_OK) return world_status(world);
    int32_t slots[2];
    cn_Result result = joint_find_bodies(world, a, b, slots);
    if (result != CN_OK) return result;
    if (!points_check(points, 4) || !ratio_check(ratio)) return CN_INVALID_ARGUMENT;
    double length =
        vec3d_length(vec3d_sub(points[0], points[2])) + ratio * vec3d_length(vec3d_sub(points[1], points[3]));
    if (!arg_holds(length <= CN_MAX_SIZE / 2, "points", "must make a rope of at most 5e8")) return CN_INVALID_ARGUMENT;
    int32_t index;
    result = begin(world, CN_JOINT_PULLEY, slots, sizeof(Pulley), &index);
    if (result != CN_OK) return result;
    *(Pulley*)joint_numbers(world, index) = (Pulley){{points[2], points[3]}, ratio};
    for (int32_t side = 0; side < 2; side++) {
        world->joints.setups.data[index].points[side] = point_to_local(world, slots[side], points[side]);
        if (slots[side] == NONE) continue;
        // A body that went through its pulley would turn its rope round in an instant.
        double half = 0.5 * vec3d_length(vec3d_sub(points[side], points[2 + side]));
        limit(world, index, CN_AXIS_X + side, min_d(half, world->bodies.fits.data[slots[side]].outer_radius), INFINITY);
    }
    RECORD(note_transmission, world,
           &(Call){.ids = {a, b},
                   .number = CN_JOINT_PULLEY,
                   .positions = {{ratio, 0, 0}},
                   .size = 4 * sizeof *points,
                   .bytes = (const uint8_t*)points});
    return finish(world, index, -INFINITY, length, id);
}

static bool curve_check(const Position* points, uint32_t count, bool closed) {
    if (!arg_in_range("count", count, 2 + closed, CN_MAX_PATH_POINTS) || !points_check(points, count)) return false;
    double length = 0;
    for (uint32_t i = 0; i < count - !closed; i++) {
        double chord = vec3d_length(vec3d_sub(points[(i + 1) % count], points[i]));
        if (!arg_holds(chord >= CN_MIN_SIZE, "points", "must not have the same point twice in a row")) return false;
        length += chord;
    }
    return arg_holds(length <= CN_MAX_SIZE / 10, "points", "must make a path of at most 1e8");
}

cn_Result cn_path_create(cn_World* world, cn_BodyId a, cn_BodyId b, const cn_Position* point, const cn_Position* points,
                         uint32_t count, bool closed, const cn_Vec3* up, cn_JointId* id) {
    if (world_status(world) != CN_OK) return world_status(world);
    int32_t slots[2];
    cn_Result result = joint_find_bodies(world, a, b, slots);
    if (result != CN_OK) return result;
    Vec3 unit = *up;
    if (!arg_position("point", point) || !arg_direction("up", &unit) || !curve_check(points, count, closed))
        return CN_INVALID_ARGUMENT;
    int32_t knots = (int32_t)count + closed;
    int32_t index;
    result = begin(world, CN_JOINT_PATH, slots, sizeof(Track) + knots * sizeof(Knot), &index);
    if (result != CN_OK) return result;
    Track* track = joint_numbers(world, index);
    track->closed = closed;
    for (int32_t i = 0; i < knots; i++) track->knots[i].point = point_to_local(world, slots[1], points[i % count]);
    Quat carrier = body_or_world_state(world, slots[1])->rotation;
    spline_fit(track->knots, knots, closed, vec3_widen(quat_rotate(quat_conjugate(carrier), unit)));

    Spline spline = path_spline(world, index);
    double length = spline_length(&spline);
    double travel = spline_search(&spline, point_to_local(world, slots[1], *point), closed ? 0.5 * length - 1e-6 : 0);
    JointSetup* setup = &world->joints.setups.data[index];
    setup->points[0] = point_to_local(world, slots[0], *point);
    setup->rotations[0] = quat_mul(quat_conjugate(world->bodies.states.data[slots[0]].rotation),
                                   quat_mul(carrier, spline_at(&spline, travel).rotation));
    quat_normalize(&setup->rotations[0]);
    setup->counted_axis = CN_AXIS_X;
    setup->angle = travel;
    RECORD(note_transmission, world,
           &(Call){.ids = {a, b},
                   .number = CN_JOINT_PATH,
                   .vectors = {*up},
                   .positions = {{closed, 0, 0}, *point},
                   .size = count * sizeof *points,
                   .bytes = (const uint8_t*)points});
    return finish(world, index, closed ? -INFINITY : 0, closed ? INFINITY : length, id);
}
