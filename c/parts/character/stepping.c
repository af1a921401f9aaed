#include "parts/character/stepping.h"

#include "parts/character/passes.h"
#include "query/search.h"
#include "world/bodies/bodies.h"
#include "world/bodies/mass.h"
#include "world/graph/pairs.h"
#include "world/stages.h"

// Characters that a thread takes at a time. It changes no result.
// Benchmark: characters.
#define TRAVEL_GRAIN 8

typedef struct TravelTask {
    const World* world;
    CharacterStep* steps;
} TravelTask;

bool characters_before_solve(World* world, PartBatch batch) {
    CharacterStep* steps = part_keep(world, batch, (uint64_t)batch.count * sizeof *steps);
    if (steps == NULL) return false;
    for (int32_t i = 0; i < batch.count; i++) {
        const GamePart* part = part_in(world, batch, i);
        int32_t slot = part_host(world, part, 0);
        CharacterStep* step = &steps[i];
        step->slot = NONE;
        if (!body_is_awake(world, slot) || !character_body_walks(world, slot)) continue;
        const cn_Character* character = part_data(world, part);
        CharacterAxes axes = axes_of(character);
        *step = (CharacterStep){.character = *character,
                                .slot = slot,
                                .position = world->bodies.states.data[slot].position,
                                .center = world->bodies.placements.data[slot].center,
                                .quiet_time = world->bodies.histories.data[slot].quiet_time,
                                .velocity = axes_from_world(&axes, world->bodies.states.data[slot].velocity)};
        axes_ground_from_world(&axes, &step->character);
        legs_drive(world, step);
    }
    return true;
}

static void find_travels(void* context, int32_t begin, int32_t end) {
    const TravelTask* task = context;
    for (CharacterStep* step = task->steps + begin; step < task->steps + end; step++) {
        if (step->slot != NONE) travel_find(task->world, step);
    }
}

// A character stays awake if it wants to walk, or a belt or a kinematic body carries it, however slowly.
static bool is_quiet(const World* world, const CharacterStep* step) {
    const cn_Character* character = &step->character;
    float limit = body_sleep_speed(world, step->slot);
    bool carried =
        step->ground != NONE && !body_is_dynamic(world, step->ground) && !vec3_is_zero(character->ground_velocity);
    return !carried && vec3_is_zero(character->wanted) && vec3_length(step->velocity) <= limit &&
           vec3_length(step->shift) <= limit * world->dt &&
           !(world->bodies.dynamics.data[step->slot].flags & DYNAMICS_SLEEPLESS);
}

// The solver's character may have flown off a hilltop that the mover followed. This closes the gap in their contacts,
// so that no event reports the end of the touch.
static void keep_in_touch(World* world, const CharacterStep* step) {
    int32_t ground = id_map_find(&world->bodies.ids, step->character.ground);
    int32_t pair = ground == NONE ? NONE : pair_find(world, step->slot, ground);
    if (pair == NONE || step->ground != ground) return;
    for (int32_t i = world->graph.pairs.data[pair].contact; i != NONE; i = world->graph.contacts.data[i].next) {
        Contact* contact = &world->graph.contacts.data[i];
        float up = vec3_dot(contact->normal, step->character.up);
        if ((contact->body_b == step->slot ? up : -up) > WALL_SINE)
            contact->separation -= max_f(f4_least(contact->separation), 0);
    }
}

static void overrule_solver(World* world, const CharacterStep* step, cn_Character* stored) {
    int32_t slot = step->slot;
    CharacterAxes axes = axes_of(&step->character);
    *stored = step->character;
    axes_ground_to_world(&axes, stored);
    BodyState* state = &world->bodies.states.data[slot];
    History* history = &world->bodies.histories.data[slot];
    Vec3 shift = vec3_locked(axes_to_world(&axes, step->shift), world->bodies.records.data[slot].options.lock_position);
    if (!vec3_is_zero(shift) && history->moved_tick != world->tick) {
        body_record_move(world, slot);
        array_push(world->events.moved, history->id);
    }
    world->bodies.placements.data[slot].center = position_add(step->center, shift);
    state->position = position_add(step->position, shift);
    world->work.displacements.data[world->awake.indices.data[slot]].shift = shift;
    body_set_velocities(world, slot, vec3_add(axes_to_world(&axes, step->velocity), vec3(0, 0, 0)),
                        state->angular_velocity);
    keep_in_touch(world, step);
    history->quiet_time = is_quiet(world, step) ? step->quiet_time + world->dt : 0;
}

// Every character sees the others where the solver left them, and only then are any moved, so their order does not
// matter.
bool characters_after_solve(World* world, PartBatch batch) {
    CharacterStep* steps = *batch.kept;
    int32_t awake = 0;
    for (int32_t i = 0; i < batch.count; i++) awake += steps[i].slot != NONE;
    if (awake == 0) return true;
    query_prepare(world, awake);
    world_run(world, find_travels, &(TravelTask){world, steps}, batch.count, TRAVEL_GRAIN);
    for (int32_t i = 0; i < batch.count; i++) {
        if (steps[i].slot != NONE) overrule_solver(world, &steps[i], part_data(world, part_in(world, batch, i)));
    }
    return true;
}
