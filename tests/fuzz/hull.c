// Any cloud gives a sound hull that holds it, or a refusal that fits.
#include <stdlib.h>

#include "awkward.h"
#include "support/clouds.h"
#include "support/harness.h"
#include "support/hull_check.h"
#include "support/saved_shapes.h"
#include "targets.h"
#include "trials.h"

// A cloud that is refused for a line lies within this share of its length of one, beyond rounding.
#define LINE_WIDTH 2e-5

typedef struct Spread {
    double length, width;
} Spread;

static Vec3d farthest_from(const float* points, int32_t count, Vec3d from) {
    Vec3d farthest = from;
    for (int32_t i = 0; i < count; i++) {
        Vec3d p = cloud_point(points, i);
        if (vec3d_length(vec3d_sub(p, from)) > vec3d_length(vec3d_sub(farthest, from))) farthest = p;
    }
    return farthest;
}

static Spread spread_of(const float* points, int32_t count) {
    Vec3d tail = farthest_from(points, count, cloud_point(points, 0));
    Vec3d axis = vec3d_sub(farthest_from(points, count, tail), tail);
    Spread spread = {vec3d_length(axis), 0};
    for (int32_t i = 0; i < count && spread.length > 0; i++) {
        double area = vec3d_length(vec3d_cross(vec3d_sub(cloud_point(points, i), tail), axis));
        spread.width = max_d(spread.width, area / spread.length);
    }
    return spread;
}

static void check_shape(const Shape* shape) {
    CHECK(shape->inner_radius > 0 && shape->volume > 0);
    CHECK(shape->unit_inertia.x > 0 && shape->unit_inertia.y > 0 && shape->unit_inertia.z > 0);
    check_shape_survives_saving(shape);
}

static Shape* round_off(Random* random, const Shape* sharp, const float* points, int32_t count, double rounding) {
    float round = (float)min_d(sharp->inner_radius * random_scale(random, 1e-7, 10), CN_MAX_SIZE);
    Shape* shape = NULL;
    REQUIRE(cn_shape_hull(points, (uint32_t)count, round, &shape) == CN_OK);
    check_shape(shape);
    CHECK_AT_MOST(shape->radius, round);
    CHECK_AT_MOST(shape->core_radius + shape->radius, 2 * sharp->core_radius + rounding);
    return shape;
}

bool fuzz_hull(Random* random) {
    int32_t room = (int32_t)random_scale(random, 8, random_chance(random, 0.1) ? 1000 : 60);
    int32_t count = random_chance(random, 0.2) ? 1 + random_below(random, room) : room;
    float* points = awkward_points(random, room);
    double largest = largest_of(points, 3 * count);
    double rounding = ROUNDINGS * FLT_EPSILON * largest;
    describe_case("%d points within %g", count, largest);
    Shape* shape = NULL;
    cn_Result result = cn_shape_hull(points, (uint32_t)count, 0, &shape);
    Spread spread = spread_of(points, count);
    if (largest > CN_MAX_SIZE) {
        CHECK_EQUAL(result, CN_INVALID_ARGUMENT);
    } else if (result == CN_INVALID_ARGUMENT) {
        CHECK_AT_MOST(spread.length, 2 * CN_MIN_SIZE);
    } else if (result != CN_OK) {
        CHECK_EQUAL(result, CN_DEGENERATE_SHAPE);
        CHECK_AT_MOST(spread.width, LINE_WIDTH * spread.length + rounding);
    } else {
        check_hull(shape->hull, rounding);
        check_shape(shape);
        double loss = count > HULL_MAX_VERTICES / 2 ? SIMPLIFIED_LOSS : SHARP_EDGE_LOSS;
        check_holds_cloud(shape, points, count, rounding + loss * spread.length);
        Shape* rounded = random_chance(random, 0.4) ? round_off(random, shape, points, count, rounding) : NULL;
        if (random_chance(random, 0.2)) try_shape(random, rounded != NULL ? rounded : shape);
        if (rounded != NULL) cn_shape_release(rounded);
        cn_shape_release(shape);
    }
    free(points);
    return result == CN_OK;
}
