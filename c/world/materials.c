#include "world/materials.h"

#include "world/mass.h"

// Past this ratio of masses the solver's ordinary passes are too few.
#define LOPSIDED_RATIO 12

static float combine(float a, float b, uint8_t mode_a, uint8_t mode_b, float by_default) {
    switch (mode_a > mode_b ? mode_a : mode_b) {
    case CN_COMBINE_MULTIPLY:
        return a * b;
    case CN_COMBINE_MAXIMUM:
        return max_f(a, b);
    case CN_COMBINE_MINIMUM:
        return min_f(a, b);
    case CN_COMBINE_AVERAGE:
        return 0.5F * (a + b);
    default:
        return by_default;
    }
}

static float combine_friction(float friction_a, float friction_b, const cn_Material* a, const cn_Material* b) {
    return combine(friction_a, friction_b, a->friction_combine, b->friction_combine, sqrtf(friction_a * friction_b));
}

static float static_friction(const cn_Material* material) {
    return material->static_friction < 0 ? material->friction : material->static_friction;
}

// The radius of whichever shape would do the rolling: the round one, or else the smaller.
static float rolling_radius(const Shape* a, const Shape* b) {
    if ((a->radius > 0) != (b->radius > 0)) return max_f(a->radius, b->radius);
    return min_f(a->inner_radius, b->inner_radius);
}

void contact_mix_materials(const World* world, Contact* contact) {
    const cn_BodyOptions* options_a = &world->bodies.data[contact->body_a].options;
    const cn_BodyOptions* options_b = &world->bodies.data[contact->body_b].options;
    const cn_Material* a = &options_a->material;
    const cn_Material* b = &options_b->material;
    contact->friction = combine_friction(a->friction, b->friction, a, b);
    contact->static_friction = combine_friction(static_friction(a), static_friction(b), a, b);
    contact->restitution = combine(a->restitution, b->restitution, a->restitution_combine, b->restitution_combine,
                                   max_f(a->restitution, b->restitution));
    contact->rolling_radius = max_f(a->rolling_resistance, b->rolling_resistance) *
                              rolling_radius(world->shapes.data[contact->body_a], world->shapes.data[contact->body_b]);
    if (contact->rolling_radius == 0) contact->rolling_impulse = vec3(0, 0, 0);

    // A pair that was reported still owes its Removed, even if events have been turned off since.
    bool events = options_a->events || options_a->persisted_events || options_b->events ||
                  options_b->persisted_events || world->pairs.data[contact->pair].reported;
    bool conveys = !vec3_is_zero(a->surface_velocity) || !vec3_is_zero(b->surface_velocity);
    contact->flags = (options_a->motion == CN_DYNAMIC ? CONTACT_A_DYNAMIC : 0) |
                     (options_b->motion == CN_DYNAMIC ? CONTACT_B_DYNAMIC : 0) |
                     (contact->restitution > 0 ? CONTACT_BOUNCES : 0) |
                     (contact->rolling_radius > 0 ? CONTACT_ROLLS : 0) | (conveys ? CONTACT_CONVEYS : 0) |
                     (events ? CONTACT_EVENTS : 0);
    double ratio = body_mass(world, contact->body_a) / body_mass(world, contact->body_b);
    if (contact_links_islands(contact) && !in_range(ratio, 1.0 / LOPSIDED_RATIO, LOPSIDED_RATIO))
        contact->flags |= CONTACT_LOPSIDED;
}

static Vec3 surface_velocity(const World* world, int32_t slot) {
    return quat_rotate(world->states.data[slot].rotation, world->bodies.data[slot].options.material.surface_velocity);
}

Vec3 contact_surface_velocity(const World* world, const Contact* contact) {
    return vec3_sub(surface_velocity(world, contact->body_b), surface_velocity(world, contact->body_a));
}
