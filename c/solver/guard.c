#define CN_OPTIMIZE_FOR_SPEED

#include "solver/guard.h"

#include "contacts/contact_rules.h"
#include "contacts/sweeps.h"
#include "shapes/sdf/sdf.h"
#include "solver/dipping.h"
#include "solver/hollows.h"
#include "solver/rewind.h"
#include "solver/solver_bodies.h"
#include "world/graph/order.h"
#include "world/graph/pairs.h"

// The swept ball's radius, as a share of the inner radius. It is well under 1, so a body that slides along a surface
// never stalls on it. The smaller balls serve where the first overlaps from the start.
static const float BALL_SHARES[] = {0.5F, 0.1F, 0.01F};

// A share of the inner radius. A clamped body is moved this far off the obstacle. Otherwise its ball would overlap at
// the start of the next sweep, and miss the obstacle.
// Test: physics/pressing "does not work bodies through a thin".
#define CLEARANCE_SHARE 0.02F

// A count. A curved path is swept in at most this many straight pieces. With too few, a body is not guarded against a
// target that spins fast.
// Test: physics/guard "balls stay in a cage".
#define MAX_PIECES 64

// A count. Taking a body back out of one dip can leave it in another, so the search is repeated up to this many times.
// Test: physics/spinning-hits "stays in a room with thin walls".
#define MAX_DIP_SEARCHES 4

#define QUARTER_TURN ((float)PI / 2)

// In bodies: the least work that is worth a block of its own.
// Benchmark: heap.
#define GUARD_GRAIN 8

typedef struct GuardQuery {
    const World* world;
    Collider collider;
    MotionClamp* clamp;
    float end;           // The share of the step at which to look for dips.
    bool only_crossings; // See field_crossing_samples.
} GuardQuery;

// Whether the caller turned off a contact between two bodies for this step.
static bool was_let_through(const World* world, int32_t slot, int32_t other) {
    if (!world->bodies.records.data[slot].options.pre_solve && !world->bodies.records.data[other].options.pre_solve)
        return false;
    int32_t pair = pair_find(world, slot, other);
    int32_t index = pair == NONE ? NONE : world->graph.pairs.data[pair].contact;
    while (index != NONE && !world->graph.contacts.data[index].muted) index = world->graph.contacts.data[index].next;
    return index != NONE;
}

// Returns how many straight pieces to sweep. Returns zero if the target turns too fast to follow, since the chords
// would cut through a target that the body only touches.
static int32_t count_pieces(const GuardQuery* query, int32_t other) {
    const World* world = query->world;
    Displacement own = body_displacement(world, query->collider.slot);
    Displacement target = body_displacement(world, other);
    Vec3 lever = vec3_from_row(query->collider.pose.origin);
    Vec3 arm = position_sub(world->bodies.placements.data[query->collider.slot].center,
                            world->bodies.placements.data[other].center);
    float by_target = bend_by_target(&own, &target, vec3_length(arm) + vec3_length(lever));
    float by_itself = vec3_length(own.turn) * vec3_length(vec3_cross(own.turn, lever));
    float allowed = 8 * GUARDED_SHARE * query->collider.shape->inner_radius;
    if (!(by_target < MAX_PIECES * MAX_PIECES * allowed)) return 0;
    float pieces = 1 + sqrtf((by_target + by_itself) / allowed);
    return pieces < MAX_PIECES ? (int32_t)pieces : MAX_PIECES;
}

static bool cast_piece(const GuardQuery* query, const Collider* target, const Sweep* sweep, const Transform* from,
                       Vec3 travel, ShapeHit* hit) {
    Shape ball = {.kind = SHAPE_SPHERE};
    ball.radius = ball.inner_radius = BALL_SHARES[0] * query->collider.shape->inner_radius;
    ShapeCast cast = {target->shape, sweep->filter, &ball, *from, travel, 1, false};
    // Mostly the largest ball meets nothing, and then no smaller one can.
    if (!shape_cast(&cast, hit)) return false;
    if (hit->fraction > 0) return true;
    cast.ignore_initial = true;
    for (size_t i = 0; i < sizeof BALL_SHARES / sizeof *BALL_SHARES; i++) {
        ball.radius = ball.inner_radius = BALL_SHARES[i] * query->collider.shape->inner_radius;
        if (shape_cast(&cast, hit)) return true;
    }
    return false;
}

// On a hit, `center` is where the ball then is in the target's frame.
static bool cast_ball(const GuardQuery* query, const Collider* target, const Sweep* sweep, ShapeHit* hit,
                      Vec3* center) {
    int32_t pieces = count_pieces(query, target->slot);
    float inner_radius = query->collider.shape->inner_radius;
    Transform from = sweep->start;
    for (int32_t piece = 1; piece <= pieces; piece++) {
        Transform to = piece == pieces
                           ? sweep->end
                           : sweep_pose(query->world, target, &query->collider, 1 - (float)piece / (float)pieces);
        Vec3 travel = vec3_sub(to.origin, from.origin);
        if (pieces == 1 && vec3_length(travel) <= (query->clamp->crushed ? 0 : GUARDED_SHARE * inner_radius)) break;
        if (cast_piece(query, target, sweep, &from, travel, hit)) {
            *center = vec3_add_scaled(from.origin, travel, hit->fraction);
            hit->fraction = ((float)(piece - 1) + hit->fraction) / (float)pieces;
            return true;
        }
        from = to;
    }
    return false;
}

// Returns the shift that takes a collider from where it was at the hit to the same spot on the target at the end of the
// step. `undone` is the share of the step after the hit.
static Vec3 carry_by(const GuardQuery* query, const Sweep* sweep, Vec3 center, float undone) {
    Displacement own = body_displacement(query->world, query->collider.slot);
    Vec3 lever = vec3_from_row(query->collider.pose.origin);
    Vec3 swung = vec3_sub(lever, quat_rotate(displacement_undo_turn(&own, undone), lever));
    Vec3 back = mat3_mul(&sweep->frame.rotation, vec3_sub(center, sweep->end.origin));
    return vec3_add(back, vec3_add_scaled(swung, own.shift, undone));
}

static float angle_turned(const World* world, int32_t slot) {
    return vec3_length(body_displacement(world, slot).turn);
}

// Whether a body is swept against dynamic bodies too. That includes one that turns far: its contact is made for the
// first corner to come near, and cannot keep it out if other corners follow in the same step.
static bool is_guarded_against_all(const World* world, int32_t slot) {
    float angle = angle_turned(world, slot);
    return (world->bodies.dynamics.data[slot].flags & DYNAMICS_CONTINUOUS) ||
           (body_is_awake(world, slot) &&
            (world->work.solve_flags.data[world->awake.indices.data[slot]] & SOLVE_DEFLECTED)) ||
           (angle > QUARTER_TURN && body_may_dip(world, slot, angle) && world->joints.first_edges.data[slot] == NONE);
}

// A hollow body is never held back by what is within it.
static bool encloses(const World* world, int32_t hollow, int32_t slot) {
    return body_may_enclose(world, hollow, slot) && body_is_awake(world, slot) &&
           (world->work.solve_flags.data[world->awake.indices.data[slot]] & SOLVE_ENCLOSED);
}

static bool loses_tie(const World* world, int32_t other, const MotionClamp* clamp) {
    return clamp->obstacle == 0 ||
           body_rank(world, other) > body_rank(world, id_map_find(&world->bodies.ids, clamp->obstacle));
}

// Records the hit in the clamp if it is the earliest so far and both bodies block it. Ties go by rank,
// whatever the order of the tree.
static bool offer_hit(const GuardQuery* query, int32_t other, float fraction, Vec3 normal) {
    const World* world = query->world;
    int32_t slot = query->collider.slot;
    MotionClamp* clamp = query->clamp;
    if (fraction > clamp->fraction || (fraction == clamp->fraction && loses_tie(world, other, clamp)) ||
        !body_blocks_toward(world, other, normal) || !body_blocks_toward(world, slot, vec3_neg(normal)) ||
        was_let_through(world, slot, other))
        return false;
    // If both bodies are clamped, each goes back along its own path. Otherwise the obstacle carries this body.
    bool mutual =
        body_is_dynamic(world, other) && is_guarded_against_all(world, other) && !encloses(world, other, slot);
    clamp->fraction = fraction;
    clamp->obstacle = world->bodies.records.data[other].id;
    clamp->obstacle_moves = !mutual && body_is_awake(world, other);
    clamp->carry = vec3(0, 0, 0);
    return true;
}

static void look_for_dip(const GuardQuery* query, const Collider* target) {
    float fraction = query->end;
    Vec3 normal;
    if (!colliders_may_collide(query->world, target, &query->collider) ||
        (query->only_crossings && field_crossing_samples(query->world, target, &query->collider) == 0) ||
        !find_dip(query->world, target, &query->collider, &fraction, &normal) ||
        !offer_hit(query, target->slot, fraction, normal) || !query->clamp->obstacle_moves)
        return;
    Sweep sweep = sweep_of(query->world, target, &query->collider, false);
    Vec3 center = sweep_pose(query->world, target, &query->collider, 1 - fraction).origin;
    query->clamp->carry = carry_by(query, &sweep, center, 1 - fraction);
}

static void look_for_dips(const GuardQuery* query, const Collider* target) {
    if (target->shape->kind != SHAPE_COMPOUND) {
        look_for_dip(query, target);
        return;
    }
    F4 center = row_from_vec3(sweep_pose(query->world, target, &query->collider, 1 - query->end).origin);
    Box box = box_padded((Box){center, center}, query->collider.shape->core_radius + query->collider.shape->radius);
    if (query->collider.shape->sdf != NULL)
        box = box_swept(box, row_from_vec3(sweep_pose(query->world, target, &query->collider, 1).origin) - center);
    LeafWalk walk;
    leaf_walk_begin(&walk, target->shape->compound, &box);
    for (int32_t leaf = leaf_walk_next(&walk); leaf != NONE; leaf = leaf_walk_next(&walk)) {
        Collider piece = leaf_collider(target, leaf);
        look_for_dip(query, &piece);
    }
}

static void look_for_ball_hit(const GuardQuery* query, const Collider* target) {
    Sweep sweep = sweep_of(query->world, target, &query->collider, true);
    ShapeHit hit;
    Vec3 center;
    if (!sweep_collides(target, &sweep) || !cast_ball(query, target, &sweep, &hit, &center)) return;
    Vec3 normal = mat3_mul(&sweep.frame.rotation, hit.normal);
    if (!offer_hit(query, target->slot, hit.fraction, normal)) return;
    Vec3 carry = query->clamp->obstacle_moves ? carry_by(query, &sweep, center, 1 - hit.fraction) : vec3(0, 0, 0);
    query->clamp->carry = vec3_add_scaled(carry, normal, CLEARANCE_SHARE * query->collider.shape->inner_radius);
}

// A field's centroid may lie in a hole, so balls that are within it are swept instead.
static void look_for_field_hit(const GuardQuery* query, const Collider* target) {
    Vec3 centers[8];
    int32_t count = sdf_inner_points(query->collider.shape, centers);
    for (int32_t i = 0; i < count; i++) {
        GuardQuery ball = *query;
        ball.collider.pose.origin = pose_point(&query->collider.pose, row_from_vec3(centers[i]));
        look_for_ball_hit(&ball, target);
    }
}

static bool may_dip(const Collider* collider, const Displacement* displacement) {
    return min_f(0.5F * vec3_length(displacement->turn), 1) * collider_pace(collider, displacement->turn) +
               collider_pace(collider, displacement->sway) >
           GUARDED_SHARE * collider->shape->inner_radius;
}

static void sweep_body(const World* world, MotionClamp* clamp, bool dips) {
    int32_t slot = world->awake.bodies.data[clamp->index];
    Collider whole = body_collider(world, slot);
    Displacement displacement = world->work.displacements.data[clamp->index];
    float end = clamp->fraction;
    bool clamped = clamp->obstacle != 0;
    bool enclosed = world->work.solve_flags.data[clamp->index] & SOLVE_ENCLOSED;
    int32_t tree_count = enclosed && clamp->tree_count > CN_KINEMATIC ? MOTION_COUNT : clamp->tree_count;
    for (int32_t i = 0; i < collider_count(&whole); i++) {
        GuardQuery query = {world, collider_at(&whole, i), clamp, end, false};
        const Shape* shape = query.collider.shape;
        query.only_crossings = dips && !clamped && !may_dip(&query.collider, &displacement);
        if (query.only_crossings && shape->sdf == NULL) continue;
        F4 center = query.collider.pose.origin;
        float reach = (dips || shape->sdf != NULL ? shape->core_radius + shape->radius : shape->inner_radius) +
                      min_f(vec3_length(displacement.turn) + vec3_length(displacement.sway), 2) *
                          vec3_length(vec3_from_row(center));
        Box box = box_placed(box_swept(box_padded((Box){center, center}, reach), -row_from_vec3(displacement.shift)),
                             world->bodies.placements.data[slot].center);
        for (int32_t tree = CN_STATIC; tree < tree_count && !(dips && tree == CN_DYNAMIC); tree++) {
            TreeWalk walk;
            tree_walk_begin(&walk, &world->broad_phase.trees[tree], &box);
            for (int32_t other = tree_walk_next(&walk); other != NONE; other = tree_walk_next(&walk)) {
                if (other == slot || world->bodies.records.data[other].options.sensor ||
                    !bodies_may_collide(world, slot, other))
                    continue;
                if (tree == CN_DYNAMIC && (encloses(world, slot, other) ||
                                           (tree >= clamp->tree_count && !body_may_enclose(world, other, slot))))
                    continue;
                Collider target = body_collider(world, other);
                (dips ? look_for_dips : shape->sdf != NULL ? look_for_field_hit : look_for_ball_hit)(&query, &target);
            }
        }
    }
}

static void guard_body(const World* world, MotionClamp* clamp) {
    sweep_body(world, clamp, false);
    // A joint may drag a limb into a surface against its contact. Clamping for that dip would stall the whole set.
    int32_t slot = world->awake.bodies.data[clamp->index];
    if (world->joints.first_edges.data[slot] != NONE) return;
    if (clamp->obstacle == 0 && !body_may_dip(world, slot, angle_turned(world, slot)) &&
        !shape_has_surface(world->bodies.shapes.data[slot]))
        return;
    // At the moment when one corner went in, another may already be deep in something else.
    float end = FLT_MAX;
    for (int32_t i = 0; i < MAX_DIP_SEARCHES && clamp->fraction < end; i++) {
        end = clamp->fraction;
        sweep_body(world, clamp, true);
    }
}

static void sweep_bodies(void* context, int32_t begin, int32_t end) {
    const World* world = context;
    for (int32_t i = begin; i < end; i++) guard_body(world, &world->work.clamps.data[i]);
}

static bool add_clamp(World* world, int32_t index, bool crushed, int32_t tree_count) {
    if (!array_reserve(&world->allocator, world->work.clamps, world->work.clamps.count + 1)) return false;
    array_push(world->work.clamps,
               (MotionClamp){.index = index, .fraction = 1, .crushed = crushed, .tree_count = tree_count});
    return true;
}

// Sweeps every listed body before it moves any, so that the results do not depend on their order.
static bool clamp_motions(World* world) {
    world_run(world, sweep_bodies, world, world->work.clamps.count, GUARD_GRAIN);
    bool done = rewind_clamped_bodies(world);
    world->work.clamps.count = 0;
    return done;
}

// Sweeps the new paths of the bodies that have just been clamped.
static bool guard_again(World* world, int32_t tree_count) {
    for (int32_t i = 0; i < world->work.rewinds.count; i++) {
        const Rewind* rewind = &world->work.rewinds.data[i];
        bool sensor = world->bodies.dynamics.data[world->awake.bodies.data[i]].flags & DYNAMICS_SENSOR;
        bool passable = rewind->moved && tree_count > CN_KINEMATIC &&
                        (world->broad_phase.trees[CN_KINEMATIC].item_count > 0 ||
                         (world->work.solve_flags.data[i] & SOLVE_ENCLOSED));
        if ((rewind->carried || passable) && !sensor && !add_clamp(world, i, rewind->carried, tree_count)) return false;
    }
    return clamp_motions(world);
}

bool guard_fast_bodies(World* world) {
    world->work.clamps.count = 0;
    for (int32_t i = 0; i < world->awake.bodies.count; i++) {
        if (!(world->work.solve_flags.data[i] & (SOLVE_STRAYED | SOLVE_CRUSHED | SOLVE_ENCLOSED))) continue;
        int32_t tree_count =
            is_guarded_against_all(world, world->awake.bodies.data[i]) ? MOTION_COUNT : CN_KINEMATIC + 1;
        if (!add_clamp(world, i, world->work.solve_flags.data[i] & SOLVE_CRUSHED, tree_count)) return false;
    }
    // A kinematic body must not pass over a clamped body, nor carry it through a static one.
    return clamp_motions(world) && guard_again(world, CN_KINEMATIC + 1) && guard_again(world, CN_STATIC + 1);
}
