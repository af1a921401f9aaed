// Structs as an earlier release laid them out, in a program that was compiled then or in saved data. A struct grows
// only at its end, by a multiple of GROWTH_STEP bytes, so its size and those of the structs inside it say where every
// member is.
#pragma once

#include "include/cairn/abi.h"
#include "schema/records.h"

#define GROWTH_STEP 8

#define STRUCT_ID(Struct) STRUCT_##Struct,

typedef enum StructId {
    CN_GROWING_STRUCTS(STRUCT_ID) STRUCT_COUNT,
    STRUCT_FIXED = STRUCT_COUNT, // It gains no member of its own, though a struct inside it may.
} StructId;

// As cn_sizes gives them. A struct that the release lacked has zero, as has the last entry.
typedef struct Sizes {
    uint16_t of[STRUCT_COUNT + 1];
} Sizes;

// Reads a list of at most `count`, which also ends at a zero and may lie at any address. False if any size is greater
// than this release's, which is then taken in its place.
bool sizes_read(const void* list, uint32_t count, Sizes* sizes);

uint32_t schema_size(const Schema* schema, const Sizes* sizes);

// From the earlier layout, at any address, to this release's. What it lacks takes its default. Nothing is checked.
void schema_widen(const Schema* schema, const Sizes* sizes, float unit, const void* from, void* to);

// The reverse.
void schema_narrow(const Schema* schema, const Sizes* sizes, const void* from, void* to);

// A block of bytes: a struct, then items, then anything that never grows. Either schema may be null.
typedef struct Layout {
    const Schema* head;
    const Schema* item;
    uint16_t count_at; // Where the head has the number of items, before any nested struct. Zero: as many as fit.
} Layout;

// These give the size of the result, and write it unless `to` is null. Bytes too few for the head are only copied.
uint64_t layout_widen(const Layout* layout, const Sizes* sizes, float unit, const void* from, uint32_t size, void* to);
uint64_t layout_narrow(const Layout* layout, const Sizes* sizes, const void* from, uint32_t size, void* to);
