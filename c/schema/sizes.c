#define CN_OPTIMIZE_FOR_SIZE

#include "schema/sizes.h"

#include <string.h>

#include "schema/schema.h"

typedef struct Transfer {
    const Sizes* sizes;
    bool widens;
    float unit;
} Transfer;

static uint32_t least(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

bool sizes_read(const void* list, uint32_t count, Sizes* sizes) {
    *sizes = (Sizes){0};
    bool known = true;
    for (uint32_t i = 0; i < least(count, STRUCT_COUNT); i++) {
        uint16_t size;
        memcpy(&size, (const char*)list + i * sizeof size, sizeof size);
        if (size == 0) break;
        known &= size <= cn_sizes()[i];
        sizes->of[i] = (uint16_t)least(size, cn_sizes()[i]);
    }
    return known;
}

// NOLINTNEXTLINE(misc-no-recursion): it goes as deep as structs nest
uint32_t schema_size(const Schema* schema, const Sizes* sizes) {
    if (schema->id != STRUCT_FIXED) return sizes->of[schema->id];
    uint32_t size = schema->size;
    for (uint32_t row = 0; row < schema->field_count; row++) {
        const Field* field = &schema->fields[row];
        if (field->rule == RULE_NESTED) size -= field->size - schema_size(field->schema, sizes);
    }
    return size;
}

// Copies the runs of bytes between nested structs, and those structs in turn. `early` and `present` count the bytes of
// the two layouts. Forged sizes need not agree with each other, so no more than `room` of the earlier one are touched.
// NOLINTNEXTLINE(misc-no-recursion)
static uint32_t copy_members(const Schema* schema, const Transfer* transfer, uint32_t room, const char* from,
                             char* to) {
    uint32_t size = least(schema_size(schema, transfer->sizes), room);
    uint32_t early = 0;
    uint32_t present = 0;
    const uint32_t* read = transfer->widens ? &early : &present;
    const uint32_t* written = transfer->widens ? &present : &early;
    for (uint32_t row = 0; row <= schema->field_count; row++) {
        const Field* field = row < schema->field_count ? &schema->fields[row] : NULL;
        if (field != NULL && field->rule != RULE_NESTED) continue;
        uint32_t run = least((field != NULL ? field->offset : schema->size) - present, size - early);
        memcpy(to + *written, from + *read, run);
        early += run;
        if (field == NULL) break;
        present = field->offset;
        early += copy_members(field->schema, transfer, size - early, from + *read, to + *written);
        present += field->size;
    }
    return size;
}

static void convert(const Schema* schema, const Transfer* transfer, const char* from, char* to) {
    uint32_t size = schema_size(schema, transfer->sizes);
    if (size == schema->size) {
        memcpy(to, from, size);
        return;
    }
    if (transfer->widens) schema_defaults(schema, transfer->unit, to);
    copy_members(schema, transfer, size, from, to);
}

void schema_widen(const Schema* schema, const Sizes* sizes, float unit, const void* from, void* to) {
    convert(schema, &(Transfer){sizes, true, unit}, from, to);
}

void schema_narrow(const Schema* schema, const Sizes* sizes, const void* from, void* to) {
    convert(schema, &(Transfer){sizes, false, 0}, from, to);
}

static uint64_t convert_block(const Layout* layout, const Transfer* transfer, const char* from, uint32_t size,
                              char* to) {
    uint32_t read = 0;
    uint64_t written = 0;
    uint32_t count = 1;
    for (int32_t piece = 0; piece < 2; piece++) {
        const Schema* schema = piece == 0 ? layout->head : layout->item;
        if (schema == NULL) continue;
        uint32_t early = schema_size(schema, transfer->sizes);
        uint32_t stride = transfer->widens ? early : schema->size;
        if (early == 0 || stride > size - read) break;
        if (piece == 1) count = layout->count_at == 0 ? UINT32_MAX : 0;
        if (count == 0 && layout->count_at + sizeof count <= read)
            memcpy(&count, from + layout->count_at, sizeof count);
        for (uint32_t i = 0; i < count && stride <= size - read; i++, read += stride) {
            if (to != NULL) convert(schema, transfer, from + read, to + written);
            written += transfer->widens ? schema->size : early;
        }
    }
    if (to != NULL && read < size) memcpy(to + written, from + read, size - read);
    return written + size - read;
}

uint64_t layout_widen(const Layout* layout, const Sizes* sizes, float unit, const void* from, uint32_t size, void* to) {
    return convert_block(layout, &(Transfer){sizes, true, unit}, from, size, to);
}

uint64_t layout_narrow(const Layout* layout, const Sizes* sizes, const void* from, uint32_t size, void* to) {
    return convert_block(layout, &(Transfer){sizes, false, 0}, from, size, to);
}
