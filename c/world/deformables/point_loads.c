#define CN_OPTIMIZE_FOR_SIZE

#include "world/deformables/point_loads.h"

#include "math/matrix_double.h"
#include "world/bodies/bodies.h"
#include "world/islands/islands.h"

// In spacings beyond the nearest point: the least reach of an impulse. With less, one corner of a cell would take it
// all.
// Test: physics/deformable-pushes "acts on the points near it".
#define LEAST_REACH 1.5F

// In metres a second. An impulse reaches further until it gives no point more than this, or twice what it would give
// the whole. Otherwise a bullet would send one gram of cloth off at kilometres a second.
// Test: physics/deformable-pushes "flings no point".
#define MOST_KICK 10.0

// A share of the trace of an inertia, which is added on every axis, since a straight rope has none about itself.
// Test: physics/deformable-pushes "a couple".
#define INERTIA_FLOOR 1e-3

Medium* active_media(World* world, ActiveDeformable* active, int32_t count) {
    DeformableWork* work = &world->work.deformables;
    if (active->first_medium == NONE) {
        if (!array_reserve(&world->allocator, work->media, (int64_t)work->media.count + count)) return NULL;
        active->first_medium = work->media.count;
        work->media.count += count;
        memset(&work->media.data[active->first_medium], 0, (size_t)count * sizeof(Medium));
    }
    return &work->media.data[active->first_medium];
}

// Two flows act as their mean, weighted by their drags. The coefficients give the true sum at the present velocity.
void medium_add_flow(Medium* medium, double linear, double quadratic, Vec3d flow, Vec3d velocity) {
    if (medium->linear > 0 || medium->quadratic > 0) {
        Vec3d other = vec3_widen(medium->flow);
        double own = linear + quadratic * vec3d_length(vec3d_sub(velocity, flow));
        double sum = own + medium->linear + medium->quadratic * vec3d_length(vec3d_sub(velocity, other));
        flow = vec3d_add_scaled(other, vec3d_sub(flow, other), own / (sum + DBL_MIN));
        double speed = vec3d_length(vec3d_sub(velocity, flow));
        quadratic += medium->quadratic;
        if (quadratic * speed > sum) quadratic = sum / speed;
        linear = max_d(sum - quadratic * speed, 0);
    }
    medium->linear = (float)min_d(linear, CN_MAX_LOAD);
    medium->quadratic = (float)min_d(quadratic, CN_MAX_LOAD);
    medium->flow = vec3d_round_within(flow, CN_MAX_RATE);
}

static double squared_distance(const Deformable* deformable, int32_t point, Vec3 place) {
    return vec3d_length_squared(vec3d_sub(vec3_widen(deformable->points[point].position), vec3_widen(place)));
}

int32_t deformable_nearest_point(const Deformable* deformable, Vec3 place) {
    int32_t best = 0;
    for (int32_t i = 1; i < deformable->mesh->points.count; i++) {
        if (squared_distance(deformable, i, place) < squared_distance(deformable, best, place)) best = i;
    }
    return best;
}

// What a load does to each point, for the whole mass: weight × `linear` + `spin` × position.
typedef struct Spread {
    Vec3 place;
    double inner, width; // In squared distances: the nearest point's, and how much further the weight lasts.
    Vec3d linear, spin;
} Spread;

static double weight_at(const Deformable* deformable, const Spread* spread, int32_t point) {
    double left = max_d(1 - (squared_distance(deformable, point, spread->place) - spread->inner) / spread->width, 0);
    return left * left;
}

static Vec3d spread_at(const Deformable* deformable, const Spread* spread, int32_t point) {
    return vec3d_add_scaled(vec3d_cross(spread->spin, vec3_widen(deformable->points[point].position)), spread->linear,
                            weight_at(deformable, spread, point));
}

// I⁻¹ moment, at a mass of 1.
static Vec3d spin_from(const Deformable* deformable, Vec3d moment) {
    Mat3d inertia = {0};
    for (int32_t i = 0; i < deformable->mesh->points.count; i++)
        mat3d_add_outer(&inertia, vec3_widen(deformable->points[i].position), -deformable->mesh->shares.data[i]);
    double trace = -(1 + INERTIA_FLOOR) * mat3d_trace(&inertia) + CN_MIN_SIZE * CN_MIN_SIZE;
    for (int32_t axis = 0; axis < 3; axis++) mat3d_add_outer(&inertia, vec3d(axis == 0, axis == 1, axis == 2), trace);
    inertia = mat3d_inverse(&inertia);
    return mat3d_mul(&inertia, moment);
}

// `time` is how long the load acts before the points can pass it on.
static Spread spread_of(const World* world, const Deformable* deformable, Vec3 load, const Vec3* place, double time) {
    if (place == NULL) return (Spread){.width = 1, .spin = spin_from(deformable, vec3_widen(load))};
    double reach = LEAST_REACH * deformable_spacing(deformable);
    Spread spread = {.place = *place,
                     .inner = squared_distance(deformable, deformable_nearest_point(deformable, *place), *place),
                     .width = reach * reach + DBL_MIN};
    double whole = vec3d_length(vec3_widen(load)) * time / world->bodies.records.data[deformable->slot].mass;
    double least = min_d(whole / (MOST_KICK * world->settings.length_unit), 0.5);
    double share;
    Vec3d center;
    for (;; spread.width *= 2) {
        share = 0;
        center = vec3d(0, 0, 0);
        for (int32_t i = 0; i < deformable->mesh->points.count; i++) {
            double weight = weight_at(deformable, &spread, i) * deformable->mesh->shares.data[i];
            share += weight;
            center = vec3d_add_scaled(center, vec3_widen(deformable->points[i].position), weight);
        }
        if (!(share < least)) break;
    }
    spread.linear = vec3d_scale(vec3_widen(load), 1 / share);
    // The points near a place on a solid's surface all lie inward of it, so the rest of the moment turns the whole.
    if (deformable->mesh->kind == DEFORMABLE_SOLID)
        spread.spin = spin_from(
            deformable, vec3d_cross(vec3d_add_scaled(vec3_widen(*place), center, -1 / share), vec3_widen(load)));
    return spread;
}

void deformable_share_momentum(World* world, const Deformable* deformable) {
    Vec3d mean = {0};
    cn_DeformablePoint* points = deformable->points;
    for (int32_t i = 0; i < deformable->mesh->points.count; i++)
        mean = vec3d_add_scaled(mean, vec3_widen(points[i].velocity), deformable->mesh->shares.data[i]);
    float speed = 0;
    for (int32_t i = 0; i < deformable->mesh->points.count; i++) {
        // Adding zero turns -0 into 0.
        points[i].velocity =
            vec3_add(vec3d_round_within(vec3d_sub(vec3_widen(points[i].velocity), mean), CN_MAX_RATE), vec3(0, 0, 0));
        speed = max_f(speed, vec3_length(points[i].velocity));
    }
    deformable->data->speed = speed;
    Vec3d velocity = position_add(mean, world->bodies.states.data[deformable->slot].velocity);
    body_wake(world, deformable->slot);
    body_set_velocities(world, deformable->slot, vec3d_round_within(velocity, CN_MAX_RATE), vec3(0, 0, 0));
}

void deformable_apply_impulse(World* world, const Deformable* deformable, Vec3 impulse, const Vec3* place) {
    if (vec3_is_zero(impulse)) return;
    const Body* body = &world->bodies.records.data[deformable->slot];
    Spread spread = spread_of(world, deformable, impulse, place, 1);
    for (int32_t i = 0; i < deformable->mesh->points.count; i++) {
        Vec3* velocity = &deformable->points[i].velocity;
        *velocity = vec3d_round_within(
            vec3d_add_scaled(vec3_widen(*velocity), spread_at(deformable, &spread, i), 1 / body->mass),
            body->options.max_speed);
    }
    deformable_share_momentum(world, deformable);
}

// With no entry free, a force joins the nearest that is like it. Each sort of load keeps room for the other three.
static PointLoad* entry_for(const Deformable* deformable, uint32_t flags, Vec3 place) {
    PointLoad* nearest = NULL;
    float least = FLT_MAX;
    int32_t used = 0;
    for (PointLoad* entry = deformable->applied; used < POINT_LOAD_COUNT && entry->flags != 0; entry++, used++) {
        float distance = vec3_length(vec3_sub(entry->place, place));
        if (entry->flags != flags || distance >= least) continue;
        nearest = entry;
        least = distance;
    }
    bool joins = nearest != NULL && (least == 0 || used >= POINT_LOAD_COUNT - 3);
    return joins ? nearest : &deformable->applied[used - (used == POINT_LOAD_COUNT)];
}

void deformable_apply_force(World* world, const Deformable* deformable, Vec3 force, const Vec3* place) {
    if (vec3_is_zero(force) || !world->bodies.records.data[deformable->slot].options.enabled) return;
    uint32_t flags =
        (place != NULL ? POINT_LOAD_FORCE : POINT_LOAD_TORQUE) | (world->pause != PAUSE_NONE ? POINT_LOAD_BRIEF : 0);
    Vec3d at = vec3d_capped(place != NULL ? vec3_widen(*place) : vec3d(0, 0, 0), CN_MAX_SIZE);
    PointLoad* entry = entry_for(deformable, flags, vec3d_round(at));
    double size = vec3d_length(vec3_widen(force));
    double share = size / (size + vec3d_length(vec3_widen(entry->force)));
    entry->place = vec3d_round(vec3d_add_scaled(vec3d_scale(vec3_widen(entry->place), 1 - share), at, share));
    entry->force = vec3d_round_within(position_add(vec3_widen(force), entry->force), CN_MAX_LOAD);
    entry->flags = flags;
    body_wake(world, deformable->slot);
}

bool deformable_add_force(World* world, const Deformable* deformable, Vec3 force, const Vec3* place) {
    ActiveDeformable* active = deformable_find_active(world, deformable->slot);
    if (active == NULL) return true;
    Medium* media = deformable_media(world, active, deformable);
    if (media == NULL) return false;
    Spread spread = spread_of(world, deformable, force, place, (double)world->dt / world->settings.sub_steps);
    for (int32_t i = 0; i < deformable->mesh->points.count; i++)
        medium_add_force(&media[i], vec3d_scale(spread_at(deformable, &spread, i), deformable->mesh->shares.data[i]));
    return true;
}

bool deformable_take_forces(World* world, const Deformable* deformable) {
    int32_t kept = 0;
    for (int32_t i = 0; i < POINT_LOAD_COUNT && deformable->applied[i].flags != 0; i++) {
        PointLoad load = deformable->applied[i];
        deformable->applied[i] = (PointLoad){0};
        if (world->collision_steps_left > 1 && !(load.flags & POINT_LOAD_BRIEF)) deformable->applied[kept++] = load;
        if (!deformable_add_force(world, deformable, load.force, load.flags & POINT_LOAD_FORCE ? &load.place : NULL))
            return false;
    }
    return true;
}

Vec3 deformable_load_on(const World* world, const Deformable* deformable, int32_t slot) {
    for (int32_t i = 0; i < carried_load_count(deformable->data) && deformable->loads[i].body != 0; i++) {
        if (deformable->loads[i].body == world->bodies.records.data[slot].id) return deformable->loads[i].force;
    }
    return vec3(0, 0, 0);
}

bool deformable_is_pinned_to(const World* world, int32_t slot, int32_t other) {
    for (const GamePart* pin = NULL; (pin = body_next_pin(world, slot, pin)) != NULL;) {
        if (pin_other_body(world, pin, slot) == other) return true;
    }
    return false;
}
