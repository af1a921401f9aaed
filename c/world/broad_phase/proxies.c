#define CN_OPTIMIZE_FOR_SPEED

#include "world/broad_phase/proxies.h"

#include "world/deformables/deformable.h"
#include "world/scenery/scenery.h"
#include "world/tolerances.h"

// In steps. A new box is stretched to last this long at the present velocity, or a moving body would search the trees
// in every step.
// Benchmark: stirred.
#define STEPS_AHEAD 2.0F

// In multiples of a new box's padding. A box that is looser than this is renewed too, or a fast body that has stopped
// would keep needless pairs.
// Benchmark: heap.
#define MAX_SLACK 3.0F

static Tree* tree_of(World* world, int32_t slot) {
    return &world->broad_phase.trees[world->bodies.records.data[slot].options.motion];
}

static void enqueue(World* world, int32_t slot) {
    if (world->broad_phase.box_changed.data[slot]) return;
    world->broad_phase.box_changed.data[slot] = true;
    world->bodies.records.data[slot].queue_index = world->broad_phase.move_buffer.count;
    array_push(world->broad_phase.move_buffer, slot);
}

bool proxy_fit(World* world, int32_t slot) {
    const BodyState* state = &world->bodies.states.data[slot];
    const Fit* fit = &world->bodies.fits.data[slot];
    const Shape* shape = world->bodies.shapes.data[slot];
    Placement* placement = &world->bodies.placements.data[slot];
    placement->travel = vec3_scale(state->velocity, world->dt);
    // No turn moves a point farther than across the body.
    placement->swing = min_f(vec3_length(state->angular_velocity) * world->dt, 2) * fit->swing_radius;

    Mat3 rotation = mat3_from_quat(placement->rotation);
    Box extent = shape->kind == SHAPE_DEFORMABLE ? deformable_reach(world, slot) : shape_turned_box(shape, &rotation);
    F4 offset = vec3_is_zero(fit->offset) ? f4(0) : row_from_vec3(mat3_mul(&rotation, fit->offset));
    Box tight = {extent.low + offset, extent.high + offset};

    // Each box of a pair covers half of their margin.
    float slop = pair_slop(world, shape, shape);
    float reach = 0.5F * resting_margin(world, slop) + placement->swing;
    F4 travel = row_from_vec3(placement->travel);
    Box needed = box_placed(box_swept(box_padded(tight, reach), travel), placement->center);

    float padding = min_f(PADDING_PER_RADIUS * fit->outer_radius, MAX_PADDING_SLOPS * slop);
    Box* box = &world->broad_phase.proxies.data[slot].box;
    Box loosest = box_padded(needed, MAX_SLACK * (padding + reach + STEPS_AHEAD * f4_greatest(f4_abs(travel))));
    if (box_contains(box, &needed) && box_contains(&loosest, box)) return false;

    *box = needed;
    if (world->bodies.records.data[slot].options.motion == CN_STATIC) return true;
    *box = box_swept(box_padded(needed, padding), travel * STEPS_AHEAD);
    return true;
}

void proxy_commit(World* world, int32_t slot) {
    tree_move(tree_of(world, slot), slot, &world->broad_phase.proxies.data[slot].box);
    enqueue(world, slot);
}

void proxy_update(World* world, int32_t slot) {
    if (world->bodies.records.data[slot].options.enabled && proxy_fit(world, slot)) proxy_commit(world, slot);
}

void proxy_extend(World* world, int32_t slot) {
    Box* box = &world->broad_phase.proxies.data[slot].box;
    *box = box_swept(*box, row_from_vec3(world->bodies.placements.data[slot].travel));
    proxy_commit(world, slot);
}

void proxy_create(World* world, int32_t slot) {
    world->broad_phase.proxies.data[slot] = (Proxy){EMPTY_BOX, EMPTY_BOX};
    proxy_fit(world, slot);
    tree_insert(tree_of(world, slot), slot, &world->broad_phase.proxies.data[slot].box);
    world->broad_phase.inserted++;
    enqueue(world, slot);
}

void proxy_restore(World* world, int32_t slot, const Proxy* proxy, bool in_tree, bool in_move_buffer) {
    Proxy* own = &world->broad_phase.proxies.data[slot];
    // A box that has jumped degrades the tree as much as an insertion does.
    world->broad_phase.inserted += !in_tree || !boxes_overlap(&own->box, &proxy->box);
    if (!in_tree) {
        tree_insert(tree_of(world, slot), slot, &proxy->box);
    } else if (mask_bits((own->box.low != proxy->box.low) | (own->box.high != proxy->box.high)) != 0) {
        tree_move(tree_of(world, slot), slot, &proxy->box);
    }
    *own = *proxy;
    if (in_move_buffer) enqueue(world, slot);
}

void proxy_destroy(World* world, int32_t slot) {
    tree_remove(tree_of(world, slot), slot);
    if (!world->broad_phase.box_changed.data[slot]) return;
    int32_t index = world->bodies.records.data[slot].queue_index;
    int32_t last = world->broad_phase.move_buffer.data[--world->broad_phase.move_buffer.count];
    world->broad_phase.move_buffer.data[index] = last;
    world->bodies.records.data[last].queue_index = index;
    world->broad_phase.box_changed.data[slot] = false;
}

void proxy_forget_pairs(World* world, int32_t slot) {
    body_loosen(world, slot);
    world->broad_phase.proxies.data[slot].paired = EMPTY_BOX;
    enqueue(world, slot);
}

void proxies_set_time_step(World* world, float dt) {
    float fall_time = min_f(dt, LONGEST_FALL);
    float fall_margin = FALL_MARGIN * vec3_length(world->settings.gravity) * fall_time * fall_time;
    if (dt == world->dt && fall_margin == world->broad_phase.fall_margin) return;
    world->dt = dt;
    world->broad_phase.fall_margin = fall_margin;
    for (int32_t i = 0; i < world->awake.bodies.count; i++) proxy_update(world, world->awake.bodies.data[i]);
}
