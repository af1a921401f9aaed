#include "solver/guard.h"

#include "contacts/contact_rules.h"
#include "contacts/strides.h"
#include "solver/solver_bodies.h"
#include "world/pairs.h"
#include "world/proxies.h"

// The ball is this share of the inner radius, so a body that slides along a surface never stalls on it. Smaller ones
// serve where the first overlaps from the start.
static const float BALL_SHARES[] = {0.5F, 0.1F, 0.01F};

// A body is held this share of its inner radius short, so that its ball is clear at the start of the next sweep.
#define CLEARANCE_SHARE 0.02F

#define GUARD_GRAIN 8

typedef struct Sweep {
    const World* world;
    Collider part;
    Hold* hold;
} Sweep;

// Whether the caller turned off a contact between two bodies for this step.
static bool was_let_through(const World* world, int32_t slot, int32_t other) {
    if (!world->bodies.data[slot].options.pre_solve && !world->bodies.data[other].options.pre_solve) return false;
    int32_t pair = pair_find(world, slot, other);
    int32_t index = pair == NONE ? NONE : world->pairs.data[pair].contact;
    while (index != NONE && !world->contacts.data[index].muted) index = world->contacts.data[index].next;
    return index != NONE;
}

static void sweep_against(const Sweep* sweep, int32_t other) {
    const World* world = sweep->world;
    int32_t slot = sweep->part.slot;
    if (other == slot || world->bodies.data[other].options.sensor || !bodies_may_collide(world, slot, other)) return;
    Collider target = body_collider(world, other);
    Passage passage = passage_of(world, &target, &sweep->part, true);
    Vec3 travel = vec3_sub(passage.end.origin, passage.start.origin);
    float inner_radius = sweep->part.shape->inner_radius;
    if (!passage_collides(&target, &passage) ||
        vec3_length(travel) <= (sweep->hold->crushed ? 0 : GUARDED_SHARE * inner_radius))
        return;

    ShapeHit hit;
    bool found = false;
    for (size_t i = 0; i < sizeof BALL_SHARES / sizeof *BALL_SHARES && !found; i++) {
        Shape ball = {.kind = SHAPE_SPHERE,
                      .radius = BALL_SHARES[i] * inner_radius,
                      .inner_radius = BALL_SHARES[i] * inner_radius};
        found = shape_cast(&(ShapeCast){target.shape, passage.filter, &ball, passage.start, travel, 1, true}, &hit);
    }
    // Ties go to the older body, whatever the order of the tree.
    uint32_t id = world->bodies.data[other].id;
    if (!found || hit.fraction > sweep->hold->fraction ||
        (hit.fraction == sweep->hold->fraction && id > sweep->hold->obstacle))
        return;
    Vec3 normal = mat3_mul(&passage.frame.rotation, hit.normal);
    if (!body_blocks_toward(world, other, normal) || !body_blocks_toward(world, slot, vec3_neg(normal)) ||
        was_let_through(world, slot, other))
        return;

    // Two bodies that both hold back go back along their own paths. Otherwise this one stays where it met the other.
    bool mutual = body_is_dynamic(world, other) && world->bodies.data[other].options.continuous;
    Vec3 path = mutual ? body_stride(world, slot).shift : mat3_mul(&passage.frame.rotation, travel);
    sweep->hold->fraction = hit.fraction;
    sweep->hold->obstacle = id;
    sweep->hold->correction =
        vec3_add_scaled(vec3_scale(path, hit.fraction - 1), normal, CLEARANCE_SHARE * inner_radius);
}

static void sweep_body(const World* world, Hold* hold) {
    int32_t slot = world->awake.data[hold->index];
    Collider whole = body_collider(world, slot);
    Stride stride = world->strides.data[hold->index];
    int32_t tree_count = world->bodies.data[slot].options.continuous ? MOTION_COUNT : 1;
    for (int32_t i = 0; i < collider_count(&whole); i++) {
        Sweep sweep = {world, collider_at(&whole, i), hold};
        F4 center = sweep.part.pose.origin;
        float reach =
            sweep.part.shape->inner_radius + min_f(vec3_length(stride.turn), 2) * vec3_length(vec3_from_row(center));
        Box box = box_placed(box_swept(box_padded((Box){center, center}, reach), -row_from_vec3(stride.shift)),
                             world->placements.data[slot].center);
        for (int32_t tree = CN_STATIC; tree < tree_count; tree++) {
            TreeWalk walk;
            tree_walk_begin(&walk, &world->trees[tree], &box);
            for (int32_t other = tree_walk_next(&walk); other != NONE; other = tree_walk_next(&walk))
                sweep_against(&sweep, other);
        }
    }
}

static void sweep_bodies(void* context, int32_t begin, int32_t end) {
    const World* world = context;
    for (int32_t i = begin; i < end; i++) sweep_body(world, &world->holds.data[i]);
}

bool guard_fast_bodies(World* world) {
    world->holds.count = 0;
    for (int32_t i = 0; i < world->awake.count; i++) {
        if (!(world->notes.data[i] & (NOTE_STRAYED | NOTE_CRUSHED))) continue;
        if (!array_reserve(&world->allocator, world->holds, world->holds.count + 1)) return false;
        array_push(world->holds, (Hold){.index = i, .fraction = 1, .crushed = world->notes.data[i] & NOTE_CRUSHED});
    }
    // All are swept against where the solver left the others, and only then moved.
    world_run(world, sweep_bodies, world, world->holds.count, GUARD_GRAIN);
    for (int32_t i = 0; i < world->holds.count; i++) {
        Hold hold = world->holds.data[i];
        if (hold.obstacle == 0) continue;
        int32_t slot = world->awake.data[hold.index];
        body_note_move(world, slot);
        world->moved.data[hold.index] = world->bodies.data[slot].id;
        world->placements.data[slot].center = position_add(world->placements.data[slot].center, hold.correction);
        world->states.data[slot].position = position_add(world->states.data[slot].position, hold.correction);
        world->strides.data[hold.index].shift = vec3_add(world->strides.data[hold.index].shift, hold.correction);
        if (proxy_fit(world, slot)) world->notes.data[hold.index] |= NOTE_ESCAPED;
    }
    return true;
}
