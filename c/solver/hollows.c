#define CN_OPTIMIZE_FOR_SIZE

#include "solver/hollows.h"

#include "contacts/riders.h"
#include "contacts/sweeps.h"
#include "solver/solver_bodies.h"
#include "world/bodies/mass.h"
#include "world/broad_phase/proxies.h"
#include "world/graph/order.h"

// In radians a step. What a lesser turn presses into a wall, under a five-thousandth of the radius, is pushed out as
// any overlap is. Otherwise every large compound in a pile would go through its contacts.
// Test: physics/drums "ride on the wall".
// Benchmark: compounds.
#define LEAST_TURN 0.02F

// A guard: a body is held by at most three walls at once.
#define MOST_WALLS 3

// How far a wall has come through the body's path, beyond what its contact knows, and the wall's normal now. With the
// turn θ or R, and the body's offset r from the hollow body's centre, which changes by d:
//     bend = R n · (r + d) - n · (r + d) - (θ x n) · r
static float depth_of_bend(const World* world, const Contact* contact, int32_t hollow, int32_t slot, Vec3* normal) {
    Displacement target = body_displacement(world, hollow);
    Vec3 end = position_sub(world->bodies.placements.data[slot].center, world->bodies.placements.data[hollow].center);
    Vec3 start = vec3_sub(end, vec3_sub(body_displacement(world, slot).shift, target.shift));
    Vec3 before = contact->body_a == hollow ? contact->normal : vec3_neg(contact->normal);
    *normal = quat_rotate(quat_from_rotation_vector(target.turn), before);
    // A wall that faces outward curves away from the body, if anything.
    if (contact->muted || !(vec3_dot(before, start) < 0)) return 0;
    float bend = vec3_dot(vec3_sub(*normal, before), end) - vec3_dot(vec3_cross(target.turn, before), start);
    // Overlap that impacts have left is undone as fast as a turn could have made it, or it would add up.
    float separation = f4_least(contact->separation);
    float most = vec3_length_squared(target.turn) * vec3_length(start);
    return -bend - max_f(0, separation) + clamp_f(-separation - contact->slop, 0, most);
}

INLINE Vec3 velocity_change(const World* world, int32_t slot) {
    return vec3_sub(world->bodies.states.data[slot].velocity,
                    world->work.initial_velocities.data[world->awake.indices.data[slot]].velocities.linear);
}

// A body that goes round with the hollow one has left its arc along the tangent, whether a wall holds it or other
// bodies do. One that goes round at a share f of the turn θ has strayed by (f - ½) θ² r, and by no more than half of
// what its change of velocity shows.
static Vec3 shift_to_arc(const World* world, int32_t hollow, int32_t slot) {
    Displacement target = body_displacement(world, hollow);
    Vec3 travel = vec3_sub(body_displacement(world, slot).shift, target.shift);
    Vec3 start = vec3_sub(
        position_sub(world->bodies.placements.data[slot].center, world->bodies.placements.data[hollow].center), travel);
    Vec3 centripetal = vec3_cross(target.turn, vec3_cross(target.turn, start));
    Vec3 inward = vec3_normalize_or(centripetal, vec3(0, 0, 0));
    float stray = vec3_dot(vec3_cross(target.turn, travel), inward) - 0.5F * vec3_length(centripetal);
    Vec3 change = vec3_sub(velocity_change(world, slot), velocity_change(world, hollow));
    return vec3_scale(inward, max_f(0, min_f(stray, 0.5F * world->dt * vec3_dot(change, inward))));
}

static bool is_borne(const World* world, int32_t slot) {
    for (int32_t edge = world->bodies.records.data[slot].first_edge; edge != NONE; edge = edge_next(world, edge)) {
        int32_t index = world->graph.pairs.data[pair_of_edge(edge)].contact;
        for (; index != NONE; index = world->graph.contacts.data[index].next) {
            if (contact_bears(&world->graph.contacts.data[index])) return true;
        }
    }
    return false;
}

// Takes the deepest wall first, so that the order of the pair's contacts does not show.
static Vec3 shift_for_bend(const World* world, int32_t first, int32_t hollow, int32_t slot) {
    Vec3 shift = is_borne(world, slot) ? shift_to_arc(world, hollow, slot) : vec3(0, 0, 0);
    for (int32_t wall = 0; wall < MOST_WALLS; wall++) {
        float deepest = 0;
        Vec3 way = {0};
        int32_t rank = 0;
        for (int32_t index = first; index != NONE; index = world->graph.contacts.data[index].next) {
            Vec3 normal;
            float depth = depth_of_bend(world, &world->graph.contacts.data[index], hollow, slot, &normal);
            if (!(depth > 0)) continue;
            depth -= vec3_dot(shift, normal);
            int32_t order = world->graph.contacts.data[index].order;
            if (depth < deepest || (depth == deepest && order >= rank)) continue;
            deepest = depth;
            way = normal;
            rank = order;
        }
        if (!(deepest > 0)) break;
        shift = vec3_add_scaled(shift, way, deepest);
    }
    return shift;
}

// The body moves as if it had taken the chord. A hollow body that is no heavier would have given way itself, so the
// body goes by its share alone.
static void hold(World* world, int32_t first, int32_t hollow, int32_t slot) {
    Vec3 shift = shift_for_bend(world, first, hollow, slot);
    if (vec3_is_zero(shift)) return;
    const Body* records = world->bodies.records.data;
    if (body_is_dynamic(world, hollow))
        shift = vec3_scale(shift, (float)(records[hollow].mass / (records[hollow].mass + records[slot].mass)));
    shift = vec3_locked(shift, records[slot].options.lock_position);
    int32_t index = world->awake.indices.data[slot];
    body_record_move(world, slot);
    world->events.moved.data[index] = records[slot].id;
    world->work.displacements.data[index].shift = vec3_add(world->work.displacements.data[index].shift, shift);
    world->bodies.placements.data[slot].center = position_add(world->bodies.placements.data[slot].center, shift);
    world->bodies.states.data[slot].position = position_add(world->bodies.states.data[slot].position, shift);
    if (proxy_fit(world, slot)) world->work.solve_flags.data[index] |= SOLVE_ESCAPED;
}

NOT_INLINED static void hold_contents(World* world, int32_t hollow) {
    Displacement target = body_displacement(world, hollow);
    bool bends = vec3_length_squared(target.turn) > LEAST_TURN * LEAST_TURN;
    for (int32_t edge = world->bodies.records.data[hollow].first_edge; edge != NONE; edge = edge_next(world, edge)) {
        int32_t slot = edge_other(world, edge);
        if (!body_may_enclose(world, hollow, slot) || !body_is_awake(world, slot) ||
            (world->bodies.dynamics.data[slot].flags & (DYNAMICS_KINEMATIC | DYNAMICS_SENSOR)))
            continue;
        // Joints would open.
        bool loose = world->joints.first_edges.data[slot] == NONE;
        if (loose && body_is_dynamic(world, hollow) && is_borne(world, slot)) rider_mount(world, slot, hollow);
        if (!bends) continue;
        if (loose) hold(world, world->graph.pairs.data[pair_of_edge(edge)].contact, hollow, slot);
        Displacement own = body_displacement(world, slot);
        float radius = vec3_length(
            position_sub(world->bodies.placements.data[slot].center, world->bodies.placements.data[hollow].center));
        // Two that hold each other back after an impact would be left behind by the hollow body, in its wall.
        uint16_t* flags = &world->work.solve_flags.data[world->awake.indices.data[slot]];
        if ((*flags & SOLVE_DEFLECTED) ||
            bend_by_target(&own, &target, radius) > 8 * GUARDED_SHARE * world->bodies.shapes.data[slot]->inner_radius)
            *flags = (*flags & ~SOLVE_DEFLECTED) | SOLVE_ENCLOSED;
    }
}

static float least_awake_radius(const World* world) {
    float least = FLT_MAX;
    for (int32_t i = 0; i < world->awake.bodies.count; i++)
        least = min_f(least, world->bodies.fits.data[world->awake.bodies.data[i]].outer_radius);
    return least;
}

bool hollows_hold_contents(World* world) {
    if (world->graph.active_pairs[PAIR_COMPLEX].count == 0) return true;
    SortArray* order = &world->work.keys;
    order->count = 0;
    float least = -1;
    for (int32_t i = 0; i < world->awake.bodies.count; i++) {
        int32_t slot = world->awake.bodies.data[i];
        if (shape_is_convex(world->bodies.shapes.data[slot]) || vec3_is_zero(world->work.displacements.data[i].turn))
            continue;
        if (least < 0) least = least_awake_radius(world);
        if (!(world->bodies.fits.data[slot].outer_radius > ENCLOSING_RATIO * least)) continue;
        if (!array_reserve(&world->allocator, *order, order->count + 1)) return false;
        array_push(*order, (SortEntry){body_rank(world, slot), slot, 0});
    }
    sort_entries(order->data, order->count);
    for (int32_t i = 0; i < order->count; i++) hold_contents(world, order->data[i].value);
    return true;
}
