// One impact: the bodies that it moves, and the rows that act on them.
//
// It follows Poisson's law. *Compression* finds the impulses that just stop every point from closing. *Expansion* then
// gives each point that bounces its restitution times as much again, and the others whatever keeps them from closing.
// Friction and joints act in both.
#pragma once

#include "solver/impacts/rules.h"

#define MOST_IMPACT_ROWS 1024

typedef enum ImpactRowKind {
    IMPACT_BOUNDED, // A point, or a row of a joint.
    IMPACT_TWIST,
    IMPACT_SLIP, // It is solved together with the next.
    IMPACT_SECOND_SLIP,
} ImpactRowKind;

// Its speed is linear · (v₀ - v₁) + angular₀ · ω₀ - angular₁ · ω₁ + bias.
typedef struct ImpactRow {
    F4 linear, angular[2];
    F4 spins[2]; // What a unit of impulse adds to each body's.
    Path* paths[2];
    float mass, bias;
    float low, high;   // Of its impulse in one phase.
    float restitution; // Of a point. For friction, its bound over the impulse of the points.
    float impulse, change, heading;
    float compression, start_speed, middle_speed;
    uint8_t kind;
    uint8_t point_count; // For friction: its contact's points come this many rows before it,
    uint8_t points_back; // and begin this far back.
} ImpactRow;

// The rows of one contact or joint.
typedef struct ImpactLink {
    int32_t contact, joint; // One is NONE.
    int32_t first_row, row_count;
    float speed; // Of approach.
    Vec3 offset; // From a contact's friction centre to where it was struck.
} ImpactLink;

typedef struct Impact {
    Paths* paths;
    Path* bodies[MOST_IMPACT_BODIES];
    ImpactRow* rows;
    ImpactLink* links;
    int32_t body_count, row_count, link_count;
    int32_t serial;
    uint64_t moment;
    float time;
    float speed; // The greatest of any approach.
    bool deep;
} Impact;

// A body takes part in no more impacts of its own once this much effort has gone into it. A plain impact takes one.
#define MOST_EFFORT 256

// Finds all that a contact's impact acts on. False when memory has run out.
bool impact_gather(Impact* impact, int32_t contact);

// Leaves each body's velocities in its path, and each row's whole impulse. Returns the passes that it took, or zero if
// it has no result that can be used.
int32_t impact_solve(const Impact* impact);

// Adds a row that has no bounds yet. `arms` are from the centres of the two paths, and null for a torque.
ImpactRow* impact_add_row(Impact* impact, Path* const paths[2], Vec3 direction, const Vec3* arms);

INLINE float row_speed(const ImpactRow* row) {
    const Path* first = row->paths[0];
    const Path* second = row->paths[1];
    return f4_sum(row->linear * (first->impact_velocity - second->impact_velocity) +
                  (row->angular[0] * first->impact_spin - row->angular[1] * second->impact_spin)) +
           row->bias;
}
