// Plays, seeks and verifies.
#define CN_OPTIMIZE_FOR_SIZE

#include "replay/replay.h"

#include "include/cairn/participants.h"
#include "record/patches.h"
#include "replay/perform.h"
#include "state/hash.h"
#include "world/status.h"

// A state only names its shapes.
static bool lend_shapes(const cn_Replay* replay, World* world) {
    for (int32_t i = 0; i < replay->shapes.entries.count; i++) {
        const ShapeEntry* entry = &replay->shapes.entries.data[i];
        if (entry->shape != NULL && !shape_set_add(&world->allocator, &world->saving.shapes, entry->key, entry->shape))
            return false;
    }
    return true;
}

static cn_Result check_limits(const cn_Replay* replay, const World* world, uint32_t collision_steps) {
    const cn_Limits* limits = &replay->options.limits;
    if (limits->bodies != 0 && (uint32_t)slots_live(&world->bodies.slots) > limits->bodies)
        return data_refuse(CN_DATA_OVER_LIMIT, "it has more bodies than the limit");
    if (limits->sub_steps != 0 && (uint64_t)world->settings.sub_steps * collision_steps > limits->sub_steps)
        return data_refuse(CN_DATA_OVER_LIMIT, "it has more sub-steps in a step than the limit");
    return CN_OK;
}

// A participant's state starts as zeros, so a call of a few bytes can ask for a very large one.
static cn_Result check_participant(const cn_Replay* replay, const World* world, const Call* call) {
    uint32_t limit = replay->options.limits.bytes;
    uint32_t numbers;
    if (limit == 0 || call->size < sizeof numbers) return CN_OK;
    memcpy(&numbers, call->bytes + offsetof(cn_ParticipantDef, state_size), sizeof numbers);
    uint64_t total = numbers;
    for (const GamePart* part = NULL; (part = part_store_next(&world->parts, part)) != NULL;) {
        if (part->head.kind == CN_PART_PARTICIPANT)
            total += ((const cn_Participant*)part_store_data(&world->parts, part))->state_size;
    }
    if (total * sizeof(double) <= limit) return CN_OK;
    return data_refuse(CN_DATA_OVER_LIMIT, "its participants' states have more bytes than the limit");
}

static void note_mismatch(Player* player) {
    if (player->mismatch == NONE || player->tick < player->mismatch) player->mismatch = player->tick;
}

static void read_call(const cn_Replay* replay, Player* player, Call* call) {
    call_read(&player->calls, &replay->sizes, call);
    if (call->kind == CALL_KEY_FRAME) player->key_frame = (Reader){call->bytes, call->size, false};
}

// Puts the whole state in the place of a rollback's patch.
static cn_Result unpatch(Player* player, Call* call) {
    Writer writer = {.buffer = &player->patched};
    if (player->key_frame.next != NULL) player->patched.size = 0;
    writer_append(&writer, player->key_frame.next, player->key_frame.left);
    player->key_frame = (Reader){0};
    cn_Result result =
        writer.failed ? CN_OUT_OF_MEMORY : patch_apply(&player->patched, (Reader){call->bytes, call->size, false});
    call->bytes = player->patched.data;
    call->size = player->patched.size;
    return result;
}

static bool goes_well(cn_Result result) {
    return result == CN_OK || result == CN_PRE_SOLVE || result == CN_PARTICIPATE;
}

// Reads the next call, and readies the world for it.
static cn_Result take_call(const cn_Replay* replay, Player* player, Call* call) {
    World* world = player->world;
    read_call(replay, player, call);
    // A run that has gone another way may pause more often than the recorded one did.
    while (world->pause == PAUSE_PARTICIPANTS ? !call_suits_participants(call->kind)
                                              : world->pause != PAUSE_NONE && call->kind != CALL_RESUME) {
        cn_Result result = cn_world_resume(world);
        if (!goes_well(result)) return result;
    }
    if (call->kind == CALL_RESTORE && !lend_shapes(replay, world)) return CN_OUT_OF_MEMORY;
    cn_Result result = call->kind == CALL_RESTORE && call->number == RESTORE_PATCHED ? unpatch(player, call) : CN_OK;
    if (call->kind == CALL_PART_CREATE && call->number == CN_PART_PARTICIPANT)
        result = check_participant(replay, world, call);
    if (result != CN_OK) return result;
    return check_limits(replay, world, call->kind == CALL_STEP || call->kind == CALL_STEP_ONLY ? call->number : 1);
}

static cn_Result play_call(const cn_Replay* replay, Player* player, const Call* call) {
    if (call->kind == CALL_HASH && hash_world(player->world) != call->hash) note_mismatch(player);
    cn_Result result = call_perform(player->world, call, &replay->sizes, &replay->shapes);
    if (call->kind == CALL_STEP) {
        player->tick++;
        player->time += call->dt;
    }
    if (goes_well(result)) return CN_OK;
    if (result == CN_OUT_OF_MEMORY || result == CN_WORLD_FAILED || call->kind == CALL_RESTORE) return result;
    // Whether its velocities are within the limit depends on where the body has got to.
    if (call->kind == CALL_BODY_MOVE_TO && !replay->exact) return CN_OK;
    return data_corrupt("a recorded call has an argument that is out of range, or names what is not there");
}

// Puts the player just after a key frame, and gives the call that restores that.
static void go_to_key_frame(const cn_Replay* replay, Player* player, const KeyFrame* frame, Call* restore) {
    player->calls = frame->calls;
    player->tick = frame->tick;
    player->time = frame->time;
    read_call(replay, player, restore);
    restore->kind = CALL_RESTORE;
    if (frame->own.size == 0) return;
    restore->bytes = frame->own.data;
    restore->size = frame->own.size;
}

cn_Result player_start(const cn_Replay* replay, Player* player) {
    cn_WorldDef def;
    cn_world_defaults(1, &def);
    def.threads = replay->options.threads;
    def.profile = replay->options.profile;
    *player = (Player){.mismatch = NONE};
    cn_Result result = cn_world_create(&def, &player->world);
    if (result != CN_OK) return result;
    Call restore;
    go_to_key_frame(replay, player, replay->key_frames.data, &restore);
    result = lend_shapes(replay, player->world) ? play_call(replay, player, &restore) : CN_OUT_OF_MEMORY;
    if (result != CN_OK) cn_world_destroy(player->world);
    return result;
}

cn_Result cn_replay_aim(cn_Replay* replay, uint32_t tick) {
    const Player* player = &replay->player;
    if (world_status(player->world) == CN_WORLD_LOCKED) return CN_WORLD_LOCKED;
    if (!arg_in_range("tick", tick, 0, replay->length)) return CN_INVALID_ARGUMENT;
    replay->astray |= replay->playing || replay->changes != player->world->changes;
    replay->pieces.count = 0;
    replay->target = (int32_t)tick;
    // The last step is always played, for the sake of its events.
    const KeyFrame* frame = &replay->key_frames.data[replay->key_frames.count - 1];
    while (frame->tick >= replay->target && frame->tick > 0) frame--;
    bool goes_on = !replay->astray && frame->tick <= player->tick && player->tick <= replay->target;
    replay->start = goes_on ? NULL : frame;
    replay->playing = !goes_on || player->tick < replay->target;
    return CN_OK;
}

// Whether it is a call that the caller is to make. One that would be refused is not.
static bool hand_over(const World* world, const Call* call, cn_ReplayChange* change) {
    uint32_t id = call->ids[0];
    *change = (cn_ReplayChange){CN_REPLAY_DONE, id, call->bytes, call->size};
    if (call->kind == CALL_RESTORE) change->kind = CN_REPLAY_RESTORE;
    if (call->kind == CALL_BODY_DESTROY && id_map_find(&world->bodies.ids, id) != NONE)
        change->kind = CN_REPLAY_DESTROY_BODY;
    if (call->kind == CALL_JOINT_DESTROY && id_map_find(&world->joints.ids, id) != NONE)
        change->kind = CN_REPLAY_DESTROY_JOINT;
    if (call->kind == CALL_PART_DESTROY && part_store_find(&world->parts, id) != NULL)
        change->kind = CN_REPLAY_DESTROY_PART;
    return change->kind != CN_REPLAY_DONE;
}

// Whether it is a call that the caller is to hear of.
static bool report(const World* world, const Call* call, bool ends_step, cn_ReplayChange* change) {
    if (ends_step) change->kind = CN_REPLAY_STEPPED;
    if (call->kind == CALL_BODY_SET_SHAPE || call->kind == CALL_BODY_FRACTURE) change->kind = CN_REPLAY_BODY_RESHAPED;
    if (call->kind == CALL_BODY_CREATE)
        *change = (cn_ReplayChange){CN_REPLAY_BODY_MADE, world->bodies.last_id, NULL, 0};
    if (call->kind == CALL_JOINT_CREATE || call->kind == CALL_TRANSMISSION_CREATE)
        *change = (cn_ReplayChange){CN_REPLAY_JOINT_MADE, world->joints.last_id, NULL, 0};
    if (call->kind == CALL_PART_CREATE) change->id = world->last_part_id;
    if (call->kind == CALL_THING_RESTORE) change->id = call->ids[1];
    if (call->kind == CALL_PART_CREATE || call->kind == CALL_PART_COMMAND ||
        (call->kind == CALL_THING_RESTORE && change->id != 0))
        change->kind = CN_REPLAY_PART_CHANGED;
    return change->kind != CN_REPLAY_DONE;
}

static cn_Result take_start(cn_Replay* replay, Call* restore) {
    go_to_key_frame(replay, &replay->player, replay->start, restore);
    replay->unverified = replay->start->tick > 0 && replay->start->own.size == 0;
    replay->astray = replay->stepped = false;
    replay->start = NULL;
    return lend_shapes(replay, replay->player.world) ? CN_OK : CN_OUT_OF_MEMORY;
}

cn_Result cn_replay_play(cn_Replay* replay, cn_ReplayChange* change) {
    Player* player = &replay->player;
    while (replay->playing) {
        if (change != NULL && replay->pieces.count > 0) {
            *change = (cn_ReplayChange){CN_REPLAY_BODY_MADE, replay->pieces.first++, NULL, 0};
            replay->pieces.count--;
            return CN_OK;
        }
        cn_BodyId last_id = player->world->bodies.last_id;
        Call call;
        cn_Result result = replay->start != NULL ? take_start(replay, &call) : take_call(replay, player, &call);
        if (result == CN_OK && change != NULL && hand_over(player->world, &call, change)) return CN_OK;
        if (result == CN_OK) result = play_call(replay, player, &call);
        if (result != CN_OK) {
            replay->astray = true;
            replay->playing = false;
            return result;
        }
        replay->pieces =
            (IdRange){last_id + 1, call.kind == CALL_BODY_FRACTURE ? player->world->bodies.last_id - last_id : 0};
        bool is_hash = call.kind == CALL_HASH;
        bool ends_step = is_hash && replay->stepped;
        replay->stepped = call.kind == CALL_STEP || (replay->stepped && !is_hash);
        // The last tick takes in whatever calls came after its step.
        if (is_hash && player->tick == replay->target)
            replay->playing = player->tick == replay->length && player->calls.left > 0;
        if (change != NULL && report(player->world, &call, ends_step, change)) return CN_OK;
    }
    replay->changes = player->world->changes;
    if (change != NULL) change->kind = CN_REPLAY_DONE;
    return CN_OK;
}

// Keeps the state that playing has come to, and tries the file's against it.
static cn_Result verify_key_frame(Player* player, const Call* call, KeyFrame* frame) {
    if (frame->own.size > 0) return CN_OK;
    World* world = player->world;
    uint64_t hash = hash_world(world);
    cn_Result result = cn_world_save(world, &frame->own);
    if (result == CN_OK) result = cn_world_restore(world, call->bytes, call->size);
    if (result == CN_OK && hash_world(world) != hash) note_mismatch(player);
    if (result == CN_OK) result = cn_world_restore(world, frame->own.data, frame->own.size);
    if (result != CN_OK || player->mismatch != NONE) cn_buffer_free(&frame->own);
    return result;
}

cn_Result cn_replay_verify(cn_Replay* replay, int32_t* mismatch) {
    Player player;
    cn_Result result = player_start(replay, &player);
    if (result != CN_OK) return result;
    int32_t frames = 1;
    while (result == CN_OK && player.mismatch == NONE && player.calls.left > 0) {
        Call call;
        result = take_call(replay, &player, &call);
        if (result == CN_OK) result = play_call(replay, &player, &call);
        if (result != CN_OK || call.kind != CALL_KEY_FRAME || frames == replay->key_frames.count) continue;
        KeyFrame* frame = &replay->key_frames.data[frames];
        result = verify_key_frame(&player, &call, frame);
        frames += frame->own.size > 0;
    }
    cn_world_destroy(player.world);
    cn_buffer_free(&player.patched);
    if (result != CN_OK) return result;
    // From now on, seeking shows only the run that was played here.
    replay->key_frames.count = frames;
    replay->astray |= replay->unverified;
    *mismatch = player.mismatch;
    return CN_OK;
}

void cn_replay_status(const cn_Replay* replay, cn_ReplayStatus* status) {
    *status = (cn_ReplayStatus){replay->player.time, (uint32_t)replay->player.tick, (uint32_t)replay->length,
                                replay->player.mismatch, replay->exact};
}
