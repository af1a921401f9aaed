#include "base/sort.h"

#include <string.h>

#define FEW_ENTRIES 40

static void insertion_sort(SortEntry* entries, int32_t count) {
    for (int32_t i = 1; i < count; i++) {
        SortEntry entry = entries[i];
        int32_t place = i;
        for (; place > 0 && entries[place - 1].key > entry.key; place--) entries[place] = entries[place - 1];
        entries[place] = entry;
    }
}

static void sort_by_byte(const SortEntry* from, SortEntry* to, int32_t count, int32_t shift) {
    int32_t starts[257] = {0};
    for (int32_t i = 0; i < count; i++) starts[((from[i].key >> shift) & 0xff) + 1]++;
    for (int32_t i = 1; i < 256; i++) starts[i] += starts[i - 1];
    for (int32_t i = 0; i < count; i++) to[starts[(from[i].key >> shift) & 0xff]++] = from[i];
}

void sort_with_room(SortArray* entries, SortEntry* spare) {
    int32_t count = entries->count;
    if (count <= FEW_ENTRIES) {
        insertion_sort(entries->data, count);
        return;
    }

    // A radix sort, over only the bytes in which keys differ.
    SortEntry* from = entries->data;
    SortEntry* to = spare;
    uint64_t differences = 0;
    for (int32_t i = 1; i < count; i++) differences |= from[i].key ^ from[0].key;
    for (int32_t shift = 0; shift < 64; shift += 8) {
        if (((differences >> shift) & 0xff) == 0) continue;
        sort_by_byte(from, to, count, shift);
        SortEntry* sorted = to;
        to = from;
        from = sorted;
    }
    if (from != entries->data) memcpy(entries->data, from, (size_t)count * sizeof *from);
}

bool sort_entries(Allocator* allocator, SortArray* entries, SortArray* spare) {
    if (!array_renew(allocator, *spare, entries->count)) return false;
    sort_with_room(entries, spare->data);
    return true;
}
