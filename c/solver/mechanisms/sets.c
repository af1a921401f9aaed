#define CN_OPTIMIZE_FOR_SPEED

#include "solver/mechanisms/sets.h"

#include "solver/joints/slack.h"
#include "solver/mechanisms/props.h"

// In loops. A set with more than this, plus one for every two bodies, is taken for a net at once. Otherwise each step
// would order its factor only to find it too costly.
// Benchmark: joint-grid.
#define FEW_LOOPS 256

// In joints. A larger set is never left to one pass. In a longer chain the give of its joints would add up, and a load
// would take many steps to travel along it.
// Test: physics/contraptions "over a drum, hangs still".
#define MOST_SLACK_JOINTS 16

// A share of a body's radius. If a contact closes by more in a step, the body's set is solved directly. Passes would
// let the impact open its joints by over half of that distance. A body that its set can crush has no such allowance.
// Test: physics/linkages "a ragdoll that strikes a rail".
#define STRUCK_GIVE (2 * MOST_GIVE)

// In bodies: a cap on cost. In an island that is no larger, a mechanism's load is followed from one light body to the
// next, or it would crush those that it does not touch itself. A truck would otherwise take a whole heap into its
// factor. Test: physics/landings "stops dead on".
#define MOST_PRESSED_BODIES 64

INLINE void merge(Member* set, Member* other) {
    if (other == set) return;
    Member* kept = other->body_count > set->body_count ? other : set;
    Member* joined = kept == set ? other : set;
    kept->body_count += joined->body_count;
    kept->joint_count += joined->joint_count;
    kept->link_count += joined->link_count;
    kept->pair_count += joined->pair_count;
    kept->heaviest = max_f(kept->heaviest, joined->heaviest);
    kept->taut |= joined->taut;
    kept->stiff |= joined->stiff;
    kept->welded |= joined->welded;
    kept->transmits |= joined->transmits;
    kept->redundant |= joined->redundant;
    *joined = (Member){.parent = kept->parent, .node = NONE};
}

INLINE float mass_of(const World* world, int32_t slot) {
    return f4_invert_positive(f4(f4_greatest(row_from_vec3(world->bodies.dynamics.data[slot].inverse_mass))))[0];
}

static void mark_struck_sets(const Sets* sets) {
    const World* world = sets->bodies->world;
    for (int32_t i = 0; i < sets->contacts.count; i++) {
        ActiveContact active = world->graph.active_contacts.data[selected(sets->contacts, i)];
        if (!(active.flags & CONTACT_STRUCK)) continue;
        const Contact* contact = &world->graph.contacts.data[active.contact];
        float closing = vec3_dot(contact->normal, vec3_sub(world->bodies.placements.data[contact->body_a].travel,
                                                           world->bodies.placements.data[contact->body_b].travel));
        for (int32_t side = contact_is_ground(contact, 0); side < 2; side++) {
            int32_t slot = side == 0 ? contact->body_a : contact->body_b;
            Member* set = set_of(sets, world->work.solver_indices.data[slot]);
            set->taut |= closing > STRUCK_GIVE * world->bodies.fits.data[slot].outer_radius ||
                         set->heaviest > LOPSIDED_RATIO * mass_of(world, slot);
        }
    }
}

void sets_connect(Sets* sets) {
    sets->gear_count = 0;
    const SolverBodies* bodies = sets->bodies;
    const World* world = bodies->world;
    for (int32_t i = 1; i <= bodies->count; i++) {
        int32_t slot = slot_of(sets, i);
        float mass = bodies->backings != NULL ? bodies->backings[i].mass = mass_of(world, slot) : 0;
        world->work.solver_indices.data[slot] = i;
        sets->members[i] = (Member){.parent = i, .body_count = 1, .node = NONE, .heaviest = mass};
    }
    for (int32_t i = 0; i < sets->joints.count; i++) {
        const ActiveJoint* joint = active_at(sets, i);
        Member* set = set_of(sets, world->work.solver_indices.data[joint->body]);
        set->joint_count++;
        set->transmits |= kind_transmits(joint->plan.group);
        sets->gear_count += joint->plan.group == CN_JOINT_GEAR;
        // Only a pivot may be a spring. A weld would bend, and a body would bounce off the end of its slide.
        set->taut |= !(joint->flags & JOINT_SLACK) || joint->plan.group == CN_JOINT_FIXED ||
                     !(joint->plan.locks & MEASURES_WHOLE_POINT);
        if (joint->bodies[0] == NONE || joint->bodies[1] == NONE) continue;
        uint32_t angles = joint->plan.locks & (MEASURES_TWIST | MEASURES_TILT);
        set->link_count++;
        set->stiff |= angles != 0;
        set->welded |= __builtin_popcount(angles) == 3;
        merge(set, set_of(sets, moved_body(world, joint, 1)));
    }
    mark_struck_sets(sets);
    for (Member* set = sets->members + 1; set <= sets->members + bodies->count; set++) {
        set->taut = set->joint_count > 0 &&
                    (set->taut || set->joint_count >= set->body_count || set->joint_count > MOST_SLACK_JOINTS);
        set->dense =
            !set->stiff && !set->transmits && set->link_count - set->body_count >= FEW_LOOPS + set->body_count / 2;
        set->redundant = set->joint_count > set->body_count || set->link_count >= set->body_count;
    }
}

// Welded bodies press as one. Their heaviest stands for each of them, since a sum of floats would depend on its order.
// Returns whether any set is taut.
static bool find_own_backings(const Sets* sets) {
    bool any = false;
    for (int32_t i = 1; i <= sets->bodies->count; i++) {
        const Member* set = set_of(sets, i);
        Backing* backing = &sets->bodies->backings[i];
        backing->load = set->heaviest * (set->welded ? (float)set->body_count : 1);
        backing->set = set->dense ? NONE : set->parent;
        backing->anchored = set->joint_count > set->link_count;
        backing->welded = set->welded;
        any |= backing->taut = set->taut;
    }
    return any;
}

static void list_pairs(Sets* sets) {
    const World* world = sets->bodies->world;
    const Backing* backings = sets->bodies->backings;
    for (int32_t i = 0; i < sets->contacts.count; i++) {
        ActiveContact active = world->graph.active_contacts.data[selected(sets->contacts, i)];
        if (~active.flags & (CONTACT_A_DYNAMIC | CONTACT_B_DYNAMIC)) continue;
        int32_t a = world->work.solver_indices.data[active.body];
        int32_t b = world->work.solver_indices.data[world->graph.contacts.data[active.contact].body_b];
        sets->pairs[sets->pair_count] = (SortEntry){active.flags, a, b};
        sets->pair_count += backings[a].set != backings[b].set;
    }
}

// Returns whether the other body's load grew.
static bool pass_load_on(const Sets* sets, int32_t body, int32_t other) {
    const SolverBodies* bodies = sets->bodies;
    const Backing* own = &bodies->backings[body];
    Backing* pressed = &bodies->backings[other];
    if (!own->taut || own->set == NONE || own->set == pressed->set || !backing_crushes(own, pressed) ||
        (pressed->taut && pressed->load >= own->load))
        return false;
    const IslandStore* islands = &bodies->world->islands;
    if (islands->records.data[islands->of_body.data[slot_of(sets, body)]].body_count > MOST_PRESSED_BODIES)
        return false;
    pressed->taut = true;
    pressed->load = max_f(pressed->load, own->load);
    return true;
}

// Loads only grow, so the result does not depend on the order of the contacts.
void sets_find_backings(Sets* sets) {
    if (find_own_backings(sets)) list_pairs(sets);
    for (bool grew = true; grew;) {
        grew = false;
        for (const SortEntry* pair = sets->pairs; pair < sets->pairs + sets->pair_count; pair++) {
            grew |= pass_load_on(sets, pair->value, pair->payload);
            grew |= pass_load_on(sets, pair->payload, pair->value);
        }
    }
}

void sets_merge_at_props(Sets* sets) {
    const SolverBodies* bodies = sets->bodies;
    const SortEntry* end = sets->pairs + sets->pair_count;
    sets->pair_count = 0;
    for (const SortEntry* pair = sets->pairs; pair < end; pair++) {
        int32_t a = pair->value;
        int32_t b = pair->payload;
        if (!is_prop_between(&bodies->backings[a], &bodies->backings[b], (uint32_t)pair->key)) continue;
        sets->pairs[sets->pair_count++] = *pair;
        set_of(sets, a)->pair_count++;
        merge(set_of(sets, a), set_of(sets, b));
    }
    for (int32_t i = 1; i <= bodies->count; i++) {
        const Member* set = set_of(sets, i);
        Backing* backing = &bodies->backings[i];
        backing->outweighed = set->heaviest > OUTWEIGHING_RATIO * backing->mass;
        backing->ground_props = backing->outweighed || (!backing->anchored && (set->welded || set->pair_count > 0));
    }
}
