#include "parts/character/stepping.h"

#include "parts/character/passes.h"
#include "query/search.h"
#include "world/bodies/bodies.h"
#include "world/bodies/mass.h"
#include "world/graph/pairs.h"
#include "world/stages.h"

#define TRAVEL_GRAIN 8

typedef struct TravelTask {
    const World* world;
    Passing* passings;
} TravelTask;

bool characters_before_solve(World* world, PartBatch batch) {
    Passing* passings = part_keep(world, batch, (uint64_t)batch.count * sizeof *passings);
    if (passings == NULL) return false;
    for (int32_t i = 0; i < batch.count; i++) {
        const GamePart* part = part_in(world, batch, i);
        int32_t slot = part_host(world, part, 0);
        Passing* passing = &passings[i];
        passing->slot = NONE;
        if (!body_is_awake(world, slot) || !character_body_walks(world, slot)) continue;
        *passing = (Passing){.character = part_data(world, part),
                             .slot = slot,
                             .position = world->bodies.states.data[slot].position,
                             .center = world->bodies.placements.data[slot].center,
                             .quiet_time = world->bodies.histories.data[slot].quiet_time,
                             .velocity = world->bodies.states.data[slot].velocity};
        legs_drive(world, passing);
    }
    return true;
}

static void find_travels(void* context, int32_t begin, int32_t end) {
    const TravelTask* task = context;
    for (Passing* passing = task->passings + begin; passing < task->passings + end; passing++) {
        if (passing->slot != NONE) travel_find(task->world, passing);
    }
}

// However slowly it wants to walk, or a belt or a kinematic body carries it, it stays awake.
static bool is_quiet(const World* world, const Passing* passing) {
    const cn_Character* character = passing->character;
    float limit = body_sleep_speed(world, passing->slot);
    bool carried = passing->ground != NONE && !body_is_dynamic(world, passing->ground) &&
                   !vec3_is_zero(character->ground_velocity);
    return !carried && vec3_is_zero(character->wanted) && vec3_length(passing->velocity) <= limit &&
           vec3_length(passing->shift) <= limit * world->dt &&
           !(world->bodies.dynamics.data[passing->slot].flags & DYNAMICS_SLEEPLESS);
}

// The solver's character may have left the ground at a crest that the real one followed, which is no end of a touch.
static void keep_in_touch(World* world, const Passing* passing) {
    int32_t ground = id_map_find(&world->bodies.ids, passing->character->ground);
    int32_t pair = ground == NONE ? NONE : pair_find(world, passing->slot, ground);
    if (pair == NONE || passing->ground != ground) return;
    for (int32_t i = world->graph.pairs.data[pair].contact; i != NONE; i = world->graph.contacts.data[i].next) {
        Contact* contact = &world->graph.contacts.data[i];
        float up = contact->body_b == passing->slot ? contact->normal.y : -contact->normal.y;
        if (up > WALL_SINE) contact->separation -= max_f(f4_least(contact->separation), 0);
    }
}

static void overrule_solver(World* world, const Passing* passing) {
    int32_t slot = passing->slot;
    BodyState* state = &world->bodies.states.data[slot];
    History* history = &world->bodies.histories.data[slot];
    Vec3 shift = vec3_locked(passing->shift, world->bodies.records.data[slot].options.lock_position);
    if (!vec3_is_zero(shift) && history->moved_tick != world->tick) {
        body_note_move(world, slot);
        array_push(world->events.moved, history->id);
    }
    world->bodies.placements.data[slot].center = position_add(passing->center, shift);
    state->position = position_add(passing->position, shift);
    world->work.displacements.data[world->awake.indices.data[slot]].shift = shift;
    body_set_velocities(world, slot, vec3_add(passing->velocity, vec3(0, 0, 0)), state->angular_velocity);
    keep_in_touch(world, passing);
    history->quiet_time = is_quiet(world, passing) ? passing->quiet_time + world->dt : 0;
}

// Each sees the others where the solver left them, and only then are any moved, so their order does not matter.
bool characters_after_solve(World* world, PartBatch batch) {
    Passing* passings = *batch.kept;
    int32_t awake = 0;
    for (int32_t i = 0; i < batch.count; i++) awake += passings[i].slot != NONE;
    if (awake == 0) return true;
    query_prepare(world, awake);
    world_run(world, find_travels, &(TravelTask){world, passings}, batch.count, TRAVEL_GRAIN);
    for (int32_t i = 0; i < batch.count; i++) {
        if (passings[i].slot != NONE) overrule_solver(world, &passings[i]);
    }
    return true;
}
