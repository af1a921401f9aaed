#include "solver/soft/bundling.h"

// Within a colour, contacts are ordered by how many points they have, so that most bundles can take a short form.
#define SIZE_CLASSES 3

INLINE int32_t size_class(ActiveContact contact) {
    return (contact.point_count > 1) + (contact.point_count > 2);
}

// Hands out the next part of a block, or only counts it if there is no block yet.
static void* carve(uint8_t* block, int64_t* used, int64_t count, size_t item_size) {
    int64_t start = *used;
    *used += (count * (int64_t)item_size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    return block == NULL ? NULL : block + start;
}

static int64_t lay_out(uint8_t* block, SoftStep* step) {
    int64_t used = 0;
    SolverBodies* bodies = &step->bodies;
    bodies->states = carve(block, &used, bodies->count + 1, sizeof(SolverBody));
    bodies->forcings = carve(block, &used, bodies->count + 1, sizeof(Forcing));
    bodies->responses = carve(block, &used, bodies->count + 1, sizeof(Response));
    bodies->escaped = carve(block, &used, bodies->count, 1);
    step->contacts.bundles = carve(block, &used, step->bundle_count, sizeof(Bundle));
    step->contacts.extras = carve(block, &used, step->bundle_count, sizeof(BundleExtras));
    step->contacts.members = carve(block, &used, step->bundle_count, sizeof(int32_t[LANES]));
    return used;
}

// Contacts without a colour may share bodies, so each has a bundle to itself, and their order matters.
static bool bundle_overflow(World* world, const SoftStep* step) {
    if (step->overflow.count == 0) return true;
    if (!array_renew(&world->allocator, world->keys, step->overflow.count)) return false;
    for (int32_t i = 0; i < world->active_contacts.count; i++) {
        ActiveContact active = world->active_contacts.data[i];
        if (active.color != OVERFLOW_COLOR) continue;
        const Contact* contact = &world->contacts.data[active.contact];
        array_push(world->keys, (SortEntry){body_pair_key(world, contact->body_a, contact->body_b), active.contact, 0});
    }
    if (!sort_entries(&world->allocator, &world->keys, &world->spare_keys)) return false;
    for (int32_t i = 0; i < step->overflow.count; i++) {
        int32_t* members = step->contacts.members[step->overflow.first + i];
        for (int32_t lane = 0; lane < LANES; lane++) members[lane] = lane == 0 ? world->keys.data[i].value : NONE;
    }
    return true;
}

bool bundle_contacts(World* world, SoftStep* step) {
    // A counting sort: first how many there are of each colour and class, then where the next of each goes.
    const ActiveContact* active = world->active_contacts.data;
    int32_t count = world->active_contacts.count;
    int32_t next[COLOR_COUNT][SIZE_CLASSES] = {{0}};
    uint32_t used_colors = 0;
    uint32_t flags = 0;
    for (int32_t i = 0; i < count; i++) {
        next[active[i].color][size_class(active[i])]++;
        used_colors |= 1U << active[i].color;
        flags |= active[i].flags;
    }
    step->contact_flags = flags;
    step->color_count = step->bundle_count = 0;
    for (used_colors &= ~(1U << OVERFLOW_COLOR); used_colors != 0; used_colors &= used_colors - 1) {
        int32_t* sizes = next[__builtin_ctz(used_colors)];
        int32_t place = step->bundle_count * LANES;
        for (int32_t i = 0; i < SIZE_CLASSES; i++) {
            int32_t size = sizes[i];
            sizes[i] = place;
            place += size;
        }
        int32_t end = (place + LANES - 1) / LANES;
        step->colors[step->color_count++] = (BundleRange){step->bundle_count, end - step->bundle_count};
        step->bundle_count = end;
    }
    const int32_t* overflowing = next[OVERFLOW_COLOR];
    step->overflow = (BundleRange){step->bundle_count, overflowing[0] + overflowing[1] + overflowing[2]};
    step->bundle_count += step->overflow.count;

    if (!array_renew(&world->allocator, world->solver_memory, lay_out(NULL, step))) return false;
    lay_out(world->solver_memory.data, step);
    for (int32_t i = 0; i < step->color_count; i++) {
        int32_t* last = step->contacts.members[step->colors[i].first + step->colors[i].count - 1];
        for (int32_t lane = 0; lane < LANES; lane++) last[lane] = NONE;
    }
    int32_t* members = (int32_t*)step->contacts.members;
    for (int32_t i = 0; i < count; i++) {
        if (active[i].color != OVERFLOW_COLOR)
            members[next[active[i].color][size_class(active[i])]++] = active[i].contact;
    }
    return bundle_overflow(world, step);
}
