#define CN_OPTIMIZE_FOR_SPEED

#include "collide/triangle_line.h"

#include "collide/pairings.h"
#include "shapes/triangle_shape.h"

bool clip_line_to_triangle(const CollideInput* input, Segment line, uint32_t crests, Manifold* manifold) {
    const Hull* triangle = input->a->hull;
    Vec3 normal = hull_normal(triangle, 0);
    manifold_begin(manifold, normal);
    WideSegment sides = triangle_sides(triangle);
    Wide3 outward = wide3_cross(sides.span, wide3(normal));
    Mask is_crest = (i4((int32_t)crests) & (I4){1, 2, 4, 4}) != i4(0);
    // Under a valley there is a wedge that is over neither triangle, and an end may have sunk into it.
    F4 widening = input->slop * f4_select(is_crest, f4(WIDENING_SLOPS), f4(1));
    F4 offsets = wide3_dot(outward, sides.start) + widening * wide3_length(outward);
    F4 start = wide3_dot(outward, wide3(line.start)) - offsets;
    F4 end = wide3_dot(outward, wide3(line.end)) - offsets;
    if (mask_bits((start > f4(0)) & (end > f4(0))) != 0) return false;

    F4 crossings = start / (start - end);
    F4 entries = f4_keep(start > f4(0), crossings);
    F4 exits = f4_select(end > f4(0), crossings, f4(1));
    float enter = f4_greatest(entries);
    float leave = f4_least(exits);
    if (enter > leave) return false;
    const float cuts[] = {enter, leave};
    const bool wanted[] = {enter == f4_greatest(f4_keep(is_crest, entries)),
                           leave == f4_least(f4_select(is_crest, exits, f4(1)))};
    for (uint32_t i = 0; i < 2; i++) {
        Vec3 core = segment_at(line, cuts[i]);
        if (wanted[i])
            manifold_offer_cores(manifold, input, core, vec3_dot(normal, core) - hull_offset(triangle, 0), i);
    }
    return true;
}
