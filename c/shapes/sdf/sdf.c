// The shape of a field, and what it answers from its triangles.
#define CN_OPTIMIZE_FOR_SIZE

#include "shapes/assemblies.h"
#include "shapes/sdf/building.h"
#include "shapes/surface_data.h"

// A share of a triangle by which rays see it larger, so that none slips through at an edge or a sliver.
// Test: api/sdf "no ray slips".
#define RAY_OVERLAP 2e-3

// The distance from a point of the grid to the farthest vertex, if that is over `best`.
// NOLINTNEXTLINE(misc-no-recursion): at most SDF_MAX_LEVEL deep
static float farthest_from(const SdfNode* node, Vec3 point, float best) {
    if (!sdf_node_is_mixed(node) || node->vertex_count == 0) return best;
    F4 from = row_from_vec3(point);
    if (vec3_length(vec3_from_row(f4_max(node->box.high - from, from - node->box.low))) <= best) return best;
    // Going to the outer children first finds a far vertex early, which rules out most of the rest.
    int32_t outer = (int32_t)mask_bits(node->box.high - from > from - node->box.low);
    for (int32_t i = 0; i < 8; i++) best = farthest_from(node->children[i ^ outer], point, best);
    for (uint32_t i = 0; node->level == 0 && i < node->vertex_count; i++)
        best = max_f(best, vec3_length(vec3_sub(((const SdfBrick*)node)->vertices[i].position, point)));
    return best;
}

static cn_Result measure(Sdf* sdf, const Vec3* centroid, Shape* shape) {
    const SdfNode* root = sdf->root;
    if (!sdf_node_is_mixed(root) || root->least >= 0 || !(root->moments.volume > 0)) return CN_DEGENERATE_SHAPE;
    Moments moments = root->moments;
    double cell = sdf->cell;
    Vec3d center = vec3d_scale(moments.first, 1 / moments.volume);
    moments_add_product(&moments, center, center, -moments.volume);
    moments.volume *= cell * cell * cell;
    for (int32_t i = 0; i < 9; i++) moments.second[i / 3][i % 3] *= cell * cell * cell * cell * cell;
    shape_weigh(shape, moments);
    sdf->center = vec3d_round(vec3d_add_scaled(vec3_widen(sdf->origin), center, cell));
    shape->centroid = centroid != NULL ? *centroid : sdf->center;
    sdf->offset = vec3_sub(sdf->origin, shape->centroid);
    Box box = sdf_tight_box(shape, NULL);
    shape_set_box(shape, &box);
    shape->core_radius = sdf->cell * farthest_from(root, vec3_scale(sdf->offset, -1 / sdf->cell), 0);
    shape->inner_radius = sdf->cell * max_f((float)-root->least / SDF_STEPS, 0.5F);
    shape->content_hash = hash_vector(hash_number(hash_word(root->hash, (uint32_t)root->level), cell), sdf->origin);
    shape->former_hash = shape->content_hash = hash_vector(shape->content_hash, shape->centroid);
    Vec3 inertia = shape->unit_inertia;
    if (!(inertia.x > 0 && inertia.y > 0 && inertia.z > 0)) return CN_DEGENERATE_SHAPE;
    bool fits = sdf->cell >= CN_MIN_SIZE && shape->core_radius <= CN_MAX_SIZE &&
                vec3_within(shape->centroid, CN_MAX_SIZE) && root->triangle_count <= CN_MAX_TRIANGLES;
    return fits ? CN_OK : refuse_shape();
}

cn_Result sdf_publish(SdfNode* root, SdfFrame frame, Shape** shape) {
    Shape draft = {.kind = SHAPE_SDF, .sdf = sdf_create(root)};
    cn_Result result = CN_OUT_OF_MEMORY;
    if (draft.sdf != NULL) {
        draft.sdf->cell = frame.cell;
        draft.sdf->origin = frame.origin;
        result = measure(draft.sdf, frame.centroid, &draft);
    }
    if (result == CN_OK) result = shape_publish(&draft, shape);
    if (result == CN_OK) return CN_OK;
    sdf_node_release(root);
    memory_free(draft.sdf);
    return result;
}

cn_Result sdf_centered(const Shape* shape, Shape** centered) {
    const Sdf* sdf = shape->sdf;
    return sdf_publish(sdf_node_retain(sdf->root), (SdfFrame){sdf->cell, sdf->origin, NULL}, centered);
}

cn_Result sdf_refuse_cell(float cell, float finest, double enough) {
    arg_in_range("cell", cell, finest, enough);
    return CN_INVALID_ARGUMENT;
}

int32_t sdf_inner_points(const Shape* shape, Vec3 points[8]) {
    const SdfNode* root = shape->sdf->root;
    points[0] = shape_inner_point(shape);
    int32_t count = 1;
    for (int32_t i = 0; i < 8 && count < 8; i++) {
        const SdfNode* child = root->children[i];
        if (sdf_node_is_mixed(child) && 4 * child->least <= 3 * root->least &&
            !vec3_is_zero(vec3_sub(child->deepest, root->deepest)))
            points[count++] = sdf_point(shape->sdf, child->deepest);
    }
    return count;
}

static Box own_box(const Sdf* sdf) {
    F4 offset = row_from_vec3(sdf->offset);
    return (Box){offset + sdf->root->box.low * sdf->cell, offset + sdf->root->box.high * sdf->cell};
}

static void visit_all(const Shape* shape, TriangleVisitor* visit, void* context) {
    Box all = own_box(shape->sdf);
    surface_visit_box(shape, &all, visit, context);
}

typedef struct TurnedBox {
    const Mat3* rotation;
    Box box;
} TurnedBox;

static bool add_to_box(void* context, const Triangle* triangle) {
    TurnedBox* turned = context;
    const Vec3* v = triangle->vertices;
    const Mat3* m = turned->rotation;
    turned->box = box_union(turned->box, corner_box(mat3_mul(m, v[0]), mat3_mul(m, v[1]), mat3_mul(m, v[2])));
    return true;
}

Box sdf_tight_box(const Shape* shape, const Mat3* rotation) {
    if (rotation == NULL) return own_box(shape->sdf);
    TurnedBox turned = {rotation, EMPTY_BOX};
    visit_all(shape, add_to_box, &turned);
    return turned.box;
}

static void sdf_extent(const Shape* shape, const Mat3* rotation, Vec3* low, Vec3* high) {
    assembly_extent(shape, rotation, low, high);
    float radius = shape->core_radius * (1 + 8 * FLT_EPSILON);
    *low = vec3_max(*low, vec3(-radius, -radius, -radius));
    *high = vec3_min(*high, vec3(radius, radius, radius));
}

static ShapeHit sdf_nearest(const Shape* shape, Vec3 point, float limit) {
    if (sdf_contains(shape, point)) return (ShapeHit){0, point, {0, 0, 0}, NONE, NONE, NONE};
    return surface_nearest(shape, point, limit);
}

typedef struct RaySearch {
    const Ray* ray;
    RayHit* hit;
    bool found;
} RaySearch;

// After Möller and Trumbore, "Fast, Minimum Storage Ray/Triangle Intersection" (1997).
static float try_ray(void* context, const Triangle* triangle) {
    RaySearch* search = context;
    Vec3d a = vec3_widen(triangle->vertices[0]);
    Vec3d ab = vec3d_sub(vec3_widen(triangle->vertices[1]), a);
    Vec3d ac = vec3d_sub(vec3_widen(triangle->vertices[2]), a);
    Vec3d normal = vec3d_cross(ab, ac);
    Vec3d from = vec3d_sub(search->ray->origin, a);
    Vec3d moment = vec3d_cross(from, search->ray->travel);
    double closing = -vec3d_dot(normal, search->ray->travel);
    double u = vec3d_dot(ac, moment);
    double v = -vec3d_dot(ab, moment);
    double height = vec3d_dot(normal, from);
    if (closing > 0 && min_d(min_d(u, v), closing - u - v) >= -RAY_OVERLAP * closing && height >= 0 &&
        height <= search->hit->fraction * closing) {
        search->hit->fraction = min_d(height / closing, search->hit->fraction);
        search->hit->normal = vec3d_round(vec3d_normalize(normal));
        search->found = true;
    }
    return (float)search->hit->fraction;
}

static bool sdf_ray(const Shape* shape, const Ray* ray, double limit, RayHit* hit) {
    *hit = (RayHit){0, {0, 0, 0}, NONE, NONE, NONE};
    if (sdf_contains(shape, vec3d_round(ray->origin))) return true;
    hit->fraction = limit;
    RaySearch search = {ray, hit, false};
    Box start = box_at(ray->origin);
    sdf_visit_swept(shape, &start, vec3d_round(ray->travel), (float)limit, try_ray, &search);
    return search.found;
}

typedef struct PlaneSums {
    Vec3d up;
    double level;
    double area;
    Immersion under;
} PlaneSums;

static bool add_to_silhouette(void* context, const Triangle* triangle) {
    PlaneSums* sums = context;
    const Vec3* v = triangle->vertices;
    Vec3d normal = vec3d_cross(vec3_widen(vec3_sub(v[1], v[0])), vec3_widen(vec3_sub(v[2], v[0])));
    sums->area += max_d(vec3d_dot(normal, sums->up), 0) / 2;
    return true;
}

// The faces that look along the direction are summed, as if none hid another.
static double sdf_silhouette(const Shape* shape, Vec3d direction) {
    PlaneSums sums = {.up = direction};
    visit_all(shape, add_to_silhouette, &sums);
    return sums.area;
}

// Tetrahedra from a point on the plane to what is under it of each triangle add up to the solid that is under it.
static bool add_to_immersion(void* context, const Triangle* triangle) {
    PlaneSums* sums = context;
    Vec3d apex = vec3d_scale(sums->up, sums->level);
    Vec3d kept[4];
    int32_t count = 0;
    for (int32_t k = 0; k < 3; k++) {
        Vec3d p = vec3d_sub(vec3_widen(triangle->vertices[k]), apex);
        Vec3d q = vec3d_sub(vec3_widen(triangle->vertices[(k + 1) % 3]), apex);
        double from = vec3d_dot(p, sums->up);
        double to = vec3d_dot(q, sums->up);
        if (from < 0) kept[count++] = p;
        if ((from < 0) != (to < 0)) kept[count++] = vec3d_add_scaled(p, vec3d_sub(q, p), from / (from - to));
    }
    for (int32_t k = 2; k < count; k++) {
        double volume = vec3d_dot(kept[0], vec3d_cross(kept[k - 1], kept[k])) / 6;
        Vec3d center = vec3d_add_scaled(apex, vec3d_add(kept[0], vec3d_add(kept[k - 1], kept[k])), 0.25);
        sums->under.volume += volume;
        sums->under.moment = vec3d_add_scaled(sums->under.moment, center, volume);
    }
    return true;
}

static Immersion sdf_immersion(const Shape* shape, Vec3d up, double level) {
    PlaneSums sums = {.up = up, .level = level};
    visit_all(shape, add_to_immersion, &sums);
    return sums.under.volume > 0 ? sums.under : (Immersion){0};
}

static void sdf_triangle_counts(const Shape* shape, uint32_t* vertex_count, uint32_t* triangle_count) {
    *vertex_count = shape->sdf->root->vertex_count;
    *triangle_count = shape->sdf->root->triangle_count;
}

// NOLINTNEXTLINE(misc-no-recursion): at most SDF_MAX_LEVEL deep
void sdf_write_triangles(const Sdf* sdf, const SdfNode* node, uint32_t first, float* vertices, uint32_t* indices) {
    for (int32_t i = 0; i < 8; i++) {
        const SdfNode* child = node->children[i];
        if (!sdf_node_is_mixed(child)) continue;
        sdf_write_triangles(sdf, child, first, vertices, indices);
        first += child->vertex_count;
        indices += 3 * (size_t)child->triangle_count;
    }
    if (node->level > 0) return;
    const SdfBrick* brick = (const SdfBrick*)node;
    for (uint32_t i = 0; i < node->vertex_count; i++) {
        Vec3 p = vec3_add_scaled(sdf->origin, brick->vertices[i].position, sdf->cell);
        memcpy(vertices + 3 * (size_t)(first + i), &p, sizeof p);
    }
    for (uint32_t i = 0; i < 3 * node->triangle_count; i++) indices[i] = first + brick->triangles[i / 3].corners[i % 3];
}

static void sdf_triangles(const Shape* shape, float* vertices, uint32_t* indices) {
    sdf_write_triangles(shape->sdf, shape->sdf->root, 0, vertices, indices);
}

// An even scale shares the samples. Any other map bakes the mapped surface, with cells that shrink as its thinnest
// walls may.
static cn_Result sdf_mapped(Shape* source, const Mat3* map, Quat* turn, Shape** result) {
    if (turn != NULL) *turn = QUAT_IDENTITY;
    const Sdf* sdf = source->sdf;
    if (map_keeps_angles(map) && map->x.x > 0 && map->y.y > 0 && map->z.z > 0)
        return sdf_publish(sdf_node_retain(sdf->root),
                           (SdfFrame){sdf->cell * map->x.x, vec3_scale(sdf->origin, map->x.x), NULL}, result);
    cn_MeshDef mesh = {.vertex_count = sdf->root->vertex_count, .triangle_count = sdf->root->triangle_count};
    Vec3* vertices = memory_allocate(((size_t)mesh.vertex_count + mesh.triangle_count) * sizeof(Vec3));
    if (vertices == NULL) return CN_OUT_OF_MEMORY;
    uint32_t* indices = (uint32_t*)(vertices + mesh.vertex_count);
    sdf_triangles(source, (float*)vertices, indices);
    for (uint32_t i = 0; i < mesh.vertex_count; i++) vertices[i] = mat3_mul(map, vertices[i]);
    mesh.vertices = (const float*)vertices;
    mesh.indices = indices;
    double least;
    double greatest;
    map_stretches(map, &least, &greatest);
    cn_Result made = sdf_bake_mesh(&mesh, sdf->cell * (float)least, false, result);
    memory_free(vertices);
    return made;
}

static size_t sdf_bytes(const Shape* shape) {
    return sizeof(Sdf) + (size_t)shape->sdf->listed * sizeof(int16_t*) + shape->sdf->root->bytes;
}

static void sdf_destroy(Shape* shape) {
    sdf_node_release(shape->sdf->root);
    memory_free(shape->sdf);
}

const ShapeClass SDF_CLASS = {
    .stored_number = 13,
    .maker = CN_SHAPE_SDF,
    .traits = TRAIT_TRIANGLES | TRAIT_ASSEMBLY,
    .bytes = sdf_bytes,
    .destroy = sdf_destroy,
    .mapped = sdf_mapped,
    .extent = sdf_extent,
    .nearest = sdf_nearest,
    .ray = sdf_ray,
    .silhouette = sdf_silhouette,
    .immersion = sdf_immersion,
    .triangle_counts = sdf_triangle_counts,
    .triangles = sdf_triangles,
    .draw = surface_draw,
    .changes = sdf_changes,
    .patch = sdf_patch,
};
