// The faces of voxels that can be seen, chunk by chunk, and which chunks an edit changes.
#define CN_OPTIMIZE_FOR_SIZE

#include "shapes/edits/changes.h"
#include "shapes/edits/voxels.h"

static Vec3 grid_point(const Pages* grid, const int32_t at[3]) {
    return vec3d_round(vec3d_scale(vec3d(at[0], at[1], at[2]), grid->pitch));
}

// The face of a cell that looks along an axis, forward for side 1 and backward for side 0.
static void add_face(const Pages* grid, const int32_t cell[3], int32_t axis, int32_t side, PatchMesh* mesh) {
    Vec3 corners[4];
    for (int32_t k = 0; k < 4; k++) {
        int32_t at[] = {cell[0], cell[1], cell[2]};
        at[axis] += side;
        at[(axis + 2 - side) % 3] += k == 1 || k == 2;
        at[(axis + 1 + side) % 3] += k / 2;
        corners[k] = grid_point(grid, at);
    }
    patch_add_quad(mesh, corners);
}

static void add_chunk(const Pages* grid, const Page* page, PatchMesh* mesh) {
    int32_t corner[3];
    grid_cell(grid, (uint32_t)page->twig.key.words[0] * CHUNK_CELLS, corner);
    for (int32_t face = 0; face < 6; face++) {
        int32_t axis = face / 2;
        int32_t side = face % 2;
        int32_t stride = (side ? 1 : -1) * (1 << 3 * axis);
        int32_t at[] = {corner[0], corner[1], corner[2]};
        at[axis] += side ? CHUNK : -CHUNK;
        const Page* next =
            grid_has(grid, at) ? (const Page*)trie_find(grid->by_number, grid_place(grid, at) / CHUNK_CELLS) : NULL;
        for (int32_t i = 0; i < CHUNK_CELLS; i++) {
            if (page->cells[i] == 0) continue;
            bool at_rim = (i >> 3 * axis) % CHUNK == side * (CHUNK - 1);
            if (at_rim ? next != NULL && next->cells[i - (CHUNK - 1) * stride] != 0 : page->cells[i + stride] != 0)
                continue;
            for (int32_t k = 0; k < 3; k++) at[k] = corner[k] + (i >> 3 * k) % CHUNK;
            add_face(grid, at, axis, side, mesh);
        }
    }
}

void voxels_patch(const Shape* shape, int32_t patch, PatchMesh* mesh) {
    const Page* page = (const Page*)trie_find(shape->compound->pages.by_number, (uint32_t)patch);
    if (page != NULL) add_chunk(&shape->compound->pages, page, mesh);
}

typedef struct Listing {
    const Shape* shape;
    Changes* changes;
    PatchMesh* mesh;
    uint32_t chunk; // The last that was listed, and where.
    int32_t listed;
    uint32_t faces; // A bit for each of its neighbours that has been listed.
} Listing;

static void list_chunk(void* context, const Twig* before, const Twig* after) {
    const Listing* listing = context;
    (void)before;
    if (listing->mesh != NULL) add_chunk(&listing->shape->compound->pages, (const Page*)after, listing->mesh);
    if (listing->changes != NULL) changes_add(listing->changes, (int32_t)after->key.words[0], &EMPTY_BOX);
}

void voxels_mesh(const Shape* shape, PatchMesh* mesh) {
    trie_compare(NULL, shape->compound->pages.by_number, list_chunk, &(Listing){.shape = shape, .mesh = mesh});
}

// A cell at the rim of its chunk also hides or bares a face of the next.
static void list_cell(void* context, uint32_t place, uint8_t value) {
    Listing* listing = context;
    Changes* changes = listing->changes;
    const Pages* grid = &listing->shape->compound->pages;
    (void)value;
    if (listing->listed == NONE || listing->chunk != place / CHUNK_CELLS) {
        *listing = (Listing){listing->shape, changes, NULL, place / CHUNK_CELLS, changes->list.count, 0};
        changes_add(changes, (int32_t)listing->chunk, &EMPTY_BOX);
    }
    if (changes->failed) return;
    int32_t at[3];
    grid_cell(grid, place, at);
    F4 low = row_from_vec3(vec3_sub(grid_point(grid, at), listing->shape->centroid));
    Box* box = &changes->list.data[listing->listed].box;
    *box = box_union(*box, (Box){low, low + (F4){1, 1, 1, 0} * grid->pitch});
    for (int32_t face = 0; face < 6; face++) {
        int32_t next[] = {at[0], at[1], at[2]};
        next[face / 2] += face % 2 ? 1 : -1;
        if (at[face / 2] % CHUNK != face % 2 * (CHUNK - 1) || (listing->faces >> face & 1) || !grid_value(grid, next))
            continue;
        listing->faces |= 1U << face;
        changes_add(changes, (int32_t)(grid_place(grid, next) / CHUNK_CELLS), &EMPTY_BOX);
    }
}

void voxels_changes(const Shape* before, const Shape* after, Changes* changes) {
    Listing listing = {.shape = after, .changes = changes, .listed = NONE};
    if (before != NULL) voxels_compare(before, after, list_cell, &listing);
    if (before == NULL) trie_compare(NULL, after->compound->pages.by_number, list_chunk, &listing);
}
