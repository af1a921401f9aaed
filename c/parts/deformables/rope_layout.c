// Where a new rope's points are.
#define CN_OPTIMIZE_FOR_SIZE

#include "math/vector_double.h"
#include "parts/deformables/deformable_kinds.h"

// Bisections, which leave less than a float's rounding.
#define HALVINGS 40

double polyline_length(const Position* points, uint32_t count) {
    double length = 0;
    for (uint32_t i = 1; i < count; i++) length += vec3d_length(vec3d_sub(points[i], points[i - 1]));
    return length;
}

static void lay_along(const Position* given, uint32_t count, int32_t segments, Vec3* points) {
    double step = polyline_length(given, count) / segments;
    double passed = 0;
    for (int32_t i = 0, k = 0; i <= segments; i++) {
        for (; k + 2 < (int32_t)count && passed + polyline_length(&given[k], 2) < i * step; k++)
            passed += polyline_length(&given[k], 2);
        double share = clamp_d((i * step - passed) / (polyline_length(&given[k], 2) + DBL_MIN), 0, 1);
        points[i] =
            vec3d_round(vec3d_add_scaled(vec3d_sub(given[k], given[0]), vec3d_sub(given[k + 1], given[k]), share));
    }
}

// In a hanging chain, link i runs along its tension (H, V + i), in units of a link's weight.
static Vec3d link_direction(double level, double upward, int32_t i) {
    return vec3d_normalize(vec3d(level, upward + i, 0));
}

// Where the chain ends, in links, with the V at which it ends at the right height. The height rises with V.
static Vec3d chain_end(double level, double rise, int32_t segments, double* upward) {
    double reach = 1e4 * (level + segments);
    Vec3d end = {0};
    *upward = 0;
    for (int32_t round = 0; round < HALVINGS + 14; round++) {
        end = vec3d(0, 0, 0);
        for (int32_t i = 0; i < segments; i++) end = vec3d_add(end, link_direction(level, *upward, i));
        reach /= 2;
        *upward += end.y < rise ? reach : -reach;
    }
    return end;
}

// The span grows with H, which is found by bisection of its logarithm. A rope that is doubled upright has no exact
// shape, so what is left over is spread along it.
static void hang(Vec3d span, Vec3 up, double link, int32_t segments, Vec3* points) {
    double rise = vec3d_dot(span, vec3_widen(up));
    Vec3d across = vec3d_add_scaled(span, vec3_widen(up), -rise);
    double low = 1e-6;
    double high = 1e6 * segments;
    double upward = 0;
    for (int32_t round = 0; round < HALVINGS; round++) {
        double level = sqrt(low * high);
        *(chain_end(level, rise / link, segments, &upward).x * link < vec3d_length(across) ? &low : &high) = level;
    }
    chain_end(low, rise / link, segments, &upward);
    Vec3 side;
    Vec3 other;
    vec3_tangents(up, &side, &other);
    across = vec3_widen(vec3_normalize_or(vec3d_round(across), side));
    Vec3d at = {0};
    points[0] = vec3(0, 0, 0);
    for (int32_t i = 0; i < segments; i++) {
        Vec3d direction = link_direction(low, upward, i);
        at = vec3d_add_scaled(vec3d_add_scaled(at, across, link * direction.x), vec3_widen(up), link * direction.y);
        points[i + 1] = vec3d_round(at);
    }
    for (int32_t i = 1; i <= segments; i++)
        points[i] = vec3_add_scaled(points[i], vec3d_round(vec3d_sub(span, at)), (float)i / (float)segments);
}

void rope_lay(const World* world, const Position* given, uint32_t count, double length, int32_t segments,
              Vec3* points) {
    Vec3d span = vec3d_sub(given[1], given[0]);
    if (count > 2 || segments == 1 || length <= vec3d_length(span) * (1 + 4 * FLT_EPSILON)) {
        lay_along(given, count, segments, points);
    } else {
        hang(span, vec3_normalize_or(vec3_neg(world->settings.gravity), vec3(0, 1, 0)), length / segments, segments,
             points);
    }
}
