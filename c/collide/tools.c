// Edits of a shape by another.
#define CN_OPTIMIZE_FOR_SIZE

#include "collide/sdf_edit.h"
#include "shapes/edits/voxels.h"
#include "shapes/kinds.h"

static cn_Result stamped(Shape* source, const Shape* tool, const cn_Vec3* position, const cn_Quat* rotation, bool joins,
                         Shape** shape) {
    Quat unit = rotation != NULL ? *rotation : QUAT_IDENTITY;
    if (!arg_holds(vec3_within(*position, CN_MAX_SIZE), "position", "is out of range") ||
        !arg_holds(quat_normalize(&unit), "rotation", "must be finite and not zero"))
        return CN_INVALID_ARGUMENT;
    if (tool->rest_mesh != NULL) return CN_WRONG_SHAPE;
    if (source->sdf != NULL) return sdf_stamped(source, tool, *position, unit, joins, shape);
    if (!arg_holds(shape_is_voxels(source), "shape", "must be voxels that are not scaled, or a distance field"))
        return CN_INVALID_ARGUMENT;
    return voxels_stamped(source, tool, *position, unit, joins, shape);
}

cn_Result cn_shape_carved(cn_Shape* source, const cn_Shape* tool, const cn_Vec3* position, const cn_Quat* rotation,
                          cn_Shape** shape) {
    return stamped(source, tool, position, rotation, false, shape);
}

cn_Result cn_shape_joined(cn_Shape* source, const cn_Shape* tool, const cn_Vec3* position, const cn_Quat* rotation,
                          cn_Shape** shape) {
    return stamped(source, tool, position, rotation, true, shape);
}
