#define CN_OPTIMIZE_FOR_SIZE

#include "world/joints/turns.h"

#include "world/joints/frames.h"
#include "world/joints/transmissions.h"

// In radians. The next measure finds a turn of under π by itself, so both bodies of a joint may leave out this much.
#define LEAST_COUNTED_TURN 1.0F

// `turn` is that of A against B, for the joint whose axis it is.
static void add_turn(World* world, int32_t counting, int32_t index, int32_t axis, Vec3 turn) {
    if (axis == NONE || !(MEASURES_PERIODIC >> axis & 1)) return;
    world->joints.setups.data[counting].angle += vec3_dot(joint_read_axis(world, index, axis).direction, turn);
}

// A gear is tied to one or both of its joint's bodies.
static void count_in_gears(World* world, int32_t index, Vec3 turn) {
    const Joint* joint = &world->joints.records.data[index];
    for (int32_t side = 0; side < 2 && joint->bodies[side] != NONE; side++) {
        int32_t edge = world->joints.first_edges.data[joint->bodies[side]];
        for (; edge != NONE; edge = joint_edge_next(world, edge)) {
            if (world->joints.setups.data[joint_of_edge(edge)].kind != CN_JOINT_GEAR ||
                (side == 1 && joint_edge_other(world, edge) == joint->bodies[0]))
                continue;
            const Gear* gear = joint_numbers(world, joint_of_edge(edge));
            int32_t counted = gear_counted_side(gear);
            if (gear->joints[counted] == joint->id)
                add_turn(world, joint_of_edge(edge), index, (int32_t)gear->axes[counted], turn);
        }
    }
}

void joints_count_turn(World* world, int32_t slot, Vec3 turn) {
    float angle = vec3_length(turn);
    if (!(angle > LEAST_COUNTED_TURN && angle < MOST_COUNTED_TURN)) return;
    for (int32_t edge = world->joints.first_edges.data[slot]; edge != NONE; edge = joint_edge_next(world, edge)) {
        int32_t index = joint_of_edge(edge);
        if (!(world->joints.records.data[index].flags & JOINT_ACTS)) continue;
        Vec3 relative = side_of_edge(edge) == 0 ? turn : vec3_neg(turn);
        add_turn(world, index, index, world->joints.setups.data[index].counted_axis, relative);
        count_in_gears(world, index, relative);
    }
}
