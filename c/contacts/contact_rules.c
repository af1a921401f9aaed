#define CN_OPTIMIZE_FOR_SIZE

#include "contacts/contact_rules.h"

#include "contacts/contact_points.h"
#include "world/events/events.h"
#include "world/graph/materials.h"
#include "world/islands/activity.h"

// A cosine: a one-way body is solid where it pushes within about 70 degrees of its direction. With a wider angle, its
// edges would catch a body that comes in from the side.
// Test: api/filters "lets a body in from the side".
#define ONE_WAY_COSINE 0.35F

// In slops. A body that first touches the solid side deeper than this is on its way through, and must not be lifted
// out.
// Test: api/filters "lets a jump that falls short drop back".
#define ONE_WAY_DEPTH_SLOPS 2.0F

bool body_blocks_toward(const World* world, int32_t slot, Vec3 normal) {
    Vec3 direction = world->bodies.records.data[slot].options.one_way;
    return vec3_is_zero(direction) ||
           vec3_dot(quat_rotate(world->bodies.states.data[slot].rotation, direction), normal) > ONE_WAY_COSINE;
}

// Whether a one-way contact lets its bodies pass. Once a body from behind is halfway through, the normal points to the
// solid side, so a contact that is already deep goes on passing until the body is out.
NOT_INLINED static bool passes(const World* world, Contact* contact) {
    bool blocked = body_blocks_toward(world, contact->body_a, contact->normal) &&
                   body_blocks_toward(world, contact->body_b, vec3_neg(contact->normal));
    bool deep = f4_least(contact->separation) < -ONE_WAY_DEPTH_SLOPS * contact->slop;
    contact->one_way_holds = blocked && (contact->one_way_holds || !deep);
    return !contact->one_way_holds;
}

// A body on a conveyor that runs near or below the sleep speed would count as quiet, fall asleep and stop.
static void keep_awake_on_slow_belt(World* world, const Contact* contact) {
    float speed = vec3_length(contact->surface_velocity);
    int32_t slot = contact->flags & CONTACT_A_DYNAMIC ? contact->body_a : contact->body_b;
    if (speed == 0 || speed > 2 * body_sleep_speed(world, slot)) return;
    world->bodies.histories.data[slot].quiet_time = 0;
}

// Turns a surface velocity between the contact's sides and those of its report, either way.
static Vec3 as_reported(const World* world, const Contact* contact, Vec3 velocity) {
    return contact_is_reported_reversed(world, contact) ? vec3_sub(vec3(0, 0, 0), velocity) : velocity;
}

NOT_INLINED static cn_PreSolveContact describe(const World* world, const Contact* contact) {
    cn_ContactEvent event = contact_describe(world, contact);
    Vec3 closing = vec3_sub(body_velocity_at(world, contact->body_a, contact->anchor_a),
                            body_velocity_at(world, contact->body_b, contact->anchor_b));
    return (cn_PreSolveContact){
        .point = event.point,
        .normal = event.normal,
        .separation = f4_least(contact->separation),
        .speed = max_f(0, vec3_dot(closing, contact->normal)),
        .a = event.a,
        .b = event.b,
        .child_a = event.child_a,
        .child_b = event.child_b,
        .material_a = event.material_a,
        .material_b = event.material_b,
        .surface_velocity = as_reported(world, contact, contact->surface_velocity),
        .friction = contact->friction,
        .static_friction = contact->static_friction,
        .restitution = contact->restitution,
        .enabled = true,
    };
}

bool contact_rules_apply(World* world) {
    SortArray* listed = &world->work.pre_solve_order;
    listed->count = 0;
    for (int32_t i = 0; i < world->graph.active_contacts.count; i++) {
        ActiveContact* active = &world->graph.active_contacts.data[i];
        if (!(active->flags & (CONTACT_CONVEYS | CONTACT_ONE_WAY | CONTACT_PRE_SOLVE))) continue;
        Contact* contact = &world->graph.contacts.data[active->contact];
        // What the pre-solve function changed lasts for one step, so the materials are mixed afresh.
        if (contact->flags & CONTACT_PRE_SOLVE) {
            contact_mix_materials(world, contact);
            contact_update_active(world, active->contact);
        }
        contact->surface_velocity = contact_surface_velocity(world, contact);
        keep_awake_on_slow_belt(world, contact);
        active->disabled = (contact->flags & CONTACT_ONE_WAY) && passes(world, contact);
        if (!(contact->flags & CONTACT_PRE_SOLVE) || active->disabled) continue;
        if (!array_reserve(&world->allocator, *listed, listed->count + 1)) return false;
        array_push(*listed, contact_report_entry(world, active->contact));
    }
    sort_entries(listed->data, listed->count);
    if (!array_renew(&world->allocator, world->work.pre_solve_contacts, listed->count)) return false;
    for (int32_t i = 0; i < listed->count; i++) {
        array_push(world->work.pre_solve_contacts,
                   describe(world, &world->graph.contacts.data[listed->data[i].payload]));
    }
    return true;
}

// A NaN becomes `low`.
static float clamped(float value, float low, float high) {
    return min_f(high, max_f(low, value));
}

void contact_rules_take_pre_solve(World* world) {
    for (int32_t i = 0; i < world->work.pre_solve_contacts.count; i++) {
        const cn_PreSolveContact* wanted = &world->work.pre_solve_contacts.data[i];
        int32_t index = world->work.pre_solve_order.data[i].payload;
        Contact* contact = &world->graph.contacts.data[index];
        contact->friction = clamped(wanted->friction, 0, CN_MAX_RATE);
        contact->static_friction = clamped(wanted->static_friction, 0, CN_MAX_RATE);
        contact->restitution = clamped(wanted->restitution, 0, 1);
        contact->surface_velocity = vec3_within(wanted->surface_velocity, CN_MAX_RATE)
                                        ? as_reported(world, contact, wanted->surface_velocity)
                                        : vec3(0, 0, 0);
        contact->flags |= CONTACT_BOUNCES | CONTACT_CONVEYS;
        contact_update_active(world, index);
        world->graph.active_contacts.data[contact->active_index].disabled = !wanted->enabled;
    }
    world->work.pre_solve_contacts.count = 0;
}
