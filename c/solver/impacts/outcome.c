// Writes the results of impacts to the world.
#include "solver/impacts/outcome.h"

#include "solver/impacts/impacts.h"
#include "solver/solver_bodies.h"
#include "world/islands/activity.h"
#include "world/joints/turns.h"

static ImpactImpulse impulse_of_impact(const Impact* impact, const ImpactLink* link) {
    const World* world = impact->paths->world;
    ImpactImpulse given = {.contact = link->contact, .joint = link->joint, .speed = link->speed};
    F4 sums[2] = {f4(0), f4(0)};
    // A gear's torque is about the centre of mass, and any other joint's about where its force acts.
    bool is_gear = link->joint != NONE && world->joints.setups.data[link->joint].kind == CN_JOINT_GEAR;
    for (const ImpactRow* row = impact->rows + link->first_row; row < impact->rows + link->first_row + link->row_count;
         row++) {
        if (row->kind == IMPACT_GEARED_PART) continue;
        bool turns = mask_bits(row->linear != f4(0)) == 0;
        if (!turns) sums[0] += row->linear * row->impulse;
        if (turns || is_gear) sums[1] += row->angular[0] * row->impulse;
    }
    given.impulse = vec3_from_row(sums[0]);
    given.moment = vec3_from_row(sums[1]);
    if (link->contact == NONE) return given;
    const Contact* contact = &world->graph.contacts.data[link->contact];
    // The shorter arm has the smaller rounding error.
    bool from_b = vec3_length_squared(contact->anchor_b) < vec3_length_squared(contact->anchor_a);
    Vec3 shift = vec3_from_row(path_shift(impact->paths, impact->rows[link->first_row].paths[!from_b], impact->time));
    given.point = position_add(world->bodies.placements.data[from_b ? contact->body_b : contact->body_a].center,
                               vec3_add(vec3_add(from_b ? contact->anchor_b : contact->anchor_a, link->offset), shift));
    return given;
}

bool impact_record_impulses(const Impact* impact) {
    World* world = impact->paths->world;
    if (!array_reserve(&world->allocator, world->work.impact_impulses,
                       world->work.impact_impulses.count + impact->link_count))
        return false;
    for (int32_t i = 0; i < impact->link_count; i++) {
        ImpactImpulse given = impulse_of_impact(impact, &impact->links[i]);
        if (!vec3_is_zero(given.impulse) || !vec3_is_zero(given.moment)) array_push(world->work.impact_impulses, given);
    }
    return true;
}

// A point that is leaving would seem to start in overlap, which a solver would push out. So it starts at the surface.
static void move_contact(World* world, Contact* contact, const Path* a, const Path* b, const Paths* paths) {
    F4 moved =
        contact->separation + contact_opening(contact, a->start_shift, a->start_turn, b->start_shift, b->start_turn);
    F4 speeds = contact_opening(contact, path_velocity(paths, a, world->dt), a->spin,
                                path_velocity(paths, b, world->dt), b->spin);
    moved = f4_select(speeds > f4(0), f4_max(moved, f4_min(f4(0), contact->separation)), moved);
    Mask used = (I4){0, 1, 2, 3} < i4(contact->point_count);
    contact->separation = f4_select(used, f4_finite(moved), contact->separation);
    contact->drift_limit = 0;
}

static void move_contacts(Paths* paths, const Path* path) {
    World* world = paths->world;
    for (int32_t edge = world->bodies.records.data[path->slot].first_edge; edge != NONE;
         edge = edge_next(world, edge)) {
        int32_t index = world->graph.pairs.data[pair_of_edge(edge)].contact;
        if (index == NONE) continue;
        const Path* other = path_of(paths, edge_other(world, edge));
        if (other->struck && side_of_edge(edge) == 1) continue;
        for (; index != NONE; index = world->graph.contacts.data[index].next) {
            Contact* contact = &world->graph.contacts.data[index];
            bool is_a = contact->body_a == path->slot;
            move_contact(world, contact, is_a ? path : other, is_a ? other : path, paths);
        }
    }
}

static void move_body(World* world, const Path* path) {
    int32_t slot = path->slot;
    BodyState* state = &world->bodies.states.data[slot];
    Placement* placement = &world->bodies.placements.data[slot];
    const Fit* fit = &world->bodies.fits.data[slot];
    Displacement offset = {.shift = vec3_from_row(path->start_shift), .turn = vec3_from_row(path->start_turn)};
    float stray = vec3_length(vec3_sub(vec3_from_row(path->velocity), state->velocity)) * world->dt;
    // Turning a gyroscopic body now would change the spin that goes with its momentum, and so the speeds of its points.
    // Unless it has joints, its turn is therefore put off until after the solve.
    Dynamics* dynamics = &world->bodies.dynamics.data[slot];
    if ((dynamics->flags & DYNAMICS_GYROSCOPIC) && world->bodies.records.data[slot].joint_colors == 0) {
        dynamics->flags |= DYNAMICS_IMPACT_TURN;
        world->work.displacements.data[world->awake.indices.data[slot]].turn = offset.turn;
        offset.turn = vec3(0, 0, 0);
    }
    array_push(world->work.impact_shifts,
               (ImpactShift){offset,
                             slot,
                             stray > GUARDED_SHARE * world->bodies.shapes.data[slot]->inner_radius,
                             {state->velocity, state->angular_velocity}});

    body_record_move(world, slot);
    state->velocity = vec3_from_row(path->velocity);
    state->angular_velocity = vec3_from_row(path->spin);
    if (!vec3_is_zero(offset.turn)) {
        joints_count_turn(world, slot, offset.turn);
        Quat turn = quat_from_rotation_vector(offset.turn);
        if (dynamics->flags & DYNAMICS_GYROSCOPIC) state->angular_velocity = quat_rotate(turn, state->angular_velocity);
        state->rotation = quat_mul(turn, state->rotation);
        quat_normalize(&state->rotation);
        placement->rotation = state->rotation;
        placement->swung += min_f(2, vec3_length(offset.turn)) * fit->swing_radius;
    }
    placement->center = position_add(placement->center, offset.shift);
    state->position = position_add(placement->center, vec3_neg(quat_rotate(state->rotation, fit->local_center)));
}

bool paths_commit(Paths* paths) {
    World* world = paths->world;
    if (!array_renew(&world->allocator, world->work.impact_shifts, paths->count)) return false;
    for (int32_t i = 1; i < paths->count; i++) {
        if (paths->items[i].struck) move_contacts(paths, &paths->items[i]);
    }
    for (int32_t i = 1; i < paths->count; i++) {
        if (paths->items[i].struck) move_body(world, &paths->items[i]);
    }
    return true;
}

INLINE Vec3 finite_sum(Vec3 a, Vec3 b, float scale) {
    return vec3_from_row(f4_finite(row_from_vec3(vec3_add_scaled(a, b, scale))) + 0.0F);
}

// The bodies have moved on since the impact, so the contact's anchors are set to the place of its hardest impact.
static void report_contact(World* world, const ImpactImpulse* given) {
    Contact* contact = &world->graph.contacts.data[given->contact];
    float impulse = max_f(0, vec3_dot(given->impulse, contact->normal));
    if (impulse > contact->total_impulse) {
        contact->anchor_a = position_sub(given->point, world->bodies.placements.data[contact->body_a].center);
        contact->anchor_b = position_sub(given->point, world->bodies.placements.data[contact->body_b].center);
    }
    contact->total_impulse = f4_finite(f4(contact->total_impulse + impulse))[0];
    contact->brief_friction =
        finite_sum(contact->brief_friction, vec3_add_scaled(given->impulse, contact->normal, -impulse), 1);
    contact->dt = world->dt;
    if (contact->flags & CONTACT_EVENTS) contact->approach_speed = max_f(contact->approach_speed, given->speed);
    contact_update_active(world, given->contact);
}

INLINE bool exceeds(Vec3 load, float limit) {
    return limit > 0 && vec3d_length(vec3_widen(load)) > limit;
}

void impacts_report(World* world, SolverReport* report) {
    for (int32_t i = 0; i < world->work.impact_shifts.count; i++) {
        const ImpactShift* moved = &world->work.impact_shifts.data[i];
        int32_t place = world->awake.indices.data[moved->slot];
        Displacement* displacement = &world->work.displacements.data[place];
        displacement->shift = vec3_add(displacement->shift, moved->displacement.shift);
        displacement->turn = vec3_add(displacement->turn, moved->displacement.turn);
        if (moved->strays) world->work.solve_flags.data[place] |= SOLVE_STRAYED | SOLVE_DEFLECTED;
        // The solvers recorded the body's velocity after the impact.
        world->work.initial_velocities.data[place] =
            (InitialVelocities){.velocities = moved->before, .unchecked = true};
    }
    for (int32_t i = 0; i < world->work.impact_impulses.count; i++) {
        const ImpactImpulse* given = &world->work.impact_impulses.data[i];
        if (given->contact != NONE) {
            report_contact(world, given);
            continue;
        }
        Joint* joint = &world->joints.records.data[given->joint];
        joint->force = finite_sum(joint->force, given->impulse, 1 / world->dt);
        joint->torque = finite_sum(joint->torque, given->moment, 1 / world->dt);
        const cn_JointOptions* options = &world->joints.setups.data[given->joint].options;
        if (!exceeds(joint->force, options->break_force) && !exceeds(joint->torque, options->break_torque)) continue;
        joint->flags |= JOINT_BROKEN;
        report->overloaded = true;
    }
}

void impacts_abandon(World* world) {
    for (int32_t i = 0; i < world->work.impact_shifts.count; i++)
        world->bodies.dynamics.data[world->work.impact_shifts.data[i].slot].flags &= ~DYNAMICS_IMPACT_TURN;
}
