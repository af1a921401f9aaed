// Finds the impulses of all of a vehicle's wheels by Gauss-Seidel iteration, starting from those of the last step. A
// tyre, its wheel's spin and its brake are solved as one block: the wheel is so much lighter than the chassis that,
// taken in turn, they would hardly converge.
#include "parts/vehicle/rig.h"

// In passes. This bounds the cost of a vehicle whose impulses converge slowly.
// Benchmark: cars.
#define MAX_PASSES 16

// A share of the impulse of gravity in one step. A pass that changes the impulses by less is the last, which saves
// passes. It is also the relative tolerance of the friction limit in solve_patch.
// Benchmark: cars.
#define TOLERANCE 1e-3F

// In Newton steps. This bounds the cost of a sliding tyre, whose impulse is scaled onto the friction limit in any case.
// Benchmark: cars.
#define ELLIPSE_STEPS 3

// A tyre's contact patch, with the sideways axis scaled so that the friction ellipse is a circle of radius `limit`. The
// slip after an impulse is `slip + response x impulse`.
typedef struct TirePatch {
    float slip[2], response[2];
    float limit;
} TirePatch;

// Sets a row's impulse and updates the chassis's velocities. Returns the size of the change.
INLINE float set_impulse(Rig* rig, WheelRow* row, float impulse) {
    float change = impulse - row->impulse;
    row->impulse = impulse;
    rig->velocity += row->linear * rig->mobility * change;
    rig->spin += row->spin_change * change;
    return fabsf(change);
}

// The speed along a row without the row's own impulse.
INLINE float free_speed(const Rig* rig, const WheelRow* row) {
    return wheel_row_speed(row, rig->velocity, rig->spin) - row->response * row->impulse;
}

static float solve_spring(Rig* rig, Corner* corner) {
    const Spring* spring = &corner->spring;
    WheelRow* row = &corner->normal;
    float impulse = spring->impulse;
    if (spring->bar > 0) {
        const Corner* partner = &rig->corners[corner->state->partner];
        float lowest = -0.5F * partner->def->travel;
        impulse -= spring->bar * (corner_touches(partner) ? corner_next_compression(rig, partner) : lowest);
    }
    float speed = free_speed(rig, row);
    float sprung = min_f((impulse - spring->damping * speed) / (1 + spring->damping * row->response), spring->most);
    float response = row->response + row->ground_response;
    float stopped = response > 0 ? (spring->least_speed - speed) / response : 0;
    return set_impulse(rig, row, max_f(0, max_f(sprung, stopped)));
}

// Finds the impulse that leaves no slip. If that is outside the friction circle, finds the impulse on the circle that
// opposes the remaining slip. This is -slip / (response + γ), and γ comes from Newton's method on 1 / |impulse|, which
// is almost linear in γ.
static void solve_patch(const TirePatch* patch, float slip, float response, float impulse[2]) {
    float gamma = 0;
    for (int32_t i = 0;; i++) {
        float along = 1 / (response + gamma);
        float across = 1 / (patch->response[1] + gamma);
        float x = -slip * along;
        float y = -patch->slip[1] * across;
        float squared = x * x + y * y;
        float excess = squared > patch->limit * patch->limit ? sqrtf(squared) / patch->limit : 1;
        if (excess < 1 + TOLERANCE || i == ELLIPSE_STEPS) {
            impulse[0] = x / excess;
            impulse[1] = y / excess;
            return;
        }
        gamma += (excess - 1) * squared / (x * x * along + y * y * across);
    }
}

// Solves a tyre whose shaft's resistance is at a bound, so that the wheel turns freely against it. `spin` is the
// shaft's spin without the resistance and without this tyre's impulse.
static void solve_turning(const TirePatch* patch, Shaft* shaft, float spin, float radius, float impulse[2]) {
    spin += shaft->resistance / shaft->inertia;
    solve_patch(patch, patch->slip[0] - spin * radius, patch->response[0] + radius * radius / shaft->inertia, impulse);
    shaft->spin = spin - impulse[0] * radius / shaft->inertia;
}

static void solve_with_shaft(const TirePatch* patch, Shaft* shaft, float spin, float radius, float impulse[2]) {
    // The shaft usually stays on the same side of its target spin, so that case is tried first.
    float side = shaft->spin - shaft->target;
    if (side != 0) {
        shaft->resistance = side > 0 ? shaft->least : shaft->most;
        solve_turning(patch, shaft, spin, radius, impulse);
        if ((shaft->spin > shaft->target) == (side > 0)) return;
    }
    solve_patch(patch, patch->slip[0] - shaft->target * radius, patch->response[0], impulse);
    float needed = (shaft->target - spin) * shaft->inertia + impulse[0] * radius;
    shaft->resistance = clamp_f(needed, shaft->least, shaft->most);
    shaft->spin = shaft->target;
    if (shaft->resistance != needed) solve_turning(patch, shaft, spin, radius, impulse);
}

static void solve_free_shaft(Shaft* shaft, float spin) {
    float needed = (shaft->target - spin) * shaft->inertia;
    shaft->resistance = clamp_f(needed, shaft->least, shaft->most);
    shaft->spin = shaft->resistance == needed ? shaft->target : spin + shaft->resistance / shaft->inertia;
}

static float solve_tire(Rig* rig, Corner* corner) {
    Shaft* shaft = corner->shaft;
    Tread* tread = &corner->tread;
    float radius = corner->arm;
    float spin = shaft->spin + (corner->along.impulse * radius - shaft->resistance) / shaft->inertia;
    float load = corner->normal.impulse;
    float limit = tread->friction * load;
    float impulse[2] = {0, 0};
    if (limit > 0) {
        float aspect = tread->aspect;
        TirePatch patch = {
            {free_speed(rig, &corner->along) + tread->bias[0] - corner->lead,
             aspect * (free_speed(rig, &corner->across) + tread->bias[1])},
            {corner->along.response + corner->along.ground_response + tread->compliance[0] / load,
             aspect * aspect *
                 (corner->across.response + corner->across.ground_response + tread->compliance[1] / load)},
            limit,
        };
        solve_with_shaft(&patch, shaft, spin, radius, impulse);
        tread->skid[0] = patch.slip[0] + patch.response[0] * impulse[0] - shaft->spin * radius;
        tread->skid[1] = (patch.slip[1] + patch.response[1] * impulse[1]) / aspect;
        impulse[1] *= aspect;
    } else {
        solve_free_shaft(shaft, spin);
        corner->state->stretch[0] = corner->state->stretch[1] = 0;
    }
    return set_impulse(rig, &corner->along, impulse[0]) + set_impulse(rig, &corner->across, impulse[1]);
}

// The rev limiter takes back as much of the drive as would carry the driven wheels' mean spin past its limit.
static float limit_revs(Rig* rig) {
    float mean = 0;
    float response = 0;
    for (int32_t i = 0; i < rig->count; i++) {
        const Shaft* shaft = &rig->corners[i].own_shaft;
        if (shaft->drive == 0) continue;
        mean += shaft->drive * shaft->spin;
        response += shaft->drive * shaft->drive / shaft->inertia;
    }
    if (response == 0) return 0;
    float drive = clamp_f(rig->drive + (rig->top_spin - rig->direction * mean) / response, 0, rig->most_drive);
    float change = drive - rig->drive;
    rig->drive = drive;
    for (int32_t i = 0; i < rig->count && change != 0; i++) {
        Shaft* shaft = &rig->corners[i].own_shaft;
        if (shaft->drive > 0) shaft->spin += rig->direction * change * shaft->drive / shaft->inertia;
    }
    return fabsf(change) / rig->corners[0].def->radius;
}

static void warm_start(Rig* rig, Corner* corner) {
    WheelRow* rows[3] = {&corner->normal, &corner->along, &corner->across};
    for (int32_t i = 0; i < 3; i++) {
        rig->velocity += rows[i]->linear * rig->mobility * rows[i]->impulse;
        rig->spin += rows[i]->spin_change * rows[i]->impulse;
    }
    corner->shaft->spin -= corner->along.impulse * corner->arm / corner->shaft->inertia;
}

void rig_solve(Rig* rig) {
    Corner* end = rig->corners + rig->count;
    for (Corner* corner = rig->corners; corner < end; corner++) {
        if (corner->ground != NONE) warm_start(rig, corner);
    }
    for (int32_t pass = 0; pass < MAX_PASSES; pass++) {
        float change = rig->most_drive > 0 ? limit_revs(rig) : 0;
        for (Corner* corner = rig->corners; corner < end; corner++) {
            if (corner->ground != NONE) change += solve_spring(rig, corner);
        }
        for (Corner* corner = rig->corners; corner < end; corner++) {
            Shaft* shaft = corner->shaft;
            if (corner->ground != NONE) {
                change += solve_tire(rig, corner);
            } else {
                solve_free_shaft(shaft, shaft->spin - shaft->resistance / shaft->inertia);
            }
        }
        if (pass > 0 && change < TOLERANCE * rig->gravity * rig->dt) return;
    }
}
