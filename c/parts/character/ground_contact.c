#include "parts/character/ground_contact.h"

#include "query/body_tests.h"
#include "world/graph/materials.h"

// The ground on each side of a steep touch is looked for so many times, half a radius apart.
#define LEVEL_TRIES 3

// A steep touch is slid down this far, to see what else holds the capsule.
#define DIP_RADII 0.125F

// The ray that finds a surface's normal comes down this far inside its edge.
#define INSET_RADII 0.03F

static float feet_of(const Mover* mover, Vec3 at) {
    return at.y - mover->half - mover->radius;
}

// Goes from a place along a direction, looking down, until there is a floor below. It gives that floor's touch.
static Touch find_level(const Mover* mover, Vec3 from, Vec3 direction, float first_advance, float depth) {
    Slide slide = {.end = from};
    Vec3 advance = vec3_scale(direction, first_advance);
    for (int32_t i = 0; i < LEVEL_TRIES; i++) {
        if (!slide_to(mover, vec3_add(slide.end, advance), vec3(0, 0, 0), SLIDE_HEADLESS, &slide)) break;
        Touch below = mover_sweep(mover, slide.end, -depth);
        if (below.slot == NONE || mover_can_stand_on(mover, below.normal)) return below;
        // It also veers away from a slope at its side.
        Vec3 away = heading(below.normal);
        advance =
            vec3_scale(heading(vec3_add_scaled(away, direction, 1 - vec3_dot(away, direction))), 0.5F * mover->radius);
    }
    return (Touch){.slot = NONE};
}

// A capsule's round foot meets the edge of a stair as it would a steep slope. It is a step if there is a floor on each
// side, and they are no farther apart in height than it can climb.
static bool is_on_step(const Mover* mover, Vec3 at, const Touch* touch) {
    float radius = mover->radius;
    float near = NEAR_RADII * radius;
    Vec3 back = heading(touch->normal);
    float overhang = radius * vec3_dot(touch->normal, back);
    Touch base = find_level(mover, at, back, radius - overhang + near, mover->step_height + radius);
    float highest = base.point.y + mover->step_height + near;
    if (base.slot == NONE || touch->point.y > highest) return false;

    // A tread is looked for from just above the touch, as fits under a lintel, and then from as high as may be.
    float advance = overhang - 0.9F * radius * mover->floor_sine;
    for (int32_t i = 0; i < 2; i++) {
        float lift = (i == 0 ? touch->point.y + near : highest) - feet_of(mover, at);
        Touch tread = find_level(mover, raised(at, lift), vec3_neg(back), advance, lift + near);
        if (tread.slot != NONE && in_range(tread.point.y, touch->point.y - near, highest)) return true;
    }
    return false;
}

static SideMaterial material_of(const Mover* mover, const Touch* touch) {
    return collider_material(mover->world, touch->slot, touch->leaf, touch->material);
}

static GroundContact ground_contact_on(const Mover* mover, cn_GroundState state, const Touch* touch) {
    GroundContact ground_contact = {state, *touch, touch->normal, material_of(mover, touch).material.id};
    if (state != CN_GROUND_STATE_ON_GROUND || (touch->normal.x == 0 && touch->normal.z == 0)) return ground_contact;
    if (!mover_can_stand_on(mover, touch->normal)) ground_contact.normal = vec3(0, 1, 0);

    float inset = INSET_RADII * mover->radius;
    float height = 2 * inset / mover->floor_cosine;
    Vec3 point = vec3_add_scaled(touch->point, mover_shift_at(mover, touch->slot, touch->point), mover->early);
    Vec3 start = raised(vec3_add_scaled(point, heading(touch->normal), -inset), height);
    Probe ray = {.path = {position_add(mover->origin, start), {0, -2 * height, 0}}};
    cn_Hit hit;
    if (body_cast(mover->world, touch->slot, EVERY_LEAF, &ray, 1, &hit) && hit.fraction > 0 &&
        mover_can_stand_on(mover, hit.normal)) {
        ground_contact.normal = hit.normal;
        ground_contact.material = hit.material;
    }
    return ground_contact;
}

// Whether a capsule on a steep slope is held all the same: by a floor at its foot, or in a groove that is not steep.
static bool is_held(const Mover* mover, Vec3* at, Touch* touch) {
    float dip = DIP_RADII * mover->radius;
    Slide slide;
    if (!slide_to(mover, raised(*at, -dip), vec3(0, -1, 0), 0, &slide)) return false;
    for (int32_t i = 0; i < slide.count; i++) {
        if (!mover_can_stand_on(mover, slide.planes[i].touch.normal)) continue;
        *touch = slide.planes[i].touch;
        *at = slide.end;
        return true;
    }
    // Along a groove of slope θ it sinks by dip sin² θ.
    return slide.count >= 2 && at->y - slide.end.y < dip * mover->floor_sine * mover->floor_sine;
}

GroundContact ground_contact_find(const Mover* mover, Vec3* at, float reach) {
    float near = NEAR_RADII * mover->radius;
    Touch touch = mover_sweep(mover, *at, -(reach + near));
    if (touch.slot == NONE) return NO_GROUND_CONTACT;
    Vec3 landed = raised(*at, -touch.gap);
    if (mover_can_stand_on(mover, touch.normal) || is_on_step(mover, landed, &touch) ||
        is_held(mover, &landed, &touch)) {
        *at = landed;
        return ground_contact_on(mover, CN_GROUND_STATE_ON_GROUND, &touch);
    }
    return touch.gap <= near ? ground_contact_on(mover, CN_GROUND_STATE_ON_STEEP_SLOPE, &touch) : NO_GROUND_CONTACT;
}

static bool gets_farther(const Mover* mover, Vec3 place, Vec3 forward, const Slide* slide) {
    return vec3_dot(vec3_sub(place, slide->end), forward) > 0.5F * EXACT_RADII * mover->radius;
}

// Ceilings are left out on the way up, so that a doorway need only have room for the step that is really there.
static GroundContact climb_to(const Mover* mover, Vec3 target, Vec3 forward, float highest, Slide* slide) {
    float near = NEAR_RADII * mover->radius;
    float lift = highest - feet_of(mover, target);
    Slide over;
    if (lift <= 0 || !slide_to(mover, raised(target, lift), vec3(0, 0, 0), SLIDE_HEADLESS, &over) ||
        !gets_farther(mover, over.end, forward, slide))
        return NO_GROUND_CONTACT;

    Touch below = mover_sweep(mover, over.end, -(lift + near));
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
        const Touch* touch = &alone.planes[0].touch;
        if (touch->normal.y <= WALL_SINE || mover_can_stand_on(mover, touch->normal)) continue;
        // If this is the step, the wall above a door may have been in the way of a full lift.
        if (touch->point.y + near < highest)
            ground_contact = climb_to(mover, target, forward, touch->point.y + near, slide);
        // If it is a wall that leans back beside the step, the capsule came down on that.
        if (ground_contact.state != CN_GROUND_STATE_ON_GROUND && slide->count > 1 && slide_solve(&alone, target, 0))
            ground_contact = climb_to(mover, alone.end, forward, highest, slide);
    }
    return ground_contact;
}

Vec3 ground_contact_velocity(const Mover* mover, const GroundContact* ground_contact, Vec3* surface_velocity) {
    const Touch* touch = &ground_contact->touch;
    SideMaterial side = material_of(mover, touch);
    Vec3 belt = side.material.surface_velocity;
    if (side.frame != NULL) belt = mat3_mul(&side.frame->pose.rotation, belt);
    belt = quat_rotate(mover->world->bodies.states.data[touch->slot].rotation, belt);
    *surface_velocity = vec3_add_scaled(belt, ground_contact->normal, -vec3_dot(belt, ground_contact->normal));
    return vec3_add(mover_velocity_at(mover, touch->slot, touch->point), *surface_velocity);
}

// Adding zero turns -0 into 0.
static Vec3 storable(Vec3 v) {
    return vec3_within(v, FLT_MAX) ? vec3_add(shortened(v, CN_MAX_RATE), vec3(0, 0, 0)) : vec3(0, 0, 0);
}

void ground_contact_note(const Mover* mover, const GroundContact* ground_contact, Vec3 at, cn_Character* character) {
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
