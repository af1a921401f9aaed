// An edited height field is the field that it began as, with tiles laid over it wherever the two differ.
#pragma once

#include "shapes/edits/trie.h"
#include "shapes/shape.h"

// The side of a tile, in cells. Larger tiles would make an edit slower, and smaller ones a search.
// Benchmark: growth "one height of a field".
#define TILE 8

// The side of a tile's window, in samples. Its edges are sharp or not by the cells around it, so it has their samples.
#define WINDOW (TILE + 3)

// Its parts are its blocks of two cells by two.
typedef struct Tile {
    Twig twig;
    Box boxes[TILE * TILE / 4];
    int32_t column, row;       // Of its first cell.
    float ys[WINDOW * WINDOW]; // From one sample before that on each axis. Zero beyond the field.
    uint16_t flags[2 * TILE * TILE];
} Tile;

typedef struct SurfaceData SurfaceData;

// The tile over cell (i, j), or null. Samples on the far rims count as in the last cells.
const Tile* tile_over(const SurfaceData* data, int32_t i, int32_t j);

INLINE int32_t tile_sample(const Tile* tile, int32_t i, int32_t j) {
    return (j - tile->row + 1) * WINDOW + i - tile->column + 1;
}

float tiled_height(const SurfaceData* data, uint32_t vertex);
uint32_t tiled_flags(const Surface* surface, int32_t slot);

// Whether a tile takes the place of a leaf of the field's own tree.
bool tiles_cover(const SurfaceData* data, int32_t leaf);

// The next leaf that a search of the tiles finds, or NONE.
int32_t tiles_next(const SurfaceData* data, TrieSearch* search, float limit);

typedef struct SampleEdit {
    uint32_t vertex;
    float y;
} SampleEdit;

// Whether the shape is a height field that is not scaled.
bool field_is_editable(const Shape* shape);

// The samples must be in range. Of two for one vertex, the later counts.
cn_Result field_edited(Shape* field, const SampleEdit* edits, int32_t count, Shape** result);

// Visits the samples that differ between two versions of a field, with their later heights.
typedef void SampleVisitor(void* context, SampleEdit edit);
void field_compare(const Shape* before, const Shape* after, SampleVisitor* visit, void* context);

bool fields_are_versions(const Shape* a, const Shape* b);
