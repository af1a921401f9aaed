#include "shapes/edits/trie.h"

#include <stdlib.h>

#include "geometry/tree_search.h"

Twig* twig_create(size_t bytes, TrieKey key) {
    Twig* twig = memory_allocate(bytes);
    if (twig == NULL) return NULL;
    CLEAR_STRUCT(&twig->tally);
    twig->tally.inner_radius = FLT_MAX;
    twig->box = EMPTY_BOX;
    twig->key = key;
    twig->hash = 0;
    twig->shift = NONE;
    twig->count = 0;
    twig->bytes = bytes;
    twig->destroy = NULL;
    atomic_init(&twig->references, 1);
    return twig;
}

Twig* twig_retain(const Twig* twig) {
    if (twig != NULL) atomic_fetch_add_explicit(&((Twig*)twig)->references, 1, memory_order_relaxed);
    return (Twig*)twig;
}

// NOLINTNEXTLINE(misc-no-recursion): bounded by TRIE_MAX_HEIGHT
void twig_release(Twig* twig) {
    if (twig == NULL || atomic_fetch_sub_explicit(&twig->references, 1, memory_order_acq_rel) != 1) return;
    for (int32_t i = 0; twig->shift != NONE && i < LANES; i++) twig_release(twig->children[i]);
    if (twig->destroy != NULL) twig->destroy(twig);
    memory_free(twig);
}

uint32_t trie_interleave(const int32_t at[3], const int32_t counts[3]) {
    uint32_t number = 0;
    int32_t place = 0;
    for (int32_t bit = 1; bit < counts[0] || bit < counts[1] || bit < counts[2]; bit *= 2) {
        for (int32_t axis = 0; axis < 3; axis++) {
            if (bit < counts[axis]) number |= (uint32_t)((at[axis] & bit) != 0) << place++;
        }
    }
    return number;
}

void trie_separate(uint32_t number, const int32_t counts[3], int32_t at[3]) {
    at[0] = at[1] = at[2] = 0;
    for (int32_t bit = 1; bit < counts[0] || bit < counts[1] || bit < counts[2]; bit *= 2) {
        for (int32_t axis = 0; axis < 3; axis++) {
            if (bit >= counts[axis]) continue;
            at[axis] |= number & 1 ? bit : 0;
            number >>= 1;
        }
    }
}

const Twig* trie_find(const Twig* root, uint64_t number) {
    while (root != NULL && root->shift != NONE) root = root->children[number >> root->shift & 3];
    return root != NULL && root->key.words[0] == number ? root : NULL;
}

const Twig* trie_nth(const Twig* root, int32_t* n) {
    while (root->shift != NONE) {
        Twig* const* child = root->children;
        for (; *child == NULL || *n >= (*child)->count; child++) *n -= *child != NULL ? (*child)->count : 0;
        root = *child;
    }
    return root;
}

static int32_t digit_at(const TrieKey* key, int32_t shift) {
    return (int32_t)(key->words[shift / 64] >> shift % 64 & 3);
}

// The shift of the highest digit in which two keys differ, or `least` if that is higher.
static int32_t parting(const TrieKey* a, const TrieKey* b, int32_t least) {
    int32_t word = a->words[1] != b->words[1];
    uint64_t bits = a->words[word] ^ b->words[word];
    int32_t shift = bits == 0 ? NONE : (64 * word + 63 - __builtin_clzll(bits)) & ~1;
    return shift > least ? shift : least;
}

// What a tree has under one digit, at a shift that is not below its own.
static const Twig* under(const Twig* twig, int32_t shift, int32_t digit) {
    if (twig == NULL) return NULL;
    if (twig->shift == shift) return twig->children[digit];
    return digit_at(&twig->key, shift) == digit ? twig : NULL;
}

// Two of a tally's sums.
typedef double Sums __attribute__((vector_size(16), aligned(8), may_alias));

// Takes over the children's references.
static Twig* join(Twig* const children[LANES], int32_t shift, bool* failed) {
    Twig* only = NULL;
    int32_t count = 0;
    for (int32_t i = 0; i < LANES; i++) {
        if (children[i] != NULL) only = children[i];
        count += children[i] != NULL;
    }
    if (count < 2) return only;
    Twig* branch = twig_create(sizeof *branch, only->key);
    if (branch == NULL) {
        for (int32_t i = 0; i < LANES; i++) twig_release(children[i]);
        *failed = true;
        return NULL;
    }
    branch->shift = shift;
    Tally* tally = &branch->tally;
    Sums sums[TALLY_SUMS / 2] = {0};
    for (int32_t i = 0; i < LANES; i++) {
        const Twig* child = branch->children[i] = children[i];
        if (child == NULL) continue;
        branch->box = box_union(branch->box, child->box);
        branch->hash += child->hash;
        branch->count += child->count;
        branch->bytes += child->bytes;
        _Pragma("GCC unroll 14") for (int32_t k = 0; k < TALLY_SUMS / 2; k++) sums[k] +=
            ((const Sums*)child->tally.sums)[k];
        tally->inner_radius = min_f(tally->inner_radius, child->tally.inner_radius);
        tally->reach = max_f(tally->reach, child->tally.reach);
        tally->layers |= child->tally.layers;
        tally->marks |= child->tally.marks;
    }
    _Pragma("GCC unroll 14") for (int32_t k = 0; k < TALLY_SUMS / 2; k++)((Sums*)tally->sums)[k] = sums[k];
    return branch;
}

// The updates are in the order of their keys.
// NOLINTNEXTLINE(misc-no-recursion): bounded by TRIE_MAX_HEIGHT
static Twig* updated(const Twig* twig, const TrieUpdate* first, const TrieUpdate* end, bool* failed) {
    if (first == end) return twig_retain(twig);
    int32_t shift = parting(&first->key, &end[-1].key, twig != NULL ? twig->shift : NONE);
    if (twig != NULL) shift = parting(&first->key, &twig->key, shift);
    if (shift == NONE) {
        while (first->item == NULL && first + 1 < end) first++;
        return twig_retain(first->item);
    }
    Twig* children[LANES];
    for (int32_t digit = 0; digit < LANES; digit++) {
        const TrieUpdate* next = first;
        while (next < end && digit_at(&next->key, shift) == digit) next++;
        children[digit] = updated(under(twig, shift, digit), first, next, failed);
        first = next;
    }
    return join(children, shift, failed);
}

void trie_note(TrieUpdates* updates, TrieKey key, Twig* item) {
    if (array_reserve(&updates->allocator, updates->list, updates->list.count + 1)) {
        array_push(updates->list, (TrieUpdate){key, item});
    } else {
        twig_release(item);
        updates->failed = true;
    }
}

static int compare_keys(const void* first, const void* second) {
    const TrieKey* a = first;
    const TrieKey* b = second;
    int32_t word = a->words[1] != b->words[1];
    return (a->words[word] > b->words[word]) - (a->words[word] < b->words[word]);
}

Twig* trie_apply(const Twig* root, TrieUpdates* updates) {
    TrieUpdate* list = updates->list.data;
    int32_t count = updates->list.count;
    if (count > 1) qsort(list, (size_t)count, sizeof *list, compare_keys);
    Twig* result = count > 0 ? updated(root, list, list + count, &updates->failed) : twig_retain(root);
    for (int32_t i = 0; i < count; i++) twig_release(list[i].item);
    allocator_release(&updates->allocator);
    if (!updates->failed) return result;
    twig_release(result);
    return NULL;
}

// NOLINTNEXTLINE(misc-no-recursion): bounded by TRIE_MAX_HEIGHT
void trie_compare(const Twig* before, const Twig* after, TrieVisitor* visit, void* context) {
    if (before == after) return;
    int32_t shift = (before != NULL ? before : after)->shift;
    if (before != NULL && after != NULL) {
        if (before->hash == after->hash && before->count == after->count) return;
        shift = parting(&before->key, &after->key, shift > after->shift ? shift : after->shift);
    }
    if (shift == NONE) visit(context, before, after);
    for (int32_t digit = 0; shift != NONE && digit < LANES; digit++)
        trie_compare(under(before, shift, digit), under(after, shift, digit), visit, context);
}

void trie_search_begin(TrieSearch* search, const Twig* root, TrieQuery query, const Box* box, Vec3 travel) {
    search->box = *box;
    search->inverse = 1.0F / (F4){travel.x, travel.y, travel.z, 1};
    search->query = query;
    search->item = NULL;
    search->stack[0].twig = root;
    search->stack[0].entry = 0;
    search->count = root != NULL;
}

// How soon the search reaches a box: a fraction of the travel or a distance, and infinity for never.
static float entry_to(const TrieSearch* search, const Box* box) {
    if (search->query == TRIE_OVERLAP) return boxes_overlap(&search->box, box) ? 0 : INFINITY;
    F4 below = box->low - search->box.high;
    F4 above = box->high - search->box.low;
    if (search->query == TRIE_NEAR) return vec3_length(vec3_from_row(f4_max(f4(0), f4_max(below, -above))));
    Mask backwards = search->inverse < f4(0);
    // Sliding along a side gives 0 times infinity, which f4_max and f4_min pass over.
    float enter = f4_greatest(f4_max(f4(0), f4_select(backwards, above, below) * search->inverse));
    F4 leaves = f4_min(f4(FLT_MAX), f4_select(backwards, below, above) * search->inverse);
    return enter <= min_f(leaves[0], min_f(leaves[1], leaves[2])) * SEARCH_SLACK ? enter : INFINITY;
}

bool trie_search_next(TrieSearch* search, float limit) {
    float reach = min_f(limit * SEARCH_SLACK, FLT_MAX);
    for (;;) {
        while (search->item != NULL && ++search->part < search->item->count) {
            if (entry_to(search, &search->item->boxes[search->part]) <= reach) return true;
        }
        search->item = NULL;
        if (search->count == 0) return false;
        if (search->stack[--search->count].entry > reach) continue;
        const Twig* twig = search->stack[search->count].twig;
        if (twig->shift == NONE) {
            search->item = twig;
            search->part = NONE;
            continue;
        }
        for (int32_t i = 0, base = search->count; i < LANES; i++) {
            float entry = twig->children[i] != NULL ? entry_to(search, &twig->children[i]->box) : INFINITY;
            if (entry > reach) continue;
            int32_t at = search->count++;
            for (; at > base && search->stack[at - 1].entry < entry; at--) search->stack[at] = search->stack[at - 1];
            search->stack[at].twig = twig->children[i];
            search->stack[at].entry = entry;
        }
    }
}
