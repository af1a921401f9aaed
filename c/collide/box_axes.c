// The fifteen axes of two boxes, three at a time. Lane i of a row belongs to axis i of box A.
#define CN_OPTIMIZE_FOR_SPEED

#include "collide/axes.h"
#include "math/pose.h"

INLINE Vec3 unit_axis(int32_t axis) {
    return vec3_from_row(f4_keep((I4){0, 1, 2, 3} == axis, f4(1)));
}

// The edge along `axis` that is farthest in a direction, in the box's own frame.
INLINE Segment supporting_edge(F4 half, int32_t axis, Vec3 direction) {
    F4 corner = f4_select(row_from_vec3(direction) < f4(0), -half, half);
    Mask along = (I4){0, 1, 2, 3} == axis;
    return (Segment){vec3_from_row(f4_select(along, -half, corner)), vec3_from_row(f4_select(along, half, corner))};
}

void find_box_axes(const CollideInput* input, Axes* axes) {
    const Mat3* rotation = &input->b_in_a.rotation;
    const F4 columns[3] = {row_load(&rotation->x), row_load(&rotation->y), row_load(&rotation->z)};
    const F4 sizes[3] = {f4_abs(columns[0]), f4_abs(columns[1]), f4_abs(columns[2])};
    const F4 unused_lane = {0, 0, 0, FLT_MAX};
    F4 half_a = row_load(&input->a->half_extents);
    F4 half_b = row_load(&input->b->half_extents);
    F4 center = row_from_vec3(input->b_in_a.origin);

    // Along a face normal n, separation = |n · centre| - own half extent - Σ |n · other's axis| other's half extent.
    F4 gaps_a = f4_abs(center) - half_a - (sizes[0] * half_b[0] + sizes[1] * half_b[1] + sizes[2] * half_b[2]);
    F4x4 rows = f4_transpose(columns[0], columns[1], columns[2], f4(0));
    F4 center_in_b = rows.row[0] * center[0] + rows.row[1] * center[1] + rows.row[2] * center[2];
    F4 gaps_b = f4_abs(center_in_b) - half_b -
                (f4_abs(rows.row[0]) * half_a[0] + f4_abs(rows.row[1]) * half_a[1] + f4_abs(rows.row[2]) * half_a[2]);
    gaps_a -= unused_lane;
    gaps_b -= unused_lane;
    float gap_a = f4_greatest(gaps_a);
    float gap_b = f4_greatest(gaps_b);
    Axis face;
    if (gap_b > gap_a + FACE_B_BIAS * input->slop) {
        int32_t j = f4_greatest_lane(gaps_b) % 3;
        bool ahead = center_in_b[j] > 0;
        Vec3 normal = vec3_from_row(ahead ? columns[j] : -columns[j]);
        face = (Axis){AXIS_FACE_B, 0, 2 * j + !ahead, gap_b, normal};
    } else {
        int32_t i = f4_greatest_lane(gaps_a) % 3;
        bool ahead = center[i] >= 0;
        face = (Axis){AXIS_FACE_A, 2 * i + ahead, 0, gap_a, ahead ? unit_axis(i) : vec3_neg(unit_axis(i))};
    }
    axes->face = face;
    axes->best = face;
    if (axes->best.separation >= core_margin(input)) return;

    // The same along each of A's axes crossed with axis j of B, divided by the length of that cross product.
    F4 edge_gaps[3];
    UNROLLED
    for (int32_t j = 0; j < 3; j++) {
        int32_t next = (j + 1) % 3;
        int32_t previous = (j + 2) % 3;
        F4 u = row_yzx(columns[j]);
        F4 v = row_zxy(columns[j]);
        F4 distance = f4_abs(row_zxy(center) * u - row_yzx(center) * v);
        F4 reach_a = row_yzx(half_a) * f4_abs(v) + row_zxy(half_a) * f4_abs(u);
        F4 reach_b = sizes[previous] * half_b[next] + sizes[next] * half_b[previous];
        F4 sine = f4_sqrt(u * u + v * v);
        edge_gaps[j] = f4_select(sine > f4(PARALLEL_EDGE_SINE), (distance - reach_a - reach_b) / sine, f4(-FLT_MAX));
    }
    float gap = f4_greatest(f4_max(f4_max(edge_gaps[0], edge_gaps[1]), edge_gaps[2]));
    if (!(gap > axes->best.separation)) return;
    uint32_t widest =
        (uint32_t)__builtin_ctz(mask_bits(edge_gaps[0] == f4(gap)) | mask_bits(edge_gaps[1] == f4(gap)) << LANES |
                                mask_bits(edge_gaps[2] == f4(gap)) << 2 * LANES);
    Axis* best = &axes->best;
    *best = (Axis){AXIS_EDGES, (int32_t)(widest % LANES), (int32_t)(widest / LANES), gap, {0, 0, 0}};

    Vec3 across = vec3_cross(unit_axis(best->index_a), vec3_from_row(columns[best->index_b]));
    across = vec3_scale(across, copysignf(1, vec3_dot(across, input->b_in_a.origin) + 0.0F));
    best->normal = vec3_normalize_or(across, axes->face.normal);
    if (gap >= core_margin(input)) return;
    axes->edges[0] = supporting_edge(half_a, best->index_a, across);
    Segment edge = supporting_edge(half_b, best->index_b, mat3_transpose_mul(rotation, vec3_neg(across)));
    axes->edges[1] = (Segment){transform_point(&input->b_in_a, edge.start), transform_point(&input->b_in_a, edge.end)};
}
