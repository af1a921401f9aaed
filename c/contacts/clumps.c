#include "contacts/clumps.h"

#include "base/hash.h"
#include "collide/casts.h"
#include "world/bodies.h"
#include "world/colliders.h"
#include "world/filters.h"
#include "world/tolerances.h"

// A body that moves against its clump at this share of the kick is on its way out already.
#define LEAVING_SHARE 0.5F

// Choosing a kick means counting the whole clump, so that is done on one tick in this many.
#define KICK_INTERVAL 4

// The most leaves of a compound that are tried. With fewer, hollow ones would be left in too dense a clump.
#define MAX_PROBES 8

// Points inside a body.
typedef struct Probes {
    Position points[MAX_PROBES];
    int32_t count;
    Box box;
} Probes;

// Some bodies are meant to be inside others.
static bool is_always_solid(const World* world, int32_t slot) {
    const cn_BodyOptions* options = &world->bodies.data[slot].options;
    return !options->sensor && !options->pre_solve && vec3_is_zero(options->one_way);
}

// Kicks would never part these, so they get their pairs.
static bool is_pinned(const World* world, int32_t slot) {
    for (int32_t edge = world->joint_edges.data[slot]; edge != NONE; edge = joint_edge_next(world, edge)) {
        if (!joint_edge_moves_other(world, edge)) return true;
    }
    return vec3_is_zero(world->dynamics.data[slot].inverse_mass);
}

static bool share_a_hub(const World* world, int32_t slot, int32_t other) {
    for (int32_t edge = world->joint_edges.data[slot]; edge != NONE; edge = joint_edge_next(world, edge)) {
        int32_t hub = joint_edge_other(world, edge);
        if (hub == other) return true;
        for (int32_t own = world->joint_edges.data[other]; own != NONE; own = joint_edge_next(world, own)) {
            if (joint_edge_other(world, own) == hub) return true;
        }
    }
    return false;
}

static void place_probes(const World* world, int32_t slot, Probes* probes) {
    Collider whole = body_collider(world, slot);
    int32_t leaves = collider_count(&whole);
    probes->count = leaves < MAX_PROBES ? leaves : MAX_PROBES;
    probes->box = EMPTY_BOX;
    for (int32_t i = 0; i < probes->count; i++) {
        F4 offset = collider_at(&whole, i * leaves / probes->count).pose.origin;
        probes->points[i] = position_add(world->placements.data[slot].center, vec3_from_row(offset));
        probes->box = box_union(probes->box, box_at(probes->points[i]));
    }
}

static bool contains_any(const World* world, int32_t slot, const Probes* probes) {
    Collider whole = body_collider(world, slot);
    Pose back = pose_turned_back(&whole.pose);
    Transform pose = TRANSFORM_IDENTITY;
    for (int32_t i = 0; i < probes->count; i++) {
        F4 offset = row_from_vec3(position_sub(probes->points[i], world->placements.data[slot].center));
        pose.origin = vec3_from_row(pose_rotate(&back, offset - whole.pose.origin));
        if (shapes_overlap(whole.shape, EVERY_LEAF, &(Shape){.kind = SHAPE_SPHERE}, &pose, NULL)) return true;
    }
    return false;
}

static float kick_speed(const World* world) {
    return PUSH_OUT_SPEED * speed_unit(world);
}

// Twins must get different kicks, and only the order of ids may affect results, so a kick follows the body's rank.
int32_t body_clumping(const World* world, int32_t slot) {
    if (!is_always_solid(world, slot) || is_pinned(world, slot)) return UNCLUMPED;
    Probes probes;
    place_probes(world, slot, &probes);
    bool may_kick = (int64_t)world->tick % KICK_INTERVAL == 1;
    float leaving = LEAVING_SHARE * kick_speed(world);
    int32_t rank = 0;
    int32_t around = 0;
    int32_t lingering = 0;
    TreeWalk walk;
    tree_walk_begin(&walk, &world->trees[CN_DYNAMIC], &probes.box);
    for (int32_t other = tree_walk_next(&walk); other != NONE; other = tree_walk_next(&walk)) {
        rank += world->histories.data[other].id < world->histories.data[slot].id;
        if (lingering == CLUMP || other == slot) continue;
        bool lingers =
            vec3_length(vec3_sub(world->states.data[other].velocity, world->states.data[slot].velocity)) < leaving;
        if ((around >= CLUMP && !lingers) ||
            boxes_overlap(&world->proxies.data[slot].paired, &world->proxies.data[other].paired) ||
            !is_always_solid(world, other) || !bodies_may_collide(world, slot, other) ||
            share_a_hub(world, slot, other) || !contains_any(world, other, &probes))
            continue;
        if (++around == CLUMP && !may_kick) return CLUMPED;
        lingering += lingers;
    }
    return lingering == CLUMP ? CLUMPED + 1 + rank : around >= CLUMP ? CLUMPED : UNCLUMPED;
}

// From -1 to 1, or 0 along an axis that is locked.
static float kick_share(uint64_t bits, float inverse_mass) {
    return inverse_mass > 0 ? (float)(int16_t)bits * 0x1p-15F : 0;
}

void clumps_scatter(World* world) {
    for (int32_t i = 0; i < world->clumping.count; i++) {
        if (world->clumping.data[i] <= CLUMPED) continue;
        int32_t slot = world->shifted.data[i];
        uint64_t bits = hash_word(hash_number(HASH_SEED, world->tick), (uint64_t)world->clumping.data[i]);
        Vec3 free = world->dynamics.data[slot].inverse_mass;
        Vec3 kick = {kick_share(bits, free.x), kick_share(bits >> 16, free.y), kick_share(bits >> 32, free.z)};
        const BodyState* state = &world->states.data[slot];
        body_set_velocities(world, slot, vec3_add_scaled(state->velocity, kick, kick_speed(world)),
                            state->angular_velocity);
    }
}
