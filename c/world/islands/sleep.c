#include "world/islands/sleep.h"

#include "world/islands/islands.h"
#include "world/islands/links.h"

// In ticks. An island that is only partly quiet is split this often, since a pile in motion loses contacts in every
// step and would pay for a flood fill in each.
// Benchmark: heap.
#define SPLIT_INTERVAL 8

// In bodies, and in ticks. Awake islands are also split for the coupled solver's sake. Under the default solver, those
// of over LARGE_ISLAND bodies are split only once in LARGE_SPLIT_INTERVAL, which saves a heap 5% of its time.
// Benchmark: heap.
#define LARGE_ISLAND 256
#define LARGE_SPLIT_INTERVAL 64

// The share of a velocity by which rounding alone can change it between two samples. An acceleration is taken to change
// by at least that. Otherwise one that is exactly steady would foresee no gain, and the body would fall asleep.
// Test: physics/slow-motion "a body gains speed at".
#define MOTION_ROUNDING 1e-6F

void body_wake_neighbors(World* world, int32_t slot) {
    for (int32_t edge = world->bodies.records.data[slot].first_edge; edge != NONE; edge = edge_next(world, edge)) {
        int32_t other = edge_other(world, edge);
        const Pair* pair = &world->graph.pairs.data[pair_of_edge(edge)];
        // A change of motion type leaves a reported pair without its contact until it is next examined.
        bool touches =
            pair->contact != NONE || (pair->reported && pair->kind != PAIR_SENSOR) || pair->kind == PAIR_DEFORMABLE;
        if (touches && body_is_dynamic(world, other)) body_wake(world, other);
    }
    for (int32_t edge = first_pin_edge(world, slot); edge != NONE; edge = pin_edge_next(world, edge)) {
        if (body_across_pin(world, edge) != NONE) body_wake(world, body_across_pin(world, edge));
    }
    for (int32_t edge = world->joints.first_edges.data[slot]; edge != NONE; edge = joint_edge_next(world, edge)) {
        if (joint_edge_moves_other(world, edge)) body_wake(world, joint_edge_other(world, edge));
    }
}

void body_wake_nearby(World* world, int32_t slot) {
    if (world->bodies.records.data[slot].options.sensor) return;
    Tree* tree = &world->broad_phase.trees[CN_DYNAMIC];
    tree_refit(tree);
    TreeWalk walk;
    tree_walk_begin(&walk, tree, &world->broad_phase.proxies.data[slot].box);
    // The order of a walk follows the shape of the tree, which must not show in the order of the awake list.
    SortArray* found = &world->work.keys;
    found->count = 0;
    for (int32_t other = tree_walk_next(&walk); other != NONE; other = tree_walk_next(&walk)) {
        array_push(*found, (SortEntry){world->bodies.records.data[other].id, other, 0});
    }
    sort_entries(found->data, found->count);
    for (int32_t i = 0; i < found->count; i++) body_wake(world, found->data[i].value);
}

void sleep_wake_around_kinematic_bodies(World* world) {
    if (world->broad_phase.trees[CN_KINEMATIC].item_count == 0) return;
    for (int32_t i = 0; i < world->awake.islands.count; i++) {
        const Island* island = &world->islands.records.data[world->awake.islands.data[i]];
        if (!island->kinematic) continue;
        const BodyState* state = &world->bodies.states.data[island->first_body];
        if (vec3_is_zero(state->velocity) && vec3_is_zero(state->angular_velocity)) continue;
        body_wake_neighbors(world, island->first_body);
    }
}

// The speed that a body is heading for. Its acceleration is taken to last for as long as it would take to change by its
// own size. That is Aitken's extrapolation, which is exact for a velocity that decays toward a limit. It adds little to
// jitter, is at least the greatest speed of a swing, and has no bound under a steady force.
static float foreseen_speed(Vec3 motion, Vec3 acceleration, Vec3 earlier, float interval) {
    float size = vec3_length(acceleration);
    float change = vec3_length(vec3_sub(acceleration, earlier)) + MOTION_ROUNDING * vec3_length(motion) / interval;
    Vec3 gain = vec3_scale(acceleration, change > 0 ? interval * size / change : 0);
    // An acceleration that is growing will do more than bring the body to a stop.
    return size > vec3_length(earlier) ? vec3_length(motion) + vec3_length(gain) : vec3_length(vec3_add(motion, gain));
}

// Starts the quiet time anew for a body that is slow now, but whose trend shows that it will speed up.
NOT_INLINED static void follow_trend(World* world, int32_t slot) {
    float* quiet_time = &world->bodies.histories.data[slot].quiet_time;
    Trend* trend = &world->bodies.trends.data[slot];
    if (trend->samples != 0 && *quiet_time <= trend->sampled_at) *trend = (Trend){0};
    float interval = *quiet_time - trend->sampled_at;
    float sleep_time = world->settings.sleep_time;
    bool ripe = trend->sampled_at < sleep_time && *quiet_time >= sleep_time;
    if (interval == 0 || (interval < sleep_time / TREND_SAMPLES && !ripe)) return;

    // One vector serves for both velocities, since a body that rolls or swings spins at right angles to its path.
    const BodyState* state = &world->bodies.states.data[slot];
    Vec3 motion = vec3_add_scaled(state->velocity, state->angular_velocity, world->bodies.fits.data[slot].outer_radius);
    Vec3 acceleration = vec3_scale(vec3_sub(motion, trend->motion), 1 / interval);
    trend->samples += trend->samples < TREND_SAMPLES;
    bool leaving = trend->samples == TREND_SAMPLES &&
                   foreseen_speed(motion, acceleration, trend->acceleration, interval) > body_sleep_speed(world, slot);
    if (leaving) *quiet_time = 0;
    // New contact points jolt a body that topples slowly, which can hide its trend for a few samples.
    bool gaining = leaving || (trend->gaining && vec3_length_squared(motion) > vec3_length_squared(trend->motion));
    *trend = (Trend){motion, acceleration, *quiet_time, trend->samples, gaining};
}

static bool is_sleepy(const World* world, int32_t slot) {
    float time = world->bodies.histories.data[slot].quiet_time;
    const Trend* trend = &world->bodies.trends.data[slot];
    return time > 0 && time >= world->settings.sleep_time && trend->samples == TREND_SAMPLES && !trend->gaining;
}

// Whether any body of the island has, or has not, been quiet for long enough.
static bool has_body(const World* world, const Island* island, bool sleepy) {
    for (int32_t i = island->first_body; i != NONE; i = world->bodies.records.data[i].next_in_island) {
        if (is_sleepy(world, i) == sleepy) return true;
    }
    return false;
}

// The coupled solver is chosen for whole islands and its cost grows with their size, so islands that have come apart
// are split even while they move.
static void split_awake_islands(World* world) {
    bool large_too = world->settings.solver == CN_SOLVER_COUPLED || (int64_t)world->tick % LARGE_SPLIT_INTERVAL == 0;
    islands_split_awake(world, large_too ? INT32_MAX : LARGE_ISLAND);
}

bool sleep_quiet_islands(World* world) {
    bool splitting = (int64_t)world->tick % SPLIT_INTERVAL == 0;
    if (splitting && world->settings.solver != CN_SOLVER_SOFT) split_awake_islands(world);
    if (!world->settings.sleeping) return true;
    if (!array_renew(&world->allocator, world->events.slept, world->awake.bodies.count)) return false;
    for (int32_t i = 0; i < world->awake.bodies.count; i++) follow_trend(world, world->awake.bodies.data[i]);
    // Splitting or sleeping puts another island at index i.
    for (int32_t i = 0; i < world->awake.islands.count;) {
        int32_t index = world->awake.islands.data[i];
        const Island* island = &world->islands.records.data[index];
        bool all_sleepy = !has_body(world, island, false);
        if (island->may_split && (all_sleepy || (splitting && has_body(world, island, true)))) {
            island_split(world, index);
        } else if (all_sleepy) {
            for (int32_t slot = island->first_body; slot != NONE;
                 slot = world->bodies.records.data[slot].next_in_island) {
                array_push(world->events.slept, world->bodies.records.data[slot].id);
            }
            island_sleep(world, index);
        } else {
            i++;
        }
    }
    return true;
}

bool world_is_at_rest(const World* world) {
    for (int32_t i = 0; i < world->awake.bodies.count; i++) {
        int32_t slot = world->awake.bodies.data[i];
        if (world->bodies.histories.data[slot].quiet_time > 0) continue;
        // A body that may not sleep counts no quiet time.
        const BodyState* state = &world->bodies.states.data[slot];
        float speed = vec3_length(state->velocity) +
                      vec3_length(state->angular_velocity) * world->bodies.fits.data[slot].outer_radius;
        if (!(world->bodies.dynamics.data[slot].flags & DYNAMICS_SLEEPLESS) || speed > body_sleep_speed(world, slot))
            return false;
    }
    return true;
}
