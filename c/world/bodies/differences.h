// Tells whether a call changes anything, since one that does not must wake nothing.
#pragma once

#include "world/world.h"

// Compares 16 bytes at a time, since in WebAssembly memcmp takes one at a time.
INLINE bool bytes_differ(const char* a, const char* b, size_t size) {
    if (size < sizeof(F4)) return memcmp(a, b, size) != 0;
    I4 differences = (I4)f4_load(a + size - sizeof(F4)) ^ (I4)f4_load(b + size - sizeof(F4));
    for (size_t i = 0; i + sizeof(F4) < size; i += sizeof(F4)) differences |= (I4)f4_load(a + i) ^ (I4)f4_load(b + i);
    return mask_bits(differences != 0) != 0;
}

// Whether the bytes from one member to the end of another differ.
#define SPAN_DIFFERS(Type, a, b, first, last)                                                                          \
    bytes_differ((const char*)(a) + offsetof(Type, first), (const char*)(b) + offsetof(Type, first),                   \
                 offsetof(Type, last) + sizeof((a)->last) - offsetof(Type, first))

// The structs must have no hidden padding, and a check must have zeroed their unused members.
#define STRUCTS_DIFFER(a, b) bytes_differ((const char*)(a), (const char*)(b), sizeof *(a))
