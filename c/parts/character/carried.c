#define CN_OPTIMIZE_FOR_SIZE

#include "parts/character/carried.h"

#include "math/vector_double.h"
#include "world/graph/pairs.h"
#include "world/joints/joints.h"

// In bodies. It bounds the search, and ground that is made of more counts as firm.
#define MOST_CARRIED 32

// The bodies that the ground is joined to or lies on, and those that they are, leaving out the character.
typedef struct Supports {
    int32_t slots[MOST_CARRIED];
    int32_t count;
    bool firm; // One is fixed, or there are too many.
} Supports;

// The force of the drives by which the character holds a body.
static double grip_on(const Mover* mover, int32_t slot) {
    const World* world = mover->world;
    double force = 0;
    for (int32_t edge = world->joints.first_edges.data[mover->slot]; edge != NONE;
         edge = joint_edge_next(world, edge)) {
        const JointSetup* setup = &world->joints.setups.data[joint_of_edge(edge)];
        if (setup->kind == CN_JOINT_DRIVE && joint_edge_moves_other(world, edge) &&
            joint_edge_other(world, edge) == slot)
            force += setup->options.linear.max_force > 0 ? setup->options.linear.max_force : CN_MAX_LOAD;
    }
    return force;
}

static void add_support(const Mover* mover, Supports* supports, int32_t slot) {
    if (slot == mover->slot) return;
    for (int32_t i = 0; i < supports->count; i++) {
        if (supports->slots[i] == slot) return;
    }
    supports->firm |= slot == NONE || !body_is_dynamic(mover->world, slot) || supports->count == MOST_CARRIED;
    if (!supports->firm) supports->slots[supports->count++] = slot;
}

static void add_supports_of(const Mover* mover, Supports* supports, int32_t slot) {
    const World* world = mover->world;
    for (int32_t edge = world->joints.first_edges.data[slot]; edge != NONE; edge = joint_edge_next(world, edge)) {
        if (world->joints.records.data[joint_of_edge(edge)].flags & JOINT_ACTS)
            add_support(mover, supports, joint_edge_other(world, edge));
    }
    for (int32_t edge = world->bodies.records.data[slot].first_edge; edge != NONE; edge = edge_next(world, edge)) {
        const Contact* contacts = world->graph.contacts.data;
        for (int32_t i = world->graph.pairs.data[pair_of_edge(edge)].contact; i != NONE; i = contacts[i].next) {
            float up = axes_from_world(&mover->axes, contacts[i].normal).y;
            if ((contacts[i].body_b == slot ? up : -up) > WALL_SINE && contacts[i].total_impulse > 0)
                add_support(mover, supports, edge_other(world, edge));
        }
    }
}

// Ground that is too heavy for the grabs to lift is held up by something else, such as water or raycast wheels.
bool mover_carries(const Mover* mover, int32_t slot) {
    const World* world = mover->world;
    if (world->bodies.records.data[mover->slot].joint_count == 0 || !body_is_dynamic(world, slot)) return false;
    if (grip_on(mover, slot) > 0) return true;
    Supports supports = {{slot}, 1, false};
    double strongest = 0;
    double heaviest = 0;
    for (int32_t i = 0; i < supports.count && !supports.firm; i++) {
        strongest = max_d(strongest, grip_on(mover, supports.slots[i]));
        heaviest = max_d(heaviest, world->bodies.records.data[supports.slots[i]].mass);
        add_supports_of(mover, &supports, supports.slots[i]);
    }
    return !supports.firm && strongest > heaviest * vec3_length(world->settings.gravity);
}
