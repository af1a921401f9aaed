// The class of a rest mesh, and its making.
#define CN_OPTIMIZE_FOR_SIZE

#include "include/cairn/deformables.h"
#include "shapes/deformable/derive.h"
#include "shapes/wireframes.h"

RestMesh* rest_mesh_new(DeformableKind kind) {
    RestMesh* mesh = memory_allocate(sizeof *mesh);
    if (mesh == NULL) return NULL;
    memset(mesh, 0, sizeof *mesh);
    mesh->kind = kind;
    return mesh;
}

void rest_mesh_free(RestMesh* mesh) {
    allocator_release(&mesh->allocator);
    memory_free(mesh);
}

bool rest_mesh_join_rope(RestMesh* mesh) {
    if (!array_zeroed(&mesh->allocator, mesh->elements, 2 * (mesh->points.count - 1))) return false;
    for (int32_t i = 0; i < mesh->elements.count; i++) mesh->elements.data[i] = (i + 1) / 2;
    return true;
}

cn_Result rest_mesh_define_rope(RestMesh* mesh, const Vec3* points, int32_t count) {
    if (!array_zeroed(&mesh->allocator, mesh->points, count)) return CN_OUT_OF_MEMORY;
    memcpy(mesh->points.data, points, (size_t)count * sizeof *points);
    return rest_mesh_join_rope(mesh) ? CN_OK : CN_OUT_OF_MEMORY;
}

bool rest_mesh_keep_drawn(RestMesh* mesh, const GivenMesh* given) {
    if (!array_zeroed(&mesh->allocator, mesh->vertices, given->vertex_count) ||
        !array_zeroed(&mesh->allocator, mesh->triangles, given->triangle_count))
        return false;
    for (int32_t i = 0; i < given->triangle_count; i++) {
        memcpy(mesh->triangles.data[i].corners, &given->indices[3 * i], sizeof mesh->triangles.data[i].corners);
        mesh->triangles.data[i].element = NONE;
    }
    return true;
}

Vec3 binding_position(const RestMesh* mesh, const Binding* binding, const void* points, size_t stride) {
    if (mesh->kind != DEFORMABLE_SOLID)
        return vec3_add(*(const Vec3*)((const char*)points + (size_t)binding->index * stride), binding->offset);
    Vec3 modes[CELL_CORNERS];
    cell_modes(&mesh->elements.data[CELL_CORNERS * binding->index], points, stride, modes);
    Mat3 axes = cell_axes(modes);
    return vec3_add(cell_position(modes, binding->place), mat3_mul(&axes, binding->offset));
}

// A rope's length and a solid's volume do not come into it, so a rope's segments all weigh the same.
static double element_weight(const RestMesh* mesh, const int32_t* corners) {
    if (mesh->kind == DEFORMABLE_ROPE) return 1;
    if (mesh->kind == DEFORMABLE_CLOTH) return vec3_length(face_area_vector(mesh->points.data, corners));
    Vec3 modes[CELL_CORNERS];
    cell_modes(corners, mesh->points.data, sizeof(Vec3), modes);
    Mat3 axes = cell_axes(modes);
    return CELL_CORNERS * mat3_volume(&axes);
}

// Gives the sum of the elements' weights, or zero if an element or a point has none.
static double share_mass(RestMesh* mesh) {
    int32_t corners = element_corners(mesh->kind);
    double total = 0;
    for (int32_t pass = 0; pass < 2; pass++) {
        for (const int32_t* element = mesh->elements.data; element < mesh->elements.data + mesh->elements.count;
             element += corners) {
            double weight = element_weight(mesh, element);
            if (!(weight > 0 && weight < FLT_MAX)) return 0;
            if (pass == 0) total += weight;
            for (int32_t k = 0; pass == 1 && k < corners; k++)
                mesh->shares.data[element[k]] += (float)(weight / (total * corners));
        }
    }
    for (int32_t i = 0; i < mesh->points.count; i++) {
        if (!(mesh->shares.data[i] > FLT_MIN)) return 0;
    }
    return total;
}

static bool drawn_mesh_is_valid(const RestMesh* mesh) {
    bool solid = mesh->kind == DEFORMABLE_SOLID;
    int32_t bound = solid ? mesh->element_count : mesh->points.count;
    if (mesh->vertices.count > CN_MAX_DRAWN_VERTICES || mesh->triangles.count > CN_MAX_DRAWN_VERTICES) return false;
    for (int32_t i = 0; i < mesh->vertices.count; i++) {
        const Binding* vertex = &mesh->vertices.data[i];
        if (!in_range(vertex->index, 0, bound - 1) || !vec3_within(vertex->place, solid) ||
            !vec3_within(vertex->offset, 4 * CN_MAX_SIZE))
            return false;
    }
    for (int32_t i = 0; i < mesh->triangles.count; i++) {
        const DrawnTriangle* triangle = &mesh->triangles.data[i];
        for (int32_t k = 0; k < 3; k++) {
            if (!in_range(triangle->corners[k], 0, mesh->vertices.count - 1)) return false;
        }
        if (!in_range(triangle->element, NONE, solid ? NONE : mesh->element_count - 1)) return false;
    }
    return (mesh->kind == DEFORMABLE_ROPE) == (mesh->vertices.count == 0);
}

// A lattice has more points than cells.
static const int32_t MOST_ELEMENTS[DEFORMABLE_KIND_COUNT] = {CN_MAX_ROPE_SEGMENTS, CN_MAX_DRAWN_VERTICES,
                                                             CN_MAX_DEFORMABLE_POINTS};

static bool definition_is_valid(const RestMesh* mesh) {
    if (!in_range(mesh->points.count, 2, CN_MAX_DEFORMABLE_POINTS) ||
        !in_range(mesh->element_count, 1, MOST_ELEMENTS[mesh->kind]) ||
        mesh->elements.count != mesh->element_count * element_corners(mesh->kind) ||
        (mesh->kind == DEFORMABLE_SOLID && !in_range(mesh->measure, FLT_MIN, FLT_MAX)) ||
        (mesh->kind == DEFORMABLE_ROPE && mesh->element_count != mesh->points.count - 1))
        return false;
    for (int32_t i = 0; i < mesh->points.count; i++) {
        if (!vec3_within(mesh->points.data[i], CN_MAX_SIZE)) return false;
    }
    for (int32_t i = 0; i < mesh->elements.count; i++) {
        int32_t point = mesh->elements.data[i];
        if (mesh->kind == DEFORMABLE_ROPE ? point != (i + 1) / 2 : !in_range(point, 0, mesh->points.count - 1))
            return false;
    }
    return drawn_mesh_is_valid(mesh);
}

static cn_Result refuse_mesh(const RestMesh* mesh) {
    arg_holds(false, mesh->kind == DEFORMABLE_ROPE ? "points" : "vertices",
              "would make a deformable that is too large, too small or too thin in places");
    return CN_INVALID_ARGUMENT;
}

static cn_Result check_and_weigh(RestMesh* mesh) {
    mesh->element_count = mesh->elements.count / element_corners(mesh->kind);
    if (!definition_is_valid(mesh)) return refuse_mesh(mesh);
    if (!array_zeroed(&mesh->allocator, mesh->shares, mesh->points.count)) return CN_OUT_OF_MEMORY;
    double total = share_mass(mesh);
    if (mesh->kind == DEFORMABLE_SOLID) mesh->volume = (float)total;
    if (mesh->kind != DEFORMABLE_SOLID) mesh->measure = mesh->kind == DEFORMABLE_CLOTH ? (float)total : 0;
    return total > 0 ? CN_OK : refuse_mesh(mesh);
}

static bool rope_derive(RestMesh* mesh) {
    if (!array_zeroed(&mesh->allocator, mesh->edges, mesh->element_count)) return false;
    for (int32_t i = 0; i < mesh->element_count; i++) mesh->edges.data[i] = (MeshEdge){{i, i + 1}, {i, i}, {i, i}};
    return patches_derive(mesh, NULL);
}

// Elements that are all but flat give rates and weights that overflow. A rate sums its element's weights.
static bool is_derived_soundly(const RestMesh* mesh) {
    float sum = mesh->shear_rate + mesh->bend_rate + mesh->bulk_rate + mesh->volume + mesh->measure + mesh->spacing;
    for (int32_t i = 0; i < mesh->hinges.count; i++)
        sum += mesh->hinges.data[i].rate + mesh->hinges.data[i].curvature + f4_sum(mesh->hinges.data[i].weights);
    for (int32_t i = 0; i < mesh->diagonals.count; i++) sum += mesh->diagonals.data[i].rate;
    return in_range(sum, -FLT_MAX, FLT_MAX) && mesh->patches.count > 0 &&
           (mesh->kind == DEFORMABLE_ROPE || mesh->spacing > 0);
}

static uint64_t hash_definition(const RestMesh* mesh) {
    uint64_t hash = hash_number(hash_word(HASH_SEED, mesh->kind), mesh->measure);
    hash = hash_words(hash_word(hash, (uint64_t)mesh->points.count), mesh->points.data, 3 * (size_t)mesh->points.count);
    hash =
        hash_words(hash_word(hash, (uint64_t)mesh->elements.count), mesh->elements.data, (size_t)mesh->elements.count);
    hash = hash_words(hash, mesh->vertices.data, (size_t)mesh->vertices.count * sizeof(Binding) / 4);
    return hash_words(hash, mesh->triangles.data, (size_t)mesh->triangles.count * sizeof(DrawnTriangle) / 4);
}

static cn_Result derive_and_publish(RestMesh* mesh, Shape** shape) {
    cn_Result result = check_and_weigh(mesh);
    if (result != CN_OK) return result;
    if (!(mesh->kind == DEFORMABLE_ROPE    ? rope_derive
          : mesh->kind == DEFORMABLE_CLOTH ? cloth_derive
                                           : solid_derive)(mesh))
        return CN_OUT_OF_MEMORY;
    if (!is_derived_soundly(mesh)) return refuse_mesh(mesh);
    // The stored form of most cloth leaves out its zeros, which must then have no sign.
    for (int32_t i = 0; mesh->kind == DEFORMABLE_CLOTH && i < mesh->vertices.count; i++) {
        Binding* vertex = &mesh->vertices.data[i];
        *vertex = (Binding){vertex->index, .offset = vec3_add(vertex->offset, vec3(0, 0, 0))};
    }
    Box box = EMPTY_BOX;
    float radius = 0;
    for (int32_t i = 0; i < mesh->points.count; i++) {
        F4 point = row_from_vec3(mesh->points.data[i]);
        box = box_union(box, (Box){point, point});
        radius = max_f(radius, vec3_length(mesh->points.data[i]));
    }
    Shape draft = {.kind = SHAPE_DEFORMABLE,
                   .inner_radius = FLT_MAX,
                   .core_radius = radius,
                   .half_extents = vec3_from_row(0.5F * (box.high - box.low)),
                   .box_center = vec3_from_row(0.5F * (box.high + box.low)),
                   .inertia_rotation = QUAT_IDENTITY,
                   .volume = mesh->kind == DEFORMABLE_SOLID ? mesh->measure : 0,
                   .rest_mesh = mesh};
    draft.content_hash = draft.former_hash = hash_definition(mesh);
    return shape_publish(&draft, shape);
}

cn_Result rest_mesh_publish(RestMesh* mesh, Shape** shape) {
    cn_Result result = derive_and_publish(mesh, shape);
    if (result != CN_OK) rest_mesh_free(mesh);
    return result;
}

cn_Result rest_mesh_publish_centered(RestMesh* mesh, Vec3* center, Shape** shape) {
    cn_Result result = check_and_weigh(mesh);
    if (result != CN_OK) {
        rest_mesh_free(mesh);
        return result;
    }
    Vec3d sum = {0};
    for (int32_t i = 0; i < mesh->points.count; i++)
        sum = vec3d_add_scaled(sum, vec3_widen(mesh->points.data[i]), mesh->shares.data[i]);
    *center = vec3d_round(sum);
    for (int32_t i = 0; i < mesh->points.count; i++) mesh->points.data[i] = vec3_sub(mesh->points.data[i], *center);
    return rest_mesh_publish(mesh, shape);
}

static size_t rest_mesh_bytes(const Shape* shape) {
    return sizeof(RestMesh) + shape->rest_mesh->allocator.bytes;
}

static void rest_mesh_destroy(Shape* shape) {
    rest_mesh_free(shape->rest_mesh);
}

static void rest_mesh_extent(const Shape* shape, const Mat3* rotation, Vec3* low, Vec3* high) {
    Box box = own_box_extent(shape, row_from_vec3(rotation->x), row_from_vec3(rotation->y), row_from_vec3(rotation->z));
    Vec3 center = mat3_mul(rotation, shape->box_center);
    *low = vec3_add(center, vec3_from_row(box.low));
    *high = vec3_add(center, vec3_from_row(box.high));
}

static void rest_mesh_triangle_counts(const Shape* shape, uint32_t* vertex_count, uint32_t* triangle_count) {
    *vertex_count = (uint32_t)shape->rest_mesh->vertices.count;
    *triangle_count = (uint32_t)shape->rest_mesh->triangles.count;
}

static void rest_mesh_triangles(const Shape* shape, float* vertices, uint32_t* indices) {
    const RestMesh* mesh = shape->rest_mesh;
    for (int32_t i = 0; i < mesh->vertices.count; i++) {
        Vec3 position = binding_position(mesh, &mesh->vertices.data[i], mesh->points.data, sizeof(Vec3));
        memcpy(&vertices[3 * i], &position, sizeof position);
    }
    for (int32_t i = 0; i < mesh->triangles.count; i++)
        memcpy(&indices[3 * i], mesh->triangles.data[i].corners, sizeof mesh->triangles.data[i].corners);
}

// Its part draws it, as it is now.
static void rest_mesh_draw(Pen* pen, const Shape* shape, float unit) {
    (void)pen;
    (void)shape;
    (void)unit;
}

const ShapeClass DEFORMABLE_CLASS = {
    .stored_number = CN_SHAPE_DEFORMABLE,
    .maker = CN_SHAPE_DEFORMABLE,
    .traits = TRAIT_TRIANGLES | TRAIT_ASSEMBLY,
    .bytes = rest_mesh_bytes,
    .destroy = rest_mesh_destroy,
    .extent = rest_mesh_extent,
    .nearest = surface_nearest,
    .ray = surface_ray,
    .triangle_counts = rest_mesh_triangle_counts,
    .triangles = rest_mesh_triangles,
    .draw = rest_mesh_draw,
};
