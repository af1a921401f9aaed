#include "parts/character/ground_contact.h"

#include "parts/character/carried.h"
#include "parts/character/yielding.h"
#include "query/body_tests.h"
#include "world/graph/materials.h"

// In tries, half a radius apart. The floor on each side of a steep touch is looked for this many times. With one try, a
// step whose face is slanted would count as a steep slope.
// Test: physics/character-course "a kerb whose face is slanted".
#define FLOOR_TRIES 3

// In radii. A capsule on a steep slope is slid down this far, to see whether anything else holds it. Without that, a
// character between two steep slopes would never be on the ground, and could not jump out.
// Test: physics/character-course "jump out of a groove".
#define DIP_RADII 0.125F

// In radii. The ray that finds a surface's normal comes down this far inside the touch. At the edge itself it could
// miss, and leave the tilted normal of the capsule's round foot.
// Test: physics/character-course "takes stairs".
#define INSET_RADII 0.03F

static float feet_of(const Mover* mover, Vec3 at) {
    return at.y - mover->half - mover->radius;
}

// Advances from a place along a direction, sweeping down by `depth`, until there is a floor below. Returns the touch on
// that floor, whose slot is NONE if there is none.
static MoverTouch find_floor(const Mover* mover, Vec3 from, Vec3 direction, float first_advance, float depth) {
    Slide slide = {.end = from};
    Vec3 advance = vec3_scale(direction, first_advance);
    for (int32_t i = 0; i < FLOOR_TRIES; i++) {
        if (!slide_to(mover, vec3_add(slide.end, advance), vec3(0, 0, 0), SLIDE_SKIP_CEILINGS, &slide)) break;
        MoverTouch below = mover_sweep(mover, slide.end, -depth);
        if (below.slot == NONE || mover_can_stand_on(mover, below.normal)) return below;
        // The next advance also veers away from a slope at the side.
        Vec3 away = heading(below.normal);
        advance =
            vec3_scale(heading(vec3_add_scaled(away, direction, 1 - vec3_dot(away, direction))), 0.5F * mover->radius);
    }
    return (MoverTouch){.slot = NONE};
}

// A capsule's round foot meets the edge of a stair as it would a steep slope. The touch is on a step if there is a
// floor on each side of it, and the two differ in height by no more than the character can climb.
static bool is_on_step(const Mover* mover, Vec3 at, const MoverTouch* touch) {
    float radius = mover->radius;
    float near = NEAR_RADII * radius;
    Vec3 back = heading(touch->normal);
    float overhang = radius * vec3_dot(touch->normal, back);
    MoverTouch base = find_floor(mover, at, back, radius - overhang + near, mover->step_height + radius);
    float highest = base.point.y + mover->step_height + near;
    if (base.slot == NONE || touch->point.y > highest) {
        float drop = yielding_floor_below(mover, vec3(at.x, touch->point.y, at.z), mover->step_height + near);
        if (drop < 0) return false;
        highest = touch->point.y - drop + mover->step_height + near;
    }

    // The tread is looked for first from just above the touch, which fits under a low ceiling, and then from the full
    // step height.
    float advance = overhang - 0.9F * radius * mover->floor_sine;
    for (int32_t i = 0; i < 2; i++) {
        float lift = (i == 0 ? touch->point.y + near : highest) - feet_of(mover, at);
        MoverTouch tread = find_floor(mover, raised(at, lift), vec3_neg(back), advance, lift + near);
        if (tread.slot != NONE && in_range(tread.point.y, touch->point.y - near, highest)) return true;
    }
    return false;
}

static SideMaterial material_of(const Mover* mover, const MoverTouch* touch) {
    return collider_material(mover->world, touch->slot, touch->leaf, touch->material);
}

static GroundContact ground_contact_on(const Mover* mover, cn_GroundState state, const MoverTouch* touch) {
    GroundContact ground_contact = {state, *touch, touch->normal, material_of(mover, touch).material.id};
    if (state != CN_GROUND_STATE_ON_GROUND || (touch->normal.x == 0 && touch->normal.z == 0)) return ground_contact;
    if (!mover_can_stand_on(mover, touch->normal)) ground_contact.normal = vec3(0, 1, 0);

    float inset = INSET_RADII * mover->radius;
    float height = 2 * inset / mover->floor_cosine;
    Vec3 point = vec3_add_scaled(touch->point, mover_shift_at(mover, touch->slot, touch->point), mover->time_left);
    Vec3 start = raised(vec3_add_scaled(point, heading(touch->normal), -inset), height);
    Probe ray = {
        .path = {mover_position(mover, start), vec3_widen(axes_to_world(&mover->axes, vec3(0, -2 * height, 0)))}};
    cn_Hit hit;
    if (!body_cast(mover->world, touch->slot, EVERY_LEAF, &ray, 1, &hit) || hit.fraction == 0) return ground_contact;
    Vec3 normal = axes_from_world(&mover->axes, hit.normal);
    if (mover_can_stand_on(mover, normal)) {
        ground_contact.normal = normal;
        ground_contact.material = hit.material;
    }
    return ground_contact;
}

// Whether a capsule on a steep slope is held all the same: by a floor at its foot, or in a groove that is not steep.
static bool is_held(const Mover* mover, Vec3* at, MoverTouch* touch) {
    float dip = DIP_RADII * mover->radius;
    Slide slide;
    if (!slide_to(mover, raised(*at, -dip), vec3(0, -1, 0), 0, &slide)) return false;
    for (int32_t i = 0; i < slide.count; i++) {
        if (!mover_can_stand_on(mover, slide.planes[i].touch.normal)) continue;
        *touch = slide.planes[i].touch;
        *at = slide.end;
        return true;
    }
    // In a groove of slope θ the capsule sinks by dip sin² θ.
    return slide.count >= 2 && at->y - slide.end.y < dip * mover->floor_sine * mover->floor_sine;
}

GroundContact ground_contact_find(const Mover* mover, Vec3* at, float reach) {
    float near = NEAR_RADII * mover->radius;
    MoverTouch touch = mover_sweep(mover, *at, -(reach + near));
    if (touch.slot == NONE) return NO_GROUND_CONTACT;
    Vec3 landed = raised(*at, -touch.gap);
    bool stands =
        mover_can_stand_on(mover, touch.normal) || is_on_step(mover, landed, &touch) || is_held(mover, &landed, &touch);
    if (stands && !mover_carries(mover, touch.slot)) {
        *at = landed;
        return ground_contact_on(mover, CN_GROUND_STATE_ON_GROUND, &touch);
    }
    return touch.gap <= near ? ground_contact_on(mover, CN_GROUND_STATE_ON_STEEP_SLOPE, &touch) : NO_GROUND_CONTACT;
}

static bool gets_farther(const Mover* mover, Vec3 place, Vec3 forward, const Slide* slide) {
    return vec3_dot(vec3_sub(place, slide->end), forward) > 0.5F * EXACT_RADII * mover->radius;
}

// Ceilings are ignored on the way up, so that a doorway needs headroom only for the actual step, and not for the full
// step height.
static GroundContact climb_to(const Mover* mover, Vec3 target, Vec3 forward, float highest, Slide* slide) {
    float near = NEAR_RADII * mover->radius;
    float lift = highest - feet_of(mover, target);
    Slide over;
    if (lift <= 0 || !slide_to(mover, raised(target, lift), vec3(0, 0, 0), SLIDE_SKIP_CEILINGS, &over) ||
        !gets_farther(mover, over.end, forward, slide))
        return NO_GROUND_CONTACT;

    MoverTouch below = mover_sweep(mover, over.end, -(lift + near));
    Slide down;
    if (below.slot == NONE || below.point.y > highest ||
        !slide_to(mover, raised(over.end, -below.gap), vec3(0, 0, 0), 0, &down))
        return NO_GROUND_CONTACT;
    GroundContact ground_contact = ground_contact_find(mover, &down.end, lift);
    if (ground_contact.state != CN_GROUND_STATE_ON_GROUND || !gets_farther(mover, down.end, forward, slide))
        return NO_GROUND_CONTACT;
    *slide = down.count > 0 ? down : over;
    slide->end = down.end;
    return ground_contact;
}

GroundContact ground_contact_climb(const Mover* mover, Vec3 target, Vec3 forward, float level, Slide* slide) {
    float near = NEAR_RADII * mover->radius;
    float highest = level + mover->step_height + near;
    GroundContact ground_contact = climb_to(mover, target, forward, highest, slide);
    for (int32_t i = 0; ground_contact.state != CN_GROUND_STATE_ON_GROUND && i < slide->count; i++) {
        Slide alone = {.count = 1, .planes = {slide->planes[i]}};
        const MoverTouch* touch = &alone.planes[0].touch;
        if (touch->normal.y <= WALL_SINE || mover_can_stand_on(mover, touch->normal)) continue;
        // If this touch is on the step, the wall above a door may have blocked the full lift, so a lower one is tried.
        if (touch->point.y + near < highest)
            ground_contact = climb_to(mover, target, forward, touch->point.y + near, slide);
        // If this touch is on a leaning wall beside the step, the capsule came down on the wall, so it tries again
        // clear of it.
        if (ground_contact.state != CN_GROUND_STATE_ON_GROUND && slide->count > 1 && slide_solve(&alone, target, 0))
            ground_contact = climb_to(mover, alone.end, forward, highest, slide);
    }
    return ground_contact;
}

Vec3 ground_contact_velocity(const Mover* mover, const GroundContact* ground_contact, Vec3* surface_velocity) {
    const MoverTouch* touch = &ground_contact->touch;
    SideMaterial side = material_of(mover, touch);
    Vec3 belt = side.material.surface_velocity;
    if (side.frame != NULL) belt = mat3_mul(&side.frame->pose.rotation, belt);
    belt = axes_from_world(&mover->axes, quat_rotate(mover->world->bodies.states.data[touch->slot].rotation, belt));
    *surface_velocity = vec3_add_scaled(belt, ground_contact->normal, -vec3_dot(belt, ground_contact->normal));
    return vec3_add(mover_velocity_at(mover, touch->slot, touch->point), *surface_velocity);
}

// Adding zero turns -0 into 0.
static Vec3 storable(Vec3 v) {
    return vec3_within(v, FLT_MAX) ? vec3_add(shortened(v, CN_MAX_RATE), vec3(0, 0, 0)) : vec3(0, 0, 0);
}

void ground_contact_store(const Mover* mover, const GroundContact* ground_contact, Vec3 at, cn_Character* character) {
    bool touches = ground_contact->state != CN_GROUND_STATE_IN_AIR;
    Vec3 belt = {0};
    character->ground_velocity =
        touches ? storable(ground_contact_velocity(mover, ground_contact, &belt)) : vec3(0, 0, 0);
    character->surface_velocity = storable(belt);
    character->ground_normal = storable(ground_contact->normal);
    character->ground_point = touches ? storable(vec3_sub(ground_contact->touch.point, at)) : vec3(0, 0, 0);
    character->ground = touches ? mover->world->bodies.records.data[ground_contact->touch.slot].id : 0;
    character->ground_material = ground_contact->material;
    character->ground_state = ground_contact->state;
}
