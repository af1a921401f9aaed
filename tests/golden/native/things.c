// States and steps of single things. The bytes of states go into the digest.
#include "replay.h"

static cn_Thing thing_at(const double* ids) {
    return (cn_Thing){(cn_BodyId)ids[0], (cn_PartId)ids[1]};
}

static cn_Result step_only(Replay* replay, const Command* command) {
    cn_Thing things[MAX_NUMBERS / 2];
    uint32_t count = 0;
    for (uint32_t i = 2; i < command->count; i += 2) things[count++] = thing_at(&command->exact[i]);
    const float* f = command->rounded;
    return serve_pauses(replay, cn_world_step_only(replay->world, things, count, f[0], (uint32_t)f[1]), 0);
}

cn_Result follow_thing(Replay* replay, const Command* command) {
    if (is(command, "stepOnly")) return step_only(replay, command);
    if (!is(command, "saveThing") && !is(command, "restoreThing")) return follow_craft(replay, command);
    const double* d = command->exact;
    require(d[0] < MAX_STATES, "a state with too high a number");
    cn_Buffer* state = &replay->thing_states[(uint32_t)d[0]];
    cn_Thing thing = thing_at(d + 1);
    if (is(command, "restoreThing")) return cn_thing_restore(replay->world, &thing, state->data, state->size);
    cn_Result result = cn_thing_save(replay->world, &thing, d[3] != 0, state);
    for (uint32_t i = 0; i < state->size; i++) digest(replay, state->data[i]);
    return result;
}
