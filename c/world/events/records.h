// What a world has to tell the caller.
#pragma once

#include "base/sort.h"
#include "include/cairn/events.h"
#include "include/cairn/fracture.h"
#include "include/cairn/queries.h"
#include "world/bodies/records.h"

typedef ARRAY(cn_ContactEvent) EventArray;

typedef struct Events {
    // There is always space for a Removed event for each reported pair, so ending one never allocates.
    EventArray pending;
    int32_t reported_pairs;

    // What the last step did.
    EventArray published;
    IdArray moved, slept, broken;
    ARRAY(cn_Fracture) fractures;
} Events;

// What the last query found.
typedef struct QueryResults {
    ARRAY(cn_Hit) hits;
    IdArray bodies;
    SortArray keys;
    ARRAY(cn_Touch) touches;
} QueryResults;
