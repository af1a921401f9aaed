// A jointed set goes back in time as one, so each of its bodies stays on the path that it took. Paths are known only as
// a shift and a turn, which would open the joints in between, so the joints are closed again outward from the anchors.
#define CN_OPTIMIZE_FOR_SIZE

#include "solver/rewind.h"

#include "contacts/sweeps.h"
#include "solver/solver_bodies.h"
#include "world/bodies/mass.h"
#include "world/broad_phase/proxies.h"
#include "world/joints/turns.h"

enum {
    UNSEEN,
    GATHERED,
    PLACED
};

// The bodies are in the world's `body_stack`.
typedef struct JointedSet {
    World* world;
    float undone;    // The share of the step that is taken back.
    bool anchored;   // A joint ties it to the world, or to a body that is not dynamic.
    int32_t carrier; // The anchor, if that moves.
    uint32_t locks;  // The axes along which any of its bodies cannot move.
    int32_t first;   // Heads the list of placed bodies, in the order of placing.
    int32_t* link;   // The tail link of that list.
} JointedSet;

static Rewind* rewind_of(const World* world, int32_t slot) {
    return &world->work.rewinds.data[world->awake.indices.data[slot]];
}

static bool has_moved(const World* world, int32_t slot) {
    if (slot == NONE) return false;
    Displacement displacement = body_displacement(world, slot);
    return !vec3_is_zero(displacement.shift) || !vec3_is_zero(displacement.turn);
}

static bool is_anchor_edge(const World* world, int32_t edge) {
    return (world->joints.records.data[joint_of_edge(edge)].flags & JOINT_ACTS) && !joint_edge_moves_other(world, edge);
}

static void enlist(JointedSet* set, int32_t slot) {
    rewind_of(set->world, slot)->stage = GATHERED;
    set->locks |= set->world->bodies.records.data[slot].options.lock_position;
    array_push(set->world->work.body_stack, slot);
}

// Collects the set. False if its anchors move differently, since going back would then tear it from one of them.
static bool gather(JointedSet* set, int32_t root) {
    World* world = set->world;
    bool agree = true;
    enlist(set, root);
    for (int32_t i = 0; i < world->work.body_stack.count; i++) {
        int32_t edge = world->joints.first_edges.data[world->work.body_stack.data[i]];
        for (; edge != NONE; edge = joint_edge_next(world, edge)) {
            int32_t other = joint_edge_other(world, edge);
            if (joint_edge_moves_other(world, edge) && rewind_of(world, other)->stage == UNSEEN) enlist(set, other);
            if (!is_anchor_edge(world, edge)) continue;
            int32_t carrier = has_moved(world, other) ? other : NONE;
            agree &= !set->anchored || carrier == set->carrier;
            set->anchored = true;
            set->carrier = carrier;
        }
    }
    return agree;
}

static Quat share_of_turn(Displacement displacement, float share) {
    return quat_from_rotation_vector(vec3_scale(displacement.turn, share));
}

// How far going back takes one frame of a joint from where it should be. Frames that are pinned together should stay
// as the solver left them. Others may have moved against each other, and should go back in a straight line.
static Vec3 frame_error(const JointedSet* set, const Joint* joint, int32_t side) {
    int32_t slot = joint->bodies[side];
    if (!has_moved(set->world, slot)) return vec3(0, 0, 0);
    Displacement displacement = body_displacement(set->world, slot);
    Vec3 arm = quat_rotate(set->world->bodies.placements.data[slot].rotation, joint->arms[side].local);
    Vec3 swung = vec3_sub(quat_rotate(share_of_turn(displacement, -set->undone), arm), arm);
    bool pinned = (joint->plan.locks & MEASURES_WHOLE_POINT) || (joint->plan.locks & MEASURES_POINT) == MEASURES_POINT;
    Vec3 whole = pinned ? displacement.shift : vec3_sub(quat_rotate(share_of_turn(displacement, -1), arm), arm);
    return vec3_add_scaled(swung, whole, -set->undone);
}

static void place(JointedSet* set, int32_t slot, Vec3 offset) {
    Rewind* rewind = rewind_of(set->world, slot);
    *rewind = (Rewind){vec3_locked(offset, set->world->bodies.records.data[slot].options.lock_position), NONE, PLACED,
                       true, false};
    *set->link = slot;
    set->link = &rewind->next;
}

// Places the body on one side of a joint, given the offset of the other.
static void place_by_joint(JointedSet* set, int32_t edge, Vec3 offset) {
    const Joint* joint = &set->world->joints.records.data[joint_of_edge(edge)];
    int32_t side = side_of_edge(edge);
    if (rewind_of(set->world, joint->bodies[side])->stage == PLACED) return;
    Vec3 gap = vec3_sub(frame_error(set, joint, 1 - side), frame_error(set, joint, side));
    place(set, joint->bodies[side], vec3_add(offset, gap));
}

static void close_joints(JointedSet* set, int32_t root) {
    const World* world = set->world;
    if (!set->anchored) place(set, root, vec3(0, 0, 0));
    for (int32_t i = 0; i < world->work.body_stack.count; i++) {
        int32_t edge = world->joints.first_edges.data[world->work.body_stack.data[i]];
        for (; edge != NONE; edge = joint_edge_next(world, edge)) {
            if (is_anchor_edge(world, edge)) place_by_joint(set, edge, vec3(0, 0, 0));
        }
    }
    for (int32_t slot = set->first; slot != NONE; slot = rewind_of(world, slot)->next) {
        for (int32_t edge = world->joints.first_edges.data[slot]; edge != NONE; edge = joint_edge_next(world, edge)) {
            if (joint_edge_moves_other(world, edge)) place_by_joint(set, edge ^ 1, rewind_of(world, slot)->offset);
        }
    }
}

// `carry` is added to the shift. A set that has a carrier rides on the carrier for the rest of the step.
static void move_body(const JointedSet* set, int32_t slot, Vec3 carry) {
    World* world = set->world;
    int32_t index = world->awake.indices.data[slot];
    Placement* placement = &world->bodies.placements.data[slot];
    Displacement* displacement = &world->work.displacements.data[index];
    Vec3 shift = vec3_add_scaled(vec3_add(rewind_of(world, slot)->offset, carry), displacement->shift, -set->undone);
    Vec3 solved_turn = displacement->turn;
    Quat turn = displacement_undo_turn(displacement, set->undone);
    displacement->sway =
        vec3_scale(quat_rotate(share_of_turn(*displacement, -set->undone), displacement->sway), 1 - set->undone);
    if (set->carrier != NONE) {
        Displacement ride = body_displacement(world, set->carrier);
        Vec3 arm = position_sub(placement->center, world->bodies.placements.data[set->carrier].center);
        Quat onward = share_of_turn(ride, set->undone);
        shift = vec3_sub(quat_rotate(onward, vec3_add_scaled(vec3_add(arm, shift), ride.shift, set->undone)), arm);
        turn = quat_mul(onward, turn);
        displacement->turn = vec3_add_scaled(displacement->turn, vec3_sub(ride.turn, displacement->turn), set->undone);
    } else {
        displacement->turn = vec3_scale(displacement->turn, 1 - set->undone);
    }
    displacement->shift = vec3_add(displacement->shift, shift);
    joints_count_turn(world, slot, vec3_sub(displacement->turn, solved_turn));

    body_record_move(world, slot);
    world->events.moved.data[index] = world->bodies.records.data[slot].id;
    const Fit* fit = &world->bodies.fits.data[slot];
    placement->center = position_add(placement->center, shift);
    placement->swung += 2 * vec3_length(quat_vector(turn)) * fit->swing_radius;
    placement->rotation = quat_mul(turn, placement->rotation);
    quat_normalize(&placement->rotation);
    BodyState* state = &world->bodies.states.data[slot];
    // The spin turns back with the body, which keeps its energy. Jointed bodies' spins must agree, so they stay.
    if ((world->bodies.dynamics.data[slot].flags & DYNAMICS_GYROSCOPIC) && world->joints.first_edges.data[slot] == NONE)
        state->angular_velocity = quat_rotate(turn, state->angular_velocity);
    state->rotation = placement->rotation;
    state->position = position_add(placement->center, vec3_neg(quat_rotate(state->rotation, fit->local_center)));
    if (proxy_fit(world, slot)) world->work.solve_flags.data[index] |= SOLVE_ESCAPED;
}

static void rewind_set(World* world, const MotionClamp* clamp) {
    int32_t root = world->awake.bodies.data[clamp->index];
    JointedSet set = {.world = world, .undone = 1 - clamp->fraction, .carrier = NONE, .link = &set.first};
    if (gather(&set, root)) {
        close_joints(&set, root);
        Vec3 carry = set.anchored ? vec3(0, 0, 0) : vec3_locked(clamp->carry, set.locks);
        for (int32_t slot = set.first; slot != NONE; slot = rewind_of(world, slot)->next) {
            move_body(&set, slot, carry);
            rewind_of(world, slot)->carried = clamp->obstacle_moves && !set.anchored;
        }
    }
    world->work.body_stack.count = 0;
}

bool rewind_clamped_bodies(World* world) {
    SortArray* order = &world->work.keys;
    order->count = world->work.rewinds.count = 0;
    for (int32_t i = 0; i < world->work.clamps.count; i++) {
        const MotionClamp* clamp = &world->work.clamps.data[i];
        if (clamp->obstacle == 0) continue;
        uint32_t id = world->bodies.records.data[world->awake.bodies.data[clamp->index]].id;
        array_push(*order, (SortEntry){sort_key((uint32_t)(clamp->fraction * (float)INT32_MAX), id), i, 0});
    }
    if (order->count == 0) return true;
    if (!array_renew(&world->allocator, world->work.rewinds, world->awake.bodies.count)) return false;
    world->work.rewinds.count = world->awake.bodies.count;
    memset(world->work.rewinds.data, 0, (size_t)world->awake.bodies.count * sizeof(Rewind));
    sort_entries(order->data, order->count);
    for (int32_t i = 0; i < order->count; i++) {
        const MotionClamp* clamp = &world->work.clamps.data[order->data[i].value];
        if (world->work.rewinds.data[clamp->index].stage == UNSEEN) rewind_set(world, clamp);
    }
    return true;
}
