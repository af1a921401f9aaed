// Moves a character along the path of one step, in increments that are too short to pass through anything.
#include "contacts/sweeps.h"
#include "parts/character/escape.h"
#include "parts/character/ground_contact.h"
#include "parts/character/passes.h"
#include "parts/character/yielding.h"
#include "world/deformables/deformable.h"

// A ratio of speeds. A wedge that would drive a character out faster than this, against its own closing, crushes it
// instead, as friction would make it do. That is a wedge of under about 15 degrees.
// Test: physics/character-footing "does not shoot a character out sideways".
#define MOST_LEVERAGE 4.0F

// A share of the character's walking speed. A low body that moves away at least this fast is pushed along. Without
// this, the character would step onto every light box that it should kick.
// Test: physics/character-bodies "kicks a light, low box along".
#define YIELDING_SHARE 0.5F

// In metres a second. The solver's friction lets a standing character creep when something leans on it. Slower motion
// than this is discarded, or one character could slowly shove another away.
// Test: physics/character-bodies "one that stands holds its ground".
#define CREEPING_SPEED 0.04F

// In metres per second squared. A character follows light ground that accelerates by less, whatever the solver did.
// With none, it would lag a small trolley that is pushed gently. With much more, pebbles would carry it along.
// Test: physics/character-footing "on a small trolley", physics/character-bodies "pebbles that shoot out".
#define GENTLE_ACCELERATION 1.0F

// In radii. Light ground with a smaller outer radius is a pebble, which cannot drag the character sideways when it
// slips. Pebbles that its weight shoots forward would otherwise drive it ever faster.
// Test: physics/character-bodies "pebbles that shoot out from underfoot".
#define PEBBLE_RADII 1.5F

// In metres a second. A character that is caught under a body is moved aside at least this fast. Otherwise a lift that
// stopped would leave it inside.
// Test: physics/character-escapes "a lift that stops".
#define ASIDE_SPEED 2.0F

// The y of a unit normal. A body that pinches a character more nearly from above or below than this is over it. One
// that comes from the side must not sweep the character along the wall that it is pressed to.
// Test: physics/character-escapes "pushes it aside".
#define OVERHEAD_COSINE 0.7F

// Per second: how fast the knees take out a bounce on a deformable. With none, a character would never stand still on a
// trampoline, and with much more it could not bounce.
// Test: physics/deformable-characters "a trampoline".
#define KNEE_DAMPING 4.0F

// In radii: how far ahead the top of a deformable step is looked for. Any nearer, and its edge, which the foot has
// pressed in, would be missed.
// Test: physics/deformable-characters "a mattress".
#define HOP_RADII 1.5F

// In radii. A deformable underfoot is a carpet if a firm floor is this near below.
// Test: physics/deformable-characters "a carpet".
#define CARPET_RADII 0.2F

typedef struct Travel {
    Mover mover;
    const cn_Character* character;
    Vec3 at;
    Vec3 path; // The displacement over the whole step, if nothing were in the way.
    Vec3 velocity;
    Vec3 ground_velocity; // The velocity of the ground on which the character started the step.
    GroundContact ground_contact;
    Vec3 aside; // What is left of the way out from under a body.
    bool sought_aside;
    bool follows_solver;
    bool borne; // It starts the step on a deformable.
    Yielding yielding;
} Travel;

Vec3 walk_after_change(Vec3 walk, Vec3 change) {
    Vec3 direction = heading(change);
    return vec3_add_scaled(walk, direction, clamp_f(-vec3_dot(walk, direction), 0, vec3_dot(change, direction)));
}

// How far the ground has carried the point that the character stood on.
static Vec3 ground_displacement(const Mover* mover, const cn_Character* character, int32_t ground) {
    const World* world = mover->world;
    Displacement moved = body_displacement(world, ground);
    Vec3 moved_by = axes_from_world(&mover->axes, moved.shift);
    Vec3 shift = vec3_add_scaled(moved_by, character->surface_velocity, world->dt);
    if (vec3_is_zero(moved.turn)) return shift;
    Position point = mover_position(mover, vec3_add(character->ground_point, moved_by));
    Vec3 lever = position_sub(point, world->bodies.placements.data[ground].center);
    Vec3 swing = vec3_sub(quat_rotate(quat_from_rotation_vector(moved.turn), lever), lever);
    return vec3_add(shift, axes_from_world(&mover->axes, swing));
}

static bool is_light(const Mover* mover, int32_t slot) {
    const Body* bodies = mover->world->bodies.records.data;
    return body_is_dynamic(mover->world, slot) && bodies[slot].mass < bodies[mover->slot].mass;
}

// Ground that is lighter than the character passes on a change in its velocity only as far as it did in the solver. If
// the solver passed on less than `*ground_change`, this reduces the change to match and returns true.
static bool slips(const Mover* mover, const CharacterStep* step, Vec3* ground_change) {
    const World* world = mover->world;
    Vec3 given = vec3_sub(mover_solved_velocity(mover), step->velocity);
    float taken = max_f(vec3_dot(given, vec3_normalize_or(*ground_change, *ground_change)), 0);
    if (vec3_length(*ground_change) <= taken + GENTLE_ACCELERATION * world->settings.length_unit * world->dt)
        return false;
    *ground_change = shortened(*ground_change, taken);
    if (world->bodies.fits.data[step->ground].outer_radius < PEBBLE_RADII * mover->radius)
        *ground_change = vec3(0, ground_change->y, 0);
    return true;
}

static void begin_on_foot(Travel* travel, const CharacterStep* step) {
    Mover* mover = &travel->mover;
    const cn_Character* character = travel->character;
    int32_t ground = step->ground;
    float dt = mover->world->dt;
    Vec3 carried = ground_displacement(mover, character, ground);
    Vec3 point = vec3_add(character->ground_point, carried);
    travel->ground_velocity = vec3_add(mover_velocity_at(mover, ground, point), character->surface_velocity);
    Vec3 ground_change = vec3_sub(travel->ground_velocity, character->ground_velocity);
    Vec3 walk = character->walk;
    if (is_light(mover, ground)) {
        if (slips(mover, step, &ground_change)) {
            travel->ground_velocity = vec3_add(character->ground_velocity, ground_change);
            carried = vec3_scale(travel->ground_velocity, dt);
        }
    } else if (body_is_dynamic(mover->world, ground)) {
        // The feet follow heavy ground only up to the character's acceleration, so a cart that is struck slips from
        // under it.
        ground_change = flattened(ground_change);
        walk = vec3_sub(walk, vec3_sub(ground_change, shortened(ground_change, character->options.acceleration * dt)));
    }
    travel->path = vec3_add_scaled(carried, walk, dt);
    Vec3 creep = flattened(vec3_sub(mover->solved, travel->path));
    if (vec3_is_zero(character->wanted) &&
        vec3_length(creep) < CREEPING_SPEED * mover->world->settings.length_unit * dt)
        mover->solved = vec3_sub(mover->solved, creep);
    travel->velocity = vec3_add(travel->ground_velocity, along_ground(walk, character->ground_normal));
    travel->ground_contact = (GroundContact){.state = CN_GROUND_STATE_ON_GROUND,
                                             .touch = {.slot = ground, .point = character->ground_point},
                                             .normal = character->ground_normal};
}

// The solver knows nothing of stairs. So a character on firm ground whose joints are all drives that it is the base of,
// as for a grab that it holds, keeps its own path and takes their reaction as a force. False for any other, and for one
// that they lift.
static bool carry_on_foot(Travel* travel, const CharacterStep* step) {
    const World* world = travel->mover.world;
    if (step->ground == NONE || body_is_dynamic(world, step->ground)) return false;
    Vec3d force = {0};
    for (int32_t edge = world->joints.first_edges.data[step->slot]; edge != NONE; edge = joint_edge_next(world, edge)) {
        const Joint* joint = &world->joints.records.data[joint_of_edge(edge)];
        if (world->joints.setups.data[joint_of_edge(edge)].kind != CN_JOINT_DRIVE || joint->bodies[1] != step->slot)
            return false;
        force = vec3d_sub(force, vec3_widen(joint->force));
    }
    Vec3d gain = vec3d_scale(force, world->dt / world->bodies.records.data[step->slot].mass);
    Vec3 change = axes_from_world(&travel->mover.axes, vec3d_round_within(gain, CN_MAX_RATE));
    // At a stair the solver's character was stopped, and the jolt that this gave its load is not real.
    if (step->blocked) return true;
    float pressing = -change.y - step->acceleration.y * world->dt;
    if (pressing < -LIFT_OFF_SPEED * world->settings.length_unit) return false;
    // The feet hold as much of the pull as presses them down.
    change = vec3_sub(flattened(change), shortened(flattened(change), max_f(pressing, 0)));
    travel->velocity = vec3_add(travel->velocity, along_ground(change, step->character.ground_normal));
    travel->path = vec3_add_scaled(travel->path, change, world->dt);
    return true;
}

// On a deformable it goes where the solver took it, but for two things. Feet that stand hold as hard as they are
// pressed down, and feet that walk into a stair keep their stride, so that the mover can climb it.
static void begin_borne(Travel* travel, const CharacterStep* step) {
    const Mover* mover = &travel->mover;
    float dt = mover->world->dt;
    travel->follows_solver = true;
    travel->velocity = mover_solved_velocity(mover);
    travel->path = mover->solved;
    Vec3 slip = vec3_sub(travel->velocity, vec3_add_scaled(step->velocity, step->acceleration, dt));
    if (step->blocked || (vec3_is_zero(travel->character->wanted) && vec3_length(flattened(slip)) <= slip.y)) {
        travel->velocity = raised(flattened(step->velocity), travel->velocity.y);
        travel->path = raised(vec3_scale(flattened(step->velocity), dt), travel->path.y);
    }
    if (!step->blocked) return;
    travel->ground_contact =
        (GroundContact){.state = CN_GROUND_STATE_ON_GROUND,
                        .touch = {.slot = step->ground, .point = {0, -mover->half - mover->radius, 0}},
                        .normal = {0, 1, 0}};
}

// The solver takes it back or aside, and it stays on its feet.
static void lean_on_foot(Travel* travel) {
    Vec3 over_ground = flattened(vec3_sub(mover_solved_velocity(&travel->mover), travel->ground_velocity));
    travel->velocity = vec3_add(travel->ground_velocity, along_ground(over_ground, travel->ground_contact.normal));
    travel->path = raised(flattened(travel->mover.solved), travel->path.y);
}

// A net gives back all that is put into it, and would sling a character that runs into it. So its legs take up the
// rebound, unless something heavier has struck it.
static void absorb_rebound(Travel* travel) {
    Vec3 back = heading(travel->yielding.leaning);
    if (travel->yielding.pinned || (travel->yielding.massive && vec3_dot(travel->character->wanted, back) >= 0)) return;
    float rebound = vec3_dot(vec3_sub(travel->velocity, travel->ground_velocity), back);
    if (rebound > 0) travel->velocity = vec3_add_scaled(travel->velocity, back, -rebound);
}

static void begin_travel(Travel* travel, const CharacterStep* step) {
    const World* world = travel->mover.world;
    const Body* body = &world->bodies.records.data[step->slot];
    if (travel->borne) {
        begin_borne(travel, step);
        travel->path = shortened(travel->path, mover_longest_travel(&travel->mover));
        return;
    }
    if (step->ground != NONE) {
        begin_on_foot(travel, step);
    } else {
        // The mean of the two velocities follows a parabola exactly, so a jump is as high at any step length.
        travel->velocity =
            shortened(vec3_add_scaled(step->velocity, step->acceleration, world->dt), body->options.max_speed);
        travel->path = vec3_scale(vec3_add(step->velocity, travel->velocity), 0.5F * world->dt);
    }
    // The mover knows nothing of joints, so a jointed character takes its path and velocity from the solver.
    travel->follows_solver = body->joint_count > 0 && !carry_on_foot(travel, step);
    // So does one that a deformable holds or bears. One that only leans on it stays on its feet.
    const Yielding* yielding = &travel->yielding;
    bool leans = step->ground != NONE && !yielding->pinned && yielding->footing.slot == NONE;
    if ((yielding->felt || yielding->wades) && leans && !travel->follows_solver) lean_on_foot(travel);
    travel->follows_solver |= yielding->felt && !leans;
    if (travel->follows_solver) {
        travel->velocity = mover_solved_velocity(&travel->mover);
        travel->path = travel->mover.solved;
        float leaving = vec3_dot(vec3_sub(travel->velocity, travel->ground_velocity), travel->ground_contact.normal);
        if (leaving > LIFT_OFF_SPEED * world->settings.length_unit) travel->ground_contact = NO_GROUND_CONTACT;
    }
    travel->path = shortened(travel->path, mover_longest_travel(&travel->mover));
}

// Returns enough increments for the character's own path, and for its path relative to each body that could push it.
static int32_t increment_count(const Travel* travel) {
    const Mover* mover = &travel->mover;
    const World* world = mover->world;
    const Body* bodies = world->bodies.records.data;
    float longest = vec3_length(travel->path);
    for (int32_t edge = bodies[mover->slot].first_edge; edge != NONE; edge = edge_next(world, edge)) {
        int32_t other = edge_other(world, edge);
        if (is_light(mover, other) || bodies[other].options.sensor) continue;
        longest = max_f(longest, vec3_length(vec3_sub(travel->path, mover_shift_at(mover, other, travel->at))));
    }
    float count = longest / (INCREMENT_RADII * mover->radius);
    return count < MOST_INCREMENTS ? 1 + (int32_t)count : MOST_INCREMENTS;
}

// Removes the part of the velocity that goes into the slide's planes, which move with their bodies.
static void clip_velocity(Travel* travel, Slide* slide, bool on_foot) {
    const Mover* mover = &travel->mover;
    const World* world = mover->world;
    int32_t kept = 0;
    for (int32_t i = 0; i < slide->count; i++) {
        SlidePlane plane = slide->planes[i];
        Vec3 normal = plane.touch.normal;
        // Floors are skipped in the air, or the edge of a ledge would deflect the character upward.
        if (!on_foot && mover_can_stand_on(mover, normal)) continue;
        plane.least = vec3_dot(normal, mover_velocity_at(mover, plane.touch.slot, plane.touch.point));
        // A dynamic body gives the character no more speed than it did in the solver.
        if (body_is_dynamic(world, plane.touch.slot))
            plane.least = min_f(plane.least, vec3_dot(normal, mover_solved_velocity(mover)));
        slide->planes[kept++] = plane;
    }
    slide->count = kept;
    if (kept == 0) return;
    bool solved = slide_solve(slide, travel->velocity, EXACT_RADII * mover->radius / world->dt);
    travel->velocity = solved ? shortened(slide->end, CN_MAX_RATE) : travel->ground_velocity;
}

// Whether the character is walking into something that it should try to step onto.
static bool should_climb(const Travel* travel, const Slide* slide) {
    const Mover* mover = &travel->mover;
    bool blocked = false;
    for (const SlidePlane* plane = slide->planes; plane < slide->planes + slide->count; plane++) {
        const MoverTouch* touch = &plane->touch;
        Vec3 forward = vec3_neg(heading(touch->normal));
        float speed = vec3_dot(travel->character->walk, forward);
        if (mover_can_stand_on(mover, touch->normal) || speed <= 0) continue;
        if (body_is_dynamic(mover->world, touch->slot) && touch->slot != mover->riding) {
            Vec3 yield = vec3_sub(mover_velocity_at(mover, touch->slot, touch->point), travel->ground_velocity);
            if (vec3_dot(yield, forward) >= YIELDING_SHARE * speed) return false;
        }
        blocked = true;
    }
    return blocked && mover->step_height > 0;
}

// Whether a kinematic body drives the character out of a narrow wedge, far faster than that closes.
static bool is_wedged(const Travel* travel, Vec3 target, const Slide* slide) {
    const World* world = travel->mover.world;
    float deepest = EXACT_RADII * travel->mover.radius;
    bool driven = false;
    for (const SlidePlane* plane = slide->planes; plane < slide->planes + slide->count; plane++) {
        if (!plane->pushed) continue;
        deepest = max_f(deepest, plane->least - vec3_dot(plane->touch.normal, target));
        driven |= world->bodies.records.data[plane->touch.slot].options.motion == CN_KINEMATIC;
    }
    return driven && vec3_length(vec3_sub(slide->end, travel->at)) >
                         vec3_length(vec3_sub(target, travel->at)) + MOST_LEVERAGE * deepest;
}

// Deep inside a thick body the nearest way out is at a side, which a wall may bar. That body is still over the
// character unless it moves in from that side.
static bool is_over(const Mover* mover, const MoverTouch* touch) {
    if (fabsf(touch->normal.y) >= OVERHEAD_COSINE) return true;
    Vec3 shift = mover_shift_at(mover, touch->slot, touch->point);
    return touch->gap < -mover->radius && vec3_length(flattened(shift)) <= fabsf(shift.y);
}

// Moves the target toward the nearest edge of a body that is over the character. False if no edge is within reach.
static bool move_aside(Travel* travel, const MoverTouch* touch, float share, Vec3* target) {
    const Mover* mover = &travel->mover;
    if (!is_over(mover, touch) || is_light(mover, touch->slot)) return false;
    // The search is slow, so it is made once in a step.
    if (!travel->sought_aside) travel->aside = escape_way_aside(mover, *target, touch->slot);
    travel->sought_aside = true;
    if (vec3_is_zero(travel->aside)) return false;
    float closing = fabsf(mover_shift_at(mover, touch->slot, touch->point).y);
    float least = ASIDE_SPEED * mover->world->settings.length_unit * mover->world->dt;
    Vec3 stride = shortened(travel->aside, share * max_f(MOST_LEVERAGE * closing, least));
    travel->aside = vec3_sub(travel->aside, stride);
    *target = escape_along(mover, *target, stride);
    return true;
}

// Slides a character for which there is no free place. Static bodies win: a moving body that would press the character
// into one passes through the character instead, and eases it out on whichever side is nearer, or from under itself.
static bool slide_pinched(Travel* travel, Vec3 target, Vec3 fall, float share, Slide* slide) {
    Mover* mover = &travel->mover;
    MoverTouch deepest = mover_deepest(mover, target, false);
    mover->pinched = true;
    if (deepest.slot != NONE && !mover_collides_with(mover, deepest.slot) &&
        !move_aside(travel, &deepest, share, &target))
        target = vec3_add_scaled(target, deepest.normal, min_f(-deepest.gap, INCREMENT_RADII * mover->radius));
    if (slide_to(mover, target, fall, 0, slide)) return true;
    Mover in_level = *mover;
    in_level.riding = NONE;
    // Searching for a free place is slow, so it is done only in a step's last increment.
    if (mover->time_left == 0 && mover_deepest(&in_level, travel->at, false).gap < -NEAR_RADII * mover->radius)
        travel->at = escape_from(&in_level, travel->at);
    return false;
}

static void walk_on(Travel* travel, Vec3 target, Slide* slide) {
    const Mover* mover = &travel->mover;
    const cn_Character* character = travel->character;
    Vec3 increment = vec3_sub(target, travel->at);
    float level = travel->ground_contact.touch.point.y + increment.y;
    float descent = -along_ground(flattened(increment), travel->ground_contact.normal).y;
    travel->ground_contact = NO_GROUND_CONTACT;
    if (should_climb(travel, slide))
        travel->ground_contact = ground_contact_climb(mover, target, heading(character->walk), level, slide);
    travel->at = slide->end;
    if (travel->ground_contact.state == CN_GROUND_STATE_ON_GROUND) return;
    float reach = character->options.snap_distance + max_f(descent, 0) + max_f(travel->at.y - target.y, 0);
    Vec3 landed = travel->at;
    travel->ground_contact =
        ground_contact_find(mover, &landed, travel->borne || travel->yielding.footing.slot != NONE ? 0 : reach);
    // It does not follow a drop through a deformable that lies over it.
    float drop = travel->at.y - landed.y - NEAR_RADII * mover->radius;
    if (drop > 0 && mover->world->work.deformables.active.count > 0 &&
        yielding_floor_below(mover, raised(travel->at, -mover->half - mover->radius), drop) >= 0) {
        travel->ground_contact = NO_GROUND_CONTACT;
        return;
    }
    travel->at = landed;
}

static void fly_on(Travel* travel, const Slide* slide) {
    const Mover* mover = &travel->mover;
    // The solver's fall is a little longer than the parabola, so ground that gave way to it may be just out of touch.
    float lag = mover->time_left == 0 ? clamp_f(slide->end.y - mover->solved.y, 0, INCREMENT_RADII * mover->radius) : 0;
    bool supported =
        lag > 0 && mover_solved_velocity(mover).y - travel->velocity.y > EXACT_RADII * mover->radius / mover->world->dt;
    // The solver's own path ends just short of the ground.
    supported |= travel->follows_solver;
    for (int32_t i = 0; i < slide->count; i++) supported |= slide->planes[i].touch.normal.y > WALL_SINE;
    Vec3 landed = travel->at = slide->end;
    travel->ground_contact = supported ? ground_contact_find(mover, &landed, lag) : NO_GROUND_CONTACT;
    if (travel->ground_contact.state != CN_GROUND_STATE_ON_GROUND) return;

    // A character that is still moving away from the ground does not land, so a jump that brushes a stair goes on.
    Vec3 belt;
    Vec3 over_ground = vec3_sub(travel->velocity, ground_contact_velocity(mover, &travel->ground_contact, &belt));
    if (vec3_dot(over_ground, travel->ground_contact.normal) > LIFT_OFF_SPEED * mover->world->settings.length_unit) {
        travel->ground_contact = NO_GROUND_CONTACT;
        return;
    }
    travel->at = landed;
    travel->path.y = mover_shift_at(mover, travel->ground_contact.touch.slot, landed).y;
}

static void take_increment(Travel* travel, float share) {
    Mover* mover = &travel->mover;
    bool on_foot = travel->ground_contact.state == CN_GROUND_STATE_ON_GROUND;
    Vec3 increment = vec3_scale(travel->path, share);
    Vec3 target = vec3_add(travel->at, increment);
    Vec3 fall = on_foot ? vec3(0, 0, 0) : increment;
    mover->pinched = false;
    mover->riding = on_foot ? travel->ground_contact.touch.slot : NONE;
    Slide slide;
    bool free = slide_to(mover, target, fall, 0, &slide) && !is_wedged(travel, target, &slide);
    free = free || escape_through_back(mover, travel->at, target, &slide);
    if (!free && !slide_pinched(travel, target, fall, share, &slide)) {
        travel->velocity = vec3(0, 0, 0);
        travel->ground_contact = ground_contact_find(mover, &travel->at, 0);
        return;
    }
    if (on_foot) {
        walk_on(travel, target, &slide);
    } else {
        fly_on(travel, &slide);
    }
    clip_velocity(travel, &slide, on_foot && travel->ground_contact.state == CN_GROUND_STATE_ON_GROUND);
}

// On the same ground, a character keeps its velocity relative to that ground. On a new ground, it keeps its velocity in
// the world. Light ground counts as moving only as fast as it has dragged the character.
static void end_on_foot(Travel* travel, CharacterStep* step) {
    cn_Character* character = &step->character;
    int32_t ground = travel->ground_contact.touch.slot;
    if (is_light(&travel->mover, ground)) {
        Vec3 dragged = vec3_sub(travel->velocity, character->walk);
        dragged.y = clamp_f(character->ground_velocity.y, min_f(dragged.y, 0),
                            max_f(mover_solved_velocity(&travel->mover).y, 0));
        character->ground_velocity = shortened(step->ground != NONE ? travel->ground_velocity : dragged, CN_MAX_RATE);
    }
    Vec3 under = ground == step->ground ? travel->ground_velocity : character->ground_velocity;
    character->walk = flattened(vec3_sub(travel->velocity, under));
    travel->velocity = vec3_add(character->ground_velocity, along_ground(character->walk, character->ground_normal));
}

// Each crease of a carpet, or a rope, would throw it up a little. So just over a firm floor it keeps its footing.
static void tread_down(Travel* travel, const CharacterStep* step) {
    const Mover* mover = &travel->mover;
    MoverTouch* footing = &travel->yielding.footing;
    MoverTouch floor = mover_sweep(mover, travel->at, -CARPET_RADII * mover->radius);
    if (floor.slot == NONE || !mover_can_stand_on(mover, floor.normal) || travel->yielding.pinned) return;
    Vec3 under = mover_velocity_at(mover, floor.slot, floor.point);
    Vec3 over_floor = vec3_sub(travel->velocity, under);
    travel->velocity.y = min_f(travel->velocity.y, under.y + along_ground(flattened(over_floor), floor.normal).y);
    if (footing->slot == NONE) *footing = (MoverTouch){.slot = step->ground, .leaf = NONE, .material = NONE};
}

// The ground moves up and down with the character, and carries it along only if it is the heavier.
static void end_borne(Travel* travel, cn_Character* character) {
    const Mover* mover = &travel->mover;
    MoverTouch footing = travel->yielding.footing;
    footing.point = raised(travel->at, -mover->half - mover->radius);
    GroundContact ground_contact = {CN_GROUND_STATE_ON_GROUND,
                                    footing,
                                    {0, 1, 0},
                                    mover->world->bodies.records.data[footing.slot].options.material.id};
    ground_contact_store(mover, &ground_contact, travel->at, character);
    Vec3 under = character->ground_velocity;
    travel->velocity = shortened(travel->velocity, CN_MAX_RATE);
    travel->velocity.y = under.y + (travel->velocity.y - under.y) / (1 + KNEE_DAMPING * mover->world->dt);
    under = is_light(mover, footing.slot) ? vec3(0, 0, 0) : flattened(under);
    character->ground_velocity = raised(under, travel->velocity.y);
    character->walk = flattened(vec3_sub(travel->velocity, under));
}

// The mover cannot climb what it does not see, so a character that walks into a low deformable hops onto it.
static void hop_up(Travel* travel, CharacterStep* step) {
    const Mover* mover = &travel->mover;
    Vec3 forward = vec3_neg(heading(travel->yielding.leaning));
    if (vec3_dot(step->character.wanted, forward) <= 0) return;
    Vec3 ahead = vec3_add_scaled(travel->at, forward, HOP_RADII * mover->radius);
    float drop = yielding_floor_below(mover, raised(ahead, mover->step_height - mover->half - mover->radius),
                                      mover->step_height - min_f(mover->step_height, INCREMENT_RADII * mover->radius));
    if (drop < 0) return;
    float height = mover->step_height - drop + INCREMENT_RADII * mover->radius;
    travel->velocity.y = max_f(travel->velocity.y, 0) + sqrtf(2 * max_f(-step->acceleration.y, 0) * height);
    ground_contact_store(mover, &NO_GROUND_CONTACT, travel->at, &step->character);
}

void travel_find(const World* world, CharacterStep* step) {
    cn_Character* character = &step->character;
    Travel travel = {
        .mover = mover_make(world, step->slot, character), .character = character, .ground_contact = NO_GROUND_CONTACT};
    Mover* mover = &travel.mover;
    mover->solved = axes_from_world(&mover->axes, position_sub(mover->origin, step->position));
    mover->origin = step->position;
    mover->after_solve = true;
    mover->time_left = 1;
    if (character->placed) travel.at = escape_from(mover, travel.at);
    character->placed = false;

    travel.yielding = yielding_find(mover);
    travel.borne = step->ground != NONE && body_is_deformable(world, step->ground);
    begin_travel(&travel, step);
    if (travel.yielding.felt) absorb_rebound(&travel);
    Vec3 unhindered = travel.velocity;
    int32_t count = increment_count(&travel);
    for (int32_t left = count - 1; left >= 0; left--) {
        mover->time_left = (float)left / (float)count;
        take_increment(&travel, 1 / (float)count);
    }

    if (step->ground != NONE && (travel.borne || travel.yielding.footing.slot != NONE) &&
        travel.ground_contact.state != CN_GROUND_STATE_ON_GROUND)
        tread_down(&travel, step);
    ground_contact_store(mover, &travel.ground_contact, travel.at, character);
    if (travel.ground_contact.state == CN_GROUND_STATE_ON_GROUND) {
        end_on_foot(&travel, step);
    } else if (travel.yielding.footing.slot != NONE) {
        end_borne(&travel, character);
    } else {
        character->walk = walk_after_change(character->walk, vec3_sub(travel.velocity, unhindered));
    }
    if (travel.yielding.felt && character->ground_state == CN_GROUND_STATE_ON_GROUND) hop_up(&travel, step);
    character->walk = shortened(character->walk, CN_MAX_RATE);
    step->velocity = travel.velocity;
    step->shift = travel.at;
}
