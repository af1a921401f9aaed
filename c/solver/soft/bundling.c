#include "solver/soft/bundling.h"

#include "solver/muting.h"
#include "world/graph/order.h"
#include "world/tolerances.h"

static void strain_body(World* world, int32_t slot) {
    for (int32_t edge = world->bodies.records.data[slot].first_edge; edge != NONE; edge = edge_next(world, edge)) {
        int32_t index = world->graph.pairs.data[pair_of_edge(edge)].contact;
        for (; index != NONE; index = world->graph.contacts.data[index].next) {
            world->graph.active_contacts.data[world->graph.contacts.data[index].active_index].strained |=
                1 << side_of_edge(edge);
        }
    }
}

// Marks the contacts that need more passes. An impulse crosses a light body under a heavy one at only the ratio of
// their masses per pass. And a body that lands across several tiles, or on several feet, is tipped by the first contact
// that is solved. Returns a bit for each colour in use, and gathers the flags of all contacts.
static uint32_t mark_strained(World* world, Selection contacts, float h, uint32_t* all_flags) {
    uint32_t colors = 0;
    uint32_t flags = 0;
    const ActiveContact* active = world->graph.active_contacts.data;
    double threshold = STRAINING_ACCELERATION * speed_unit(world) * h;
    for (int32_t k = 0; k < contacts.count; k++) {
        int32_t i = selected(contacts, k);
        flags |= active[i].flags;
        colors |= 1U << active[i].color;
        bool on_ground = ~active[i].flags & (CONTACT_A_DYNAMIC | CONTACT_B_DYNAMIC);
        if (!(active[i].flags & (on_ground ? CONTACT_MAY_STRAIN : CONTACT_LOPSIDED))) continue;
        const Contact* contact = &world->graph.contacts.data[active[i].contact];
        const int32_t slots[2] = {contact->body_a, contact->body_b};
        int32_t light = slots[world->bodies.records.data[slots[1]].mass < world->bodies.records.data[slots[0]].mass];
        if ((contact->flags & CONTACT_LOPSIDED) &&
            f4_sum(contact->normal_impulse) > threshold * world->bodies.records.data[light].mass)
            strain_body(world, light);
        for (int32_t side = 0; side < 2 && (contact->flags & (CONTACT_STRUCK | CONTACT_WAS_STRUCK)); side++) {
            if (active[i].strained >> side & 1) continue;
            if (contact_is_ground(contact, 1 - side) && world->graph.ground_counts.data[slots[side]] > 1)
                strain_body(world, slots[side]);
        }
    }
    *all_flags = flags;
    return colors;
}

// Contacts without a colour may share bodies, so their order matters, and only those of one pair share a bundle. Each
// entry's value becomes its place among the lanes. Returns how many bundles they fill.
static int32_t order_overflow(const World* world, Selection contacts, SortEntry* order, int32_t count) {
    for (int32_t i = 0, found = 0; found < count; i++) {
        ActiveContact active = world->graph.active_contacts.data[selected(contacts, i)];
        if (active.color == OVERFLOW_COLOR && !contact_is_muted(active))
            order[found++] = contact_order_entry(world, active.contact);
    }
    contacts_sort(world, order, count);
    int32_t place = 0;
    const Contact* records = world->graph.contacts.data;
    for (int32_t i = 0; i < count; i++) {
        if (i > 0 && records[order[i].payload].pair != records[order[i - 1].payload].pair)
            place = (place + LANES - 1) / LANES * LANES;
        order[i].value = place++;
    }
    return (place + LANES - 1) / LANES;
}

// Turns the count of each form (see contact_form) into the lane of its first contact, and returns the bundles that they
// fill.
static BundleRange allot_bundles(SoftStep* step, int32_t forms[FORM_COUNT]) {
    int32_t first = step->bundle_count;
    int32_t place = first * LANES;
    for (int32_t i = 0; i < FORM_COUNT; i++) {
        int32_t size = forms[i];
        forms[i] = place;
        place += size;
    }
    step->bundle_count = (place + LANES - 1) / LANES;
    return (BundleRange){first, step->bundle_count - first};
}

static void empty_last_bundle(const SoftStep* step, int32_t end) {
    for (int32_t lane = 0; end > 0 && lane < LANES; lane++) step->contacts.members[end - 1][lane] = NONE;
}

// A counting sort by colour, strain and form.
void bundle_contacts(World* world, Selection contacts, Arena* arena, SoftStep* step) {
    const ActiveContact* active = world->graph.active_contacts.data;
    uint32_t used_colors = mark_strained(world, contacts, step->bodies.h, &step->contact_flags);

    int32_t next[COLOR_COUNT][2][FORM_COUNT];
    for (uint32_t colors = used_colors; colors != 0; colors &= colors - 1)
        memset(next[__builtin_ctz(colors)], 0, sizeof *next);
    int32_t overflowing = 0;
    for (int32_t i = 0; i < contacts.count; i++) {
        ActiveContact contact = active[selected(contacts, i)];
        if (contact_is_muted(contact)) continue;
        next[contact.color][contact.strained != 0][contact.form]++;
        overflowing += contact.color == OVERFLOW_COLOR;
    }
    step->color_count = step->bundle_count = step->marked.count = 0;
    for (used_colors &= ORDINARY_COLORS; used_colors != 0; used_colors &= used_colors - 1) {
        BundleRange plain = allot_bundles(step, next[__builtin_ctz(used_colors)][false]);
        BundleRange strained = allot_bundles(step, next[__builtin_ctz(used_colors)][true]);
        step->strained[step->color_count] = strained;
        step->colors[step->color_count++] = (BundleRange){plain.first, plain.count + strained.count};
    }
    SortEntry* order = arena_take(arena, overflowing, sizeof *order);
    step->overflow = (BundleRange){step->bundle_count,
                                   order == NULL ? overflowing : order_overflow(world, contacts, order, overflowing)};
    step->bundle_count += step->overflow.count;

    step->contacts.bundles = arena_take(arena, step->bundle_count, sizeof(Bundle));
    step->contacts.extras = arena_take(arena, step->bundle_count, sizeof(BundleExtras));
    step->contacts.members = arena_take(arena, step->bundle_count, sizeof(int32_t[LANES]));
    if (step->contacts.members == NULL || order == NULL) return;
    for (int32_t i = 0; i < step->color_count; i++) {
        empty_last_bundle(step, step->strained[i].first);
        empty_last_bundle(step, step->strained[i].first + step->strained[i].count);
    }
    int32_t* members = (int32_t*)step->contacts.members;
    for (int32_t i = step->overflow.first; i < step->bundle_count; i++) empty_last_bundle(step, i + 1);
    for (int32_t i = 0; i < overflowing; i++) members[step->overflow.first * LANES + order[i].value] = order[i].payload;
    for (int32_t i = 0; i < contacts.count; i++) {
        ActiveContact contact = active[selected(contacts, i)];
        if (contact_is_muted(contact) || contact.strained) step->marked = contacts;
        if (!contact_is_muted(contact) && contact.color != OVERFLOW_COLOR)
            members[next[contact.color][contact.strained != 0][contact.form]++] = contact.contact;
    }
}

void contacts_take_marks(World* world, Selection contacts) {
    for (int32_t i = 0; i < contacts.count; i++) {
        ActiveContact contact = world->graph.active_contacts.data[selected(contacts, i)];
        if (contact_is_muted(contact)) contact_mute(&world->graph.contacts.data[contact.contact]);
        if (contact_is_muted(contact) || contact.strained) contact_update_active(world, contact.contact);
    }
}
