// How constraints read and write the bodies of their four lanes.
#pragma once

#include "math/staging.h"
#include "solver/solver_bodies.h"

// A linear and an angular part: velocities, displacements or impulses.
typedef struct SpatialVector {
    Wide3 linear, angular;
} SpatialVector;

typedef struct BundleRange {
    int32_t first, count;
} BundleRange;

// A damped spring whose stiffness follows the mass that it moves. For frequency f and damping ratio ζ:
//     ω = 2π f    β = ω / (2ζ + h ω)    c = h ω (2ζ + h ω)    a = c / (1 + c)
typedef struct Softness {
    float scale, push_rate; // a and β.
} Softness;

INLINE Softness softness(float hertz, float damping_ratio, float h) {
    float omega = (float)(2 * PI) * hertz;
    float damping = 2 * damping_ratio + h * omega;
    float c = h * omega * damping;
    return (Softness){c / (1 + c), omega / damping};
}

#define LANE_RECORDS(array, indices)                                                                                   \
    { &(array)[(indices)[0]], &(array)[(indices)[1]], &(array)[(indices)[2]], &(array)[(indices)[3]] }

INLINE SpatialVector gather_velocities(const SolverBody* bodies, const int32_t indices[LANES]) {
    const SolverBody* lanes[LANES] = LANE_RECORDS(bodies, indices);
    return (SpatialVector){wide3_from(f4_gather(lanes, velocity)), wide3_from(f4_gather(lanes, spin))};
}

INLINE SpatialVector gather_displacements(const SolverBody* bodies, const int32_t indices[LANES]) {
    const SolverBody* lanes[LANES] = LANE_RECORDS(bodies, indices);
    return (SpatialVector){wide3_from(f4_gather(lanes, shift)), wide3_from(f4_gather(lanes, turn))};
}

INLINE void gather_responses(const Response* responses, const int32_t indices[LANES], Wide3* inverse_mass,
                             WideSym3* inverse_inertia) {
    const Response* lanes[LANES] = LANE_RECORDS(responses, indices);
    Wide3 diagonal = wide3_from(f4_gather(lanes, inertia_diagonal));
    Wide3 products = wide3_from(f4_gather(lanes, inertia_products));
    *inverse_mass = wide3_from(f4_gather(lanes, inverse_mass));
    *inverse_inertia = (WideSym3){diagonal.x, products.x, products.y, diagonal.y, products.z, diagonal.z};
}

INLINE void scatter_lanes(SolverBody* bodies, const int32_t indices[LANES], uint32_t lanes, SpatialVector change,
                          bool subtract) {
    F4x4 linear = wide3_rows(change.linear);
    F4x4 angular = wide3_rows(change.angular);
    UNROLLED
    for (int32_t lane = 0; lane < LANES; lane++) {
        if (!(lanes >> lane & 1)) continue;
        SolverBody* body = &bodies[indices[lane]];
        body->velocity = subtract ? body->velocity - linear.row[lane] : body->velocity + linear.row[lane];
        body->spin = subtract ? body->spin - angular.row[lane] : body->spin + angular.row[lane];
    }
}

// Adds or subtracts a change in velocities. `dynamic` has a bit for each lane to write: static and kinematic bodies are
// left out, since threads would contend for their cache lines.
INLINE void scatter_change(SolverBody* bodies, const int32_t indices[LANES], uint32_t dynamic, SpatialVector change,
                           bool subtract) {
    // Most bundles are full, and need no test for each lane.
    if (dynamic == ALL_LANES) {
        scatter_lanes(bodies, indices, ALL_LANES, change, subtract);
    } else {
        scatter_lanes(bodies, indices, dynamic, change, subtract);
    }
}
