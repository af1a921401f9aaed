// The record of the rest mesh of a rope, a cloth or a soft body: only what defines it. A rope's segments follow from
// its points, and most cloth is drawn with its own points and triangles, so those are left out.
#define CN_OPTIMIZE_FOR_SIZE

#include "shapes/deformable/rest_mesh.h"
#include "state/shape_records.h"

_Static_assert(sizeof(Binding) == 28 && sizeof(DrawnTriangle) == 16, "the stored form is fixed");

typedef struct StoredRestMesh {
    uint32_t kind;
    float volume;
    uint32_t points, elements, vertices, triangles;
} StoredRestMesh;

static DrawnTriangle own_triangle(const RestMesh* mesh, int32_t element) {
    const int32_t* corners = &mesh->elements.data[3 * element];
    return (DrawnTriangle){{corners[0], corners[1], corners[2]}, element};
}

static bool is_drawn_as_it_is(const RestMesh* mesh) {
    bool same = mesh->kind == DEFORMABLE_CLOTH && mesh->vertices.count == mesh->points.count &&
                mesh->triangles.count == mesh->element_count;
    for (int32_t i = 0; same && i < mesh->vertices.count; i++) {
        const Binding* vertex = &mesh->vertices.data[i];
        same = vertex->index == i && vec3_is_zero(vertex->offset);
    }
    for (int32_t i = 0; same && i < mesh->triangles.count; i++) {
        DrawnTriangle own = own_triangle(mesh, i);
        same = memcmp(&mesh->triangles.data[i], &own, sizeof own) == 0;
    }
    return same;
}

static bool draw_as_it_is(RestMesh* mesh) {
    if (!array_zeroed(&mesh->allocator, mesh->vertices, mesh->points.count) ||
        !array_zeroed(&mesh->allocator, mesh->triangles, mesh->elements.count / 3))
        return false;
    for (int32_t i = 0; i < mesh->vertices.count; i++) mesh->vertices.data[i].index = i;
    for (int32_t i = 0; i < mesh->triangles.count; i++) mesh->triangles.data[i] = own_triangle(mesh, i);
    return true;
}

void rest_mesh_write(Writer* writer, const RestMesh* mesh) {
    StoredRestMesh head = {mesh->kind, mesh->kind == DEFORMABLE_SOLID ? mesh->measure : 0,
                           .points = (uint32_t)mesh->points.count};
    if (mesh->kind != DEFORMABLE_ROPE) head.elements = (uint32_t)mesh->element_count;
    if (!is_drawn_as_it_is(mesh)) {
        head.vertices = (uint32_t)mesh->vertices.count;
        head.triangles = (uint32_t)mesh->triangles.count;
    }
    writer_append(writer, &head, sizeof head);
    writer_append(writer, mesh->points.data, (uint64_t)head.points * sizeof(Vec3));
    writer_append(writer, mesh->elements.data, (uint64_t)head.elements * element_corners(mesh->kind) * sizeof(int32_t));
    if (head.vertices == 0) return;
    writer_append(writer, mesh->vertices.data, (uint64_t)head.vertices * sizeof(Binding));
    writer_append(writer, mesh->triangles.data, (uint64_t)head.triangles * sizeof(DrawnTriangle));
}

// False when memory has run out.
#define read_array(reader, mesh, member, size)                                                                         \
    (array_zeroed(&(mesh)->allocator, (mesh)->member, size) &&                                                         \
     (reader_copy(reader, (mesh)->member.data, (size_t)(mesh)->member.count * sizeof *(mesh)->member.data), true))

cn_Result record_read_rest_mesh(ShapeRecord* record, Shape** shape) {
    Reader* reader = &record->definition;
    StoredRestMesh head;
    reader_copy(reader, &head, sizeof head);
    if (head.kind >= DEFORMABLE_KIND_COUNT) return data_corrupt("a deformable is of no known kind");
    bool rope = head.kind == DEFORMABLE_ROPE;
    uint64_t corners = (uint64_t)head.elements * element_corners(head.kind);
    uint64_t bytes = (uint64_t)head.points * sizeof(Vec3) + corners * sizeof(int32_t) +
                     (uint64_t)head.vertices * sizeof(Binding) + (uint64_t)head.triangles * sizeof(DrawnTriangle);
    if (head.points < 2 || bytes != reader->left || rope != (head.elements == 0) ||
        (head.vertices == 0) != (head.triangles == 0))
        return data_corrupt("a deformable has an impossible number of points or elements");
    RestMesh* mesh = rest_mesh_new(head.kind);
    if (mesh == NULL) return CN_OUT_OF_MEMORY;
    mesh->measure = head.volume;
    bool read = read_array(reader, mesh, points, head.points) &&
                (rope ? rest_mesh_join_rope(mesh) : read_array(reader, mesh, elements, corners)) &&
                read_array(reader, mesh, vertices, head.vertices) &&
                read_array(reader, mesh, triangles, head.triangles) &&
                (head.kind != DEFORMABLE_CLOTH || head.vertices > 0 || draw_as_it_is(mesh));
    if (read) return rest_mesh_publish(mesh, shape);
    rest_mesh_free(mesh);
    return CN_OUT_OF_MEMORY;
}
