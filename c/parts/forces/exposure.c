#define CN_OPTIMIZE_FOR_SIZE

#include "parts/forces/exposure.h"

#include "parts/forces/point_fields.h"
#include "shapes/compound.h"

double body_exposure(const World* world, int32_t slot, uint32_t per, Vec3d direction) {
    if (per != CN_PER_AREA) return per == CN_PER_MASS ? world->bodies.records.data[slot].mass : 1;
    Mat3 rotation = mat3_from_quat(world->bodies.states.data[slot].rotation);
    const Shape* shape = world->bodies.shapes.data[slot];
    if (shape->rest_mesh != NULL) return deformable_silhouette(world, slot, direction);
    return shape_class(shape)->silhouette(shape, mat3_transpose_mul_wide(&rotation, vec3d_normalize(direction)));
}

static double leaf_silhouette(const Leaf* leaf, Vec3d direction) {
    return shape_class(leaf->shape)->silhouette(leaf->shape, mat3_transpose_mul_wide(&leaf->pose.rotation, direction));
}

Silhouette body_silhouette(const World* world, int32_t slot, Vec3d direction) {
    const Shape* shape = world->bodies.shapes.data[slot];
    Mat3 rotation = mat3_from_quat(world->bodies.states.data[slot].rotation);
    direction = mat3_transpose_mul_wide(&rotation, vec3d_normalize(direction));
    Vec3d lever = vec3_widen(world->bodies.fits.data[slot].offset);
    if (shape->kind != SHAPE_COMPOUND)
        return (Silhouette){shape_class(shape)->silhouette(shape, direction), mat3_mul_wide(&rotation, lever)};
    double area = 0;
    Vec3d moment = {0};
    for (int32_t n = 0; n < shape->compound->leaf_count; n++) {
        const Leaf* leaf = compound_nth_leaf(shape->compound, n);
        double own = leaf_silhouette(leaf, direction);
        area += own;
        moment = vec3d_add_scaled(moment, vec3_widen(leaf->pose.origin), own);
    }
    return (Silhouette){area, mat3_mul_wide(&rotation, area > 0 ? vec3d_add_scaled(lever, moment, 1 / area) : lever)};
}

// A child at the distance d from the axis meets the flow s = √(u² + ω² d²), and gives (linear + quadratic s) A d².
double body_spin_drag(const World* world, int32_t slot, Vec3d lever, Vec3d spin, double speed, double linear,
                      double quadratic) {
    const Shape* shape = world->bodies.shapes.data[slot];
    if (shape->kind != SHAPE_COMPOUND) return 0;
    Mat3 rotation = mat3_from_quat(world->bodies.states.data[slot].rotation);
    Vec3d axis = mat3_transpose_mul_wide(&rotation, vec3d_normalize(spin));
    Vec3d center =
        vec3d_sub(mat3_transpose_mul_wide(&rotation, lever), vec3_widen(world->bodies.fits.data[slot].offset));
    double sum = 0;
    for (int32_t n = 0; n < shape->compound->leaf_count; n++) {
        const Leaf* leaf = compound_nth_leaf(shape->compound, n);
        Vec3d swing = vec3d_cross(axis, vec3d_sub(vec3_widen(leaf->pose.origin), center));
        double square = vec3d_length_squared(swing);
        double flow = sqrt(speed * speed + vec3d_length_squared(spin) * square);
        sum += (linear + quadratic * flow) * leaf_silhouette(leaf, vec3d_normalize(swing)) * square;
    }
    return sum;
}
