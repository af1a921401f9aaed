#define CN_OPTIMIZE_FOR_SIZE

#include "contacts/touching.h"

#include "contacts/contact_points.h"
#include "contacts/deformable_touches.h"
#include "contacts/sensors.h"
#include "world/events/events.h"

// Adding a number this many times the greatest term, and taking it away, rounds a term to 26 bits. A double then holds
// the sum of 2^26 such terms exactly.
#define GRID_SPAN 0x1p26

static void describe_points(const Contact* contact, cn_Touch* touch) {
    // The step's impulse is shared as that of its last sub-step was, or evenly after an impact that had ended by then.
    float load = f4_sum(contact->normal_impulse);
    for (int32_t i = 0; i < contact->point_count; i++) {
        float share = load > 0 ? contact->normal_impulse[i] / load : 1.0F / (float)contact->point_count;
        if (contact->separation[i] > contact->slop && !(load > 0 && share > 0) &&
            contact->separation[i] > f4_least(contact->separation))
            continue;
        touch->points[touch->point_count++] = (cn_TouchPoint){
            position_add(touch->contact.point, contact_point_offset(contact, i)), contact->separation[i], share};
    }
    float shares = 0;
    for (uint32_t i = 0; i < touch->point_count; i++) shares += touch->points[i].impulse;
    for (uint32_t i = 0; i < touch->point_count; i++) touch->points[i].impulse *= contact->total_impulse / shares;
}

bool body_list_touches(World* world, int32_t slot) {
    SortArray* order = &world->work.keys;
    order->count = world->found.touches.count = 0;
    for (int32_t edge = world->bodies.records.data[slot].first_edge; edge != NONE; edge = edge_next(world, edge)) {
        const Pair* pair = &world->graph.pairs.data[pair_of_edge(edge)];
        // The entry of a sensor's or a deformable's pair has the pair in place of a contact, and an order of NONE.
        if (!array_reserve(&world->allocator, *order, order->count + 1)) return false;
        if (pair->overlapping || pair->kind == PAIR_DEFORMABLE)
            array_push(*order,
                       (SortEntry){body_pair_key(world, pair->bodies[0], pair->bodies[1]), NONE, pair_of_edge(edge)});
        for (int32_t index = pair->contact; index != NONE; index = world->graph.contacts.data[index].next) {
            if (!array_reserve(&world->allocator, *order, order->count + 1)) return false;
            if (contact_is_touching(&world->graph.contacts.data[index], true))
                array_push(*order, contact_report_entry(world, index));
        }
    }
    sort_entries(order->data, order->count);
    if (!array_renew(&world->allocator, world->found.touches, order->count)) return false;
    for (int32_t i = 0; i < order->count; i++) {
        cn_Touch touch = {0};
        if (order->data[i].value != NONE) {
            const Contact* contact = &world->graph.contacts.data[order->data[i].payload];
            touch.contact = contact_describe(world, contact);
            describe_points(contact, &touch);
        } else if (world->graph.pairs.data[order->data[i].payload].kind == PAIR_DEFORMABLE) {
            if (!deformable_pair_touches(world, &world->graph.pairs.data[order->data[i].payload], &touch.contact))
                continue;
            touch.points[touch.point_count++] = (cn_TouchPoint){touch.contact.point, 0, touch.contact.impulse};
        } else if (!sensor_describe(world, order->data[i].payload, &touch.contact)) {
            continue;
        }
        touch.contact.kind = CN_CONTACT_PERSISTED;
        array_push(world->found.touches, touch);
    }
    return true;
}

// On body B.
static Vec3d contact_force(const World* world, const Contact* contact) {
    Vec3d friction = vec3d_add_scaled(vec3_widen(contact->brief_friction), vec3_widen(contact->friction_impulse),
                                      world->settings.sub_steps);
    return vec3d_scale(vec3d_add_scaled(friction, vec3_widen(contact->normal), contact->total_impulse),
                       1.0 / contact->dt);
}

typedef struct ForceSum {
    double shift;
    Vec3d total;
    int32_t pass;
} ForceSum;

// The order of a body's pairs follows slots, so each term is first rounded to a grid on which every sum is exact.
static void add_term(ForceSum* sum, Vec3d force, int32_t edge) {
    if (sum->pass == 0) sum->shift = max_d(sum->shift, GRID_SPAN * vec3d_length(force));
    Vec3d bias = {sum->shift, sum->shift, sum->shift};
    if (sum->pass == 1)
        sum->total =
            vec3d_add_scaled(sum->total, vec3d_sub(vec3d_add(force, bias), bias), side_of_edge(edge) == 0 ? -1 : 1);
}

Vec3d body_contact_force(const World* world, int32_t slot) {
    ForceSum sum = {0};
    for (; sum.pass < 2; sum.pass++) {
        for (int32_t edge = world->bodies.records.data[slot].first_edge; edge != NONE; edge = edge_next(world, edge)) {
            const Pair* pair = &world->graph.pairs.data[pair_of_edge(edge)];
            if (pair->kind == PAIR_DEFORMABLE) add_term(&sum, vec3_widen(deformable_pair_force(world, pair)), edge);
            for (int32_t i = pair->contact; i != NONE; i = world->graph.contacts.data[i].next) {
                const Contact* contact = &world->graph.contacts.data[i];
                if (!contact->muted && contact_bears(contact)) add_term(&sum, contact_force(world, contact), edge);
            }
        }
    }
    return vec3d_add(sum.total, vec3d(0, 0, 0));
}
