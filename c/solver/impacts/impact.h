// One impact: the bodies that it moves, and the rows that act on them.
//
// It follows Poisson's law. *Compression* finds the impulses that just stop every point from closing. *Expansion* then
// gives each point that bounces its restitution times as much again, and the others whatever keeps them from closing.
// Friction and joints act in both.
#pragma once

#include "math/vector_double.h"
#include "solver/impacts/rules.h"

// In rows: a cap on the cost of one impact, at 16 for each of MOST_IMPACT_BODIES. With too few, an impact would stop
// short of the bottom of a stack, and the springs there would throw the striker back.
// Test: physics/blows "nothing hops without restitution".
#define MOST_IMPACT_ROWS 1024

typedef enum ImpactRowKind {
    IMPACT_BOUNDED, // A point, or a row of a joint.
    IMPACT_TWIST,
    IMPACT_SLIP, // It is solved together with the next row.
    IMPACT_SECOND_SLIP,
    IMPACT_GEARED, // A row of a gear or a pulley, for its first body. Its parts follow it, and all share one impulse.
    IMPACT_GEARED_PART, // For one more body. It has no mass, bias or bounds.
} ImpactRowKind;

// A row's speed is linear · (v₀ - v₁) + angular₀ · ω₀ - angular₁ · ω₁ + bias.
typedef struct ImpactRow {
    F4 linear, angular[2];
    F4 spins[2]; // The spin that a unit of impulse gives each body.
    Path* paths[2];
    float mass, bias;
    float low, high;   // Bounds on its impulse in one phase.
    float coefficient; // A point's restitution. For friction, the bound for each unit of normal impulse.
    float impulse, change, search_direction;
    float compression, start_speed, middle_speed;
    uint8_t kind;
    uint8_t point_count; // For friction: the number of its contact's points. For a geared row: that of its parts.
    uint8_t points_back; // For friction: how many rows back the first of those points is.
} ImpactRow;

// The rows of one contact or joint.
typedef struct ImpactLink {
    int32_t contact, joint; // One of the two is NONE.
    int32_t first_row, row_count;
    float speed; // The speed of approach.
    Vec3 offset; // From a contact's friction centre to where it was struck.
} ImpactLink;

typedef struct Impact {
    Paths* paths;
    Path* bodies[MOST_IMPACT_BODIES];
    ImpactRow* rows;
    ImpactLink* links;
    int32_t body_count, row_count, link_count;
    int32_t serial;
    uint64_t instant;
    float time;
    float speed; // The greatest speed of approach of any link.
    bool spans_island;
} Impact;

// In units of *effort*, of which a plain impact costs each of its bodies one. A body that has used this much in a step
// starts and passes on no more impacts, so that an endless series of bounces cannot stall the step. With too little, a
// light ball that rattles between a heavy one and a wall would take their energy.
// Test: physics/blows "against a wall loses no energy".
#define MOST_EFFORT 256

// Finds the bodies and rows of the impact that starts at a contact. False when memory has run out.
bool impact_gather(Impact* impact, int32_t contact);

// Leaves each body's velocities in its path, and each row's whole impulse in the row. Returns the number of passes, or
// zero if the result cannot be used.
int32_t impact_solve(const Impact* impact);

// Adds a geared row that can only push, and its parts. Its speed is Σ linear · v + angular · ω over the bodies.
ImpactRow* impact_add_geared_row(Impact* impact, Path* const* paths, int32_t count, const Vec3d* linear,
                                 const Vec3d* angular, double sign);

// Adds a row that can only push, until the caller sets its bounds. `arms` are from the centres of the two bodies, and
// null for a torque.
ImpactRow* impact_add_row(Impact* impact, Path* const paths[2], Vec3 direction, const Vec3* arms);

INLINE float row_speed(const ImpactRow* row) {
    const Path* first = row->paths[0];
    const Path* second = row->paths[1];
    return f4_sum(row->linear * (first->impact_velocity - second->impact_velocity) +
                  (row->angular[0] * first->impact_spin - row->angular[1] * second->impact_spin)) +
           row->bias;
}

// With that of any parts.
INLINE float whole_row_speed(const ImpactRow* row) {
    float speed = row_speed(row);
    for (int32_t i = 1; row->kind == IMPACT_GEARED && i <= row->point_count; i++) speed += row_speed(&row[i]);
    return speed;
}
