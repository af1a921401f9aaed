#define CN_OPTIMIZE_FOR_SIZE

#include "parts/character/escape.h"

#include "query/body_tests.h"
#include "shapes/compound.h"

// In radii. A point is inside a mesh if the backs of triangles are this near on two opposite sides. A mesh has no
// volume to overlap, so without this a character could stay inside a wall of triangles.
// Test: physics/character-course "inside a wall".
#define ENCLOSING_RADII 12.0F

// In rings, which are a radius apart. This bounds the search for a free place. A character with none this near stays
// stuck.
// Test: physics/character-course "starts where there is no room for it".
#define MOST_RINGS 24

// The one of DIRECTIONS that is not level.
#define UPWARD 4

#define DIAGONAL 0.70710678F
static const Vec3 DIRECTIONS[] = {{1, 0, 0},
                                  {-1, 0, 0},
                                  {0, 0, 1},
                                  {0, 0, -1},
                                  {0, 1, 0},
                                  {DIAGONAL, 0, DIAGONAL},
                                  {-DIAGONAL, 0, DIAGONAL},
                                  {DIAGONAL, 0, -DIAGONAL},
                                  {-DIAGONAL, 0, -DIAGONAL}};

// Whether the back of a triangle is within reach in a direction. Rays hit only the fronts of triangles, so a back is
// found by casting the same ray in reverse.
static bool sees_back(const Mover* mover, int32_t slot, Position from, Vec3 direction, float reach) {
    Probe out = {.path = {from, vec3_widen(axes_to_world(&mover->axes, vec3_scale(direction, reach)))}};
    cn_Hit hit;
    double share = body_cast(mover->world, slot, EVERY_LEAF, &out, 1, &hit) ? 0.99 * hit.fraction : 1;
    Probe home = {.path = {ray_at(&out.path, share), vec3d_scale(out.path.travel, -share)}};
    return share > 0 && body_cast(mover->world, slot, EVERY_LEAF, &home, 1, &hit);
}

// A mesh has no inside to overlap. A capsule is buried in one if it has backs of triangles on two opposite sides, if
// its middle is under the mesh's floor, or if a triangle cuts its core.
static bool is_buried_in(const Mover* mover, int32_t slot, Position center) {
    const World* world = mover->world;
    if (!shape_has_surface(world->bodies.shapes.data[slot]) || !mover_collides_with(mover, slot) ||
        !vec3_is_zero(world->bodies.records.data[slot].options.one_way))
        return false;
    float reach = ENCLOSING_RADII * mover->radius;
    for (int32_t i = 0; i < 4; i += 2) {
        if (sees_back(mover, slot, center, DIRECTIONS[i], reach) &&
            sees_back(mover, slot, center, DIRECTIONS[i + 1], reach))
            return true;
    }
    if (sees_back(mover, slot, center, vec3(0, 1, 0), mover->half + mover->radius)) return true;
    // Rays from a middle that lies just in the plane of a face miss that face, so these start from the ends.
    for (int32_t end = -1; end <= 1; end += 2) {
        Vec3d along = vec3d_scale(vec3_widen(mover->axes.matrix.y), end * (mover->half + 0.5 * mover->radius));
        Probe core = {.path = {vec3d_sub(center, along), vec3d_scale(along, 2)}};
        cn_Hit hit;
        if (body_cast(world, slot, EVERY_LEAF, &core, 1, &hit)) return true;
    }
    return false;
}

static bool is_buried(const Mover* mover, Vec3 at) {
    Position center = mover_position(mover, at);
    Box box = box_padded(box_at(center), mover->half + mover->radius);
    for (int32_t tree = CN_STATIC; tree <= CN_KINEMATIC; tree++) {
        TreeWalk walk;
        tree_walk_begin(&walk, &mover->world->broad_phase.trees[tree], &box);
        for (int32_t slot; (slot = tree_walk_next(&walk)) != NONE;) {
            if (is_buried_in(mover, slot, center)) return true;
        }
    }
    return false;
}

// Whether a slide finds a free place. One that is much lower is refused, since the shortest way out of a tall wall may
// be down through the floor.
static bool finds_free_place(const Mover* mover, Vec3 target, uint32_t flags, Slide* slide) {
    return slide_to(mover, target, vec3(0, 0, 0), flags, slide) && slide->end.y >= target.y - mover->radius &&
           !is_buried(mover, slide->end);
}

Vec3 escape_from(const Mover* mover, Vec3 at) {
    Slide slide;
    if (finds_free_place(mover, at, SLIDE_FAR, &slide)) return slide.end;
    for (int32_t ring = 1; ring <= MOST_RINGS; ring++) {
        for (size_t i = 0; i < sizeof DIRECTIONS / sizeof *DIRECTIONS; i++) {
            // Sliding back toward the start ends at the nearest place, whichever way the wall is turned.
            if (finds_free_place(mover, vec3_add_scaled(at, DIRECTIONS[i], (float)ring * mover->radius), 0, &slide))
                return escape_along(mover, slide.end, vec3_sub(at, slide.end));
        }
    }
    return at;
}

bool escape_through_back(const Mover* mover, Vec3 at, Vec3 target, Slide* slide) {
    MoverTouch touch = mover_deepest(mover, target, false);
    if (touch.slot == NONE || touch.triangle == NONE) return false;
    // The middle is within an increment of the triangle's plane only if it has just come from behind.
    float height = touch.gap + mover->radius + fabsf(touch.normal.y) * mover->half;
    return height <= INCREMENT_RADII * mover->radius && vec3_dot(vec3_sub(target, at), touch.normal) > 0 &&
           slide_to(mover, target, vec3(0, 0, 0), SLIDE_FAR, slide) &&
           vec3_length(vec3_sub(slide->end, target)) <= mover->half + 2 * mover->radius;
}

Vec3 escape_along(const Mover* mover, Vec3 at, Vec3 way) {
    int32_t count = 1 + (int32_t)(vec3_length(way) / (INCREMENT_RADII * mover->radius));
    Slide slide;
    for (int32_t i = 0; i < count; i++) {
        if (!slide_to(mover, vec3_add_scaled(at, way, 1 / (float)count), vec3(0, 0, 0), 0, &slide)) break;
        at = slide.end;
    }
    return at;
}

Vec3 escape_way_aside(const Mover* mover, Vec3 at, int32_t slot) {
    Mover press = *mover;
    press.pinched = false;
    press.only = slot;
    uint32_t barred = 1U << UPWARD;
    for (int32_t ring = 1; ring <= MOST_RINGS; ring++) {
        for (size_t i = 0; i < sizeof DIRECTIONS / sizeof *DIRECTIONS; i++) {
            Vec3 way = vec3_scale(DIRECTIONS[i], (float)ring * mover->radius);
            if (barred >> i & 1 || mover_deepest(&press, vec3_add(at, way), false).slot != NONE) continue;
            if (mover_deepest(&press, escape_along(mover, at, way), false).slot == NONE) return way;
            barred |= 1U << i;
        }
    }
    return vec3(0, 0, 0);
}
