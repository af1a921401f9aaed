#include "solver/soft/bundling.h"

#include "world/activity.h"
#include "world/tolerances.h"

// Within a colour, contacts are ordered by how many points they have, so that most bundles can take a short form.
#define SIZE_CLASSES 3

INLINE int32_t size_class(ActiveContact contact) {
    return (contact.point_count > 1) + (contact.point_count > 2);
}

INLINE bool is_muted(ActiveContact contact) {
    return contact.disabled | contact.ghost[0] | contact.ghost[1];
}

// Nothing holds its bodies to its points, so they must not be recycled.
static void mute(Contact* contact) {
    contact->drift_limit = 0;
    contact->muted = true;
    contact->normal_impulse = f4(0);
    contact->friction_impulse = contact->rolling_impulse = vec3(0, 0, 0);
    contact->twist_impulse = contact->total_impulse = 0;
}

static int64_t lay_out(uint8_t* block, SoftStep* step) {
    int64_t used = 0;
    SolverBodies* bodies = &step->bodies;
    bodies->states = carve(block, &used, bodies->count + 1, sizeof(SolverBody));
    bodies->forcings = carve(block, &used, bodies->count + 1, sizeof(Forcing));
    bodies->responses = carve(block, &used, bodies->count + 1, sizeof(Response));
    bodies->rotations = carve(block, &used, bodies->has_joints ? bodies->count + LANES : 0, sizeof(F4));
    bodies->notes = carve(block, &used, bodies->count, 1);
    step->contacts.bundles = carve(block, &used, step->bundle_count, sizeof(Bundle));
    step->contacts.extras = carve(block, &used, step->bundle_count, sizeof(BundleExtras));
    step->contacts.members = carve(block, &used, step->bundle_count, sizeof(int32_t[LANES]));
    return used * CACHE_LINE;
}

static void strain_body(World* world, int32_t slot) {
    for (int32_t edge = world->bodies.data[slot].first_edge; edge != NONE; edge = edge_next(world, edge)) {
        int32_t index = world->pairs.data[pair_of_edge(edge)].contact;
        for (; index != NONE; index = world->contacts.data[index].next) {
            world->active_contacts.data[world->contacts.data[index].active_index].strained |= 1 << side_of_edge(edge);
        }
    }
}

// Marks the contacts that need more passes. An impulse crosses a light body under a heavy one at only the ratio of
// their masses per pass. And a body that lands across several tiles, or on several feet, is tipped by the first that is
// solved.
static void mark_strained(World* world, float h) {
    const ActiveContact* active = world->active_contacts.data;
    double threshold = STRAINING_ACCELERATION * speed_unit(world) * h;
    for (int32_t i = 0; i < world->active_contacts.count; i++) {
        if (!(active[i].flags & CONTACT_MAY_STRAIN)) continue;
        const Contact* contact = &world->contacts.data[active[i].contact];
        const int32_t slots[2] = {contact->body_a, contact->body_b};
        int32_t light = slots[world->bodies.data[slots[1]].mass < world->bodies.data[slots[0]].mass];
        if ((contact->flags & CONTACT_LOPSIDED) &&
            f4_sum(contact->normal_impulse) > threshold * world->bodies.data[light].mass)
            strain_body(world, light);
        for (int32_t side = 0; side < 2 && (contact->flags & (CONTACT_STRUCK | CONTACT_WAS_STRUCK)); side++) {
            if (active[i].strained >> side & 1) continue;
            if (contact_is_footing(contact, 1 - side) && world->footing_counts.data[slots[side]] > 1)
                strain_body(world, slots[side]);
        }
    }
}

// Contacts without a colour may share bodies, so each has a bundle to itself, and their order matters.
static bool bundle_overflow(World* world, const SoftStep* step) {
    if (step->overflow.count == 0) return true;
    if (!array_renew(&world->allocator, world->keys, step->overflow.count)) return false;
    for (int32_t i = 0; i < world->active_contacts.count; i++) {
        ActiveContact active = world->active_contacts.data[i];
        if (active.color == OVERFLOW_COLOR && !is_muted(active))
            array_push(world->keys, contact_sort_entry(world, active.contact));
    }
    sort_entries(world->keys.data, world->keys.count);
    for (int32_t i = 0; i < step->overflow.count; i++) {
        int32_t* members = step->contacts.members[step->overflow.first + i];
        for (int32_t lane = 0; lane < LANES; lane++) members[lane] = lane == 0 ? world->keys.data[i].kind : NONE;
    }
    return true;
}

// Turns the counts of each class into where its first contact goes, and returns the bundles that they fill.
static BundleRange allot_bundles(SoftStep* step, int32_t classes[SIZE_CLASSES]) {
    int32_t first = step->bundle_count;
    int32_t place = first * LANES;
    for (int32_t i = 0; i < SIZE_CLASSES; i++) {
        int32_t size = classes[i];
        classes[i] = place;
        place += size;
    }
    step->bundle_count = (place + LANES - 1) / LANES;
    return (BundleRange){first, step->bundle_count - first};
}

static void empty_last_bundle(const SoftStep* step, int32_t end) {
    for (int32_t lane = 0; end > 0 && lane < LANES; lane++) step->contacts.members[end - 1][lane] = NONE;
}

bool bundle_contacts(World* world, SoftStep* step) {
    ActiveContact* active = world->active_contacts.data;
    int32_t count = world->active_contacts.count;
    uint32_t flags = 0;
    for (int32_t i = 0; i < count; i++) flags |= active[i].flags;
    step->contact_flags = flags;
    if (flags & CONTACT_MAY_STRAIN) mark_strained(world, step->bodies.h);

    // A counting sort by colour, strain and class.
    int32_t next[COLOR_COUNT][2][SIZE_CLASSES] = {{{0}}};
    uint32_t used_colors = 0;
    int32_t overflowing = 0;
    for (int32_t i = 0; i < count; i++) {
        if (is_muted(active[i])) continue;
        next[active[i].color][active[i].strained != 0][size_class(active[i])]++;
        used_colors |= 1U << active[i].color;
        overflowing += active[i].color == OVERFLOW_COLOR;
    }
    step->color_count = step->bundle_count = 0;
    for (used_colors &= ~(1U << OVERFLOW_COLOR); used_colors != 0; used_colors &= used_colors - 1) {
        BundleRange plain = allot_bundles(step, next[__builtin_ctz(used_colors)][false]);
        BundleRange strained = allot_bundles(step, next[__builtin_ctz(used_colors)][true]);
        step->strained[step->color_count] = strained;
        step->colors[step->color_count++] = (BundleRange){plain.first, plain.count + strained.count};
    }
    step->overflow = (BundleRange){step->bundle_count, overflowing};
    step->bundle_count += overflowing;

    int64_t items = lay_out(NULL, step) / (int64_t)sizeof(Contact) + 1;
    if (!array_renew(&world->allocator, world->scratch, items) || world->scratch.data == NULL) return false;
    lay_out((uint8_t*)world->scratch.data, step);
    for (int32_t i = 0; i < step->color_count; i++) {
        empty_last_bundle(step, step->strained[i].first);
        empty_last_bundle(step, step->strained[i].first + step->strained[i].count);
    }
    if (!bundle_overflow(world, step)) return false;
    int32_t* members = (int32_t*)step->contacts.members;
    for (int32_t i = 0; i < count; i++) {
        ActiveContact contact = active[i];
        if (is_muted(contact)) {
            mute(&world->contacts.data[contact.contact]);
        } else if (contact.color != OVERFLOW_COLOR) {
            members[next[contact.color][contact.strained != 0][size_class(contact)]++] = contact.contact;
        }
        if (is_muted(contact) || contact.strained) contact_update_active(world, contact.contact);
    }
    return true;
}
