#define CN_OPTIMIZE_FOR_SIZE

#include "parts/character/passes.h"
#include "parts/character/yielding.h"
#include "world/bodies/mass.h"
#include "world/deformables/deformable.h"
#include "world/graph/materials.h"
#include "world/graph/order.h"

// In slops. A character pushes a body if their contact's separation is within this. With no tolerance, a push would
// escape `push_force` whenever a small gap opened.
// Test: physics/character-bodies "speeds up a sled".
#define LEANING_SLOPS 2.0F

// In multiples of the character's mass. Against a body up to this heavy, `push_force` does not limit how hard the
// character brakes, or another character could shove it far.
// Test: physics/character-bodies "one that stands holds its ground".
#define STOPPABLE_MASSES 2.0

// Coefficients of friction. The feet's friction is GRIP_PER_SLOPE times the tangent of the slope, within the two
// bounds. With less than the tangent, the solver's character would slide, and push a dynamic ground the other way.
// Test: physics/character-bodies "does not drive a cart whose deck slopes".
#define LEAST_GRIP 1.0F
#define MOST_GRIP 4.0F
#define GRIP_PER_SLOPE 1.25F

// Iterates over those of a character's contacts that the solver will see.
typedef struct ContactIterator {
    World* world;
    const CharacterAxes* axes;
    int32_t next_edge, next;
    Contact* contact;
    int32_t other;
    float sign;  // 1 if the character is the contact's body B.
    Vec3 normal; // Toward the character.
} ContactIterator;

static ContactIterator contacts_of(World* world, const Mover* mover) {
    return (ContactIterator){.world = world,
                             .axes = &mover->axes,
                             .next_edge = world->bodies.records.data[mover->slot].first_edge,
                             .next = NONE};
}

static bool contacts_next(ContactIterator* each) {
    World* world = each->world;
    do {
        for (; each->next == NONE; each->next_edge = edge_next(world, each->next_edge)) {
            if (each->next_edge == NONE) return false;
            each->next = world->graph.pairs.data[pair_of_edge(each->next_edge)].contact;
            each->other = edge_other(world, each->next_edge);
            each->sign = side_of_edge(each->next_edge) == 1 ? 1.0F : -1.0F;
        }
        each->contact = &world->graph.contacts.data[each->next];
        each->next = each->contact->next;
    } while (world->graph.active_contacts.data[each->contact->active_index].disabled);
    each->normal = axes_from_world(each->axes, vec3_scale(each->contact->normal, each->sign));
    return true;
}

// Finds the contact that most directly opposes a direction. With `pushable` it looks only at dynamic bodies other than
// the character's ground, and otherwise only at the rest. The result's `other` is NONE if there is no such contact.
static ContactIterator most_opposed(World* world, const Mover* mover, const CharacterStep* step, Vec3 direction,
                                    bool pushable) {
    ContactIterator best = {.other = NONE};
    float least = 0;
    for (ContactIterator each = contacts_of(world, mover); contacts_next(&each);) {
        const Contact* contact = each.contact;
        if ((body_is_dynamic(world, each.other) && each.other != step->ground) != pushable ||
            fabsf(each.normal.y) >= mover->floor_cosine ||
            (pushable && f4_least(contact->separation) > LEANING_SLOPS * contact->slop))
            continue;
        each.normal = heading(each.normal);
        float along = vec3_dot(direction, each.normal);
        // The order of a body's pairs follows slots, so it must not settle a tie.
        const Contact* contacts = world->graph.contacts.data;
        bool wins_tie = along == least && best.other != NONE &&
                        contact_precedes(world, (int32_t)(contact - contacts), (int32_t)(best.contact - contacts));
        if (!(along < least || wins_tie)) continue;
        best = each;
        least = along;
    }
    return best;
}

// Limits a change of the walk to `push_force`. The solver passes any speed that is gained toward a body on to that
// body, so bounding the gain bounds the force.
static Vec3 bound_push(World* world, const Mover* mover, const CharacterStep* step, Vec3 change) {
    const cn_Character* character = &step->character;
    double mass = world->bodies.records.data[step->slot].mass;
    // The second round is for a corner.
    for (int32_t round = 0; round < 2; round++) {
        ContactIterator leant = most_opposed(world, mover, step, change, true);
        if (leant.other == NONE) break;
        float allowed = (float)min_d(character->options.push_force * (world->dt / mass), CN_MAX_RATE);
        if (world->bodies.records.data[leant.other].mass <= STOPPABLE_MASSES * mass)
            allowed = max_f(allowed, vec3_dot(character->walk, leant.normal));
        change = vec3_add_scaled(change, leant.normal, max_f(-vec3_dot(change, leant.normal) - allowed, 0));
    }
    return change;
}

// The same for the deformables that hold it back with this force.
static Vec3 bound_lean(const World* world, const CharacterStep* step, Vec3 leaning, Vec3 change) {
    Vec3 normal = heading(leaning);
    double allowed = step->character.options.push_force * (world->dt / world->bodies.records.data[step->slot].mass);
    return vec3_add_scaled(change, normal, (float)max_d(-vec3_dot(change, normal) - allowed, 0));
}

// The feet act as a conveyor belt that runs at the walking speed. Their friction then carries only the force that holds
// the character on a slope, against a shove or on an accelerating cart. The solver finds that force for light ground as
// well as heavy.
static void set_grip(World* world, const Mover* mover, const CharacterStep* step, bool grips, Vec3 over_ground) {
    for (ContactIterator each = contacts_of(world, mover); contacts_next(&each);) {
        Contact* contact = each.contact;
        if (each.normal.y <= WALL_SINE) {
            // A contact that was underfoot would keep its grip after it has turned into a wall.
            if (!(contact->flags & CONTACT_PRE_SOLVE)) contact_mix_friction(world, contact);
            continue;
        }
        contact->friction = contact->static_friction = 0;
        if (!grips || !(each.other == step->ground || mover_can_stand_on(mover, each.normal))) continue;
        float slope = vec3_length(flattened(each.normal)) / each.normal.y;
        contact->friction = contact->static_friction = clamp_f(GRIP_PER_SLOPE * slope, LEAST_GRIP, MOST_GRIP);
        Vec3 belt = contact->flags & CONTACT_CONVEYS ? contact->surface_velocity : vec3(0, 0, 0);
        contact->surface_velocity = vec3_add_scaled(belt, axes_to_world(&mover->axes, over_ground), -each.sign);
        world->graph.active_contacts.data[contact->active_index].flags = contact->flags |= CONTACT_CONVEYS;
    }
}

static int32_t ground_under(const World* world, const CharacterStep* step) {
    const cn_Character* character = &step->character;
    float leaving = vec3_dot(vec3_sub(step->velocity, character->ground_velocity), character->ground_normal);
    bool stays = character->ground_state == CN_GROUND_STATE_ON_GROUND &&
                 step->acceleration.y <= WALL_SINE * vec3_length(step->acceleration) &&
                 leaving <= LIFT_OFF_SPEED * world->settings.length_unit;
    return stays ? id_map_find(&world->bodies.ids, character->ground) : NONE;
}

static Vec3 change_of_walk(World* world, const Mover* mover, const CharacterStep* step) {
    const cn_Character* character = &step->character;
    float control = step->ground != NONE ? 1 : character->options.air_control;
    Vec3 change =
        shortened(vec3_sub(character->wanted, character->walk), control * character->options.acceleration * world->dt);
    if (character->ground_state == CN_GROUND_STATE_ON_STEEP_SLOPE) {
        Vec3 downhill = heading(character->ground_normal);
        change = vec3_add_scaled(change, downhill, max_f(-vec3_dot(change, downhill), 0));
    }
    return bound_push(world, mover, step, change);
}

void legs_drive(World* world, CharacterStep* step) {
    cn_Character* character = &step->character;
    int32_t slot = step->slot;
    Mover mover = mover_make(world, slot, character);
    const Body* body = &world->bodies.records.data[slot];
    Vec3d loaded = vec3d_scale(vec3_widen(world->bodies.loads.data[slot].force), 1 / body->mass);
    float gravity_factor = world->bodies.dynamics.data[slot].gravity_factor;
    step->acceleration =
        vec3d_round_within(vec3d_add_scaled(loaded, vec3_widen(world->settings.gravity), gravity_factor), CN_MAX_RATE);
    step->acceleration = axes_from_world(&mover.axes, step->acceleration);
    step->ground = ground_under(world, step);
    bool borne = step->ground != NONE && body_is_deformable(world, step->ground);
    if (step->ground != NONE) {
        Vec3 over_ground = vec3_sub(step->velocity, character->ground_velocity);
        character->walk = flattened(vec3_add_scaled(over_ground, step->acceleration, world->dt));
    }

    Vec3 change = change_of_walk(world, &mover, step);
    Vec3 leaning = yielding_find(&mover).leaning;
    if (!vec3_is_zero(leaning)) change = bound_lean(world, step, leaning, change);
    character->walk = shortened(vec3_add(character->walk, change), body->options.max_speed);
    Vec3 over_ground = {0};
    if (step->ground == NONE) {
        step->velocity = vec3_add(step->velocity, change);
    } else {
        // A blocked walk is removed from the feet. Otherwise walking into a ship's rail would drive the ship along, and
        // walking into a wall would shoot a mat from under the character.
        Vec3 walk = character->walk;
        for (int32_t round = 0; round < 2 && body_is_dynamic(world, step->ground) && !borne; round++) {
            Vec3 normal = most_opposed(world, &mover, step, walk, false).normal;
            walk = vec3_add_scaled(walk, normal, -vec3_dot(walk, normal));
        }
        over_ground = along_ground(walk, character->ground_normal);
        step->velocity = vec3_add(character->ground_velocity, over_ground);
    }
    step->velocity = shortened(step->velocity, body->options.max_speed);
    world->bodies.states.data[slot].velocity =
        vec3_locked(axes_to_world(&mover.axes, step->velocity), body->options.lock_position);

    step->blocked =
        (body->joint_count > 0 || borne) && most_opposed(world, &mover, step, character->walk, false).other != NONE;

    // The feet have no friction while the character pushes a body, since friction would add to `push_force`.
    bool grips = step->ground != NONE && vec3_is_zero(leaning) &&
                 most_opposed(world, &mover, step, character->wanted, true).other == NONE;
    set_grip(world, &mover, step, grips, over_ground);
}
