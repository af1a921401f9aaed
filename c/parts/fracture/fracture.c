#define CN_OPTIMIZE_FOR_SIZE

#include "parts/fracture/fracture.h"

#include "parts/fracture/bonds.h"
#include "shapes/assemblies.h"
#include "world/bodies/arguments.h"
#include "world/bodies/bodies.h"
#include "world/broad_phase/exclusions.h"
#include "world/joints/joints.h"

// A share of the body's mass, and well above the rounding of volumes. If density alone gives the pieces that much too
// little, as it does those of a curved shape, each is given its mass.
#define MASS_ROUNDING 1e-6

// A share of its size, by which a hull that comes out of a bonded body shrinks. With no crack around it, friction would
// lock it in its hole, as it does a drawer.
// Test: physics/breakable "a heavy ball goes through a wall".
#define CRACK 0.04F

// How a body moved before it broke.
typedef struct Whole {
    BodyState state;
    Position center;
    Vec3d spin_momentum;
    Vec3 centroid;
    bool turns_freely;
} Whole;

// Adds a dynamic body's inertia about a point. False if a moment is infinite.
static bool add_inertia(const World* world, int32_t slot, Position about, Mat3d* sum) {
    const Dynamics* dynamics = &world->bodies.dynamics.data[slot];
    const Placement* placement = &world->bodies.placements.data[slot];
    Vec3 inverse = dynamics->inverse_inertia;
    if (inverse.x == 0 || inverse.y == 0 || inverse.z == 0) return false;
    Mat3 axes = mat3_from_quat(quat_mul(placement->rotation, dynamics->inertia_rotation));
    mat3d_add_outer(sum, vec3_widen(axes.x), 1.0 / inverse.x);
    mat3d_add_outer(sum, vec3_widen(axes.y), 1.0 / inverse.y);
    mat3d_add_outer(sum, vec3_widen(axes.z), 1.0 / inverse.z);
    // m (r² 1 - r rᵀ)
    double mass = world->bodies.records.data[slot].mass;
    Vec3d arm = vec3d_sub(placement->center, about);
    double square = mass * vec3d_length_squared(arm);
    mat3d_add(sum, &(Mat3d){{square, 0, 0}, {0, square, 0}, {0, 0, square}});
    mat3d_add_outer(sum, arm, -mass);
    return true;
}

static Whole whole_of(const World* world, int32_t slot) {
    Whole whole = {.state = world->bodies.states.data[slot],
                   .center = world->bodies.placements.data[slot].center,
                   .centroid = world->bodies.shapes.data[slot]->centroid};
    Mat3d inertia = {0};
    whole.turns_freely = add_inertia(world, slot, whole.center, &inertia);
    whole.spin_momentum = mat3d_mul(&inertia, vec3_widen(whole.state.angular_velocity));
    return whole;
}

// The pieces move as one body. Their centre and inertia differ from those of a whole that was curved or had its own, so
// their spin is solved for: ω = I⁻¹ L. `slots` has them as its values.
static void share_motion(World* world, const Whole* whole, bool dynamic, const SortEntry* slots, int32_t count) {
    Vec3d moment = vec3d(0, 0, 0);
    double mass = 0;
    for (int32_t i = 0; dynamic && i < count; i++) {
        Vec3d arm = vec3d_sub(world->bodies.placements.data[slots[i].value].center, whole->center);
        moment = vec3d_add_scaled(moment, arm, world->bodies.records.data[slots[i].value].mass);
        mass += world->bodies.records.data[slots[i].value].mass;
    }
    Position center = vec3d_add_scaled(whole->center, moment, mass > 0 ? 1 / mass : 0);
    Vec3d spin = vec3_widen(whole->state.angular_velocity);
    Mat3d inertia = {0};
    for (int32_t i = 0; whole->turns_freely && i < count; i++) add_inertia(world, slots[i].value, center, &inertia);
    if (mat3d_determinant(&inertia) > 0) {
        Mat3d inverse = mat3d_inverse(&inertia);
        spin = vec3d_capped(mat3d_mul(&inverse, whole->spin_momentum), CN_MAX_RATE);
    }
    for (int32_t i = 0; i < count; i++) {
        Vec3d arm = vec3d_sub(world->bodies.placements.data[slots[i].value].center, center);
        Vec3d velocity = position_add(vec3d_cross(spin, arm), whole->state.velocity);
        body_set_velocities(world, slots[i].value, vec3d_round_within(velocity, CN_MAX_RATE), vec3d_round(spin));
    }
}

// False when memory has run out. A hull that is too small to shrink stays as it is.
static bool open_cracks(Pieces* pieces) {
    for (int32_t i = 0; i < pieces->bonds.count; i++) {
        Leaf* fragment = &pieces->fragments.list.data[i];
        if (!pieces->bonds.data[i].loose || fragment->shape->kind != SHAPE_HULL) continue;
        Shape* smaller;
        cn_Result result = cn_shape_scaled(fragment->shape, 1 - CRACK, 1 - CRACK, 1 - CRACK, &smaller);
        if (result == CN_OUT_OF_MEMORY) return false;
        if (result != CN_OK) continue;
        cn_shape_release(fragment->shape);
        fragment->shape = smaller;
        pieces->bonds.data[pieces->bonds.data[i].piece].shrunk = true;
    }
    return true;
}

static bool is_plain(const Leaf* fragment) {
    const Mat3* turn = &fragment->pose.rotation;
    bool turned = turn->x.y != 0 || turn->x.z != 0 || turn->y.z != 0 || turn->x.x < 0 || turn->y.y < 0;
    return !turned && !fragment->has_material && fragment->density == 0 && fragment->layer == NONE;
}

// Makes the shape of the piece whose fragments start at `first` in the order. That of a new body has its centroid at
// its origin, unless it is a child's own shape, and the kept one has the origin of the whole.
static cn_Result make_shape(Pieces* pieces, int32_t first, Vec3 centroid) {
    const SortEntry* order = pieces->order.data + first;
    const Leaf* fragments = pieces->fragments.list.data;
    int32_t piece = order->value;
    int32_t count = 0;
    Vec3d moment = vec3d(0, 0, 0);
    double volume = 0;
    for (; first + count < pieces->order.count && order[count].key == order->key; count++) {
        const Leaf* fragment = &fragments[order[count].value];
        moment = vec3d_add_scaled(moment, vec3_widen(fragment->pose.origin), fragment->shape->volume);
        volume += fragment->shape->volume;
    }
    Bond* bond = &pieces->bonds.data[piece];
    if (count == 1 && piece != pieces->kept && is_plain(&fragments[piece])) {
        cn_shape_retain(bond->shape = fragments[piece].shape);
        bond->origin = vec3d_sub(position_add(vec3_widen(centroid), fragments[piece].pose.origin),
                                 vec3_widen(bond->shape->centroid));
        return CN_OK;
    }
    if (piece != pieces->kept) bond->origin = vec3d_add_scaled(vec3_widen(centroid), moment, 1 / volume);
    CompoundDraft draft;
    if (!compound_begin(&draft, count)) return CN_OUT_OF_MEMORY;
    for (int32_t i = 0, child = 0; i < count; i++) {
        Leaf leaf = fragments[order[i].value];
        child += i > 0 && leaf.child != fragments[order[i - 1].value].child;
        leaf.child = child;
        Mat3d rotation = mat3_widen(&leaf.pose.rotation);
        compound_add(&draft, &leaf, &rotation,
                     vec3d_sub(position_add(vec3_widen(centroid), leaf.pose.origin), bond->origin));
    }
    return compound_finish(&draft, CN_OK, &bond->shape);
}

// `factor` takes the piece's mass by density to its share of the whole's.
static cn_BodyOptions options_of(const cn_BodyOptions* whole, const Bond* piece, double factor) {
    cn_BodyOptions options = *whole;
    options.motion = CN_DYNAMIC;
    options.has_center_of_mass = options.has_inertia = false;
    if (whole->mass > 0 || piece->shrunk || fabs(factor - 1) > MASS_ROUNDING)
        options.mass = (float)clamp_d(piece->mass * factor, CN_MIN_MASS, CN_MAX_MASS);
    return options;
}

static void release_joints(World* world, int32_t slot, const Pieces* pieces, Vec3 centroid, bool in_step) {
    for (int32_t edge = world->joints.first_edges.data[slot]; edge != NONE; edge = joint_edge_next(world, edge)) {
        cn_JointOptions options = world->joints.setups.data[joint_of_edge(edge)].options;
        if (!options.enabled || piece_at_joint(world, pieces, centroid, edge) == pieces->kept) continue;
        options.enabled = false;
        if (in_step) {
            joint_break(world, joint_of_edge(edge));
        } else {
            joint_set_options(world, joint_of_edge(edge), &options);
        }
    }
}

// The order is overwritten with the pieces' slots.
static bool make_bodies(World* world, int32_t slot, const Whole* whole, Pieces* pieces) {
    const Bond* bonds = pieces->bonds.data;
    const cn_BodyOptions options = world->bodies.records.data[slot].options;
    double mass = 0;
    for (int32_t i = 0; i < pieces->bonds.count; i++) mass += bonds[i].mass;
    double factor = world->bodies.records.data[slot].mass / mass;
    Mat3 rotation = mat3_from_quat(whole->state.rotation);
    pieces->order.count = 0;
    for (int32_t i = 0; i < pieces->bonds.count; i++) {
        if (bonds[i].piece != i || i == pieces->kept) continue;
        Position position = vec3d_add(whole->state.position, mat3_mul_wide(&rotation, bonds[i].origin));
        cn_BodyDef def = {.position = position,
                          .rotation = whole->state.rotation,
                          .options = options_of(&options, &bonds[i], factor)};
        int32_t made = body_create(world, bonds[i].shape, &def);
        if (made == NONE) return false;
        array_push(pieces->order, (SortEntry){0, made, 0});
        if (!body_copy_exclusions(world, slot, made)) return false;
    }
    if (pieces->kept == NONE) return true;
    // With room in the tree, new options cannot fail.
    if (!tree_reserve(&world->allocator, &world->broad_phase.trees[CN_DYNAMIC], world->bodies.slots.used) ||
        !body_set_shape(world, slot, bonds[pieces->kept].shape))
        return false;
    cn_BodyOptions kept = options_of(&options, &bonds[pieces->kept], factor);
    if (pieces->stands) kept.motion = options.motion;
    if (body_options_differ(&options, &kept)) body_set_options(world, slot, &kept);
    array_push(pieces->order, (SortEntry){0, slot, 0});
    return true;
}

static cn_Result replace(World* world, int32_t slot, const Breakage* breakage, Pieces* pieces) {
    if (world->bodies.last_id > UINT32_MAX - (uint32_t)pieces->count) return CN_IDS_EXHAUSTED;
    if (breakage->remains == REMAINS_BONDED && !open_cracks(pieces)) return CN_OUT_OF_MEMORY;
    Whole whole = whole_of(world, slot);
    for (int32_t i = 0; i < pieces->order.count; i++) {
        bool starts_piece = pieces->order.data[i].key == (uint64_t)pieces->order.data[i].value;
        cn_Result result = starts_piece ? make_shape(pieces, i, whole.centroid) : CN_OK;
        if (result != CN_OK) return result;
    }
    bool dynamic = body_is_dynamic(world, slot);
    cn_BodyId last_id = world->bodies.last_id;
    if (!make_bodies(world, slot, &whole, pieces)) {
        while (pieces->order.count > 0) body_destroy(world, pieces->order.data[--pieces->order.count].value);
        world->bodies.last_id = last_id;
        return CN_OUT_OF_MEMORY;
    }
    share_motion(world, &whole, dynamic, pieces->order.data, pieces->order.count);
    if (pieces->kept != NONE) release_joints(world, slot, pieces, whole.centroid, breakage->in_step);
    return CN_OK;
}

cn_Result body_fracture(World* world, int32_t slot, const Breakage* breakage, cn_Fracture* fracture) {
    Shape* shape = world->bodies.shapes.data[slot];
    if (!shape_can_break(shape)) return CN_WRONG_SHAPE;
    const BodyState* state = &world->bodies.states.data[slot];
    const cn_FractureDef* def = &breakage->def;
    Mat3 rotation = mat3_from_quat(state->rotation);
    Vec3d point = vec3d_sub(mat3_transpose_mul_wide(&rotation, vec3d_sub(def->point, state->position)),
                            vec3_widen(shape->centroid));
    CellPattern pattern = {vec3d_capped(point, 4 * CN_MAX_SIZE), (int32_t)def->pieces, def->seed, def->focus};
    cn_BodyId last_id = world->bodies.last_id;
    cn_BodyId id = world->bodies.records.data[slot].id;

    Pieces pieces = {0};
    cn_Result result = cells_cut(shape, &pattern, &pieces.fragments);
    if (result == CN_OK && !pieces_find(world, slot, breakage, pattern.point, &pieces)) result = CN_OUT_OF_MEMORY;
    bool holds =
        breakage->remains == REMAINS_BONDED && breakage->loosened == 0 && (pieces.count == 1 || !pieces.supported);
    if (result == CN_OK && !holds) result = replace(world, slot, breakage, &pieces);
    for (int32_t i = 0; i < pieces.bonds.count; i++) {
        if (pieces.bonds.data[i].shape != NULL) cn_shape_release(pieces.bonds.data[i].shape);
    }
    fragments_release(&pieces.fragments);
    if (result != CN_OK) return result;
    *fracture = (cn_Fracture){.point = def->point,
                              .body = holds ? 0 : id,
                              .first_piece = last_id + 1,
                              .piece_count = world->bodies.last_id - last_id};
    return CN_OK;
}
