#define CN_OPTIMIZE_FOR_SIZE

#include "contacts/sensors.h"

#include "contacts/deformable_touches.h"
#include "contacts/sweeps.h"
#include "world/deformables/deformable.h"
#include "world/events/events.h"
#include "world/graph/materials.h"
#include "world/graph/pairs.h"
#include "world/islands/activity.h"
#include "world/stages.h"

// A share of a collider's inner radius. One that moved less in a step cannot have crossed more than a corner of a
// sensor, and is not swept. Without the sweep, a bullet would cross a thin sensor unseen.
// Test: api/sensor "that crosses it inside one step".
#define CROSSING_SHARE 0.25F

// In pairs that a thread takes at a time. With fewer, threads would contend for work; with more, they would share it
// unevenly. No result depends on it.
// Benchmark: growth "bodies in two sensors".
#define SENSOR_GRAIN 32

typedef enum Sighting {
    SIGHTING_NONE,
    SIGHTING_CROSSED,
    SIGHTING_INSIDE,
} Sighting;

typedef struct Report {
    cn_ContactEvent event;
    Sighting sighting;
} Report;

// A one-sided triangle is crossed from behind too, so the path is tried both ways.
static bool crosses(const Collider* target, const Collider* collider, const Sweep* sweep, ShapeHit* hit) {
    Vec3 travel = vec3_sub(sweep->end.origin, sweep->start.origin);
    if (vec3_length(travel) < CROSSING_SHARE * collider->shape->inner_radius) return false;
    ShapeCast cast = {target->shape, sweep->filter, collider->shape, sweep->start, travel, 1, false};
    if (shape_cast(&cast, hit)) return true;
    cast.start = sweep->end;
    cast.travel = vec3_neg(travel);
    return shape_has_surface(target->shape) && shape_cast(&cast, hit);
}

static void describe(const World* world, const Pair* pair, const Collider* target, const Collider* collider,
                     const Sweep* sweep, const ShapeHit* hit, cn_ContactEvent* event) {
    bool target_is_a = target->slot == pair->bodies[0];
    int32_t leaves[2] = {target_is_a ? hit->leaf : collider->leaf, target_is_a ? collider->leaf : hit->leaf};
    *event = pair_describe(world, pair, leaves, hit->material);
    event->point =
        position_add(world->bodies.placements.data[target->slot].center, transform_point(&sweep->frame, hit->point));
    Vec3 normal = mat3_mul(&sweep->frame.rotation, hit->normal);
    bool target_is_older = event->a == world->bodies.records.data[target->slot].id;
    event->normal = vec3_add(target_is_older ? normal : vec3_neg(normal), vec3(0, 0, 0));
    Vec3 closing =
        vec3_sub(world->bodies.states.data[target->slot].velocity, world->bodies.states.data[collider->slot].velocity);
    event->speed = max_f(0, vec3_dot(closing, normal));
}

// `moving` says whether the bodies have displacements to follow.
static Sighting look(const World* world, const Pair* pair, bool moving, cn_ContactEvent* event) {
    if (body_is_deformable(world, pair->bodies[0]) || body_is_deformable(world, pair->bodies[1]))
        return deformable_pair_touches(world, pair, event) ? SIGHTING_INSIDE : SIGHTING_NONE;
    // Only the target of a test may be a surface or a plane.
    bool a_is_target = !shape_is_solid(world->bodies.shapes.data[pair->bodies[0]]) ||
                       (shape_is_solid(world->bodies.shapes.data[pair->bodies[1]]) &&
                        world->bodies.records.data[pair->bodies[0]].options.sensor);
    Collider target = body_collider(world, pair->bodies[a_is_target ? 0 : 1]);
    Collider other = body_collider(world, pair->bodies[a_is_target ? 1 : 0]);
    Sighting sighting = SIGHTING_NONE;
    for (int32_t i = 0; i < collider_count(&other) && sighting != SIGHTING_INSIDE; i++) {
        Collider collider = collider_at(&other, i);
        Sweep sweep = sweep_of(world, &target, &collider, moving);
        if (!sweep_collides(&target, &sweep)) continue;
        ShapeHit hit;
        if (shapes_overlap(target.shape, sweep.filter, collider.shape, &sweep.end, &hit)) {
            sighting = SIGHTING_INSIDE;
        } else if (sighting == SIGHTING_NONE && !pair->overlapping && crosses(&target, &collider, &sweep, &hit)) {
            sighting = SIGHTING_CROSSED;
        } else {
            continue;
        }
        describe(world, pair, &target, &collider, &sweep, &hit, event);
    }
    return sighting;
}

bool sensor_describe(const World* world, int32_t index, cn_ContactEvent* event) {
    const Pair* pair = &world->graph.pairs.data[index];
    return pair->overlapping && look(world, pair, false, event) == SIGHTING_INSIDE;
}

typedef struct SensorTask {
    const World* world;
    Report* reports; // One for each active pair.
} SensorTask;

static void look_at_pairs(void* context, int32_t begin, int32_t end) {
    const SensorTask* task = context;
    const ContactGraph* graph = &task->world->graph;
    for (int32_t i = begin; i < end; i++) {
        const Pair* pair = &graph->pairs.data[graph->active_pairs[PAIR_SENSOR].data[i].pair];
        task->reports[i].sighting = look(task->world, pair, true, &task->reports[i].event);
    }
}

bool sensors_update(World* world) {
    ActivePairArray* active_pairs = &world->graph.active_pairs[PAIR_SENSOR];
    if (active_pairs->count == 0) return true;
    Arena arena = scratch_arena_for(&world->allocator, &world->scratch, active_pairs->count, sizeof(Report));
    Report* reports = arena_take(&arena, active_pairs->count, sizeof *reports);
    if (reports == NULL) return false;
    world_run(world, look_at_pairs, &(SensorTask){world, reports}, active_pairs->count, SENSOR_GRAIN);

    // Backward, since a pair that leaves the list is replaced by the last.
    for (int32_t i = active_pairs->count - 1; i >= 0; i--) {
        ActivePair active_pair = active_pairs->data[i];
        if (reports[i].sighting != SIGHTING_NONE && !events_report_touch(world, active_pair.pair, &reports[i].event))
            return false;
        bool inside = reports[i].sighting == SIGHTING_INSIDE;
        world->graph.pairs.data[active_pair.pair].overlapping = inside;
        if (!inside) events_end_touch(world, active_pair.pair);

        if (!inside && !boxes_overlap(&world->broad_phase.proxies.data[active_pair.body_a].paired,
                                      &world->broad_phase.proxies.data[active_pair.body_b].paired)) {
            pair_destroy(world, active_pair.pair);
        } else if (!body_is_awake(world, active_pair.body_a) && !body_is_awake(world, active_pair.body_b)) {
            pair_deactivate(world, active_pair.pair);
        }
    }
    return true;
}
