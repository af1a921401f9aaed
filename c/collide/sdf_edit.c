// Carves a tool out of a distance field, or joins it on: the new distance is max(old, -tool) or min(old, tool).
#include "collide/sdf_edit.h"

#include "collide/gap.h"
#include "collide/leaves.h"
#include "shapes/sdf/building.h"

typedef struct Edit {
    const Shape* tool;
    Transform to_tool; // From the grid, in the shapes' units.
    float cell;
    bool joins;
} Edit;

// The signed distance from a solid that is no compound.
static float distance_from(const Shape* solid, Vec3 point) {
    if (solid->sdf != NULL) return sdf_sample(solid->sdf, row_from_vec3(point)).distance;
    if (core_is_own_box(solid)) {
        Vec3 beyond = vec3_sub(vec3_abs(point), solid->half_extents);
        float inside = min_f(max_f(beyond.x, max_f(beyond.y, beyond.z)), 0);
        return vec3_length(vec3_max(beyond, vec3(0, 0, 0))) + inside - solid->radius;
    }
    return gap_to_point(solid, point).distance;
}

static float distance_from_tool(const Edit* edit, Vec3 point) {
    const Compound* compound = edit->tool->compound;
    if (compound == NULL) return distance_from(edit->tool, point);
    float least = FLT_MAX;
    Box box = box_padded((Box){row_from_vec3(point), row_from_vec3(point)}, SDF_BAND * edit->cell);
    LeafWalk walk;
    leaf_walk_begin(&walk, compound, &box);
    for (int32_t i = leaf_walk_next(&walk); i != NONE; i = leaf_walk_next(&walk)) {
        const Leaf* leaf = compound_leaf(compound, i);
        least = min_f(least, distance_from(leaf->shape, transform_point_back(&leaf->pose, point)));
    }
    return least;
}

static int32_t sample_edit(const void* context, I4 at, int32_t old) {
    const Edit* edit = context;
    if (old == (edit->joins ? -SDF_FAR : SDF_FAR)) return old;
    Vec3 point = transform_point(&edit->to_tool, vec3_from_row(__builtin_convertvector(at, F4) * edit->cell));
    float distance = distance_from_tool(edit, point) / edit->cell;
    int32_t sample = sdf_quantize(edit->joins ? distance : -distance);
    return (sample < old) == edit->joins ? sample : old;
}

cn_Result sdf_stamped(const Shape* source, const Shape* tool, Vec3 position, Quat rotation, bool joins, Shape** shape) {
    if (!arg_holds(shape_is_solid(tool), "tool", "must have no mesh, height field or plane"))
        return CN_INVALID_ARGUMENT;
    const Sdf* sdf = source->sdf;
    Transform pose = {mat3_from_quat(rotation), vec3_sub(position, sdf->origin)};
    pose.origin = transform_point(&pose, tool->centroid);
    Box box = shape_box_at(tool, &pose);
    box = (Box){box.low / sdf->cell, box.high / sdf->cell};
    // Carving changes nothing far from the solid, however large the tool is.
    if (!joins) box = (Box){f4_max(box.low, sdf->root->box.low), f4_min(box.high, sdf->root->box.high)};
    box = box_padded(box, SDF_BAND);
    F4 most = f4(BRICK_CELLS << SDF_MAX_LEVEL);
    SdfSource edited = {sample_edit, &(Edit){tool, transform_inverse(&pose), sdf->cell, joins},
                        __builtin_convertvector(f4_clamp(box.low, -most, most), I4),
                        __builtin_convertvector(f4_clamp(box.high, -most, most), I4)};
    F4 size = box.high - box.low;
    if (!arg_holds(!joins || size[0] * size[1] * size[2] <= CN_MAX_SDF_SAMPLES, "tool", "covers too many cells"))
        return CN_INVALID_ARGUMENT;
    return sdf_build(sdf->root, &edited, (SdfFrame){sdf->cell, sdf->origin, &source->centroid}, shape);
}
