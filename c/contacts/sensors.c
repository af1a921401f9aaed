#define CN_OPTIMIZE_FOR_SIZE

#include "contacts/sensors.h"

#include "contacts/strides.h"
#include "world/activity.h"
#include "world/events.h"
#include "world/materials.h"
#include "world/pairs.h"
#include "world/stages.h"

// A collider that moved less than this share of its inner radius cannot have crossed more than a corner.
#define CROSSING_SHARE 0.25F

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
static bool crosses(const Collider* target, const Collider* part, const Passage* passage, ShapeHit* hit) {
    Vec3 travel = vec3_sub(passage->end.origin, passage->start.origin);
    if (vec3_length(travel) < CROSSING_SHARE * part->shape->inner_radius) return false;
    ShapeCast cast = {target->shape, passage->filter, part->shape, passage->start, travel, 1, false};
    if (shape_cast(&cast, hit)) return true;
    cast.start = passage->end;
    cast.travel = vec3_neg(travel);
    return shape_has_surface(target->shape) && shape_cast(&cast, hit);
}

static void describe(const World* world, const Pair* pair, const Collider* target, const Collider* part,
                     const Passage* passage, const ShapeHit* hit, cn_ContactEvent* event) {
    bool target_is_a = target->slot == pair->bodies[0];
    int32_t leaves[2] = {target_is_a ? hit->leaf : part->leaf, target_is_a ? part->leaf : hit->leaf};
    *event = pair_describe(world, pair, leaves, hit->material);
    event->point =
        position_add(world->placements.data[target->slot].center, transform_point(&passage->frame, hit->point));
    Vec3 normal = mat3_mul(&passage->frame.rotation, hit->normal);
    event->normal = vec3_add(target_is_a ? normal : vec3_neg(normal), vec3(0, 0, 0));
    Vec3 closing = vec3_sub(world->states.data[pair->bodies[0]].velocity, world->states.data[pair->bodies[1]].velocity);
    event->speed = max_f(0, vec3_dot(closing, event->normal));
}

// `moving` says whether the bodies have strides to follow.
static Sighting look(const World* world, const Pair* pair, bool moving, cn_ContactEvent* event) {
    // Only the target of a test may be a surface or a plane.
    bool a_is_target =
        !shape_is_solid(world->shapes.data[pair->bodies[0]]) ||
        (shape_is_solid(world->shapes.data[pair->bodies[1]]) && world->bodies.data[pair->bodies[0]].options.sensor);
    Collider target = body_collider(world, pair->bodies[a_is_target ? 0 : 1]);
    Collider other = body_collider(world, pair->bodies[a_is_target ? 1 : 0]);
    Sighting sighting = SIGHTING_NONE;
    for (int32_t i = 0; i < collider_count(&other) && sighting != SIGHTING_INSIDE; i++) {
        Collider part = collider_at(&other, i);
        Passage passage = passage_of(world, &target, &part, moving);
        if (!passage_collides(&target, &passage)) continue;
        ShapeHit hit;
        if (shapes_overlap(target.shape, passage.filter, part.shape, &passage.end, &hit)) {
            sighting = SIGHTING_INSIDE;
        } else if (sighting == SIGHTING_NONE && !pair->overlapping && crosses(&target, &part, &passage, &hit)) {
            sighting = SIGHTING_CROSSED;
        } else {
            continue;
        }
        describe(world, pair, &target, &part, &passage, &hit, event);
    }
    return sighting;
}

bool sensor_describe(const World* world, int32_t index, cn_ContactEvent* event) {
    const Pair* pair = &world->pairs.data[index];
    return pair->overlapping && look(world, pair, false, event) == SIGHTING_INSIDE;
}

static void look_at_pairs(void* context, int32_t begin, int32_t end) {
    const World* world = context;
    Report* reports = (Report*)world->scratch.data;
    for (int32_t i = begin; i < end; i++) {
        reports[i].sighting =
            look(world, &world->pairs.data[world->watches[PAIR_SENSOR].data[i].pair], true, &reports[i].event);
    }
}

bool sensors_update(World* world) {
    _Static_assert(sizeof(Report) <= sizeof *world->scratch.data, "a report fits an item of the scratch");
    WatchArray* watches = &world->watches[PAIR_SENSOR];
    if (!array_renew(&world->allocator, world->scratch, watches->count)) return false;
    world_run(world, look_at_pairs, world, watches->count, SENSOR_GRAIN);

    // Backward, since a pair that leaves the list is replaced by the last.
    const Report* reports = (const Report*)world->scratch.data;
    for (int32_t i = watches->count - 1; i >= 0; i--) {
        Watch watch = watches->data[i];
        if (reports[i].sighting != SIGHTING_NONE && !events_note_touch(world, watch.pair, &reports[i].event))
            return false;
        bool inside = reports[i].sighting == SIGHTING_INSIDE;
        world->pairs.data[watch.pair].overlapping = inside;
        if (!inside) events_end_touch(world, watch.pair);

        if (!inside &&
            !boxes_overlap(&world->proxies.data[watch.body_a].paired, &world->proxies.data[watch.body_b].paired)) {
            pair_destroy(world, watch.pair);
        } else if (!body_is_awake(world, watch.body_a) && !body_is_awake(world, watch.body_b)) {
            pair_deactivate(world, watch.pair);
        }
    }
    return true;
}
