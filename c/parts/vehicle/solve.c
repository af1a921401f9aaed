// Finds the impulses of all of a vehicle's wheels by Gauss-Seidel iteration, starting from those of the last step. A
// tyre, its wheel's spin and its brake are solved as one block: the wheel is so much lighter than the chassis that,
// taken in turn, they would hardly converge.
#include "parts/vehicle/rig.h"

#define MAX_PASSES 16

// Of what gravity does in a step: a pass that changes less is the last.
#define TOLERANCE 1e-3F

#define ELLIPSE_STEPS 3

// A tyre, with the scale across it chosen to make its ellipse a circle. Its slip is `slip + response x impulse`.
typedef struct TyrePatch {
    float slip[2], response[2];
    float limit;
} TyrePatch;

// Gives the size of the change.
INLINE float set_impulse(Rig* rig, Push* push, float impulse) {
    float change = impulse - push->impulse;
    push->impulse = impulse;
    rig->velocity += push->linear * rig->mobility * change;
    rig->spin += push->spin_change * change;
    return fabsf(change);
}

// The speed along a push without its own impulse.
INLINE float free_speed(const Rig* rig, const Push* push) {
    return push_speed(push, rig->velocity, rig->spin) - push->response * push->impulse;
}

static float solve_spring(Rig* rig, Corner* corner) {
    const Spring* spring = &corner->spring;
    Push* push = &corner->normal;
    float impulse = spring->impulse;
    if (spring->bar > 0) {
        const Corner* partner = &rig->corners[corner->state->partner];
        float lowest = -0.5F * partner->def->travel;
        impulse -= spring->bar * (corner_touches(partner) ? corner_next_compression(rig, partner) : lowest);
    }
    float speed = free_speed(rig, push);
    float sprung = min_f((impulse - spring->damping * speed) / (1 + spring->damping * push->response), spring->most);
    float response = push->response + push->give;
    float stopped = response > 0 ? (spring->least_speed - speed) / response : 0;
    return set_impulse(rig, push, max_f(0, max_f(sprung, stopped)));
}

// The impulse that leaves no slip, or else the one on the circle that opposes what is left. That is
// -slip / (response + γ), and γ comes from Newton's method on 1 / |impulse|, which is almost linear in it.
static void solve_patch(const TyrePatch* patch, float slip, float response, float impulse[2]) {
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

// With the resistance at a bound. `spin` is the shaft's without that or this tyre.
static void solve_turning(const TyrePatch* patch, Shaft* shaft, float spin, float radius, float impulse[2]) {
    spin += shaft->resistance / shaft->inertia;
    solve_patch(patch, patch->slip[0] - spin * radius, patch->response[0] + radius * radius / shaft->inertia, impulse);
    shaft->spin = spin - impulse[0] * radius / shaft->inertia;
}

static void solve_with_shaft(const TyrePatch* patch, Shaft* shaft, float spin, float radius, float impulse[2]) {
    // Mostly it is on the same side of its target as it was.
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
    float radius = corner->def->radius;
    float spin = shaft->spin + (corner->along.impulse * radius - shaft->resistance) / shaft->inertia;
    float load = corner->normal.impulse;
    float limit = tread->friction * load;
    float impulse[2] = {0, 0};
    if (limit > 0) {
        float aspect = tread->aspect;
        TyrePatch patch = {
            {free_speed(rig, &corner->along) + tread->bias[0],
             aspect * (free_speed(rig, &corner->across) + tread->bias[1])},
            {corner->along.response + corner->along.give + tread->compliance[0] / load,
             aspect * aspect * (corner->across.response + corner->across.give + tread->compliance[1] / load)},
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
    Push* pushes[3] = {&corner->normal, &corner->along, &corner->across};
    for (int32_t i = 0; i < 3; i++) {
        rig->velocity += pushes[i]->linear * rig->mobility * pushes[i]->impulse;
        rig->spin += pushes[i]->spin_change * pushes[i]->impulse;
    }
    corner->shaft->spin -= corner->along.impulse * corner->def->radius / corner->shaft->inertia;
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
