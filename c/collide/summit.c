#include "collide/summit.h"

#include "shapes/triangle_shape.h"

// In slops, and as a slope. A triangle counts as being at the point if it comes within NEAR_SLOPS. It may rise by as
// much, and by LEVEL_SLOPE, since the normal of a curved shape comes from a search. Without that allowance a real ridge
// could be dropped, and a body that rests on it would fall for a step.
// Test: physics/fine-ground "that has settled never falls or is kicked".
#define NEAR_SLOPS 0.1F
#define LEVEL_SLOPE 0.002F

typedef struct SummitTest {
    Wide3 point, normal;
    F4 tolerance;
} SummitTest;

static bool stays_below(void* context, const TriangleGroup* group) {
    const SummitTest* test = context;
    const Wide3* corners[] = {&group->a, &group->b, &group->c, &group->a};
    Wide3 up = triangle_normals(group->a, group->b, group->c);
    Mask near = f4_abs(wide3_dot(up, wide3_sub(group->a, test->point))) < test->tolerance;
    Mask rises = i4(0);
    for (int32_t i = 0; i < 3; i++) {
        Wide3 offset = wide3_sub(*corners[i], test->point);
        Wide3 outward = wide3_cross(wide3_sub(*corners[i + 1], *corners[i]), up);
        near &= -wide3_dot(outward, offset) < test->tolerance * wide3_length(outward);
        rises |= wide3_dot(test->normal, offset) > test->tolerance + LEVEL_SLOPE * wide3_length(offset);
    }
    return (mask_bits(near & rises) & group->lanes) == 0;
}

bool surface_has_summit(const Shape* surface, Vec3 point, Vec3 normal, float slop) {
    SummitTest test = {wide3(point), wide3(normal), f4(NEAR_SLOPS * slop)};
    Box box = box_padded((Box){row_from_vec3(point), row_from_vec3(point)}, NEAR_SLOPS * slop);
    return surface_visit_groups(surface, &box, stays_below, &test);
}
