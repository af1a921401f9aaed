#include "world/graph/materials.h"

#include "collide/flattening.h"
#include "shapes/material.h"
#include "shapes/surface.h"
#include "world/graph/colliders.h"
#include "world/graph/sag.h"

static uint8_t prevailing_mode(uint8_t a, uint8_t b) {
    uint8_t later = a > b ? a : b;
    uint8_t earlier = a > b ? b : a;
    return later == CN_COMBINE_WEAK_AVERAGE && earlier != CN_COMBINE_DEFAULT ? earlier : later;
}

static float combine(float a, float b, uint8_t mode_a, uint8_t mode_b, float by_default) {
    switch (prevailing_mode(mode_a, mode_b)) {
    case CN_COMBINE_MULTIPLY:
        return a * b;
    case CN_COMBINE_MAXIMUM:
        return max_f(a, b);
    case CN_COMBINE_MINIMUM:
        return min_f(a, b);
    case CN_COMBINE_AVERAGE:
    case CN_COMBINE_WEAK_AVERAGE:
        return 0.5F * (a + b);
    default:
        return by_default;
    }
}

static float combine_friction(float friction_a, float friction_b, const cn_Material* a, const cn_Material* b) {
    return combine(friction_a, friction_b, a->friction_combine, b->friction_combine, sqrtf(friction_a * friction_b));
}

static float static_friction(const cn_Material* material) {
    return material->static_friction < 0 ? material_friction(material) : material->static_friction;
}

// The radius of whichever shape would do the rolling: the round one, or else the smaller.
static float rolling_radius(const Shape* a, const Shape* b) {
    bool round_a = shape_is_convex(a) && a->hull == NULL;
    bool round_b = shape_is_convex(b) && b->hull == NULL;
    if (round_a == round_b) return min_f(a->inner_radius, b->inner_radius);
    const Shape* rolling = round_a ? a : b;
    return min_f(rolling->half_extents.x, rolling->half_extents.z) + rolling->radius;
}

static void lay_over(cn_Material* material, const cn_Material* inner) {
    cn_Material outer = *material;
    *material = *inner;
    material_inherit(material, &outer);
}

SideMaterial collider_material(const World* world, int32_t slot, int32_t leaf, int32_t material) {
    const Leaf* piece = body_leaf(world, slot, leaf);
    const Shape* shape = collider_shape(world, slot, leaf);
    SideMaterial side = {world->bodies.records.data[slot].options.material, NULL};
    if (piece != NULL && piece->has_material) lay_over(&side.material, &piece->material);
    if (material != NONE && shape->surface != NULL) {
        const cn_Material* own = surface_material(shape, material);
        lay_over(&side.material, own);
        if (!(own->inherited & CN_INHERIT_SURFACE_VELOCITY)) side.frame = piece;
    }
    return side;
}

void contact_set_drag(const World* world, Contact* contact, float drag) {
    // A contact whose radius was negative would resist only while it shared a bundle with one that rolls.
    CN_ASSERT(!(drag < 0));
    cn_Material a = collider_material(world, contact->body_a, contact->leaf_a, contact->surface_material).material;
    cn_Material b = collider_material(world, contact->body_b, contact->leaf_b, contact->surface_material).material;
    float radius = rolling_radius(collider_shape(world, contact->body_a, contact->leaf_a),
                                  collider_shape(world, contact->body_b, contact->leaf_b));
    contact->rolling_radius = max_f(a.rolling_resistance, b.rolling_resistance) * radius + drag;
    contact->flags = (contact->flags & ~CONTACT_ROLLS) | (contact->rolling_radius > 0 ? CONTACT_ROLLS : 0);
    if (contact->rolling_radius == 0) contact->rolling_impulse = vec3(0, 0, 0);
}

// Whether these are a ball and a ball, capsule or box, which touch at one point: see contacts/ball_contacts.h.
INLINE bool shapes_make_ball_contact(const Shape* a, const Shape* b) {
    return core_is_own_box(a) && core_is_own_box(b) && (a->kind == SHAPE_SPHERE || b->kind == SHAPE_SPHERE) &&
           !shape_may_flatten(a, b) && !shape_may_flatten(b, a);
}

INLINE void mix_friction(Contact* contact, const cn_Material* a, const cn_Material* b) {
    contact->friction = combine_friction(material_friction(a), material_friction(b), a, b);
    contact->static_friction = combine_friction(static_friction(a), static_friction(b), a, b);
}

void contact_mix_friction(const World* world, Contact* contact) {
    cn_Material a = collider_material(world, contact->body_a, contact->leaf_a, contact->surface_material).material;
    cn_Material b = collider_material(world, contact->body_b, contact->leaf_b, contact->surface_material).material;
    mix_friction(contact, &a, &b);
}

void contact_mix_materials(const World* world, Contact* contact) {
    const cn_BodyOptions* options_a = &world->bodies.records.data[contact->body_a].options;
    const cn_BodyOptions* options_b = &world->bodies.records.data[contact->body_b].options;
    cn_Material a = collider_material(world, contact->body_a, contact->leaf_a, contact->surface_material).material;
    cn_Material b = collider_material(world, contact->body_b, contact->leaf_b, contact->surface_material).material;
    mix_friction(contact, &a, &b);
    contact->restitution = combine(a.restitution, b.restitution, a.restitution_combine, b.restitution_combine,
                                   max_f(a.restitution, b.restitution));

    // A pair that was reported still owes its Removed, even if events have been turned off since.
    bool events = options_a->events || options_a->persisted_events || options_b->events ||
                  options_b->persisted_events || world->graph.pairs.data[contact->pair].reported;
    bool conveys = options_a->motion == CN_KINEMATIC || options_b->motion == CN_KINEMATIC ||
                   !vec3_is_zero(a.surface_velocity) || !vec3_is_zero(b.surface_velocity);
    bool one_way = !vec3_is_zero(options_a->one_way) || !vec3_is_zero(options_b->one_way);
    contact->flags = (contact->flags & CONTACT_HISTORY) | (options_a->motion == CN_DYNAMIC ? CONTACT_A_DYNAMIC : 0) |
                     (options_b->motion == CN_DYNAMIC ? CONTACT_B_DYNAMIC : 0) |
                     (contact->restitution > 0 ? CONTACT_BOUNCES : 0) | (conveys ? CONTACT_CONVEYS : 0) |
                     (events ? CONTACT_EVENTS : 0) | (one_way ? CONTACT_ONE_WAY : 0) |
                     (options_a->pre_solve || options_b->pre_solve ? CONTACT_PRE_SOLVE : 0) |
                     (bodies_have_surface(world, contact->body_a, contact->body_b) ? CONTACT_ON_SURFACE : 0);
    if (contact_links_islands(contact) && shapes_make_ball_contact(world->bodies.shapes.data[contact->body_a],
                                                                   world->bodies.shapes.data[contact->body_b]))
        contact->flags |= CONTACT_OF_BALL;
    contact_set_drag(world, contact, 0);
    double ratio = world->bodies.records.data[contact->body_a].mass / world->bodies.records.data[contact->body_b].mass;
    if (contact_links_islands(contact) && !in_range(ratio, 1.0 / LOPSIDED_RATIO, LOPSIDED_RATIO))
        contact->flags |= CONTACT_LOPSIDED;
}

// An anchor is fixed for a step, so a body on a kinematic turntable would leave along the tangent. Adding dt / 2 w x (w
// x r) to the surface's velocity carries it along the chord instead.
static Vec3 chord_velocity(const World* world, int32_t slot, Vec3 anchor) {
    if (world->bodies.records.data[slot].options.motion != CN_KINEMATIC) return vec3(0, 0, 0);
    Vec3 spin = world->bodies.states.data[slot].angular_velocity;
    Vec3 half_turn = vec3d_round_within(vec3d_scale(vec3_widen(spin), 0.5 * world->dt), 1);
    return vec3_cross(half_turn, vec3_cross(spin, anchor));
}

static Vec3 surface_velocity(const World* world, int32_t slot, int32_t leaf, int32_t material, Vec3 anchor) {
    SideMaterial side = collider_material(world, slot, leaf, material);
    Vec3 velocity = side.material.surface_velocity;
    if (side.frame != NULL) velocity = mat3_mul(&side.frame->pose.rotation, velocity);
    return vec3_add(quat_rotate(world->bodies.states.data[slot].rotation, velocity),
                    chord_velocity(world, slot, anchor));
}

Vec3 contact_surface_velocity(const World* world, const Contact* contact) {
    return vec3_sub(
        surface_velocity(world, contact->body_b, contact->leaf_b, contact->surface_material, contact->anchor_b),
        surface_velocity(world, contact->body_a, contact->leaf_a, contact->surface_material, contact->anchor_a));
}

bool contact_has_belt(const World* world, const Contact* contact) {
    if (!(contact->flags & CONTACT_CONVEYS)) return false;
    Vec3 chords = vec3_sub(chord_velocity(world, contact->body_b, contact->anchor_b),
                           chord_velocity(world, contact->body_a, contact->anchor_a));
    return !vec3_is_zero(vec3_sub(contact->surface_velocity, chords));
}
