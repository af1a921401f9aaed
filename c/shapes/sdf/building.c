// Makes the octree of a field from another and a box of new samples. Only the nodes that the box reaches are made anew.
#include "shapes/sdf/building.h"

static SdfNode full;
SdfNode* const SDF_FULL = &full;

SdfNode* sdf_node_create(size_t bytes, int32_t level) {
    SdfNode* node = memory_allocate(bytes);
    if (node == NULL) return NULL;
    memset(node, 0, bytes);
    node->box = EMPTY_BOX;
    node->least = SDF_FAR;
    node->bytes = bytes;
    node->level = level;
    atomic_init(&node->references, 1);
    return node;
}

SdfNode* sdf_node_retain(SdfNode* node) {
    if (sdf_node_is_mixed(node)) atomic_fetch_add_explicit(&node->references, 1, memory_order_relaxed);
    return node;
}

// NOLINTNEXTLINE(misc-no-recursion): at most SDF_MAX_LEVEL deep
void sdf_node_release(SdfNode* node) {
    if (!sdf_node_is_mixed(node) || atomic_fetch_sub_explicit(&node->references, 1, memory_order_acq_rel) != 1) return;
    for (int32_t i = 0; i < 8; i++) sdf_node_release(node->children[i]);
    memory_free(node);
}

typedef struct Builder {
    const SdfNode* old;
    const SdfSource* source; // Null if the bare bricks of `old` are only to be meshed.
    SdfMesher* mesher;
    bool failed;
} Builder;

// Fills in the samples that a brick is meshed from, and returns whether any is new.
static bool gather_block(const Builder* builder, I4 corner, int16_t* block) {
    const SdfSource* source = builder->source;
    bool changed = source == NULL;
    for (int32_t row = 0; row < BLOCK_SIDE * BLOCK_SIDE; row++) {
        I4 at = corner + (I4){-APRON, row % BLOCK_SIDE - APRON, row / BLOCK_SIDE - APRON, 0};
        const SdfNode* brick = NULL;
        for (int32_t x = 0; x < BLOCK_SIDE; x++, at[0]++) {
            if (builder->old != NULL && (x == 0 || at[0] % BRICK_CELLS == 0)) brick = sdf_brick_at(builder->old, at);
            int32_t old = brick == NULL ? SDF_FAR : brick == SDF_FULL ? -SDF_FAR : *sdf_brick_sample(brick, at);
            bool is_new = source != NULL && mask_bits((at < source->low) | (at > source->high)) == 0;
            int32_t sample = is_new ? source->sample(source->context, at, old) : old;
            changed |= sample != old;
            *block++ = (int16_t)sample;
        }
    }
    return changed;
}

static SdfNode* build_brick(Builder* builder, SdfNode* old, I4 corner) {
    int16_t block[BLOCK_SAMPLES];
    if (!gather_block(builder, corner, block)) return sdf_node_retain(old);
    int16_t samples[BRICK_SAMPLES];
    int32_t deepest = 0;
    int32_t greatest = -SDF_FAR;
    for (int32_t i = 0; i < BRICK_SAMPLES; i++) {
        int32_t row = i / BRICK_SIDE % BRICK_SIDE + APRON + BLOCK_SIDE * (i / (BRICK_SIDE * BRICK_SIDE) + APRON);
        samples[i] = block[i % BRICK_SIDE + APRON + BLOCK_SIDE * row];
        if (samples[i] < samples[deepest]) deepest = i;
        if (samples[i] > greatest) greatest = samples[i];
    }
    if (samples[deepest] == SDF_FAR) return NULL;
    if (greatest == -SDF_FAR) return SDF_FULL;
    SdfBrick* brick = sdf_mesh_brick(builder->mesher, block, corner);
    builder->failed |= brick == NULL;
    if (brick == NULL) return NULL;
    memcpy(brick->samples, samples, sizeof brick->samples);
    I4 at = {deepest % BRICK_SIDE, deepest / BRICK_SIDE % BRICK_SIDE, deepest / (BRICK_SIDE * BRICK_SIDE), 0};
    brick->node.deepest = vec3_from_row(__builtin_convertvector(corner + at, F4));
    brick->node.least = samples[deepest];
    brick->node.hash = hash_words(HASH_SEED, block, BLOCK_SAMPLES / 2);
    for (uint32_t i = 0; i < 3 * brick->node.triangle_count; i++) {
        Vec3 position = brick->vertices[brick->triangles[i / 3].corners[i % 3]].position;
        brick->node.surface_hash = hash_words(brick->node.surface_hash, &position, 3);
    }
    return &brick->node;
}

static void add_child(SdfNode* node, int32_t index, I4 corner) {
    const SdfNode* child = node->children[index];
    node->hash = hash_word(node->hash, sdf_node_is_mixed(child) ? child->hash : child == SDF_FULL);
    if (child == NULL) return;
    int32_t least = child == SDF_FULL ? -SDF_FAR : child->least;
    if (least < node->least) {
        I4 middle = corner + (BRICK_CELLS / 2 << (node->level - 1));
        node->least = least;
        node->deepest = child == SDF_FULL ? vec3_from_row(__builtin_convertvector(middle, F4)) : child->deepest;
    }
    if (child == SDF_FULL) return;
    node->box = box_union(node->box, child->box);
    node->surfaced |= (uint8_t)((child->vertex_count > 0) << index);
    node->vertex_count += child->vertex_count;
    node->triangle_count += child->triangle_count;
    node->surface_hash += child->surface_hash;
    node->bytes += child->bytes;
    node->moments.volume += child->moments.volume;
    node->moments.first = vec3d_add(node->moments.first, child->moments.first);
    for (int32_t i = 0; i < 9; i++) node->moments.second[i / 3][i % 3] += child->moments.second[i / 3][i % 3];
}

// Takes over the references to the children.
static SdfNode* join_children(Builder* builder, SdfNode* children[8], int32_t level, I4 corner) {
    bool alike = !sdf_node_is_mixed(children[0]);
    for (int32_t i = 1; i < 8; i++) alike &= children[i] == children[0];
    if (alike) return children[0];
    SdfNode* node = sdf_node_create(sizeof *node, level);
    builder->failed |= node == NULL;
    for (int32_t i = 0; i < 8; i++) {
        if (node == NULL) {
            sdf_node_release(children[i]);
            continue;
        }
        node->children[i] = children[i];
        add_child(node, i, sdf_child_corner(corner, level, i));
    }
    return node;
}

// NOLINTNEXTLINE(misc-no-recursion): at most SDF_MAX_LEVEL deep
static SdfNode* build_node(Builder* builder, SdfNode* old, int32_t level, I4 corner) {
    const SdfSource* source = builder->source;
    I4 last = corner + (BRICK_CELLS << level) + (APRON - 1);
    bool reached = source != NULL ? mask_bits((last < source->low) | (corner - APRON > source->high)) == 0
                                  : sdf_node_is_mixed(old) && old->bare;
    if (!reached || builder->failed) return sdf_node_retain(old);
    if (level == 0) return build_brick(builder, old, corner);
    SdfNode* children[8];
    for (int32_t i = 0; i < 8; i++) {
        children[i] = build_node(builder, sdf_node_is_mixed(old) ? old->children[i] : old, level - 1,
                                 sdf_child_corner(corner, level, i));
    }
    return join_children(builder, children, level, corner);
}

// A root that is twice as wide about the same middle. It takes over the reference to the old one.
static SdfNode* widen(Builder* builder, SdfNode* root) {
    int32_t level = root->level + 1;
    SdfNode* children[8];
    for (int32_t i = 0; i < 8; i++) {
        SdfNode* inner[8] = {0};
        inner[7 - i] = sdf_node_retain(root->children[i]);
        children[i] = join_children(builder, inner, level - 1, sdf_child_corner(sdf_root_corner(level), level, i));
    }
    sdf_node_release(root);
    return join_children(builder, children, level, sdf_root_corner(level));
}

SdfNode* sdf_widened(SdfNode* root, int32_t level, bool* failed) {
    Builder builder = {0};
    sdf_node_retain(root);
    while (root != NULL && root->level < level) root = widen(&builder, root);
    *failed |= builder.failed;
    return root;
}

// Takes over the reference to `old`.
static cn_Result finish(Builder* builder, SdfNode* old, int32_t level, SdfFrame frame, Shape** shape) {
    builder->old = old;
    builder->mesher = sdf_mesher_create();
    builder->failed |= builder->mesher == NULL;
    SdfNode* root = build_node(builder, old, level, sdf_root_corner(level));
    memory_free(builder->mesher);
    sdf_node_release(old);
    if (!builder->failed) return sdf_publish(root, frame, shape);
    sdf_node_release(root);
    return CN_OUT_OF_MEMORY;
}

cn_Result sdf_build(SdfNode* old, const SdfSource* source, SdfFrame frame, Shape** shape) {
    int32_t level = old != NULL ? old->level : 1;
    while (mask_bits((source->low <= sdf_root_corner(level)) | (source->high >= -sdf_root_corner(level))) & 7) {
        if (++level > SDF_MAX_LEVEL) return refuse_shape();
    }
    Builder builder = {.source = source};
    old = sdf_widened(old, level, &builder.failed);
    return finish(&builder, old, level, frame, shape);
}

cn_Result sdf_build_surface(SdfNode* bare, SdfFrame frame, Shape** shape) {
    return finish(&(Builder){0}, sdf_node_retain(bare), bare->level, frame, shape);
}
