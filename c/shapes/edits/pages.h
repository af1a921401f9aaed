// Voxels and edited compounds are paged compounds: their leaves are in pages, which versions share. A leaf keeps its
// number for as long as its page lasts, so numbers have gaps. All versions measure from one centroid, which is
// therefore not their centre of mass.
#pragma once

#include "shapes/compound.h"

// A page of an edited compound has one leaf, and one of voxels has the boxes that fill a chunk.
typedef struct Page {
    Twig twig;
    int32_t first; // The number of its first leaf.
    Leaf* leaves;
    uint8_t* cells; // Only for voxels.
} Page;

// A page with room for `count` leaves and `extra` bytes of cells. Null when memory has run out.
Page* page_create(TrieKey key, int32_t first, int32_t count, size_t extra);

// Boxes and tallies the next leaf, which the caller has filled in. The page takes no reference to its shape.
void page_take_leaf(Page* page);

// Makes the shape. It takes over the references that `pages` holds, whatever the result.
cn_Result pages_publish(Pages* pages, Vec3 centroid, Shape** shape);
void pages_release(Pages* pages);

MassProperties pages_weigh(const Shape* shape, float density);

// The paged form of a compound, which keeps it from the first time that it is asked for. Null when memory has run out.
const Shape* compound_paged(const Shape* shape);

// Whether two compounds are versions of one, of which at least one is paged.
bool compounds_are_versions(const Shape* a, const Shape* b);

// What a compound loses and gains.
typedef struct LeafEdits {
    TrieUpdates by_number, by_place;
} LeafEdits;

// A leaf that is removed must be in the pages. One that is added may have the number of one that is removed.
void leaf_edits_remove(LeafEdits* edits, const Pages* pages, int32_t number);
void leaf_edits_add(LeafEdits* edits, const Pages* pages, int32_t number, const Leaf* leaf);

// Makes the shape if all has gone well so far. It frees the edits either way.
cn_Result leaf_edits_finish(LeafEdits* edits, Pages pages, Vec3 centroid, cn_Result so_far, Shape** shape);
