// The edges of the graph whose connected components are islands. Each kind of constraint lists its own on each body.
#pragma once

#include "world/deformables/deformable.h"

typedef struct LinkKind {
    // These give NONE at the end of the list.
    int32_t (*first)(const World* world, int32_t slot);
    int32_t (*next)(const World* world, int32_t edge);
    // The body that the edge's constraint acts on at its far side, or NONE if it does not act. For an edge of a
    // kinematic body it must be dynamic, since a static body has no island.
    int32_t (*far_body)(const World* world, int32_t edge);
} LinkKind;

INLINE int32_t first_pair_edge(const World* world, int32_t slot) {
    return world->bodies.records.data[slot].first_edge;
}

INLINE int32_t body_across_contact(const World* world, int32_t edge) {
    const Pair* pair = &world->graph.pairs.data[pair_of_edge(edge)];
    return pair->contact != NONE || pair_is_near_deformable(pair) ? edge_other(world, edge) : NONE;
}

INLINE int32_t first_joint_edge(const World* world, int32_t slot) {
    return world->joints.first_edges.data[slot];
}

INLINE int32_t body_across_joint(const World* world, int32_t edge) {
    return joint_edge_moves_other(world, edge) ? joint_edge_other(world, edge) : NONE;
}

// A pin's edge is twice its place in the list of parts, plus which of its hosts the body is.
int32_t pin_edge_after(const World* world, int32_t slot, const GamePart* pin);
int32_t pin_edge_next(const World* world, int32_t edge);
int32_t body_across_pin(const World* world, int32_t edge);

INLINE int32_t first_pin_edge(const World* world, int32_t slot) {
    return world->bodies.records.data[slot].first_hosted == 0 ? NONE : pin_edge_after(world, slot, NULL);
}

typedef void LinkVisitor(void* context, int32_t other);

// Visits the far body of each link that a body has. A body across a contact need not be dynamic.
INLINE void body_visit_links(const World* world, int32_t slot, LinkVisitor* visit, void* context) {
    // The table is a constant, so the compiler makes direct calls of it.
    const LinkKind kinds[] = {
        {first_pair_edge, edge_next, body_across_contact},
        {first_joint_edge, joint_edge_next, body_across_joint},
        {first_pin_edge, pin_edge_next, body_across_pin},
    };
    UNROLLED
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        for (int32_t edge = kinds[i].first(world, slot); edge != NONE; edge = kinds[i].next(world, edge)) {
            int32_t other = kinds[i].far_body(world, edge);
            if (other != NONE) visit(context, other);
        }
    }
}
