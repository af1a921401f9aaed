#include "world/contact_points.h"

#include "world/tolerances.h"

// A sweep converges as Newton's method does, so it seldom takes more than two.
#define MAX_SWEEP_ITERATIONS 12

// B's shape in the frame of A's.
static Transform relative_pose(const World* world, int32_t slot_a, int32_t slot_b, const Mat3* rotation_a) {
    const Placement* a = &world->placements.data[slot_a];
    const Placement* b = &world->placements.data[slot_b];
    Transform pose = {mat3_from_quat(quat_mul(quat_conjugate(a->rotation), b->rotation)),
                      mat3_transpose_mul(rotation_a, position_sub(b->center, a->center))};
    pose.origin =
        vec3_sub(transform_point(&pose, world->colliders.data[slot_b].offset), world->colliders.data[slot_a].offset);
    return pose;
}

// A contact is a plane, and one made from afar would stop a body that was going to pass by. So if the step's travel
// crosses the plane, move B up to it and look again (conservative advancement), until the two meet or clearly miss.
static void sweep(CollideInput* input, Vec3 travel, CollideCache* cache, Encounter* encounter) {
    Manifold* manifold = &encounter->manifold;
    Vec3 start = input->b_in_a.origin;
    float margin = input->margin;
    float hit_gap = IMPACT_SLOPS * encounter->slop;
    float time = 0;
    for (int32_t i = 0; i < MAX_SWEEP_ITERATIONS && manifold->separation > hit_gap && time < 1; i++) {
        float closing = -vec3_dot(manifold->normal, travel);
        // The solver acts on a point that comes within a slop.
        if (closing <= hit_gap || closing * (1 - time) <= manifold->separation - encounter->slop) break;
        time = min_f(time + (manifold->separation - 0.5F * hit_gap) / closing, 1);
        encounter->ahead = vec3_scale(travel, time);
        input->b_in_a.origin = vec3_add(start, encounter->ahead);
        input->margin = margin + closing * (1 - time);
        collide_shapes(input, cache, manifold);
    }
    // A plane that is found only after passing has the bodies on its wrong side now.
    if (vec3_dot(manifold->normal, encounter->ahead) > hit_gap) manifold->count = 0;
}

// Bodies that travel together meet when the first is stopped. Without a contact ready, each layer of a falling stack
// would sink into the one below. So close the gap and see whether they touch, or would slip past each other.
static void close_up(CollideInput* input, CollideCache* cache, Encounter* encounter) {
    Manifold* manifold = &encounter->manifold;
    encounter->ahead = vec3_scale(manifold->normal, -manifold->separation);
    input->b_in_a.origin = vec3_add(input->b_in_a.origin, encounter->ahead);
    collide_shapes(input, cache, manifold);
}

bool encounter_find(const World* world, int32_t slot_a, int32_t slot_b, float overlap, CollideCache* cache,
                    Encounter* encounter) {
    const Placement* a = &world->placements.data[slot_a];
    const Placement* b = &world->placements.data[slot_b];
    const Shape* shape_a = world->shapes.data[slot_a];
    const Shape* shape_b = world->shapes.data[slot_b];
    const Mat3* rotation = &encounter->rotation_a;
    Manifold* manifold = &encounter->manifold;
    encounter->rotation_a = mat3_from_quat(a->rotation);
    encounter->ahead = vec3(0, 0, 0);
    encounter->slop = pair_slop(world, shape_a, shape_b);
    float margin = resting_margin(world, encounter->slop);

    float size = min_f(shape_a->inner_radius, shape_b->inner_radius);
    float tolerance = encounter->slop + TOLERANCE_PER_OVERLAP * clamp_f(overlap, 0, 0.5F * size);
    CollideInput input = {shape_a, shape_b, relative_pose(world, slot_a, slot_b, rotation),
                          margin + a->swing + b->swing, tolerance};
    collide_shapes(&input, cache, manifold);
    encounter->gap_axis = mat3_mul(rotation, manifold->normal);
    encounter->spare_gap = manifold->separation - margin;

    Vec3 travel = vec3_sub(b->travel, a->travel);
    encounter->swept = -vec3_dot(encounter->gap_axis, travel) >
                       max_f(manifold->separation - encounter->slop, IMPACT_SLOPS * encounter->slop);
    if (encounter->swept) {
        sweep(&input, mat3_transpose_mul(rotation, travel), cache, encounter);
    } else if (manifold->count == 0 &&
               manifold->separation < min_f(closing_travel(encounter->gap_axis, a, b), size) + margin) {
        close_up(&input, cache, encounter);
        encounter->gap_axis = mat3_mul(rotation, manifold->normal);
        encounter->spare_gap = manifold->separation - vec3_dot(manifold->normal, encounter->ahead) - margin;
    }
    return manifold->count > 0;
}

// A point takes the impulse of the old one with its feature. The others share what is left over, so that the load
// carries on through a change of features.
static void inherit_impulses(const Manifold* manifold, Contact* contact) {
    float old[MANIFOLD_MAX_POINTS];
    float inherited[MANIFOLD_MAX_POINTS] = {0};
    bool is_heir[MANIFOLD_MAX_POINTS] = {false};
    int32_t heirs = 0;
    f4_store(old, contact->normal_impulse);
    for (int32_t i = 0; i < manifold->count; i++) {
        int32_t match = 0;
        while (match < contact->point_count && contact->features[match] != manifold->points[i].feature) match++;
        if (match < contact->point_count) {
            inherited[i] = old[match];
            old[match] = 0;
        } else if (manifold->points[i].separation < manifold->separation + contact->slop) {
            is_heir[i] = true;
            heirs++;
        }
    }
    float share = heirs > 0 ? f4_sum(f4_load(old)) / (float)heirs : 0;
    for (int32_t i = 0; i < MANIFOLD_MAX_POINTS; i++) {
        if (is_heir[i]) inherited[i] = share;
        contact->features[i] = i < manifold->count ? manifold->points[i].feature : 0;
    }
    contact->normal_impulse = f4_load(inherited);
}

// Sets the levers and separations, and returns the friction centre with the separation there. The centre is the mean of
// the points that are about to touch; counting those still far off would make a spinning top drift.
static ManifoldPoint spread_points(const Manifold* manifold, Vec3 t1, Vec3 t2, Contact* contact) {
    const ManifoldPoint* points[LANES];
    for (int32_t i = 0; i < LANES; i++) points[i] = &manifold->points[i < manifold->count ? i : 0];
    F4x4 fields = f4_gather(points, position);
    Mask used = (I4){0, 1, 2, 3} < i4(manifold->count);
    F4 separation = fields.row[3];
    contact->recorded_separation = f4_select(used, separation, f4(UNUSED_SEPARATION));
    if (manifold->count == 1) {
        contact->lever1 = contact->lever2 = f4(0);
        contact->twist_impulse = 0;
        return *points[0];
    }
    F4 weights = f4_keep(used, f4_max(f4_min(2 - (separation - manifold->separation) / contact->slop, f4(1)), f4(0)));
    weights /= f4_sum(weights);
    Wide3 at = wide3_from(fields);
    Vec3 center = {f4_sum(at.x * weights), f4_sum(at.y * weights), f4_sum(at.z * weights)};
    // (w x d) · n = w · (d x n), and d x n = (d · t2) t1 - (d · t1) t2.
    Wide3 offsets = wide3_keep(used, wide3_sub(at, wide3(center)));
    contact->lever1 = wide3_dot(offsets, wide3(t2));
    contact->lever2 = -wide3_dot(offsets, wide3(t1));
    return (ManifoldPoint){center, f4_sum(separation * weights), 0};
}

static float drift_limit(const World* world, const Encounter* encounter, const Contact* contact) {
    if (encounter->swept) return 0;
    bool round = world->shapes.data[contact->body_a]->radius > 0 || world->shapes.data[contact->body_b]->radius > 0;
    float limit =
        min_f((round ? ROUND_DRIFT_SLOPS : DRIFT_SLOPS) * contact->slop, resting_margin(world, contact->slop));
    return min_f(limit, encounter->manifold.headroom + HEADROOM_SLOPS * contact->slop);
}

void contact_take_points(const World* world, const Encounter* encounter, Contact* contact) {
    const Manifold* manifold = &encounter->manifold;
    const Mat3* rotation = &encounter->rotation_a;
    const Placement* a = &world->placements.data[contact->body_a];
    const Placement* b = &world->placements.data[contact->body_b];
    contact->slop = encounter->slop;
    inherit_impulses(manifold, contact);
    contact->point_count = (uint8_t)manifold->count;

    Vec3 t1;
    Vec3 t2;
    vec3_tangents(manifold->normal, &t1, &t2);
    ManifoldPoint center = spread_points(manifold, t1, t2, contact);
    contact->recorded_separation -= vec3_dot(manifold->normal, encounter->ahead);
    contact->separation = contact->recorded_separation;
    contact->normal = mat3_mul(rotation, manifold->normal);
    contact->tangent = mat3_mul(rotation, t1);

    contact->recorded_rotation_a = a->rotation;
    contact->recorded_rotation_b = b->rotation;
    contact->recorded_offset = position_sub(b->center, a->center);
    contact->drift_limit = drift_limit(world, encounter, contact);

    Vec3 from_a = vec3_add(center.position, world->colliders.data[contact->body_a].offset);
    Vec3 half_gap = vec3_scale(manifold->normal, 0.5F * center.separation);
    contact->anchor_a = mat3_mul(rotation, vec3_sub(from_a, half_gap));
    Vec3 on_b = mat3_mul(rotation, vec3_sub(vec3_add(from_a, half_gap), encounter->ahead));
    contact->anchor_b = vec3_sub(on_b, contact->recorded_offset);
}
