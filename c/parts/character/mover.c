// A search visits each convex collider or triangle near the capsule. Ties are broken by ids, so no answer depends on
// the shape of a tree.
#include "parts/character/mover.h"

#include "collide/gap.h"
#include "collide/leaves.h"
#include "contacts/contact_rules.h"
#include "contacts/sweeps.h"
#include "math/trig.h"
#include "parts/character/pieces.h"
#include "shapes/triangle_shape.h"
#include "world/graph/order.h"
#include "world/graph/pairs.h"

// The cosine of the steepest floor, about 84°, whatever `max_slope` is. A floor pushes straight up by the overlap over
// this cosine, so a steeper one would shoot the character up a wall.
// Test: physics/character-footing "does not walk up a wall".
#define LEAST_FLOOR_COSINE 0.1F

// Taken from the cosine of `max_slope`, or rounding could make ground at exactly that slope too steep to stand on.
// Test: physics/character-footing "stands on a slope of exactly its maxSlope".
#define COSINE_ROUNDING 1e-4F

// In radii. A capsule that starts a step deeper than this in a one-way body is on its way through. Without the test, a
// jump that falls short would be lifted onto the platform.
// Test: physics/character-bodies "a one-way platform".
#define ONE_WAY_DEPTH_RADII 0.05F

// In iterations of conservative advancement. It converges quadratically, or linearly at a grazing hit, so this only
// bounds the cost.
// Benchmark: characters.
#define MAX_ADVANCES 16

typedef struct MoverSearch {
    const Mover* mover;
    Vec3 at;
    float rise; // Zero in a search for overlap.
    bool skip_ceilings;
    MoverTouch best;
    float best_score;

    // The piece that is being tested.
    Vec3 shift;           // The displacement of its body in this step.
    Vec3 seen;            // `at`, moved forward in place of taking the body back by `time_left`.
    Vec3d local;          // `seen` in the collider's frame.
    MoverTouch candidate; // Its slot, leaf, triangle and material.
    MoverPiece piece;
} MoverSearch;

Mover mover_make(const World* world, int32_t slot, const cn_Character* character) {
    float cosine = max_f((float)trig_sin_cos(character->options.max_slope).cos - COSINE_ROUNDING, LEAST_FLOOR_COSINE);
    return (Mover){.world = world,
                   .slot = slot,
                   .origin = world->bodies.states.data[slot].position,
                   .axes = axes_of(character),
                   .radius = character->radius,
                   .half = 0.5F * character->height - character->radius,
                   .floor_cosine = cosine,
                   .floor_sine = sqrtf(1 - cosine * cosine),
                   .step_height = min_f(character->options.step_height, character->height),
                   .riding = NONE,
                   .only = NONE};
}

static Vec3d lever_to(const Mover* mover, int32_t slot, Vec3 at) {
    return vec3d_sub(mover_position(mover, at), mover->world->bodies.placements.data[slot].center);
}

Vec3 mover_shift_at(const Mover* mover, int32_t slot, Vec3 at) {
    if (!mover->after_solve || !body_is_awake(mover->world, slot)) return vec3(0, 0, 0);
    Displacement moved = body_displacement(mover->world, slot);
    Vec3d swing = vec3d_cross(vec3_widen(moved.turn), lever_to(mover, slot, at));
    return axes_from_world(&mover->axes,
                           vec3d_round_within(position_add(swing, moved.shift), mover_longest_travel(mover)));
}

Vec3 mover_velocity_at(const Mover* mover, int32_t slot, Vec3 at) {
    const BodyState* state = &mover->world->bodies.states.data[slot];
    Vec3d swing = vec3d_cross(vec3_widen(state->angular_velocity), lever_to(mover, slot, at));
    return axes_from_world(&mover->axes, vec3d_round_within(position_add(swing, state->velocity), CN_MAX_RATE));
}

Vec3 mover_solved_velocity(const Mover* mover) {
    return axes_from_world(&mover->axes, mover->world->bodies.states.data[mover->slot].velocity);
}

// Whether the caller turned off all contacts with the body for this step.
static bool is_let_through(const Mover* mover, int32_t slot) {
    const World* world = mover->world;
    if (!world->bodies.records.data[slot].options.pre_solve &&
        !world->bodies.records.data[mover->slot].options.pre_solve)
        return false;
    int32_t pair = mover->after_solve ? pair_find(world, mover->slot, slot) : NONE;
    int32_t first = pair == NONE ? NONE : world->graph.pairs.data[pair].contact;
    for (int32_t i = first; i != NONE; i = world->graph.contacts.data[i].next) {
        if (!world->graph.contacts.data[i].muted) return false;
    }
    return first != NONE;
}

bool mover_collides_with(const Mover* mover, int32_t slot) {
    const cn_BodyOptions* options = &mover->world->bodies.records.data[slot].options;
    if (slot == mover->slot || options->sensor || (mover->only != NONE && slot != mover->only)) return false;
    if (mover->world->bodies.shapes.data[slot]->kind == SHAPE_DEFORMABLE) return false;
    if (mover->pinched && options->motion != CN_STATIC && slot != mover->riding) return false;
    return bodies_may_collide(mover->world, mover->slot, slot) && !is_let_through(mover, slot);
}

// The solver resolves an overlap with a dynamic body according to their masses. The mover leaves alone whatever overlap
// the solver left, or a pebble could throw a character.
static float tolerated_overlap(const MoverSearch* search) {
    if (!body_is_dynamic(search->mover->world, search->candidate.slot)) return 0;
    return max_f(-piece_gap(&search->piece, vec3_sub(search->mover->solved, search->seen)).gap, 0);
}

static bool is_solid(const MoverSearch* search, const PieceGap* found) {
    const Mover* mover = search->mover;
    if (found->behind) return false;
    if (vec3_is_zero(mover->world->bodies.records.data[search->candidate.slot].options.one_way)) return true;
    return body_blocks_toward(mover->world, search->candidate.slot, axes_to_world(&mover->axes, found->normal)) &&
           piece_gap(&search->piece, vec3_sub(search->shift, search->seen)).gap >= -ONE_WAY_DEPTH_RADII * mover->radius;
}

static bool comes_before(const World* world, const MoverTouch* a, const MoverTouch* b) {
    if (a->slot != b->slot) return body_rank(world, a->slot) < body_rank(world, b->slot);
    return a->leaf != b->leaf ? a->leaf < b->leaf : a->triangle < b->triangle;
}

static void offer(MoverSearch* search, const PieceGap* found, float gap, float score) {
    if (score > search->best_score || !is_solid(search, found)) return;
    if (score == search->best_score && search->best.slot != NONE &&
        !comes_before(search->mover->world, &search->candidate, &search->best))
        return;
    search->best = search->candidate;
    search->best.gap = gap;
    search->best.normal = found->normal;
    search->best.point = vec3_add(search->at, found->point);
    search->best_score = score;
}

// Conservative advancement: the gap is convex in the distance gone, so a Newton step never passes the first touch.
static void sweep_piece(MoverSearch* search, PieceGap found, float exact) {
    float direction = search->rise < 0 ? -1.0F : 1.0F;
    float gone = 0;
    float tolerated = 0;
    for (int32_t i = 0; i < MAX_ADVANCES; i++) {
        float approach = -direction * found.normal.y;
        if (approach <= WALL_SINE) return;
        if (i == 0) tolerated = tolerated_overlap(search);
        if (found.gap + tolerated <= exact) break;
        gone += (found.gap + tolerated) / approach;
        if (gone > fabsf(search->rise)) return;
        found = piece_gap(&search->piece, vec3(0, direction * gone, 0));
    }
    // If the capsule hits a floor and a steep slope at the same distance, the floor wins.
    bool floor = mover_can_stand_on(search->mover, found.normal);
    offer(search, &found, gone, floor ? gone : gone + 10 * EXACT_RADII * search->mover->radius);
}

static void look_at_piece(MoverSearch* search) {
    float exact = EXACT_RADII * search->mover->radius + search->piece.rounding;
    PieceGap found = piece_gap(&search->piece, vec3(0, 0, 0));
    if (search->rise != 0) {
        sweep_piece(search, found, exact);
    } else if (found.gap < -exact && !(search->skip_ceilings && found.normal.y < -WALL_SINE)) {
        float gap = found.gap + tolerated_overlap(search);
        if (gap < -exact) offer(search, &found, gap, gap);
    }
}

static bool look_at_triangle(void* context, const Triangle* triangle) {
    MoverSearch* search = context;
    MoverPiece* piece = &search->piece;
    piece->face = mat3_mul(&piece->rotation, triangle_normal(triangle));
    if (vec3_is_zero(piece->face)) return true;
    F4 reach = f4(0);
    for (int32_t i = 0; i < 3; i++) {
        piece->corners[i] = mat3_mul(&piece->rotation, position_sub(vec3_widen(triangle->vertices[i]), search->local));
        reach = f4_max(reach, f4_abs(row_from_vec3(piece->corners[i])));
    }
    piece->rounding = 2 * FLT_EPSILON * f4_greatest(reach);
    search->candidate.triangle = triangle->index;
    search->candidate.material = triangle->material;
    look_at_piece(search);
    return true;
}

// The box around all that the search may touch, in a frame where `up` is up.
static Box search_box(const MoverSearch* search, Position center, Vec3 up) {
    F4 end = f4_abs(row_from_vec3(up)) * search->mover->half;
    Box still = box_padded((Box){-end, end}, search->mover->radius);
    return box_placed(box_swept(still, row_from_vec3(up) * search->rise), center);
}

static Vec3 up_in(const Mat3* rotation) {
    return vec3(rotation->x.y, rotation->y.y, rotation->z.y);
}

static void look_at_collider(MoverSearch* search, const Shape* shape, const Mat3* rotation, Vec3d local) {
    MoverPiece* piece = &search->piece;
    piece->rotation = *rotation;
    if (shape_is_surface(shape)) {
        piece->shape = NULL;
        piece->one_sided = !surface_is_double_sided(shape);
        search->local = local;
        Box box = search_box(search, local, up_in(rotation));
        surface_visit_box(shape, &box, look_at_triangle, search);
        return;
    }
    piece->shape = shape;
    // A plane is the same everywhere, so only the height above it is kept, which preserves precision.
    piece->center = shape->kind == SHAPE_PLANE ? vec3(0, (float)local.y, 0) : vec3d_round(local);
    piece->rounding = gap_rounding(shape, &POINT_SHAPE);
    search->candidate.triangle = search->candidate.material = NONE;
    look_at_piece(search);
}

static void look_at_body(MoverSearch* search, int32_t slot) {
    const Mover* mover = search->mover;
    const World* world = mover->world;
    if (!mover_collides_with(mover, slot)) return;
    const Shape* shape = world->bodies.shapes.data[slot];
    const BodyState* state = &world->bodies.states.data[slot];
    search->shift = mover_shift_at(mover, slot, search->at);
    search->seen = vec3_add_scaled(search->at, search->shift, mover->time_left);
    search->candidate = (MoverTouch){.slot = slot, .leaf = NONE};
    Mat3 rotation = mat3_from_quat(state->rotation);
    Vec3d offset = position_add(vec3d_sub(mover->origin, state->position), axes_to_world(&mover->axes, search->seen));
    Vec3d local = vec3d_sub(mat3_transpose_mul_wide(&rotation, offset), vec3_widen(shape->centroid));
    if (mover->axes.turned) rotation = mat3_transpose_after(&mover->axes.matrix, &rotation);
    if (shape->kind != SHAPE_COMPOUND) {
        look_at_collider(search, shape, &rotation, local);
        return;
    }

    uint32_t mask = body_reached_layers(world, mover->slot);
    LeafFilter filter = {mask, mask >> world->bodies.records.data[slot].options.layer & 1};
    Box box = search_box(search, local, up_in(&rotation));
    LeafWalk walk;
    leaf_walk_begin(&walk, shape->compound, &box);
    while ((search->candidate.leaf = leaf_walk_next(&walk)) != NONE) {
        const Leaf* leaf = compound_leaf(shape->compound, search->candidate.leaf);
        if (!leaf_passes(leaf, filter)) continue;
        Mat3 turned = mat3_after(&rotation, &leaf->pose.rotation);
        Vec3d from_leaf = vec3d_sub(local, vec3_widen(leaf->pose.origin));
        look_at_collider(search, leaf->shape, &turned, mat3_transpose_mul_wide(&leaf->pose.rotation, from_leaf));
    }
}

static MoverTouch look_around(const Mover* mover, Vec3 at, float rise, bool skip_ceilings) {
    const World* world = mover->world;
    MoverSearch search = {.mover = mover,
                          .at = at,
                          .rise = rise,
                          .skip_ceilings = skip_ceilings,
                          .best = {.slot = NONE},
                          .best_score = FLT_MAX,
                          .piece = {.radius = mover->radius, .half = mover->half}};
    Box box = search_box(&search, mover_position(mover, at), mover->axes.matrix.y);
    for (int32_t tree = 0; tree < MOTION_COUNT; tree++) {
        TreeWalk walk;
        tree_walk_begin(&walk, &world->broad_phase.trees[tree], &box);
        for (int32_t slot; (slot = tree_walk_next(&walk)) != NONE;) look_at_body(&search, slot);
    }
    if (mover->time_left == 0) return search.best;
    // A moving body's box is already at the end of the step, so the trees can miss a body that was here earlier in the
    // step. The character's pairs include such bodies.
    for (int32_t edge = world->bodies.records.data[mover->slot].first_edge; edge != NONE;
         edge = edge_next(world, edge)) {
        int32_t slot = edge_other(world, edge);
        if (body_is_awake(world, slot) && !boxes_overlap(&box, &world->broad_phase.proxies.data[slot].box))
            look_at_body(&search, slot);
    }
    return search.best;
}

MoverTouch mover_deepest(const Mover* mover, Vec3 at, bool skip_ceilings) {
    return look_around(mover, at, 0, skip_ceilings);
}

MoverTouch mover_sweep(const Mover* mover, Vec3 at, float rise) {
    return look_around(mover, at, rise, false);
}
