#define CN_OPTIMIZE_FOR_SIZE

#include "parts/forces/field.h"

#include "parts/forces/sea.h"
#include "world/deformables/deformable.h"
#include "world/islands/islands.h"
#include "world/joints/frames.h"

const SortArray* dynamic_bodies_near(World* world, Position point, double distance) {
    Tree* tree = &world->broad_phase.trees[CN_DYNAMIC];
    tree_refit(tree);
    Box box = box_placed(box_padded((Box){f4(0), f4(0)}, (float)distance), point);
    TreeWalk walk;
    tree_walk_begin(&walk, tree, &box);
    world->work.keys.count = 0;
    for (int32_t slot; (slot = tree_walk_next(&walk)) != NONE;)
        array_push(world->work.keys, (SortEntry){.value = slot});
    return &world->work.keys;
}

double field_level(const ForceField* field, Vec3d up) {
    return field->def->region_radius +
           vec3d_dot(vec3d_abs(mat3_transpose_mul_wide(&field->axes, up)), vec3_widen(field->def->half_extents));
}

void field_place(ForceField* field, const BodyState* anchor) {
    const cn_ForceDef* def = field->def;
    Mat3 turn = mat3_from_quat(anchor->rotation);
    field->position = vec3d_add(anchor->position, mat3_mul_wide(&turn, def->position));
    field->rotation = quat_mul(anchor->rotation, def->rotation);
    field->axes = mat3_from_quat(field->rotation);
    field->direction = mat3_mul_wide(&turn, vec3_widen(def->direction));
    field->velocity = mat3_mul_wide(&turn, vec3_widen(def->velocity));
    field->level = field_level(field, field->up);
}

ForceField field_of(const World* world, const GamePart* part, double look_ahead) {
    const cn_Force* force = part_data(world, part);
    int32_t anchor = part_host(world, part, 0);
    const BodyState* state = body_or_world_state(world, anchor);
    ForceField field = {.def = &force->def,
                        .ids = (const cn_BodyId*)(force + 1),
                        .id_count = (int32_t)((part->head.size - sizeof *force) / sizeof(cn_BodyId)),
                        .anchor = anchor,
                        .up = world_up(world),
                        .bounded = force_is_bounded(&force->def)};
    field.reach = field.bounded ? vec3d_length(vec3_widen(force->def.half_extents)) + force->def.region_radius +
                                      force->def.wave_height
                                : EVERYWHERE;
    field_place(&field, state);
    if (anchor == NONE) return field;
    Vec3d lever = vec3d_sub(field.position, world->bodies.placements.data[anchor].center);
    Vec3d velocity = vec3d_add(vec3_widen(state->velocity), vec3d_cross(vec3_widen(state->angular_velocity), lever));
    field.position = vec3d_add_scaled(field.position, velocity, look_ahead);
    field.velocity = vec3d_add(field.velocity, velocity);
    return field;
}

bool field_accepts(const World* world, const ForceField* field, int32_t slot) {
    return slot != NONE && slot != field->anchor && body_is_dynamic(world, slot) &&
           (world->bodies.records.data[slot].layers & field->def->mask);
}

bool field_contains(const ForceField* field, Vec3d offset, double margin) {
    if (!field->bounded) return true;
    Vec3d out =
        vec3d_sub(vec3d_abs(mat3_transpose_mul_wide(&field->axes, offset)), vec3_widen(field->def->half_extents));
    double reach = field->def->region_radius + margin;
    return vec3d_length_squared(vec3d(max_d(out.x, 0), max_d(out.y, 0), max_d(out.z, 0))) <= reach * reach;
}

double field_falloff(const ForceField* field, double distance) {
    double radius = field->def->radius;
    if (field->def->falloff == CN_FALLOFF_NONE) return 1;
    if (field->def->falloff == CN_FALLOFF_LINEAR) return max_d(1 - distance / radius, 0);
    double share = radius / max_d(distance, radius);
    return field->def->falloff == CN_FALLOFF_INVERSE ? share : share * share;
}

Vec3d field_force(const ForceField* field, Vec3d offset, double radius) {
    const cn_ForceDef* def = field->def;
    if (def->type == CN_FORCE_TYPE_VORTEX)
        offset = vec3d_add_scaled(offset, field->direction, -vec3d_dot(offset, field->direction));
    double distance = vec3d_length(offset);
    double share = field_falloff(field, distance);
    if (def->type == CN_FORCE_TYPE_DIRECTIONAL) return vec3d_scale(field->direction, share * def->strength);

    // The direction reverses across the centre, so the force fades to zero there, as it does inside a planet or in the
    // core of a vortex.
    double core = def->falloff >= CN_FALLOFF_INVERSE ? def->radius : radius;
    Vec3d out = vec3d_scale(offset, share / max_d(distance, core));
    if (def->type == CN_FORCE_TYPE_GRAVITY) return vec3d_scale(out, -def->strength);
    Vec3d around = vec3d_scale(vec3d_cross(field->direction, out), def->strength);
    return vec3d_add_scaled(vec3d_add_scaled(around, out, -def->pull), field->direction, share * def->lift);
}

// `up` is zero unless the field is water with no region.
static void wake_if_reached(World* world, const ForceField* field, Vec3d up, int32_t slot) {
    if (!field_accepts(world, field, slot)) return;
    const cn_ForceDef* def = field->def;
    Vec3d offset = vec3d_sub(world->bodies.placements.data[slot].center, field->position);
    // A deformable feels a field at each of its points, and any other body at its centre.
    double spread = body_is_deformable(world, slot) ? deformable_outer_radius(world, slot) : 0;
    double radius = max_d(world->bodies.fits.data[slot].outer_radius, spread) + def->wave_height;
    bool dry = vec3d_dot(offset, up) > radius;
    bool faded = def->type != CN_FORCE_TYPE_VORTEX && field_falloff(field, vec3d_length(offset) - spread) == 0;
    if (!dry && !faded && field_contains(field, offset, radius)) body_wake(world, slot);
}

void field_wake(World* world, const ForceField* field) {
    const cn_ForceDef* def = field->def;
    if (def->type == CN_FORCE_TYPE_SPRING && field->anchor != NONE && body_is_dynamic(world, field->anchor))
        body_wake(world, field->anchor);
    bool open_water = def->type == CN_FORCE_TYPE_WATER && !field->bounded;
    Vec3d up = open_water ? sea_of(world, field, gravity_fields(world), 0).up : vec3d(0, 0, 0);
    for (int32_t i = 0; i < field->id_count; i++)
        wake_if_reached(world, field, up, id_map_find(&world->bodies.ids, field->ids[i]));
    if (def->listed) return;
    const SortArray* near = dynamic_bodies_near(world, field->position, field->reach);
    for (int32_t i = 0; i < near->count; i++) wake_if_reached(world, field, up, near->data[i].value);
}
