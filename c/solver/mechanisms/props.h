// A contact's passes see only its own body's mass. Where joints put a far greater mass behind that body, the passes
// lag, and the lag feeds a bounce and a slip. So where such a body rests on a static or kinematic one, the contact is
// also a part of its mechanism, a *prop*. Each of its rows takes its impulse λ to
//     share x (λ + k (û - u))
// A point's share is 1 or 0, as it holds or lets go. Friction's share keeps its impulse within the friction disc. The
// contact keeps the result, and since that carries over, k need only be the mechanism's mass.
#pragma once

#include "solver/mechanisms/mechanism.h"

typedef struct PropRow {
    Six row;             // u = row · the body's motion - ground_speed.
    double ground_speed; // The ground's speed along the row.
    double target;       // û
    double share;        // For the next solve.
    double result;       // The impulse from the last solve.
    float* impulse;      // λ, in its bundle.
} PropRow;

#define FRICTION_ROWS 2

typedef struct Prop {
    struct Prop* next;                                 // Of the same body.
    PropRow rows[FRICTION_ROWS + MANIFOLD_MAX_POINTS]; // Friction's, and then one for each point.
    const float* separations[MANIFOLD_MAX_POINTS];
    int32_t row_count;
    float friction, slop;
} Prop;

// Sets the targets for a sub-step, and guesses the shares.
void props_aim(const Mechanism* mechanism, double inverse_h);

// What a body's props add to its block of the matrix, and to its impulse.
void props_add_stiffness(const Mechanism* mechanism, const MechanismBody* body, Block* block);
void props_add_impulse(const Mechanism* mechanism, const MechanismBody* body, Six* impulse);

// After a solve, corrects the shares, and returns the square of the greatest error in speed. While `settling`, no point
// lets go.
double props_judge(const Mechanism* mechanism, bool settling);

// After the last solve, moves the props' impulses from the mechanism to their contacts.
void props_hand_over(const SolverBodies* bodies, const Mechanism* mechanism);
