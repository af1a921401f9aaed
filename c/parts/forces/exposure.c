#define CN_OPTIMIZE_FOR_SIZE

#include "parts/forces/exposure.h"

double body_exposure(const World* world, int32_t slot, uint32_t per, Vec3d direction) {
    if (per != CN_PER_AREA) return per == CN_PER_MASS ? world->bodies.records.data[slot].mass : 1;
    Mat3 rotation = mat3_from_quat(world->bodies.states.data[slot].rotation);
    const Shape* shape = world->bodies.shapes.data[slot];
    return shape_class(shape)->silhouette(shape, mat3_transpose_mul_wide(&rotation, vec3d_normalize(direction)));
}
