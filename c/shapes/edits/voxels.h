// Voxels are a paged compound of boxes. The grid is cut into chunks, and the filled cells of each are merged into few
// boxes, whose seams are smoothed as those of any compound are.
#pragma once

#include "shapes/edits/pages.h"

// The side of a chunk, in cells. A layout fixes it: a layer of a chunk is the bits of one word.
#define CHUNK 8
#define CHUNK_CELLS (CHUNK * CHUNK * CHUNK)

// A cell's place is the number of its chunk times CHUNK_CELLS, plus its index there, with x fastest.
typedef struct CellRun {
    uint32_t place;
    uint16_t length; // It ends within its chunk.
    uint8_t value;
    uint8_t padding;
} CellRun;

// Runs that are being gathered. All zero is none.
typedef struct CellRuns {
    Allocator allocator;
    ARRAY(CellRun) list;
    bool failed; // Memory has run out.
} CellRuns;

void cell_runs_add(CellRuns* runs, uint32_t place, uint8_t value);

INLINE bool shape_is_voxels(const Shape* shape) {
    return shape->compound != NULL && shape->compound->pages.palette != NULL;
}

// Refusals are recorded for cn_last_error.
bool grid_is_valid(const uint32_t cells[3], float cell_size);
bool arg_voxels(const Shape* shape);

// The pages of an empty grid, which must be valid.
Pages grid_pages(const uint32_t cells[3], float cell_size);

bool grid_has(const Pages* grid, const int32_t at[3]);
uint32_t grid_place(const Pages* grid, const int32_t at[3]);
void grid_cell(const Pages* grid, uint32_t place, int32_t at[3]);

// Zero outside the grid.
uint8_t grid_value(const Pages* grid, const int32_t at[3]);

// The voxels that a grid has after these runs, which must lie in it. Of two for one cell, the later counts. The
// centroid must be the grid's own unless that is empty. It frees the runs.
cn_Result voxels_edited(const Pages* grid, Vec3 centroid, CellRuns* runs, Shape** shape);

// Visits the cells that differ between two versions, in the order of their places. `before` may be null.
typedef void CellVisitor(void* context, uint32_t place, uint8_t value);
void voxels_compare(const Shape* before, const Shape* after, CellVisitor* visit, void* context);

void palette_release(Palette* palette);

// As the functions of a ShapeClass.
void voxels_changes(const Shape* before, const Shape* after, Changes* changes);
void voxels_patch(const Shape* shape, int32_t patch, PatchMesh* mesh);

// Adds every patch.
void voxels_mesh(const Shape* shape, PatchMesh* mesh);

// As cn_shape_joined or cn_shape_carved, with a valid pose.
cn_Result voxels_stamped(const Shape* voxels, const Shape* tool, Vec3 position, Quat rotation, bool joins,
                         Shape** shape);
