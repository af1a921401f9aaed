#define CN_OPTIMIZE_FOR_SIZE

#include "world/joints/joints.h"

#include "base/errors.h"
#include "record/notes.h"
#include "world/joints/arguments.h"
#include "world/joints/efforts.h"
#include "world/joints/frames.h"
#include "world/joints/plans.h"
#include "world/status.h"

static cn_Result find_bodies(const World* world, uint32_t kind, cn_BodyId a, cn_BodyId b, int32_t slots[2]) {
    cn_Result result = joint_find_bodies(world, a, b, slots);
    return result != CN_OK || arg_in_range("kind", kind, 0, CN_JOINT_DRIVE) ? result : CN_INVALID_ARGUMENT;
}

static cn_Result find_changeable_joint(const World* world, cn_JointId id, int32_t* index) {
    *index = id_map_find(&world->joints.ids, id);
    return world_status(world) == CN_OK && *index == NONE ? CN_UNKNOWN_JOINT : world_status(world);
}

cn_Result cn_joint_defaults(const cn_World* world, uint32_t kind, cn_BodyId a, cn_BodyId b, cn_JointDef* def) {
    int32_t slots[2];
    cn_Result result = find_bodies(world, kind, a, b, slots);
    if (result != CN_OK) return result;
    joint_defaults(world, kind, slots, def);
    return CN_OK;
}

cn_Result cn_joint_create(cn_World* world, const cn_JointDef* def, cn_JointId* id) {
    if (world_status(world) != CN_OK) return world_status(world);
    int32_t slots[2];
    cn_Result result = find_bodies(world, def->kind, def->a, def->b, slots);
    if (result != CN_OK) return result;
    cn_JointDef checked = *def;
    if (!joint_def_check(&checked)) return CN_INVALID_ARGUMENT;
    if (world->joints.last_id == UINT32_MAX) return CN_IDS_EXHAUSTED;
    if (joint_create(world, slots[0], slots[1], &checked) == NONE) return CN_OUT_OF_MEMORY;
    RECORD(note_new_joint, world, &checked);
    *id = world->joints.last_id;
    return CN_OK;
}

cn_Result cn_joint_destroy(cn_World* world, cn_JointId id) {
    int32_t index;
    cn_Result result = find_changeable_joint(world, id, &index);
    if (result != CN_OK) return result;
    RECORD(note_ids, world, CALL_JOINT_DESTROY, id, 0, 0);
    joint_destroy(world, index);
    return CN_OK;
}

cn_Result cn_joint_options(const cn_World* world, cn_JointId id, cn_JointOptions* options) {
    int32_t index = id_map_find(&world->joints.ids, id);
    if (index == NONE) return CN_UNKNOWN_JOINT;
    *options = world->joints.setups.data[index].options;
    return CN_OK;
}

cn_Result cn_joint_set_options(cn_World* world, cn_JointId id, const cn_JointOptions* options) {
    int32_t index;
    cn_Result result = find_changeable_joint(world, id, &index);
    if (result != CN_OK) return result;
    cn_JointOptions checked = *options;
    if (!joint_options_check(&checked)) return CN_INVALID_ARGUMENT;
    if (!joint_options_differ(&checked, &world->joints.setups.data[index].options)) return CN_OK;
    RECORD(note_joint_options, world, id, &checked);
    joint_set_options(world, index, &checked);
    return CN_OK;
}

cn_Result cn_joint_axis(const cn_World* world, cn_JointId id, uint32_t axis, cn_AxisDef* def) {
    int32_t index = id_map_find(&world->joints.ids, id);
    if (index == NONE) return CN_UNKNOWN_JOINT;
    if (!joint_axis_check(world->joints.setups.data[index].kind, axis)) return CN_INVALID_ARGUMENT;
    *def = joint_axis_def(world, index, (int32_t)axis);
    return CN_OK;
}

cn_Result cn_joint_set_axis(cn_World* world, cn_JointId id, const cn_AxisDef* def) {
    int32_t index;
    cn_Result result = find_changeable_joint(world, id, &index);
    if (result != CN_OK) return result;
    if (!axis_def_is_valid(world->joints.setups.data[index].kind, def)) return CN_INVALID_ARGUMENT;
    cn_AxisDef present = joint_axis_def(world, index, (int32_t)def->axis);
    if (!axis_defs_differ(&present, def)) return CN_OK;
    if (!joint_set_axis(world, index, def)) return CN_OUT_OF_MEMORY;
    RECORD(note_joint_axis, world, id, def);
    return CN_OK;
}

cn_Result cn_joint_measure(const cn_World* world, cn_JointId id, uint32_t axis, double value_and_speed[2]) {
    int32_t index = id_map_find(&world->joints.ids, id);
    if (index == NONE) return CN_UNKNOWN_JOINT;
    if (!arg_in_range("axis", axis, 0, CN_AXIS_COUNT - 1)) return CN_INVALID_ARGUMENT;
    AxisReading reading = joint_read_axis(world, index, (int32_t)axis);
    value_and_speed[0] = reading.value;
    value_and_speed[1] = reading.speed;
    return CN_OK;
}

void cn_joints_measure(const cn_World* world, const cn_Effort* axes, uint32_t count, bool speeds, double* out) {
    for (uint32_t i = 0; i < count; i++) {
        int32_t index = id_map_find(&world->joints.ids, axes[i].joint);
        if (index == NONE || axes[i].axis >= CN_AXIS_COUNT) continue;
        AxisReading reading = joint_read_axis(world, index, (int32_t)axes[i].axis);
        out[i] = speeds ? reading.speed : reading.value;
    }
}

cn_Result cn_joints_apply_efforts(cn_World* world, const cn_Effort* efforts, uint32_t count) {
    if (world_status_for_loads(world) != CN_OK) return world_status(world);
    if (!arg_in_range("count", count, 0, CN_MAX_RESERVE)) return CN_INVALID_ARGUMENT;
    for (uint32_t i = 0; i < count; i++) {
        if (efforts[i].axis < CN_AXIS_COUNT && fabsf(efforts[i].value) <= CN_MAX_LOAD) continue;
        arg_inside(arg_in_range("axis", efforts[i].axis, 0, CN_AXIS_COUNT - 1) &&
                       arg_in_range("value", efforts[i].value, -CN_MAX_LOAD, CN_MAX_LOAD),
                   "efforts", (int32_t)i);
        return CN_INVALID_ARGUMENT;
    }
    RECORD(note_bytes, world, CALL_JOINTS_APPLY_EFFORTS, 0, 0, efforts, count * sizeof *efforts);
    for (uint32_t i = 0; i < count; i++) {
        int32_t index = id_map_find(&world->joints.ids, efforts[i].joint);
        if (index != NONE) joint_apply_effort(world, index, (int32_t)efforts[i].axis, efforts[i].value);
    }
    return CN_OK;
}

cn_Result cn_joint_state(const cn_World* world, cn_JointId id, cn_JointState* state) {
    int32_t index = id_map_find(&world->joints.ids, id);
    if (index == NONE) return CN_UNKNOWN_JOINT;
    const Joint* joint = &world->joints.records.data[index];
    *state = (cn_JointState){.point_a = joint_point(world, index, 0),
                             .point_b = joint_point(world, index, 1),
                             .force = joint->force,
                             .torque = joint->torque,
                             .kind = world->joints.setups.data[index].kind,
                             .a = world->bodies.records.data[joint->bodies[0]].id,
                             .b = joint->bodies[1] == NONE ? 0 : world->bodies.records.data[joint->bodies[1]].id,
                             .broken = joint->flags & JOINT_BROKEN,
                             .has_axes = world->joints.setups.data[index].first_axis != NONE};
    return CN_OK;
}

uint32_t cn_body_joints(const cn_World* world, cn_BodyId id, cn_JointId* joints, uint32_t capacity) {
    int32_t slot = id_map_find(&world->bodies.ids, id);
    if (slot == NONE) return 0;
    int32_t edge = world->joints.first_edges.data[slot];
    for (uint32_t i = 0; i < capacity && edge != NONE; i++, edge = joint_edge_next(world, edge))
        joints[i] = world->joints.records.data[joint_of_edge(edge)].id;
    return (uint32_t)world->bodies.records.data[slot].joint_count;
}

const cn_JointId* cn_world_broken(const cn_World* world, uint32_t* count) {
    *count = (uint32_t)world->events.broken.count;
    return world->events.broken.data;
}
