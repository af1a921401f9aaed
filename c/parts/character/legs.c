#define CN_OPTIMIZE_FOR_SIZE

#include "parts/character/passes.h"
#include "world/bodies/mass.h"

// A contact within this many slops is being leant on.
#define LEANING_SLOPS 2.0F

// A character can stop anything of up to this many times its mass as it stops itself, so others do not shove it far.
#define STOPPABLE_MASSES 2.0

// The friction of feet: enough for the slope that they are on, within these bounds.
#define LEAST_GRIP 1.0F
#define MOST_GRIP 4.0F
#define GRIP_PER_SLOPE 1.25F

// A walk over the contacts that the solver will see.
typedef struct Contacts {
    World* world;
    int32_t next_edge, next;
    Contact* contact;
    int32_t other;
    float sign;  // 1 if the character is the contact's body B.
    Vec3 normal; // Toward the character.
} Contacts;

static Contacts contacts_of(World* world, int32_t slot) {
    return (Contacts){.world = world, .next_edge = world->bodies.records.data[slot].first_edge, .next = NONE};
}

static bool contacts_next(Contacts* each) {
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
    each->normal = vec3_scale(each->contact->normal, each->sign);
    return true;
}

// The contact that stands most squarely in the way of a direction: among the bodies that it can push, or else among the
// rest, which its own ground is one of. Its `other` is NONE if there is none.
static Contacts most_opposed(World* world, const Mover* mover, const Passing* passing, Vec3 direction, bool pushable) {
    Contacts best = {.other = NONE};
    float least = 0;
    uint64_t best_key = 0;
    for (Contacts each = contacts_of(world, passing->slot); contacts_next(&each);) {
        const Contact* contact = each.contact;
        if ((body_is_dynamic(world, each.other) && each.other != passing->ground) != pushable ||
            fabsf(each.normal.y) >= mover->floor_cosine ||
            (pushable && f4_least(contact->separation) > LEANING_SLOPS * contact->slop))
            continue;
        each.normal = heading(each.normal);
        float along = vec3_dot(direction, each.normal);
        // The order of a body's pairs follows slots, so ties go by ids.
        uint64_t key = sort_key(world->bodies.records.data[each.other].id, (uint32_t)contact->order);
        if (!(along < least || (along == least && key < best_key))) continue;
        best_key = key;
        best = each;
        least = along;
    }
    return best;
}

// Speed that is gained toward a body is lost to it in the solver, so bounding the gain bounds the force.
static Vec3 bound_push(World* world, const Mover* mover, const Passing* passing, Vec3 change) {
    const cn_Character* character = passing->character;
    double mass = world->bodies.records.data[passing->slot].mass;
    // The second round is for a corner.
    for (int32_t round = 0; round < 2; round++) {
        Contacts leant = most_opposed(world, mover, passing, change, true);
        if (leant.other == NONE) break;
        float allowed = (float)min_d(character->options.push_force * (world->dt / mass), CN_MAX_RATE);
        if (world->bodies.records.data[leant.other].mass <= STOPPABLE_MASSES * mass)
            allowed = max_f(allowed, vec3_dot(character->walk, leant.normal));
        change = vec3_add_scaled(change, leant.normal, max_f(-vec3_dot(change, leant.normal) - allowed, 0));
    }
    return change;
}

// Feet are a belt that runs at the walking speed. Their friction then carries only what holds the character on a slope,
// against a shove or on a cart that speeds up, and the solver finds that for light ground as well as heavy.
static void set_grip(World* world, const Mover* mover, const Passing* passing, bool grips, Vec3 over_ground) {
    for (Contacts each = contacts_of(world, passing->slot); contacts_next(&each);) {
        Contact* contact = each.contact;
        if (each.normal.y <= WALL_SINE) continue;
        contact->friction = contact->static_friction = 0;
        if (!grips || !(each.other == passing->ground || mover_can_stand_on(mover, each.normal))) continue;
        float slope = vec3_length(flattened(each.normal)) / each.normal.y;
        contact->friction = contact->static_friction = clamp_f(GRIP_PER_SLOPE * slope, LEAST_GRIP, MOST_GRIP);
        Vec3 belt = contact->flags & CONTACT_CONVEYS ? contact->surface_velocity : vec3(0, 0, 0);
        contact->surface_velocity = vec3_add_scaled(belt, over_ground, -each.sign);
        world->graph.active_contacts.data[contact->active_index].flags = contact->flags |= CONTACT_CONVEYS;
    }
}

static int32_t ground_under(const World* world, const Passing* passing) {
    const cn_Character* character = passing->character;
    float leaving = vec3_dot(vec3_sub(passing->velocity, character->ground_velocity), character->ground_normal);
    bool stays = character->ground_state == CN_GROUND_STATE_ON_GROUND && passing->acceleration.y <= 0 &&
                 leaving <= LIFT_OFF_SPEED * world->settings.length_unit;
    return stays ? id_map_find(&world->bodies.ids, character->ground) : NONE;
}

static Vec3 change_of_walk(World* world, const Mover* mover, const Passing* passing) {
    const cn_Character* character = passing->character;
    float control = passing->ground != NONE ? 1 : character->options.air_control;
    Vec3 change =
        shortened(vec3_sub(character->wanted, character->walk), control * character->options.acceleration * world->dt);
    if (character->ground_state == CN_GROUND_STATE_ON_STEEP_SLOPE) {
        Vec3 downhill = heading(character->ground_normal);
        change = vec3_add_scaled(change, downhill, max_f(-vec3_dot(change, downhill), 0));
    }
    return bound_push(world, mover, passing, change);
}

void legs_drive(World* world, Passing* passing) {
    cn_Character* character = passing->character;
    int32_t slot = passing->slot;
    Mover mover = mover_make(world, slot, character);
    const Body* body = &world->bodies.records.data[slot];
    Vec3d loaded = vec3d_scale(vec3_widen(world->bodies.loads.data[slot].force), 1 / body->mass);
    passing->acceleration = vec3d_round_within(
        vec3d_add_scaled(loaded, vec3_widen(world->settings.gravity), body->options.gravity_factor), CN_MAX_RATE);
    passing->ground = ground_under(world, passing);
    if (passing->ground != NONE) {
        Vec3 over_ground = vec3_sub(passing->velocity, character->ground_velocity);
        character->walk = flattened(vec3_add_scaled(over_ground, passing->acceleration, world->dt));
    }

    Vec3 change = change_of_walk(world, &mover, passing);
    character->walk = shortened(vec3_add(character->walk, change), body->options.max_speed);
    Vec3 over_ground = {0};
    if (passing->ground == NONE) {
        passing->velocity = vec3_add(passing->velocity, change);
    } else {
        // Walking into a rail must not drive a ship along, nor walking into a wall a mat from under it.
        Vec3 walk = character->walk;
        for (int32_t round = 0; round < 2 && body_is_dynamic(world, passing->ground); round++) {
            Vec3 normal = most_opposed(world, &mover, passing, walk, false).normal;
            walk = vec3_add_scaled(walk, normal, -vec3_dot(walk, normal));
        }
        over_ground = along_ground(walk, character->ground_normal);
        passing->velocity = vec3_add(character->ground_velocity, over_ground);
    }
    passing->velocity = shortened(passing->velocity, body->options.max_speed);
    world->bodies.states.data[slot].velocity = vec3_locked(passing->velocity, body->options.lock_position);

    // Grip would add to a push.
    bool grips = passing->ground != NONE && most_opposed(world, &mover, passing, character->wanted, true).other == NONE;
    set_grip(world, &mover, passing, grips, over_ground);
}
