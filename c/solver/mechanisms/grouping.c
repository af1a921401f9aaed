// Sorts a batch's joints into mechanisms and nets.
#define CN_OPTIMIZE_FOR_SPEED

#include "solver/mechanisms/mechanism.h"
#include "solver/mechanisms/mechanisms.h"
#include "solver/mechanisms/sets.h"
#include "world/graph/order.h"

// In products of blocks: a factor may take the first, plus the second for each body. That is enough for any tree, ring
// or ladder, or for a sheet of 12 x 12. A set that needs more is a net, since its factor would take too long.
// Benchmark: joint-grid.
#define MOST_PRODUCTS 3000
#define MOST_PRODUCTS_PER_BODY 8

// In products for each body, where joints hold angles. As springs, those would let a wall bend like rubber. This is
// enough for a wall of 40 x 40.
// Test: physics/contraptions "a welded wall".
#define MOST_PRODUCTS_PER_STIFF_BODY 300

// Mechanisms of this many joints in all are worth a block of work.
// Benchmark: ragdolls.
#define JOINT_GRAIN 8

// A joint's entry in the sorted list has its id for a key, which no pair has, and its place for a value.
INLINE bool is_joint(SortEntry entry) {
    return entry.payload == NONE;
}

// Lists the joints and pairs of each set that may be a mechanism, and returns how many such sets there are.
static int32_t list_links(const Sets* sets, SortEntry* sorted) {
    const World* world = sets->bodies->world;
    int32_t count = 0;
    int32_t end = 0;
    for (Member* set = sets->members + 1; set <= sets->members + sets->bodies->count; set++) {
        bool sparse = set->taut && !set->dense;
        set->first = sparse ? end += set->joint_count + set->pair_count : NONE;
        count += sparse;
    }
    for (const SortEntry* pair = sets->pairs; pair < sets->pairs + sets->pair_count; pair++) {
        uint64_t key = pair_order_key(world, slot_of(sets, pair->value), slot_of(sets, pair->payload));
        sorted[--set_of(sets, pair->value)->first] = (SortEntry){key, pair->value, pair->payload};
    }
    for (int32_t i = sets->joints.count - 1; i >= 0 && count > 0; i--) {
        const ActiveJoint* joint = active_at(sets, i);
        Member* set = set_of(sets, world->work.solver_indices.data[joint->body]);
        if (set->first != NONE) sorted[--set->first] = (SortEntry){joint->id, i, NONE};
    }
    return count;
}

typedef struct Grouping {
    Sets sets;
    SortEntry* sorted;
    Link* links;
    Arena* arena;
} Grouping;

// The solver body at one end of a joint or pair, or 0 if that cannot move.
static int32_t linked_body(const Sets* sets, SortEntry entry, int32_t side) {
    if (is_joint(entry)) return moved_body(sets->bodies->world, active_at(sets, entry.value), side);
    return side == 0 ? entry.value : entry.payload;
}

// A gear links each two of its four bodies.
#define MOST_GEAR_LINKS 6

// Finds the nodes of all of a gear's bodies, and returns how many bodies it has.
static int32_t find_gear_nodes(const Sets* sets, SortEntry entry, int32_t nodes[MOST_TRANSMITTED]) {
    if (!is_joint(entry) || active_at(sets, entry.value)->plan.group != CN_JOINT_GEAR) return 0;
    const World* world = sets->bodies->world;
    int32_t count = transmission_bodies(world, active_at(sets, entry.value)->joint, nodes);
    for (int32_t i = 0; i < count; i++) {
        bool moves = nodes[i] != NONE && body_is_dynamic(world, nodes[i]);
        nodes[i] = moves ? sets->members[world->work.solver_indices.data[nodes[i]]].node : NONE;
    }
    return count;
}

// Returns the new count of links.
static int32_t link_gear(const Grouping* grouping, SortEntry entry, int32_t links) {
    int32_t nodes[MOST_TRANSMITTED];
    for (int32_t i = find_gear_nodes(&grouping->sets, entry, nodes) - 1; i >= 2; i--) {
        for (int32_t j = 0; j < i; j++) {
            if (nodes[i] != NONE && nodes[j] != NONE) grouping->links[links++] = (Link){{nodes[i], nodes[j]}};
        }
    }
    return links;
}

// Sums of doubles depend on their order, so joints and pairs go by id, and bodies by the first of those that they have.
static bool order_mechanism(const Grouping* grouping, const Member* set, Mechanism* mechanism) {
    SortEntry* sorted = grouping->sorted + set->first;
    sort_entries(sorted, set->joint_count + set->pair_count);
    int32_t links = 0;
    for (int32_t i = 0, nodes = 0; i < set->joint_count + set->pair_count; i++) {
        int32_t ends = 0;
        for (int32_t side = 0; side < 2; side++) {
            int32_t body = linked_body(&grouping->sets, sorted[i], side);
            if (body == 0) continue;
            Member* member = &grouping->sets.members[body];
            if (member->node == NONE) member->node = nodes++;
            grouping->links[links].nodes[ends++] = member->node;
        }
        links += ends == 2;
    }
    for (int32_t i = 0; i < set->joint_count && set->transmits; i++) links = link_gear(grouping, sorted[i], links);
    *mechanism =
        (Mechanism){.body_count = set->body_count, .joint_count = set->joint_count, .redundant = set->redundant};
    int64_t each = set->stiff ? MOST_PRODUCTS_PER_STIFF_BODY : MOST_PRODUCTS_PER_BODY;
    int64_t most = set->transmits && set->pair_count == 0 ? INT64_MAX : MOST_PRODUCTS + each * set->body_count;
    return cholesky_lay_out(&mechanism->matrix, set->body_count, grouping->links, links, most, grouping->arena);
}

static void fill_mechanism(const Grouping* grouping, const Member* set, Mechanism* mechanism) {
    const Sets* sets = &grouping->sets;
    const SortEntry* sorted = grouping->sorted + set->first;
    int32_t row_count = 0;
    int32_t pull_count = 0;
    for (int32_t i = 0; i < mechanism->joint_count; i++) {
        const ActiveJoint* joint = active_at(sets, sorted[i].value);
        row_count += joint->row_count;
        pull_count += __builtin_popcount(joint->plan.pulls);
    }
    Arena* arena = grouping->arena;
    mechanism->bodies = arena_take(arena, mechanism->body_count, sizeof(MechanismBody));
    mechanism->joints = arena_take(arena, mechanism->joint_count, sizeof(MechanismJoint));
    BoundedRow* rows = arena_take(arena, row_count, sizeof *rows);
    BoundedPull* pulls = arena_take(arena, pull_count, sizeof *pulls);
    mechanism->change = arena_take(arena, mechanism->body_count, sizeof(Six));
    mechanism->bias_change = arena_take(arena, mechanism->body_count, sizeof(Six));
    bool fits = mechanism->joints != NULL && mechanism->bias_change != NULL;
    for (int32_t i = 0; i < set->joint_count + set->pair_count && fits; i++) {
        int32_t nodes[2];
        for (int32_t side = 0; side < 2; side++) {
            int32_t body = linked_body(sets, sorted[i], side);
            nodes[side] = body == 0 ? NONE : sets->members[body].node;
            if (body != 0) mechanism->bodies[nodes[side]].body = body;
        }
        if (!is_joint(sorted[i])) continue;
        MechanismJoint* joint = &mechanism->joints[i];
        const ActiveJoint* active = active_at(sets, sorted[i].value);
        memcpy(joint->nodes, nodes, sizeof nodes);
        if (set->transmits) find_gear_nodes(sets, sorted[i], joint->nodes);
        joint->place = sorted[i].value;
        joint->rows = rows;
        joint->pulls = pulls;
        rows += active->row_count;
        pulls += __builtin_popcount(active->plan.pulls);
    }
}

// Takes away the props between the bodies of sets that are too costly with them. False if there are no such sets.
static bool drop_costly_props(const Sets* sets) {
    bool dropped = false;
    for (int32_t i = 1; i <= sets->bodies->count && sets->pair_count > 0; i++) {
        const Member* set = set_of(sets, i);
        if (set->pair_count == 0 || set->first != NONE) continue;
        sets->bodies->backings[i].set = NONE;
        dropped = true;
    }
    return dropped;
}

static void find_mechanisms(Mechanisms* mechanisms, Grouping* grouping) {
    Arena* arena = grouping->arena;
    Sets* sets = &grouping->sets;
    mechanisms->count = 0;
    if (sets->bodies->backings != NULL) sets_merge_at_props(sets);
    mechanisms->items = arena_take(arena, list_links(sets, grouping->sorted), sizeof(Mechanism));
    int32_t joint_count = 0;
    for (Member* set = sets->members + 1; set <= sets->members + sets->bodies->count && arena_sufficed(arena); set++) {
        if (set->first == NONE) continue;
        int64_t start = arena->used;
        Mechanism* mechanism = &mechanisms->items[mechanisms->count];
        if (order_mechanism(grouping, set, mechanism)) {
            fill_mechanism(grouping, set, mechanism);
            mechanisms->count++;
            joint_count += set->joint_count;
        } else if (arena_sufficed(arena)) {
            arena->used = start;
            set->first = NONE;
        }
    }
    mechanisms->grain = 1 + (int32_t)((int64_t)JOINT_GRAIN * mechanisms->count / (joint_count + 1));
}

void mechanisms_lay_out(Mechanisms* mechanisms, JointSolver* joints, SolverBodies* bodies, const Batch* batch,
                        Arena* arena) {
    *mechanisms = (Mechanisms){.joints = joints};
    if (!bodies->has_joints) return;
    Grouping grouping = {.sets = {.bodies = bodies, .joints = batch->joints, .contacts = batch->contacts},
                         .arena = arena};
    Sets* sets = &grouping.sets;
    sets->members = arena_take(arena, bodies->count + 1, sizeof(Member));
    sets->pairs = arena_take(arena, batch->contacts.count, sizeof(SortEntry));
    grouping.sorted = arena_take(arena, batch->joints.count + batch->contacts.count, sizeof(SortEntry));
    if (batch->contacts.count > 0) bodies->backings = arena_take(arena, bodies->count + 1, sizeof(Backing));
    bodies->methods = arena_take(arena, bodies->count, 1);
    if (bodies->methods == NULL) return;

    sets_connect(sets);
    grouping.links = arena_take(
        arena, (int64_t)batch->joints.count + batch->contacts.count + (int64_t)MOST_GEAR_LINKS * sets->gear_count,
        sizeof(Link));
    int64_t start = arena->used;
    if (bodies->backings != NULL) sets_find_backings(sets);
    find_mechanisms(mechanisms, &grouping);
    if (arena_sufficed(arena) && drop_costly_props(sets)) {
        arena->used = start;
        sets_connect(sets);
        find_mechanisms(mechanisms, &grouping);
    }
    for (int32_t i = 1; i <= bodies->count; i++) {
        const Member* set = set_of(sets, i);
        bodies->methods[i - 1] = set->first != NONE ? JOINTS_DIRECTLY
                                 : set->taut        ? JOINTS_BY_MORE_PASSES
                                                    : JOINTS_BY_PASSES;
    }
}
