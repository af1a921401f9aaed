// What rope.c shares with bearings.c and twist.c.
#pragma once

#include "solver/deformables/stages.h"
#include "solver/deformables/sym3d.h"

// A point, and the segment that starts at it.
typedef struct Node {
    Vec3d direction;
    double stretch, tension; // The tension is times h².
    double steadying, axial; // Its stiffness times h² is g = h² T / L across it, and this much more along it.
    double hinge;            // The bending stiffness at the point that is solved for, times h² / L³.
    Sym3d inverse;           // Of its pivot.
    Mat3d gain;              // The inverse times the block that leads to the next point, by rows.
    Vec3d value;             // The inverse times the right side, and then δ.
    Tie* ties;
    float solved;        // The stretch that the last solve left.
    float impulse;       // Of its tension, so far in this step.
    float yield, excess; // See inertia.h.
    bool whole, taut;
} Node;

// What bearings add to a point's row of the solve.
typedef struct Support {
    Sym3d own, next; // To the blocks of the point itself, and of the next.
    Vec3d value;
} Support;

typedef struct Rope {
    Node* nodes;              // Two spare ones lie before the first, and two after the last.
    F4* loads;                // Of bending and twist, times h².
    struct Bearing* bearings; // Null if it can touch no body.
    Support* supports;        // By point. They are valid while `borne`.
    int32_t bearing_count;
    bool borne;
    double hinge;               // That of a node between whole segments.
    double steadiness;          // What steadies a segment, over its tension.
    double stiffness, buckling; // Times h².
    float length;               // Of a segment.
    float last_h, creep, viscous;
} Rope;

// bearings.c
void bearings_lay_out(const Member* member, Rope* rope, Arena* arena);
void bearings_guess(Member* member);
bool bearings_stand(Member* member); // After a solve. If they do not, they are ready for another.
void bearings_release(Member* member);

// twist.c: adds the forces of twist between clamps to `forces`, times h², and gives the clamps' bodies their torques.
void rope_twist(Member* member, F4* forces);

// Hands on the torques that rope_twist left in the clamps.
void rope_release_twist(Member* member);
