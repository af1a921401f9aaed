// A contact's passes see only the masses of its own bodies. Where joints put a far greater mass behind one of them, the
// passes lag, and the lag feeds a bounce and a slip, or lets a striker sink through. So such a contact is also a part
// of the mechanism, a *prop*, and so is its other body if that is dynamic. Each of its rows takes its impulse λ to
//     share x (λ + k (û - u))
// A point's share is 1 or 0, as it holds or lets go. Friction's share keeps its impulse within the friction disc. The
// contact keeps the result, and since that carries over, k can be far less than a joint's, so a joint still wins.
#pragma once

#include "solver/mechanisms/mechanism.h"
#include "world/graph/sag.h"

INLINE bool backing_crushes(const Backing* own, const Backing* other) {
    return own->load > LOPSIDED_RATIO * other->mass;
}

// Anchors and welds can hold a body rigidly. Only a lighter one that is free is then as much as its passes see.
INLINE bool backing_resists(const Backing* own, const Backing* other) {
    return own->taut && (own->anchored || own->welded) && (other->taut || other->load > own->mass);
}

// For a contact with these flags between two dynamic bodies. Within one set, the joints bear the load. One that bounces
// has its blows resolved as impacts, and a prop would make a row of pendulums take them as one body.
INLINE bool is_prop_between(const Backing* a, const Backing* b, uint32_t flags) {
    if (!(a->taut || b->taut) || a->set == b->set || a->set == NONE || b->set == NONE) return false;
    return backing_crushes(a, b) || backing_crushes(b, a) ||
           (!(flags & CONTACT_BOUNCES) && (backing_resists(a, b) || backing_resists(b, a)));
}

typedef struct PropRow {
    Six sides[2];        // u = Σ side · its body's motion + ground_speed.
    double ground_speed; // What a side that is not dynamic gives to u.
    double target;       // û
    double stiffness;    // k
    double share;        // For the next solve.
    double result;       // The impulse from the last solve.
    float* impulse;      // λ, in its bundle.
} PropRow;

#define FRICTION_ROWS 2

typedef struct Prop {
    struct Prop* next;                                 // Of the same mechanism.
    PropRow rows[FRICTION_ROWS + MANIFOLD_MAX_POINTS]; // Friction's, and then one for each point.
    const float* separations[MANIFOLD_MAX_POINTS];
    int32_t nodes[2]; // The second is NONE for a body that is not dynamic.
    int32_t row_count;
    float friction;
} Prop;

// Sets the targets for a sub-step, and guesses the shares.
void props_aim(const Mechanism* mechanism, double inverse_h);

// What the props add to the matrix, and to each body's impulse.
void props_add_stiffness(const Mechanism* mechanism);
void props_add_impulses(const Mechanism* mechanism, Six* impulses);

// After a solve, corrects the shares, and returns the greatest error in speed. While `settling`, shares only
// fall, since rows that pull against each other would wind up.
double props_judge(const Mechanism* mechanism, bool settling);

// After the last solve, moves the props' impulses from the mechanism to their contacts.
void props_hand_over(const SolverBodies* bodies, const Mechanism* mechanism);
