#define CN_OPTIMIZE_FOR_SIZE

#include "shapes/edits/pages.h"

#include "shapes/assemblies.h"
#include "shapes/edits/voxels.h"
#include "shapes/kinds.h"
#include "shapes/sdf/sdf.h"
#include "shapes/surface_data.h"

// The sums of a tally.
typedef struct LeafSums {
    Moments plain; // Of the leaves that take the body's density, at a density of 1.
    Moments dense; // Of the others, at their own.
    double volume, triangles;
} LeafSums;

_Static_assert(sizeof(LeafSums) == TALLY_SUMS * sizeof(double), "a tally holds the sums");

enum {
    MARK_BODY_LAYER = 1,
    MARK_SURFACE = 2,
    MARK_PLANE = 4,
    MARK_SHEET = 8,
};

Page* page_create(TrieKey key, int32_t first, int32_t count, size_t extra) {
    Page* page = (Page*)twig_create(sizeof *page + (size_t)count * (sizeof(Box) + sizeof(Leaf)) + extra, key);
    if (page == NULL) return NULL;
    page->first = first;
    page->twig.boxes = (Box*)(page + 1);
    page->leaves = (Leaf*)(page->twig.boxes + count);
    page->cells = (uint8_t*)(page->leaves + count);
    return page;
}

// A chunk has many boxes, all along its axes, where the mean x² is h² / 3.
static void add_voxel_box(Moments* sum, const Leaf* leaf) {
    double volume = leaf->shape->volume;
    double center[] = {leaf->pose.origin.x, leaf->pose.origin.y, leaf->pose.origin.z};
    for (int32_t i = 0; i < 3; i++) {
        for (int32_t j = 0; j < 3; j++) sum->second[i][j] += volume * center[i] * center[j];
        sum->second[i][i] += volume * leaf->shape->sizes[i] * leaf->shape->sizes[i] / 3;
    }
}

void page_take_leaf(Page* page) {
    Twig* twig = &page->twig;
    const Leaf* leaf = &page->leaves[twig->count];
    const Shape* shape = leaf->shape;
    bool of_voxels = twig->destroy == NULL;
    F4 origin = row_from_vec3(leaf->pose.origin);
    F4 half = row_from_vec3(shape->half_extents);
    Box box = of_voxels ? (Box){origin - half, origin + half} : leaf_box(leaf, &TRANSFORM_IDENTITY.rotation);
    F4 rounding = f4_max(f4_abs(box.low), f4_abs(box.high)) * (2 * FLT_EPSILON);
    box = (Box){box.low - rounding, box.high + rounding};
    ((Box*)twig->boxes)[twig->count++] = box;
    twig->box = box_union(twig->box, box);

    Tally* tally = &twig->tally;
    LeafSums* sums = (LeafSums*)tally->sums;
    Moments* moments = leaf->density != 0 ? &sums->dense : &sums->plain;
    double mass = shape->volume * (leaf->density != 0 ? leaf->density : 1);
    moments->volume += mass;
    moments->first = vec3d_add_scaled(moments->first, vec3_widen(leaf->pose.origin), mass);
    if (of_voxels) {
        add_voxel_box(moments, leaf);
    } else {
        moments_add_leaf(moments, leaf, vec3d(0, 0, 0), mass);
    }
    sums->volume += shape->volume;
    sums->triangles += shape->surface != NULL ? shape->surface->data.slot_count : 0;
    if (shape->sdf != NULL) sums->triangles += shape->sdf->root->triangle_count;
    tally->inner_radius = min_f(tally->inner_radius, shape->inner_radius);
    tally->reach = max_f(tally->reach, vec3_length(leaf->pose.origin) + shape->core_radius + shape->radius);
    tally->layers |= leaf->layer != NONE ? 1U << leaf->layer : 0;
    tally->marks |= (leaf->layer == NONE ? MARK_BODY_LAYER : 0) | (shape_is_surface(shape) ? MARK_SURFACE : 0) |
                    (shape->kind == SHAPE_PLANE ? MARK_PLANE : 0) | (shape_has_sheet(shape) ? MARK_SHEET : 0);
}

const Leaf* pages_find_leaf(const Pages* pages, int32_t number) {
    const Page* page = (const Page*)trie_find(pages->by_number, (uint32_t)number >> pages->shift);
    return page != NULL && number - page->first < page->twig.count ? &page->leaves[number - page->first] : NULL;
}

int32_t pages_nth(const Pages* pages, int32_t n) {
    const Page* page = (const Page*)trie_nth(pages->by_number, &n);
    return page->first + n;
}

int32_t pages_next(TrieSearch* search, float limit) {
    return trie_search_next(search, limit) ? ((const Page*)search->item)->first + search->part : NONE;
}

void pages_release(Pages* pages) {
    twig_release(pages->by_number);
    twig_release(pages->by_place);
    palette_release(pages->palette);
}

static cn_Result publish(const Pages* pages, Vec3 centroid, Shape** shape) {
    const Twig* root = pages->by_number;
    if (root == NULL) return CN_DEGENERATE_SHAPE;
    const LeafSums* sums = (const LeafSums*)root->tally.sums;
    if (!arg_holds(sums->triangles <= CN_MAX_TRIANGLES, "children", "have too many triangles") ||
        !arg_holds(pages->palette != NULL || root->count <= CN_MAX_CHILDREN, "children", "have too many leaves"))
        return CN_INVALID_ARGUMENT;
    Compound* compound = memory_allocate(sizeof *compound);
    if (compound == NULL) return CN_OUT_OF_MEMORY;
    *compound = (Compound){.leaf_count = root->count,
                           .pages = *pages,
                           .own_layers = root->tally.layers,
                           .uses_body_layer = root->tally.marks & MARK_BODY_LAYER,
                           .has_surface = root->tally.marks & MARK_SURFACE,
                           .has_sheet = root->tally.marks & MARK_SHEET,
                           .has_plane = root->tally.marks & MARK_PLANE,
                           .has_densities = true};
    uint64_t hash = hash_word(hash_vector(hash_word(root->hash, pages->family), centroid), (uint32_t)pages->next_leaf);
    hash = hash_number(hash_word(hash, (uint32_t)pages->next_child), pages->pitch);
    Shape outline = {.kind = SHAPE_COMPOUND,
                     .inner_radius = root->tally.inner_radius,
                     .core_radius = root->tally.reach,
                     .centroid = centroid,
                     .inertia_rotation = QUAT_IDENTITY,
                     .volume = sums->volume,
                     .content_hash = hash,
                     .former_hash = hash,
                     .compound = compound};
    shape_set_box(&outline, &root->box);
    cn_Result result = shape_publish(&outline, shape);
    if (result != CN_OK) memory_free(compound);
    return result;
}

cn_Result pages_publish(Pages* pages, Vec3 centroid, Shape** shape) {
    cn_Result result = publish(pages, centroid, shape);
    if (result != CN_OK) pages_release(pages);
    return result;
}

double pages_mass(const Pages* pages, float density) {
    const LeafSums* sums = (const LeafSums*)pages->by_number->tally.sums;
    return sums->plain.volume * density + sums->dense.volume;
}

// About the centre of mass c, the integral of p pᵀ is less by m c cᵀ.
MassProperties pages_weigh(const Shape* shape, float density) {
    const LeafSums* sums = (const LeafSums*)shape->compound->pages.by_number->tally.sums;
    Moments whole = {.volume = pages_mass(&shape->compound->pages, density)};
    if (whole.volume == 0) return (MassProperties){.center = shape->centroid, .inertia_rotation = QUAT_IDENTITY};
    Vec3d center = vec3d_scale(vec3d_add_scaled(sums->dense.first, sums->plain.first, density), 1 / whole.volume);
    for (int32_t i = 0; i < 3; i++) {
        for (int32_t j = 0; j < 3; j++)
            whole.second[i][j] = sums->plain.second[i][j] * density + sums->dense.second[i][j];
    }
    moments_add_product(&whole, center, center, -whole.volume);
    Shape solid = {0};
    shape_weigh(&solid, whole);
    return (MassProperties){whole.volume, vec3d_round(position_add(center, shape->centroid)), solid.unit_inertia,
                            solid.inertia_rotation};
}
