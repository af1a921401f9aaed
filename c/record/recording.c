#define CN_OPTIMIZE_FOR_SIZE

#include "record/recording.h"

#include "record/patches.h"
#include "state/gathering.h"
#include "state/hash.h"
#include "state/save.h"
#include "state/shape_table.h"
#include "world/status.h"

// A key frame is as large as thousands of steps, so automatic ones are only made where they save a wait: the nth comes
// n times this many steps, and steps of awake bodies, after the last. Their number grows as the root of the length.
// Test: api/recording "key frames follow the option, or else the size of the world".
#define KEY_FRAME_STEPS 60
#define KEY_FRAME_WORK 30000

struct cn_Recording {
    World* world;
    cn_Recording* next;
    cn_Buffer calls, shapes;
    cn_Buffer state; // The last key frame or rollback, if it has blocks of scenery.
    Writer call_writer, shape_writer;
    ShapeSet written;
    int32_t key_frame_interval;
    int64_t key_frames;
    int64_t steps, work; // Since the last key frame.
    Allocator allocator;
};

#define EACH_RECORDING(world)                                                                                          \
    for (cn_Recording* recording = (world)->recordings; recording != NULL; recording = recording->next)

void recordings_add_call(World* world, const Call* call) {
    EACH_RECORDING(world) call_write(&recording->call_writer, call);
}

void recordings_add_edit(World* world, const Shape* shape, const Shape* before) {
    EACH_RECORDING(world) {
        shape_write_since(&recording->shape_writer, &recording->allocator, &recording->written, shape, before);
    }
}

void recordings_add_shape(World* world, const Shape* shape) {
    recordings_add_edit(world, shape, NULL);
}

static void add_live_shapes(World* world) {
    for (int32_t slot = 0; slot < world->bodies.slots.used; slot++) {
        if (world->bodies.records.data[slot].id != 0) recordings_add_shape(world, world->bodies.shapes.data[slot]);
    }
}

void recordings_fail(World* world) {
    EACH_RECORDING(world) recording->call_writer.failed = true;
}

static void add_state(cn_Recording* recording, CallKind kind) {
    cn_Buffer* state = &recording->state;
    const Scenery* scenery = &recording->world->scenery;
    Writer patch = {.buffer = &(cn_Buffer){0}};
    if (recording->call_writer.failed) return;
    patch.failed = world_save(recording->world, SAVE_AGAIN, state) != CN_OK;
    Call call = {.kind = kind, .size = state->size, .bytes = state->data};
    if (kind == CALL_RESTORE && scenery->spans.count > 0) {
        patch_write(&patch, state->data, scenery->spans.data, scenery->spans.count);
        call = (Call){.kind = kind, .number = RESTORE_PATCHED, .size = patch.buffer->size, .bytes = patch.buffer->data};
    }
    recording->call_writer.failed |= patch.failed;
    call_write(&recording->call_writer, &call);
    cn_buffer_free(patch.buffer);
    if (scenery->spans.count == 0) cn_buffer_free(state);
}

void recordings_add_rollback(World* world) {
    EACH_RECORDING(world) add_state(recording, CALL_RESTORE);
}

static void add_key_frame(cn_Recording* recording) {
    add_state(recording, CALL_KEY_FRAME);
    recording->key_frames++;
    recording->steps = recording->work = 0;
}

static void add_hash(cn_Recording* recording) {
    call_write(&recording->call_writer, &(Call){.kind = CALL_HASH, .hash = hash_world(recording->world)});
}

static bool key_frame_is_due(const cn_Recording* recording) {
    if (recording->key_frame_interval >= 0) return recording->steps == recording->key_frame_interval;
    // Scenery costs a step nothing, but makes a key frame larger and slower to restore.
    int64_t work = KEY_FRAME_WORK + recording->world->scenery.count;
    return recording->steps >= KEY_FRAME_STEPS * recording->key_frames &&
           recording->work >= work * recording->key_frames;
}

void recordings_end_step(World* world) {
    EACH_RECORDING(world) {
        if (recording->call_writer.failed) continue;
        recording->steps++;
        scenery_gather(world);
        // A body that sleeps still has to be hashed.
        recording->work += 1 + world->awake.bodies.count + world->scenery.loose.count / 4;
        if (key_frame_is_due(recording)) add_key_frame(recording);
        add_hash(recording);
    }
}

static void discard(cn_Recording* recording) {
    cn_Recording** link = &recording->world->recordings;
    while (*link != recording) link = &(*link)->next;
    *link = recording->next;
    cn_buffer_free(&recording->calls);
    cn_buffer_free(&recording->shapes);
    cn_buffer_free(&recording->state);
    shape_set_clear(&recording->written);
    allocator_release(&recording->allocator);
    memory_free(recording);
}

void recordings_discard(World* world) {
    for (cn_Recording *recording = world->recordings, *next; recording != NULL; recording = next) {
        next = recording->next;
        discard(recording);
    }
}

static bool has_failed(const cn_Recording* recording) {
    return recording->call_writer.failed || recording->shape_writer.failed;
}

cn_Result cn_world_record(cn_World* world, int32_t key_frame_interval, cn_Recording** result) {
    if (world_status(world) != CN_OK) return world_status(world);
    cn_Recording* recording = memory_allocate(sizeof *recording);
    if (recording == NULL) return CN_OUT_OF_MEMORY;
    *recording = (cn_Recording){.world = world,
                                .next = world->recordings,
                                .call_writer = {.buffer = &recording->calls},
                                .shape_writer = {.buffer = &recording->shapes},
                                .key_frame_interval = key_frame_interval};
    world->recordings = recording;
    add_live_shapes(world);
    add_key_frame(recording);
    add_hash(recording);
    if (has_failed(recording)) {
        discard(recording);
        return CN_OUT_OF_MEMORY;
    }
    *result = recording;
    return CN_OK;
}

cn_Result cn_recording_finish(cn_Recording* recording, cn_Buffer* file) {
    cn_Result status = world_status(recording->world);
    if (status == CN_WORLD_LOCKED) return status;
    recording->call_writer.failed |= status == CN_WORLD_FAILED;
    if (!has_failed(recording)) add_hash(recording);
    Writer writer = writer_begin(file, CN_DATA_RECORDING);
    writer.failed |= has_failed(recording);
    writer_section(&writer, SHAPES_TAG, 1);
    writer_append(&writer, recording->shapes.data, recording->shapes.size);
    writer_section(&writer, CALLS_TAG, 1);
    writer_append(&writer, recording->calls.data, recording->calls.size);
    discard(recording);
    return writer_finish(&writer);
}
