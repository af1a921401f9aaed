#include "solver/coupled/need.h"

#include "world/graph/colliders.h"
#include "world/graph/sag.h"

// Sag is in hundredths of the thickness of the thinner collider. These are the least for each need.
#define KEEPING_SAG 0.3
#define VISIBLE_SAG 1.0
#define URGENT_SAG 8.0

// A load that is more than the island weighs is mostly an impact, which passes. Its sag counts for this share.
#define PASSING_SHARE 0.25

// One edge of a face that sinks deeper than the other tips all that stands on it, so the difference counts this often.
#define LEAN_WEIGHT 8.0

// Jointed bodies are as thick as several together, and cost far more to solve exactly.
#define JOINTED_SHARE 0.125

// A face lies on another if they are within this many radians.
#define LYING_ANGLE 0.05F

// A jumble with more leaning contacts than this takes a second to settle, in steps that cost thirty times a soft one.
#define MOST_LEANING 16

// Bodies that overlap by this share of the smaller radius are jammed by the friction of their springs. Mending has
// none.
#define JAMMED_SHARE 0.15F

#define CRUSHING_SHARE 0.8

// Masses are added up in these shares of the greatest. Whole numbers add up alike in any order.
#define MASS_SHARES 65536

INLINE double mass_at(const World* world, const Batch* island, int32_t index) {
    return world->bodies.records.data[world->awake.bodies.data[selected(island->bodies, index)]].mass;
}

typedef struct Masses {
    double greatest, total;
} Masses;

static Masses island_masses(const World* world, const Batch* island) {
    double most = 0;
    for (int32_t i = 0; i < island->bodies.count; i++) most = max_d(most, mass_at(world, island, i));
    int64_t shares = 0;
    for (int32_t i = 0; i < island->bodies.count; i++)
        shares += (int64_t)(mass_at(world, island, i) / most * MASS_SHARES);
    return (Masses){most, most * (double)shares / MASS_SHARES};
}

INLINE float highest_separation(const Contact* contact) {
    return f4_greatest(f4_select(contact->separation < f4(UNUSED_SEPARATION), contact->separation, f4(-FLT_MAX)));
}

// A new contact may come to bear the whole weight.
static double sag_of(const World* world, const Contact* contact, Masses masses) {
    double weight = masses.total * vec3_length(world->settings.gravity);
    double load = contact->muted ? weight : contact->total_impulse / world->dt;
    load = max_d(min_d(load, weight), PASSING_SHARE * load);
    double lean = max_f(0, min_f(0, highest_separation(contact)) - f4_least(contact->separation));
    float radius = min_f(collider_shape(world, contact->body_a, contact->leaf_a)->inner_radius,
                         collider_shape(world, contact->body_b, contact->leaf_b)->inner_radius);
    double sag = load * contact_compliance(world, contact, masses.greatest);
    return (sag + min_d(sag, LEAN_WEIGHT * lean)) / max_f(contact->slop, SLOP_PER_RADIUS * radius);
}

// How many more of its contacts lean on a corner or an edge than lie face on face.
static int32_t leaning_excess(const World* world, const Batch* island) {
    int32_t excess = 0;
    for (int32_t i = 0; i < island->contacts.count; i++) {
        const Contact* contact = batch_contact(world, island, i);
        if (contact->total_impulse == 0 && !contact->muted) continue;
        float width = f4_greatest(f4_abs(contact->lever1) + f4_abs(contact->lever2));
        bool lies = contact->point_count > 2 &&
                    highest_separation(contact) - f4_least(contact->separation) < LYING_ANGLE * width;
        excess += lies ? -1 : 1;
    }
    return excess;
}

// Only overlap that the island's whole weight could not cause shows a jam. One that is being mended is seen through.
static Need jumble_need(const World* world, const Batch* island, Masses masses) {
    double weight = masses.total * vec3_length(world->settings.gravity);
    Need need = NEED_NONE;
    for (int32_t i = 0; i < island->contacts.count; i++) {
        const Contact* contact = batch_contact(world, island, i);
        float depth = -f4_least(contact->separation);
        float radius = min_f(world->bodies.fits.data[contact->body_a].outer_radius,
                             world->bodies.fits.data[contact->body_b].outer_radius);
        if (!(depth > SLOP_PER_RADIUS * radius)) continue;
        if (depth > JAMMED_SHARE * radius + weight * contact_compliance(world, contact, masses.greatest))
            return NEED_WHEN_CALM;
        need = NEED_TO_KEEP;
    }
    return need;
}

Need island_need(const World* world, const Batch* island) {
    if (island->joints.count > 0 && world->settings.joint_hertz > 0) return NEED_NONE;
    for (int32_t i = 0; i < island->joints.count; i++) {
        if (world->joints.active.data[selected(island->joints, i)].flags & JOINT_SAGS) return NEED_WHEN_CALM;
    }
    Masses masses = island_masses(world, island);
    double share = island->joints.count > 0 ? JOINTED_SHARE : 1;
    double sag = 0;
    for (int32_t i = 0; i < island->contacts.count && sag < URGENT_SAG; i++) {
        if (world->graph.active_contacts.data[selected(island->contacts, i)].flags & (CONTACT_SAGS | CONTACT_EXACT))
            sag = max_d(sag, share * sag_of(world, batch_contact(world, island, i), masses));
    }
    if (!(sag > KEEPING_SAG)) return NEED_NONE;
    // Under one load that outweighs all the rest, springs would be crushed flat however the bodies lie.
    int32_t excess = masses.greatest > CRUSHING_SHARE * masses.total ? 0 : leaning_excess(world, island);
    if (excess > MOST_LEANING) return jumble_need(world, island, masses);
    return sag >= URGENT_SAG && excess <= 0 && island->joints.count == 0 ? NEED_URGENT
           : sag > VISIBLE_SAG                                           ? NEED_WHEN_CALM
                                                                         : NEED_TO_KEEP;
}
