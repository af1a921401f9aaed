// Edits of a compound. Each leaf has two pages: one to find it by its number, and one by its place.
#define CN_OPTIMIZE_FOR_SIZE

#include "shapes/assemblies.h"
#include "shapes/edits/changes.h"
#include "shapes/edits/pages.h"
#include "shapes/edits/voxels.h"
#include "shapes/kinds.h"

// Places have 32 bits on each axis, which a layout fixes. Half of them resolve the first compound's radius, and the
// other half leave it room to grow.
#define PLACES_IN_RADIUS 65536

static TrieKey place_key(const Pages* pages, int32_t number, const Leaf* leaf) {
    TrieKey key = trie_key((uint32_t)number);
    F4 origin = row_from_vec3(leaf->pose.origin);
    for (int32_t axis = 0; axis < 3; axis++) {
        uint64_t place = (uint32_t)clamp_d((double)origin[axis] / pages->pitch + INT32_MAX, 0, UINT32_MAX);
        for (int32_t bit = 32 + axis; place != 0; bit += 3, place >>= 1) key.words[bit / 64] |= (place & 1) << bit % 64;
    }
    return key;
}

static void release_leaf(Twig* page) {
    cn_shape_release(((Page*)page)->leaves->shape);
}

static void note_page(TrieUpdates* updates, TrieKey key, int32_t number, const Leaf* leaf) {
    Page* page = page_create(key, number, 1, 0);
    updates->failed |= page == NULL;
    if (page == NULL) return;
    *page->leaves = *leaf;
    cn_shape_retain(leaf->shape);
    page->twig.destroy = release_leaf;
    page_take_leaf(page);
    page->twig.hash = hash_word(leaf_hash(leaf), (uint32_t)number);
    trie_note(updates, key, &page->twig);
}

void leaf_edits_add(LeafEdits* edits, const Pages* pages, int32_t number, const Leaf* leaf) {
    note_page(&edits->by_number, trie_key((uint32_t)number), number, leaf);
    note_page(&edits->by_place, place_key(pages, number, leaf), number, leaf);
}

void leaf_edits_remove(LeafEdits* edits, const Pages* pages, int32_t number) {
    trie_note(&edits->by_number, trie_key((uint32_t)number), NULL);
    trie_note(&edits->by_place, place_key(pages, number, pages_find_leaf(pages, number)), NULL);
}

cn_Result leaf_edits_finish(LeafEdits* edits, Pages pages, Vec3 centroid, cn_Result so_far, Shape** shape) {
    pages.by_number = trie_apply(pages.by_number, &edits->by_number);
    pages.by_place = trie_apply(pages.by_place, &edits->by_place);
    if (edits->by_number.failed || edits->by_place.failed) so_far = CN_OUT_OF_MEMORY;
    if (so_far == CN_OK) return pages_publish(&pages, centroid, shape);
    pages_release(&pages);
    return so_far;
}

const Shape* compound_paged(const Shape* shape) {
    Compound* compound = shape->compound;
    if (compound_is_paged(compound)) return shape;
    Shape* kept = atomic_load(&compound->paged);
    if (kept != NULL) return kept;
    Pages pages = {.family = shape->content_hash,
                   .pitch = (float)clamp_d(shape->core_radius, CN_MIN_SIZE, CN_MAX_SIZE) / PLACES_IN_RADIUS,
                   .next_leaf = compound->leaf_count};
    LeafEdits edits = {0};
    for (int32_t i = 0; i < compound->leaf_count; i++) {
        const Leaf* leaf = &compound->leaves[i];
        leaf_edits_add(&edits, &pages, i, leaf);
        if (leaf->child >= pages.next_child) pages.next_child = leaf->child + 1;
    }
    Shape* made;
    if (leaf_edits_finish(&edits, pages, shape->centroid, CN_OK, &made) != CN_OK) return NULL;
    // Another thread may have made it meanwhile.
    if (atomic_compare_exchange_strong(&compound->paged, &kept, made)) return made;
    cn_shape_release(made);
    return kept;
}

static uint64_t family_of(const Shape* shape) {
    return compound_is_paged(shape->compound) ? shape->compound->pages.family : shape->content_hash;
}

bool compounds_are_versions(const Shape* a, const Shape* b) {
    return a->compound != NULL && b->compound != NULL && family_of(a) == family_of(b) &&
           shape_is_voxels(a) == shape_is_voxels(b) && vec3_is_zero(vec3_sub(a->centroid, b->centroid)) &&
           (!shape_is_voxels(a) ||
            memcmp(a->compound->pages.cells, b->compound->pages.cells, 3 * sizeof(int32_t)) == 0);
}

// Leaves are in the order of their children. This gives the place of the first whose child is not before `child`.
static int32_t first_leaf_of(const Compound* compound, int64_t child) {
    int32_t low = 0;
    for (int32_t high = compound->leaf_count; low < high;) {
        int32_t middle = (low + high) / 2;
        if (compound_nth_leaf(compound, middle)->child < child) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static bool remove_children(LeafEdits* edits, const Compound* compound, const uint32_t* children, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        int32_t first = first_leaf_of(compound, children[i]);
        int32_t end = first_leaf_of(compound, (int64_t)children[i] + 1);
        if (!arg_holds(first < end, "remove", "names a child that the compound does not have")) return false;
        for (int32_t n = first; n < end; n++) leaf_edits_remove(edits, &compound->pages, compound_nth(compound, n));
    }
    return true;
}

static cn_Result add_children(LeafEdits* edits, Pages* pages, Vec3 centroid, const cn_ChildDef* children,
                              uint32_t count) {
    Shape* added;
    cn_Result result = cn_shape_compound(children, count, &added);
    if (result != CN_OK) return result;
    const Compound* flat = added->compound;
    int32_t highest = pages->next_leaf > pages->next_child ? pages->next_leaf : pages->next_child;
    bool fits = arg_holds(flat->leaf_count <= INT32_MAX - highest, "add", "finds no numbers left for children");
    for (int32_t i = 0; fits && i < flat->leaf_count; i++) {
        Leaf leaf = flat->leaves[i];
        leaf.child += pages->next_child;
        leaf.pose.origin =
            position_sub(position_add(vec3_widen(added->centroid), leaf.pose.origin), vec3_widen(centroid));
        leaf_edits_add(edits, pages, pages->next_leaf++, &leaf);
    }
    if (fits) pages->next_child += (int32_t)count;
    cn_shape_release(added);
    return fits ? CN_OK : CN_INVALID_ARGUMENT;
}

cn_Result cn_shape_with_children(cn_Shape* compound, const cn_ChildDef* add, uint32_t add_count, const uint32_t* remove,
                                 uint32_t remove_count, cn_Shape** shape) {
    if (!arg_holds(compound->kind == SHAPE_COMPOUND && cn_shape_kind(compound) != CN_SHAPE_VOXELS, "shape",
                   "must be a compound"))
        return CN_INVALID_ARGUMENT;
    if (add_count == 0 && remove_count == 0) {
        cn_shape_retain(compound);
        *shape = compound;
        return CN_OK;
    }
    const Shape* paged = compound_paged(compound);
    if (paged == NULL) return CN_OUT_OF_MEMORY;
    Pages pages = paged->compound->pages;
    LeafEdits edits = {0};
    cn_Result result = remove_children(&edits, paged->compound, remove, remove_count) ? CN_OK : CN_INVALID_ARGUMENT;
    if (result == CN_OK && add_count > 0) result = add_children(&edits, &pages, paged->centroid, add, add_count);
    return leaf_edits_finish(&edits, pages, paged->centroid, result, shape);
}

static void add_changed_leaf(void* changes, const Twig* before, const Twig* after) {
    if (before != NULL) changes_add(changes, ((const Page*)before)->leaves->child, &before->box);
    if (after != NULL) changes_add(changes, ((const Page*)after)->leaves->child, &after->box);
}

bool compound_changes(const Shape* before, const Shape* after, Changes* changes) {
    if (before != NULL && !compounds_are_versions(before, after)) return false;
    if (shape_is_voxels(after)) {
        voxels_changes(before, after, changes);
    } else if (before == NULL) {
        for (int32_t n = 0; n < after->compound->leaf_count; n++)
            changes_add(changes, compound_nth_leaf(after->compound, n)->child, &EMPTY_BOX);
    } else if (before->content_hash != after->content_hash) {
        before = compound_paged(before);
        after = compound_paged(after);
        changes->failed |= before == NULL || after == NULL;
        if (before != NULL && after != NULL)
            trie_compare(before->compound->pages.by_number, after->compound->pages.by_number, add_changed_leaf,
                         changes);
    }
    return true;
}

void compound_patch(const Shape* shape, int32_t patch, PatchMesh* mesh) {
    if (shape_is_voxels(shape)) {
        voxels_patch(shape, patch, mesh);
        return;
    }
    int32_t end = first_leaf_of(shape->compound, (int64_t)patch + 1);
    for (int32_t n = first_leaf_of(shape->compound, patch); n < end; n++)
        patch_add_leaf(mesh, shape, compound_nth_leaf(shape->compound, n));
}
