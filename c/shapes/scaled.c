#define CN_OPTIMIZE_FOR_SIZE

#include "shapes/assemblies.h"
#include "shapes/kinds.h"
#include "shapes/material.h"

// The scale S as a leaf that is turned by R sees it: Rᵀ S R. Written as s I + Rᵀ (S - s I) R, where s is the factor
// that is least in size, it is exact for a uniform scale. What is left of the rounding of R is dropped.
static Mat3 scale_in_leaf(const Mat3* rotation, Vec3 scale) {
    double least = fabsf(scale.x) < fabsf(scale.y) ? scale.x : scale.y;
    least = fabs(least) < fabsf(scale.z) ? least : scale.z;
    Vec3d rest = vec3d(scale.x - least, scale.y - least, scale.z - least);
    Vec3d axes[] = {vec3_widen(rotation->x), vec3_widen(rotation->y), vec3_widen(rotation->z)};
    double m[3][3];
    for (int32_t i = 0; i < 3; i++) {
        Vec3d stretched = vec3d(rest.x * axes[i].x, rest.y * axes[i].y, rest.z * axes[i].z);
        for (int32_t j = 0; j < 3; j++) m[i][j] = vec3d_dot(stretched, axes[j]) + (i == j ? least : 0);
    }
    Vec3 columns[3];
    for (int32_t i = 0; i < 3; i++) {
        for (int32_t j = 0; j < 3; j++) {
            if (i != j && fabs(m[i][j]) <= 4 * FLT_EPSILON * min_d(fabs(m[i][i]), fabs(m[j][j]))) m[i][j] = 0;
        }
        columns[i] = vec3d_round(vec3d(m[i][0], m[i][1], m[i][2]));
    }
    return (Mat3){columns[0], columns[1], columns[2]};
}

// The rotation of a plane after a map. Its x and z axes still lie in it, and its y axis still points to its outside.
static Mat3d plane_rotation(const Mat3d* map, const Mat3d* rotation) {
    Mat3d image = mat3d_product(map, rotation);
    Vec3d normal = vec3d_normalize(vec3d_cross(image.z, image.x));
    if (mat3d_determinant(map) < 0) normal = vec3d_scale(normal, -1);
    Vec3d x = vec3d_normalize(image.x);
    return (Mat3d){x, normal, vec3d_cross(x, normal)};
}

// The last leaf that was mapped, since those of a compound are often alike.
typedef struct MappedLeaf {
    const Shape* source;
    Mat3 map;
    Shape* shape;
    Quat turn;
} MappedLeaf;

static cn_Result map_shape(Shape* source, const Mat3* map, MappedLeaf* last) {
    if (last->shape != NULL && source == last->source && vec3_is_zero(vec3_sub(map->x, last->map.x)) &&
        vec3_is_zero(vec3_sub(map->y, last->map.y)) && vec3_is_zero(vec3_sub(map->z, last->map.z))) {
        return CN_OK;
    }
    if (last->shape != NULL) cn_shape_release(last->shape);
    *last = (MappedLeaf){source, *map, NULL, QUAT_IDENTITY};
    return shape_class(source)->mapped(source, map, &last->turn, &last->shape);
}

// Each leaf is mapped about its own origin, and that origin goes where the scale takes it.
static cn_Result scale_leaves(const Compound* compound, Vec3 centroid, const Mat3* scale, Shape** shape) {
    int32_t count = compound->leaf_count;
    if (count > CN_MAX_CHILDREN) return refuse_shape();
    CompoundDraft draft;
    if (!compound_begin(&draft, count)) return CN_OUT_OF_MEMORY;
    Mat3d map = mat3_widen(scale);
    MappedLeaf last = {0};
    cn_Result result = CN_OK;
    for (int32_t i = 0; i < count; i++) {
        Leaf leaf = *compound_nth_leaf(compound, i);
        // The indices of a paged compound have gaps, which a flat one may not have.
        if (compound_is_paged(compound)) leaf.child = i;
        Mat3d rotation = mat3_widen(&leaf.pose.rotation);
        Vec3d origin = vec3d_sub(position_add(vec3_widen(centroid), leaf.pose.origin),
                                 mat3d_mul(&rotation, vec3_widen(leaf.shape->centroid)));
        if (leaf.shape->kind == SHAPE_PLANE) {
            rotation = plane_rotation(&map, &rotation);
        } else {
            Mat3 own = scale_in_leaf(&leaf.pose.rotation, vec3(scale->x.x, scale->y.y, scale->z.z));
            result = map_shape(leaf.shape, &own, &last);
            if (result != CN_OK) break;
            Mat3 turn = mat3_from_quat(last.turn);
            Mat3d exact = mat3_widen(&turn);
            rotation = mat3d_product(&rotation, &exact);
            leaf.shape = last.shape;
        }
        material_redirect(&leaf.material, scale);
        compound_add(&draft, &leaf, &rotation,
                     vec3d_add(mat3d_mul(&map, origin), mat3d_mul(&rotation, vec3_widen(leaf.shape->centroid))));
    }
    if (last.shape != NULL) cn_shape_release(last.shape);
    return compound_finish(&draft, result, shape);
}

static bool factor_is_valid(const char* name, float factor) {
    return arg_in_range(name, fabsf(factor), CN_MIN_SIZE / CN_MAX_SIZE, CN_MAX_SIZE / CN_MIN_SIZE);
}

cn_Result cn_shape_scaled(cn_Shape* source, float sx, float sy, float sz, cn_Shape** shape) {
    if (!factor_is_valid("sx", sx) || !factor_is_valid("sy", sy) || !factor_is_valid("sz", sz))
        return CN_INVALID_ARGUMENT;
    if (source->rest_mesh != NULL) return CN_WRONG_SHAPE;
    if ((sx == 1 && sy == 1 && sz == 1) || (source->kind == SHAPE_PLANE && sy > 0)) {
        cn_shape_retain(source);
        *shape = source;
        return CN_OK;
    }
    Mat3 scale = {{sx, 0, 0}, {0, sy, 0}, {0, 0, sz}};
    if (shape_class(source)->mapped != NULL) return shape_class(source)->mapped(source, &scale, NULL, shape);
    if (source->kind == SHAPE_COMPOUND) {
        return scale_leaves(source->compound, source->centroid, &scale, shape);
    }
    // Only a compound can hold a plane upside down.
    Leaf plane = {.shape = source, .pose.rotation = mat3_from_quat(QUAT_IDENTITY), .layer = NONE};
    return scale_leaves(&(Compound){.leaves = &plane, .leaf_count = 1}, source->centroid, &scale, shape);
}
