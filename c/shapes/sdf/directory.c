// Finds the samples of a brick from its place.
#include "shapes/sdf/building.h"

// In bricks, and only a bound on the cost of an edit. It allows a cube of about 100 cells.
#define MAX_LISTED 4096

const int16_t* sdf_samples_at(const SdfNode* root, I4 at) {
    __extension__ static const int16_t OUTSIDE[BRICK_SAMPLES] = {[0 ... BRICK_SAMPLES - 1] = SDF_FAR};
    __extension__ static const int16_t INSIDE[BRICK_SAMPLES] = {[0 ... BRICK_SAMPLES - 1] = -SDF_FAR};
    const SdfNode* brick = sdf_brick_at(root, at);
    return brick == NULL ? OUTSIDE : brick == SDF_FULL ? INSIDE : ((const SdfBrick*)brick)->samples;
}

Sdf* sdf_create(SdfNode* root) {
    I4 first = i4(0);
    I4 counts = i4(0);
    if (sdf_node_is_mixed(root) && root->vertex_count > 0) {
        // Two more cells allow for rounding either way.
        first = (__builtin_convertvector(root->box.low, I4) - (SDF_BAND + 2)) >> 3;
        counts = ((__builtin_convertvector(root->box.high, I4) + (SDF_BAND + 2)) >> 3) - first + 1;
    }
    int32_t row = counts[0];
    int32_t layer = row * counts[1];
    int32_t listed = (int64_t)layer * counts[2] <= MAX_LISTED ? layer * counts[2] : 0;
    Sdf* sdf = memory_allocate(sizeof *sdf + (size_t)listed * sizeof(int16_t*));
    if (sdf == NULL) return NULL;
    *sdf = (Sdf){.root = root, .listed = listed, .row = row, .layer = layer};
    if (listed > 0) sdf->middle = -(first[0] + first[1] * row + first[2] * layer);
    for (int32_t i = 0; i < listed; i++)
        sdf->directory[i] = sdf_samples_at(root, (first + (I4){i % row, i % layer / row, i / layer, 0}) * BRICK_CELLS);
    return sdf;
}
