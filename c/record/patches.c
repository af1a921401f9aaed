#define CN_OPTIMIZE_FOR_SIZE

#include "record/patches.h"

void patch_write(Writer* writer, const uint8_t* state, const cn_Span* spans, int32_t count) {
    for (const cn_Span* span = spans; span < spans + count; span++) {
        writer_append(writer, span, sizeof *span);
        writer_append(writer, state + span->start, span->end - span->start);
    }
}

cn_Result patch_apply(cn_Buffer* state, Reader patch) {
    Writer writer = {.buffer = state};
    cn_Span span = {0};
    while (patch.left > 0) {
        reader_copy(&patch, &span, sizeof span);
        const uint8_t* bytes = reader_take(&patch, span.end - span.start);
        if (bytes == NULL || span.start > span.end || span.start > state->size)
            return data_corrupt("a recorded rollback does not fit the state before it");
        if (writer_take(&writer, span.end > state->size ? span.end - state->size : 0) == NULL) return CN_OUT_OF_MEMORY;
        memcpy(state->data + span.start, bytes, span.end - span.start);
    }
    state->size = span.end;
    return CN_OK;
}
