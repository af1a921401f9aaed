#include "shapes/surface_data.h"

cn_ShapeKind cn_shape_kind(const cn_Shape* shape) {
    if (shape->surface != NULL && shape->surface->original != NULL) return CN_SHAPE_SCALED;
    switch (shape->kind) {
    case SHAPE_SPHERE:
        return CN_SHAPE_SPHERE;
    case SHAPE_CAPSULE:
        return CN_SHAPE_CAPSULE;
    case SHAPE_BOX:
        return CN_SHAPE_BOX;
    case SHAPE_HULL:
        return CN_SHAPE_CONVEX_HULL;
    case SHAPE_CONE:
        return shape->sizes[1] == shape->sizes[2] ? CN_SHAPE_CYLINDER : CN_SHAPE_CONE;
    case SHAPE_STRETCHED:
        return CN_SHAPE_SCALED;
    case SHAPE_PLANE:
        return CN_SHAPE_PLANE;
    case SHAPE_MESH:
        return CN_SHAPE_MESH;
    case SHAPE_HEIGHT_FIELD:
        return CN_SHAPE_HEIGHT_FIELD;
    case SHAPE_COMPOUND:
        break;
    }
    return CN_SHAPE_COMPOUND;
}
