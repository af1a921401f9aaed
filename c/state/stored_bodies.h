// The records of bodies, to and from a world.
#pragma once

#include "state/stored_world.h"

INLINE StoredBody stored_body(const World* world, int32_t slot, uint32_t options) {
    const BodyState* state = &world->bodies.states.data[slot];
    const History* history = &world->bodies.histories.data[slot];
    bool moved = history->moved_tick == world->tick;
    uint32_t flags = (body_is_awake(world, slot) ? STORED_AWAKE : 0) |
                     (world->bodies.dynamics.data[slot].flags & DYNAMICS_LOADED ? STORED_LOADED : 0) |
                     (moved ? STORED_MOVED : 0);
    return (StoredBody){history->id,
                        flags,
                        world->bodies.shapes.data[slot]->content_hash,
                        state->position,
                        state->rotation,
                        state->velocity,
                        state->angular_velocity,
                        moved ? history->position : state->position,
                        moved ? history->rotation : state->rotation,
                        world->bodies.loads.data[slot].force,
                        world->bodies.loads.data[slot].torque,
                        history->quiet_time,
                        options};
}

// As for a body that is alone in its island.
INLINE CachedBody cached_body(const World* world, int32_t slot, uint32_t place) {
    const Placement* placement = &world->bodies.placements.data[slot];
    CachedBody cached = {placement->center,
                         placement->swung,
                         placement->travel,
                         placement->swing,
                         {{0, 0, 0}},
                         place,
                         world->broad_phase.box_changed.data[slot] ? CACHED_SHIFTED : 0};
    if (world->bodies.records.data[slot].options.enabled) {
        const Proxy* proxy = &world->broad_phase.proxies.data[slot];
        cached.corners[0] = vec3_from_row(proxy->box.low);
        cached.corners[1] = vec3_from_row(proxy->box.high);
        cached.corners[2] = vec3_from_row(proxy->paired.low);
        cached.corners[3] = vec3_from_row(proxy->paired.high);
    }
    return cached;
}

// Only an awake dynamic body has a load.
INLINE void body_take_motion(World* world, int32_t slot, const StoredBody* stored) {
    world->bodies.states.data[slot] =
        (BodyState){stored->position, stored->rotation, stored->velocity, stored->angular_velocity};
    world->bodies.placements.data[slot].rotation = stored->rotation;
    // A whole History would be built on the stack, and its copy would stall.
    History* history = &world->bodies.histories.data[slot];
    history->position = stored->previous_position;
    history->rotation = stored->previous_rotation;
    history->moved_tick = stored->flags & STORED_MOVED ? world->tick : NEVER;
    history->quiet_time = stored->quiet_time;
    history->id = stored->id;
    body_clear_load(world, slot);
    if (!(stored->flags & STORED_LOADED) || !body_is_dynamic(world, slot) || !body_is_awake(world, slot)) return;
    world->bodies.loads.data[slot] = (Load){stored->force, stored->torque};
    world->bodies.dynamics.data[slot].flags |= DYNAMICS_LOADED;
    world->bodies.has_loads = true;
}

INLINE Box box_from(const Vec3 corners[2]) {
    return (Box){row_from_vec3(corners[0]), row_from_vec3(corners[1])};
}

// Writes the options, records and caches of the bodies in the world's keys, and gives the count of the options.
// `body_places` must have room for every slot and every island.
int32_t bodies_write(World* world, Writer* writer);

// Of all that a state holds of a body that is in no island.
uint64_t body_digest(const World* world, int32_t slot);

// Adds the shapes of the bodies in the keys to those that the world keeps for its states. False when memory has run
// out.
bool bodies_keep_shapes(World* world);
