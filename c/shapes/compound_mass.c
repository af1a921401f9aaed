#define CN_OPTIMIZE_FOR_SIZE

#include "shapes/assemblies.h"
#include "shapes/edits/pages.h"
#include "shapes/kinds.h"

// Along a principal axis the mean x² is (Iy + Iz - Ix) / 2.
void moments_add_leaf(Moments* sum, const Leaf* leaf, Vec3d center, double mass) {
    Mat3 principal = mat3_from_quat(leaf->shape->inertia_rotation);
    Mat3d inner = mat3_widen(&principal);
    Mat3d outer = mat3_widen(&leaf->pose.rotation);
    Mat3d axes = mat3d_product(&outer, &inner);
    Vec3d moments = vec3_widen(leaf->shape->unit_inertia);
    moments_add_product(sum, axes.x, axes.x, mass * (moments.y + moments.z - moments.x) / 2);
    moments_add_product(sum, axes.y, axes.y, mass * (moments.z + moments.x - moments.y) / 2);
    moments_add_product(sum, axes.z, axes.z, mass * (moments.x + moments.y - moments.z) / 2);
    Vec3d offset = vec3d_sub(vec3_widen(leaf->pose.origin), center);
    moments_add_product(sum, offset, offset, mass);
}

static double leaf_mass(const Leaf* leaf, float density, bool uniform) {
    return leaf->shape->volume * (uniform || leaf->density == 0 ? density : leaf->density);
}

static MassProperties weigh(const Shape* shape, float density, bool uniform) {
    const Compound* compound = shape->compound;
    MassProperties whole = {.inertia_rotation = QUAT_IDENTITY};
    Vec3d moment = vec3d(0, 0, 0);
    for (int32_t i = 0; i < compound->leaf_count; i++) {
        double mass = leaf_mass(&compound->leaves[i], density, uniform);
        whole.mass += mass;
        moment = vec3d_add_scaled(moment, vec3_widen(compound->leaves[i].pose.origin), mass);
    }
    if (whole.mass == 0) return whole;
    Vec3d center = vec3d_scale(moment, 1 / whole.mass);
    whole.center = vec3d_round(position_add(center, shape->centroid));
    Moments sum = {.volume = whole.mass};
    for (int32_t i = 0; i < compound->leaf_count; i++) {
        moments_add_leaf(&sum, &compound->leaves[i], center, leaf_mass(&compound->leaves[i], density, uniform));
    }
    Shape solid = {0};
    shape_weigh(&solid, sum);
    whole.unit_inertia = solid.unit_inertia;
    whole.inertia_rotation = solid.inertia_rotation;
    return whole;
}

void shape_weigh_compound(Shape* shape) {
    MassProperties whole = weigh(shape, 1, true);
    shape->volume = whole.mass;
    shape->unit_inertia = whole.unit_inertia;
    shape->inertia_rotation = whole.inertia_rotation;
}

MassProperties compound_weigh(const Shape* shape, float density) {
    if (compound_is_paged(shape->compound)) return pages_weigh(shape, density);
    if (shape->compound->has_densities) return weigh(shape, density, false);
    return (MassProperties){shape->volume * density, shape->centroid, shape->unit_inertia, shape->inertia_rotation};
}
