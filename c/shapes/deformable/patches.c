// Cuts a deformable's surface into patches, in an order in which neighbours in the list are neighbours in space.
#define CN_OPTIMIZE_FOR_SIZE

#include "shapes/deformable/derive.h"

// In segments. A longer patch of a rope would have a box that is mostly empty.
// Benchmark: ropes.
#define PATCH_SEGMENTS 8

typedef struct Cutter {
    RestMesh* mesh;
    const int32_t* face_elements;
    SortArray order;      // The faces, or a rope's segments.
    IndexArray patch_of;  // By face or segment.
    IndexArray corner_of; // By point: its number in the patch that is being filled, plus one.
    SortArray edge_order;
} Cutter;

// Orders floats as their bits.
static uint32_t ordered_bits(float x) {
    uint32_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits >> 31 ? ~bits : bits | 1U << 31;
}

static F4 face_center(const RestMesh* mesh, int32_t face) {
    F4 sum = f4(0);
    for (int32_t k = 0; k < 3; k++) sum += row_from_vec3(mesh->points.data[mesh->faces.data[3 * face + k]]);
    return sum;
}

// Sorts each run of `size` faces along its longest side, for sizes that halve down to a patch's.
static void sort_faces(Cutter* cutter) {
    int32_t size = PATCH_FACES;
    while (size < cutter->order.count) size *= 2;
    for (; size > PATCH_FACES; size /= 2) {
        for (int32_t start = 0; start < cutter->order.count; start += size) {
            SortEntry* run = &cutter->order.data[start];
            int32_t count = cutter->order.count - start < size ? cutter->order.count - start : size;
            Box box = EMPTY_BOX;
            for (int32_t i = 0; i < count; i++) {
                F4 center = face_center(cutter->mesh, run[i].value);
                box = box_union(box, (Box){center, center});
            }
            int32_t axis = f4_greatest_lane((box.high - box.low) * (F4){1, 1, 1, 0});
            for (int32_t i = 0; i < count; i++)
                run[i].key = ordered_bits(face_center(cutter->mesh, run[i].value)[axis]);
            sort_entries(run, count);
        }
    }
}

static void add_corners(Cutter* cutter, Patch* patch, const SortEntry* items, int32_t count) {
    RestMesh* mesh = cutter->mesh;
    int32_t width = mesh->kind == DEFORMABLE_ROPE ? 2 : 3;
    const int32_t* corners = mesh->kind == DEFORMABLE_ROPE ? mesh->elements.data : mesh->faces.data;
    for (int32_t owned = 1; owned >= 0; owned--) {
        for (int32_t i = 0; i < width * count; i++) {
            int32_t point = corners[width * items[i / width].value + i % width];
            if (cutter->corner_of.data[point] != 0 || (owned && mesh->owners.data[point] != NONE)) continue;
            if (owned) mesh->owners.data[point] = (int32_t)(patch - mesh->patches.data);
            array_push(mesh->patch_corners, point);
            cutter->corner_of.data[point] = ++patch->corner_count;
        }
        if (owned) patch->owned_count = patch->corner_count;
    }
}

static int32_t element_of(const Cutter* cutter, int32_t face) {
    return cutter->face_elements == NULL ? face : cutter->face_elements[face];
}

static void fill_patch(Cutter* cutter, int32_t index, const SortEntry* items, int32_t count) {
    RestMesh* mesh = cutter->mesh;
    const int32_t* corner_of = cutter->corner_of.data;
    Patch* patch = &mesh->patches.data[index];
    *patch = (Patch){.first_corner = mesh->patch_corners.count,
                     .first_edge = mesh->patch_edges.count,
                     .first_face = mesh->patch_faces.count};
    add_corners(cutter, patch, items, count);
    for (; mesh->kind != DEFORMABLE_ROPE && patch->face_count < count; patch->face_count++) {
        int32_t face = items[patch->face_count].value;
        PatchFace* added = &mesh->patch_faces.data[array_append(mesh->patch_faces)];
        for (int32_t k = 0; k < 3; k++) added->corners[k] = (uint8_t)(corner_of[mesh->faces.data[3 * face + k]] - 1);
        added->element = element_of(cutter, face);
    }
    for (const SortEntry* next = &cutter->edge_order.data[patch->first_edge];
         mesh->patch_edges.count < mesh->edges.count && next->key == (uint64_t)index; next++, patch->edge_count++) {
        const MeshEdge* edge = &mesh->edges.data[next->value];
        array_push(mesh->patch_edges,
                   (PatchEdge){{(uint8_t)(corner_of[edge->ends[0]] - 1), (uint8_t)(corner_of[edge->ends[1]] - 1)},
                               {element_of(cutter, edge->elements[0]), element_of(cutter, edge->elements[1])}});
    }
    for (int32_t i = patch->first_corner; i < mesh->patch_corners.count; i++)
        cutter->corner_of.data[mesh->patch_corners.data[i]] = 0;
}

static void cut(Cutter* cutter, int32_t size) {
    RestMesh* mesh = cutter->mesh;
    int32_t count = cutter->order.count;
    for (int32_t i = 0; i < mesh->points.count; i++) mesh->owners.data[i] = NONE;
    for (int32_t i = 0; i < count; i++) cutter->order.data[i].value = i;
    if (mesh->kind != DEFORMABLE_ROPE) sort_faces(cutter);
    for (int32_t i = 0; i < count; i++) cutter->patch_of.data[cutter->order.data[i].value] = i / size;
    for (int32_t i = 0; i < mesh->edges.count; i++)
        cutter->edge_order.data[i] =
            (SortEntry){(uint64_t)cutter->patch_of.data[mesh->edges.data[i].elements[0]], i, 0};
    for (const MeshEdge* edge = mesh->edges.data; edge < mesh->edges.data + mesh->edges.count; edge++)
        mesh->longest = max_f(
            mesh->longest, vec3_length(vec3_sub(mesh->points.data[edge->ends[0]], mesh->points.data[edge->ends[1]])));
    sort_entries(cutter->edge_order.data, mesh->edges.count);
    for (int32_t start = 0; start < count; start += size)
        fill_patch(cutter, start / size, &cutter->order.data[start], count - start < size ? count - start : size);
}

bool patches_derive(RestMesh* mesh, const int32_t* face_elements) {
    int32_t count = mesh->kind == DEFORMABLE_ROPE ? mesh->element_count : mesh->faces.count / 3;
    int32_t size = mesh->kind == DEFORMABLE_ROPE ? PATCH_SEGMENTS : PATCH_FACES;
    Allocator work = {0};
    Cutter cutter = {.mesh = mesh, .face_elements = face_elements};
    bool made = array_zeroed(&work, cutter.order, count) && array_zeroed(&work, cutter.patch_of, count) &&
                array_zeroed(&work, cutter.corner_of, mesh->points.count) &&
                array_zeroed(&work, cutter.edge_order, mesh->edges.count) &&
                array_zeroed(&mesh->allocator, mesh->owners, mesh->points.count) &&
                array_zeroed(&mesh->allocator, mesh->patches, (count + size - 1) / size) &&
                array_renew(&mesh->allocator, mesh->patch_corners, 3 * count) &&
                array_renew(&mesh->allocator, mesh->patch_edges, mesh->edges.count) &&
                array_renew(&mesh->allocator, mesh->patch_faces, count);
    if (made) cut(&cutter, size);
    allocator_release(&work);
    return made;
}
