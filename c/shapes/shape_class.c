#include "shapes/shape_class.h"

const ShapeClass* const SHAPE_CLASSES[SHAPE_KIND_COUNT] = {
    [SHAPE_SPHERE] = &SPHERE_CLASS,
    [SHAPE_CAPSULE] = &CAPSULE_CLASS,
    [SHAPE_BOX] = &BOX_CLASS,
    [SHAPE_HULL] = &HULL_CLASS,
    [SHAPE_CONE] = &CONE_CLASS,
    [SHAPE_STRETCHED] = &STRETCHED_CLASS,
    [SHAPE_PLANE] = &PLANE_CLASS,
    [SHAPE_MESH] = &MESH_CLASS,
    [SHAPE_HEIGHT_FIELD] = &HEIGHT_FIELD_CLASS,
    [SHAPE_COMPOUND] = &COMPOUND_CLASS,
    [SHAPE_ELLIPSOID] = &ELLIPSOID_CLASS,
    [SHAPE_SDF] = &SDF_CLASS,
    [SHAPE_DEFORMABLE] = &DEFORMABLE_CLASS,
};

const ShapeClass* shape_class_stored_as(uint32_t number) {
    for (int32_t kind = 0; kind < SHAPE_KIND_COUNT; kind++) {
        if (SHAPE_CLASSES[kind]->stored_number == number) return SHAPE_CLASSES[kind];
    }
    return NULL;
}
