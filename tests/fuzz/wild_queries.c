#include "awkward.h"
#include "support/harness.h"
#include "wild_arguments.h"
#include "wild_calls.h"

#define MOST_BODIES 256

// In a path of ordinary length, a cast finds its place to within this share.
#define CAST_TOLERANCE 1e-3

static const cn_QueryFilter EVERYTHING = {.mask = UINT32_MAX, .sensors = true};

// The enabled bodies.
static uint32_t list_findable(const cn_World* world, cn_BodyId ids[MOST_BODIES]) {
    uint32_t count = cn_world_bodies(world, ids, MOST_BODIES);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count && i < MOST_BODIES; i++) {
        cn_BodyOptions options;
        REQUIRE(cn_body_options(world, ids[i], &options) == CN_OK);
        if (options.enabled) ids[kept++] = ids[i];
    }
    return kept;
}

static void check_hit(const cn_Hit* hit) {
    CHECK(hit->fraction >= 0 && isfinite(vec3d_length(hit->point)) && vec3_within(hit->normal, 1.001F));
}

static void cast(Random* random, cn_World* world, const cn_Shape* shape, const cn_Ray* path) {
    Quat rotation = wild_rotation(random);
    cn_Hit first;
    const cn_Hit* hits;
    uint32_t count;
    cn_Result result = cn_world_cast(world, path, shape, &rotation, &EVERYTHING, &first);
    CHECK_EQUAL(cn_world_cast_all(world, path, shape, &rotation, &EVERYTHING, &hits, &count), result);
    if (result != CN_OK) return;
    check_hit(&first);
    for (uint32_t i = 0; i < count; i++) {
        check_hit(&hits[i]);
        CHECK_AT_MOST(hits[i].fraction, i + 1 < count ? hits[i + 1].fraction : 1);
    }
    if (shape != NULL) return;
    CHECK_NEAR(first.fraction, count > 0 ? hits->fraction : 1, CAST_TOLERANCE);
    cn_Hit hit;
    CHECK(cn_world_cast_rays(world, path, 1, &EVERYTHING, &hit) == CN_OK && hit.fraction == first.fraction);
    cn_BodyId ids[MOST_BODIES];
    for (uint32_t i = list_findable(world, ids); i > 0; i--) {
        REQUIRE(cn_body_cast(world, ids[i - 1], path, NULL, NULL, &hit) == CN_OK);
        CHECK_AT_MOST(first.fraction, hit.fraction + CAST_TOLERANCE);
    }
}

static bool bounds_overlap(const cn_Bounds* a, const cn_Bounds* b) {
    return a->min.x < b->max.x && b->min.x < a->max.x && a->min.y < b->max.y && b->min.y < a->max.y &&
           a->min.z < b->max.z && b->min.z < a->max.z;
}

static void overlap_bounds(cn_World* world, const cn_Bounds* box) {
    const cn_BodyId* found;
    uint32_t count;
    if (cn_world_overlap_bounds(world, box, &EVERYTHING, &found, &count) != CN_OK) return;
    cn_BodyId ids[MOST_BODIES];
    for (uint32_t i = list_findable(world, ids); i > 0; i--) {
        cn_Bounds bounds;
        REQUIRE(cn_body_bounds(world, ids[i - 1], &bounds) == CN_OK);
        uint32_t place = 0;
        while (place < count && found[place] != ids[i - 1]) place++;
        if (bounds_overlap(box, &bounds)) CHECK(place < count);
    }
}

static void read_one_of_each(Random* random, cn_World* world, const Position* place) {
    cn_BodyId body = wild_id(random, world, cn_world_bodies);
    bool live = cn_body_state(world, body) != NULL;
    uint32_t hash[2];
    CHECK_EQUAL(cn_body_hash(world, body, hash), live ? CN_OK : CN_UNKNOWN_BODY);
    CHECK((cn_body_token(world, body) != 0) == live && (cn_body_shape(world, body) != NULL) == live);
    CHECK(in_range(cn_body_mass(world, body), 0, live ? DBL_MAX : 0));
    CHECK(live || (!cn_body_awake(world, body) && cn_body_joints(world, body, NULL, 0) == 0));
    Vec3 velocity;
    if (cn_body_velocity_at(world, body, place, &velocity) == CN_OK) CHECK(!isnan(vec3d_length(vec3_widen(velocity))));
    double pose[7] = {0};
    float alpha = (float)random_between(random, 0, 1);
    cn_bodies_read_poses(world, &body, 1, alpha, pose);
    cn_vehicle_wheel_pose(world, wild_id(random, world, cn_world_parts), body % 8, alpha, pose);
    for (int32_t i = 0; i < COUNT_OF(pose); i++) CHECK(isfinite(pose[i]));
    cn_Spacing spacing = {0};
    cn_vehicle_spacing(world, wild_id(random, world, cn_world_parts), body, &spacing);
    CHECK(spacing.gap >= 0 && spacing.headway >= 0 && spacing.time_to_collision >= 0);

    double height = 0;
    cn_water_heights(world, wild_id(random, world, cn_world_parts), place, 1, -alpha, &height);
    CHECK(isfinite(height));
    if (cn_world_gravity_at(world, place, &velocity) == CN_OK) CHECK(vec3_within(velocity, FLT_MAX));

    double force[3] = {0};
    cn_bodies_read_contact_forces(world, &body, 1, force);
    CHECK(isfinite(force[0] + force[1] + force[2]));
    cn_Ray ray = {.origin = vec3_widen(wild_vector(random, 1))};
    ray.travel = vec3_widen(wild_vector(random, 5));
    cn_Hit hit;
    cn_Result result = cn_body_cast_rays(world, body, &ray, 1, &EVERYTHING, &hit);
    CHECK((result == CN_UNKNOWN_BODY) == !live);
    if (result == CN_OK) check_hit(&hit);

    cn_JointId joint = wild_id(random, world, cn_world_joints);
    cn_JointState state;
    CHECK_EQUAL(cn_joint_state(world, joint, &state), cn_joint_token(world, joint) != 0 ? CN_OK : CN_UNKNOWN_JOINT);
    double measures[2] = {0};
    cn_joint_measure(world, joint, (uint32_t)random_below(random, CN_AXIS_COUNT + 1), measures);
    CHECK(!isnan(measures[0]) && !isnan(measures[1]));
}

// They are NaN just where the C library's are.
static void call_exact_functions(Random* random) {
    double x = awkward_number(random, 1);
    double y = awkward_number(random, 1);
    const double answers[][2] = {{cn_exact_sin(x), sin(x)},
                                 {cn_exact_cos(x), cos(x)},
                                 {cn_exact_atan2(y, x), atan2(y, x)},
                                 {cn_exact_exp(x), exp(x)},
                                 {cn_exact_log(x), log(x)}};
    for (int32_t i = 0; i < COUNT_OF(answers); i++) CHECK(!isnan(answers[i][0]) == !isnan(answers[i][1]));
    if (!isfinite(x) || !isfinite(y)) return;
    CHECK(!isnan(cn_exact_pow(x, y)) == !isnan(pow(x, y)) && in_range(cn_exact_random(x, y), 0, 1));
}

void wild_query(Random* random, cn_World* world, cn_Shape* const shapes[SET_SIZE]) {
    int32_t kind = random_below(random, 5);
    const cn_Shape* shape = random_chance(random, 0.5) ? NULL : shapes[random_below(random, SET_SIZE)];
    Position place = wild_position(random, world);
    Vec3d travel = vec3_widen(wild_vector(random, 5));
    const cn_BodyId* ids;
    uint32_t count;
    cn_Hit hit;
    if (kind < 2) {
        cast(random, world, shape, &(cn_Ray){vec3d_add_scaled(place, travel, -0.5), travel});
    } else if (kind == 2) {
        overlap_bounds(world, &(cn_Bounds){place, vec3d_add(place, vec3d_abs(travel))});
    } else if (kind == 3) {
        if (cn_world_closest_point(world, &place, fabs(travel.x), NULL, &hit) == CN_OK) check_hit(&hit);
        if (cn_world_overlap(world, &place, shape, &QUAT_IDENTITY, NULL, &ids, &count) != CN_OK) return;
        for (uint32_t i = 1; i < count; i++) CHECK(ids[i - 1] < ids[i]);
    } else {
        read_one_of_each(random, world, &place);
        call_exact_functions(random);
    }
}
