// The container of all saved data: a header, then sections. docs/formats.md describes it. Numbers are little-endian, as
// every supported processor has them.
#pragma once

#include <string.h>

#include "base/memory.h"
#include "include/cairn/saved_data.h"
#include "schema/tables.h"

#define TAG(a, b, c, d) ((uint32_t)(a) | (uint32_t)(b) << 8 | (uint32_t)(c) << 16 | (uint32_t)(d) << 24)

#define SIZES_TAG TAG('S', 'I', 'Z', 'E')

// The checksum of a state covers only the head of this section, whose other bytes have checksums of their own.
#define SCENERY_TAG TAG('S', 'C', 'E', 'N')
#define SCENERY_HEAD_SIZE 24

#define HEADER_BYTES 32
#define SECTION_HEADER_BYTES 16

// What data without a section of sizes has: the sizes of format version 1.
extern const Sizes FIRST_SIZES;

typedef struct Writer {
    cn_Buffer* buffer;
    uint32_t section; // Where the open section starts, or zero.
    bool failed;      // Memory ran out, or the data would pass 2 GB. Later calls do nothing.
} Writer;

// Empties the buffer, and writes the header and the sizes of structs.
Writer writer_begin(cn_Buffer* buffer, cn_DataKind kind);

// Ends any open section, and starts one of records that each take `stride` bytes: 1 for a plain run of bytes.
void writer_section(Writer* writer, uint32_t tag, uint32_t stride);

// Room for the next bytes of the section, at any alignment, or null on failure. It holds until the next call. The
// caller must fill all of it, or give back what is left over.
uint8_t* writer_take(Writer* writer, uint64_t bytes);

INLINE void writer_give_back(Writer* writer, uint32_t bytes) {
    if (!writer->failed) writer->buffer->size -= bytes;
}

void writer_append(Writer* writer, const void* bytes, uint64_t size);

// Starts a section, and takes room for all of it.
uint8_t* writer_records(Writer* writer, uint32_t tag, size_t stride, int64_t count);

#define WRITE_RECORD(records, index, record)                                                                           \
    memcpy((records) + (size_t)(index) * sizeof *(record), record, sizeof *(record))

// Fills in the size and the checksum. On failure the buffer is left empty.
cn_Result writer_finish(Writer* writer);

// Data whose header, checksum and section lengths are right.
typedef struct Container {
    const uint8_t* bytes;
    uint32_t size;
    uint32_t version, kind, simulation_id;
    Sizes sizes; // Of the structs of cairn.h that it holds.
} Container;

// `kinds` has bit k set for each cn_DataKind k that will do.
cn_Result container_open(const uint8_t* bytes, uint32_t size, uint32_t kinds, Container* container);

// The same for bytes that have been opened before, without checking them again.
Container container_reopen(const uint8_t* bytes, uint32_t size);

uint64_t data_checksum(const uint8_t* bytes, uint32_t size);

// Writes the checksum of at least a header's worth of bytes into that header.
void container_seal(uint8_t* bytes, uint32_t size);

typedef struct Section {
    const uint8_t* bytes; // Null if there is no such section.
    uint32_t size, stride, count;
    uint32_t tail; // How many of the last bytes of each record are those of a struct of cairn.h.
} Section;

// The first with this tag.
Section container_section(const Container* container, uint32_t tag);

// That of a state, whose bytes need not have been checked. It is missing unless it has a whole head.
Section container_scenery(const uint8_t* bytes, uint32_t size);

// Reads a section from start to end. Past the end it gives zeros and nulls, and says so in `overrun`.
typedef struct Reader {
    const uint8_t* next;
    uint32_t left;
    bool overrun;
} Reader;

INLINE Reader reader_of(Section section) {
    return (Reader){section.bytes, section.size, false};
}

INLINE const uint8_t* reader_take(Reader* reader, uint64_t bytes) {
    reader->overrun |= bytes > reader->left;
    if (reader->overrun || reader->next == NULL) return NULL;
    reader->next += bytes;
    reader->left -= (uint32_t)bytes;
    return reader->next - bytes;
}

INLINE void reader_copy(Reader* reader, void* to, size_t bytes) {
    const uint8_t* from = reader_take(reader, bytes);
    if (from != NULL) {
        memcpy(to, from, bytes);
    } else {
        memset(to, 0, bytes);
    }
}

// Keeps the words for cn_data_fault, and returns `result`. They name the cause, as in "a body's rotation is zero".
cn_Result data_refuse(cn_Result result, const char* fault);

INLINE cn_Result data_corrupt(const char* fault) {
    return data_refuse(CN_DATA_CORRUPT, fault);
}
