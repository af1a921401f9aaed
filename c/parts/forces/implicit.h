// Loads that depend on velocity are implicit: they are solved for the velocity at the end of the collision step, as
// predicted from gravity and the loads so far. So they are stable on the lightest body, and a steady state is exact.
// That prediction is wrong for a body that joints or contacts hold, which takes a plain load and ballast instead.
#pragma once

#include "math/vector_double.h"
#include "world/world.h"

#define NO_LEVER vec3d(0, 0, 0)

void implicit_add_force(World* world, int32_t slot, Vec3d force, Vec3d lever);

// The mass of the heaviest dynamic body that a body is joined to or touches.
double implicit_burden(const World* world, int32_t slot);

// The velocity that a body's centre will have at the end of the collision step.
Vec3d implicit_velocity(const World* world, int32_t slot);

// The damping θ k dt that makes a stiff spring implicit, where θ = min(1, k w dt²) as for the springs of joints.
double implicit_damping(double stiffness, double inverse_mass, double dt);

// A spring along one direction, from a body to another or to NONE.
typedef struct SpringRow {
    int32_t slots[2];
    Vec3d levers[2];
    Vec3d velocity; // The first end's velocity relative to the second's.
    double stiffness, damping;
    bool ballasted[2]; // The end is to take ballast.
} SpringRow;

// Applies F = -(k C + c' v) / (1 + c' w dt), where C is the error, w the inverse effective mass, and c' the damping
// plus the implicit damping.
void implicit_add_row(World* world, const SpringRow* row, Vec3d direction, double error);

// From a speed s without drag, the speed u that is left solves u (1 + (linear + quadratic u) w dt) = s, where w is the
// inverse effective mass. This returns u / s.
double implicit_share_left(double speed, double linear, double quadratic, double inverse_mass, double dt);
