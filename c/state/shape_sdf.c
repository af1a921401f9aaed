// The record of a distance field: its samples, in the order of its octree. The surface is made again from them. An
// edit may be stored as the nodes that differ from an earlier version's.
#define CN_OPTIMIZE_FOR_SIZE

#include "shapes/sdf/building.h"
#include "state/shape_records.h"

typedef enum StoredNode {
    STORED_EMPTY,
    STORED_FULL,
    STORED_MIXED,
    STORED_SAME
} StoredNode;

// A brick's high faces belong to its neighbours, so it is stored as rows without them.
#define ROW_BYTES (BRICK_CELLS * sizeof(int16_t))

static int32_t row_start(int32_t row) {
    return BRICK_SIDE * (row % BRICK_CELLS + BRICK_SIDE * (row / BRICK_CELLS));
}

static SdfNode* child_of(const SdfNode* node, int32_t child) {
    return sdf_node_is_mixed(node) ? node->children[child] : NULL;
}

// NOLINTNEXTLINE(misc-no-recursion): at most SDF_MAX_LEVEL deep
static void write_node(Writer* writer, const SdfNode* node, const SdfNode* earlier) {
    uint32_t tag = node == NULL ? STORED_EMPTY : node == SDF_FULL ? STORED_FULL : STORED_MIXED;
    if (tag == STORED_MIXED && sdf_node_is_mixed(earlier) && earlier->hash == node->hash) tag = STORED_SAME;
    writer_append(writer, &tag, sizeof tag);
    if (tag != STORED_MIXED) return;
    for (int32_t i = 0; node->level > 0 && i < 8; i++) write_node(writer, node->children[i], child_of(earlier, i));
    for (int32_t row = 0; node->level == 0 && row < BRICK_CELLS * BRICK_CELLS; row++)
        writer_append(writer, ((const SdfBrick*)node)->samples + row_start(row), ROW_BYTES);
}

const Shape* sdf_earlier(const Shape* shape, const Shape* since) {
    return since != NULL && sdfs_are_versions(since, shape) && since->sdf->root->level == shape->sdf->root->level &&
                   since->content_hash != shape->content_hash
               ? since
               : NULL;
}

void sdf_write(Writer* writer, const Shape* shape, const Shape* earlier) {
    const Sdf* sdf = shape->sdf;
    writer_append(writer, &(uint32_t){earlier != NULL}, sizeof(uint32_t));
    if (earlier != NULL) writer_append(writer, &earlier->content_hash, sizeof earlier->content_hash);
    writer_append(writer, &sdf->cell, sizeof sdf->cell);
    writer_append(writer, &sdf->origin, sizeof sdf->origin);
    writer_append(writer, &shape->centroid, sizeof shape->centroid);
    writer_append(writer, &sdf->root->level, sizeof sdf->root->level);
    write_node(writer, sdf->root, earlier != NULL ? earlier->sdf->root : NULL);
}

// NOLINTNEXTLINE(misc-no-recursion): at most SDF_MAX_LEVEL deep
static cn_Result read_node(Reader* reader, int32_t level, SdfNode* earlier, SdfNode** node) {
    uint32_t tag = record_word(reader);
    if (tag > STORED_SAME || (tag == STORED_SAME && !sdf_node_is_mixed(earlier)) || reader->overrun)
        return data_corrupt("a distance field's tree is broken");
    *node = tag == STORED_FULL ? SDF_FULL : tag == STORED_SAME ? sdf_node_retain(earlier) : NULL;
    if (tag != STORED_MIXED) return CN_OK;
    *node = sdf_node_create(level == 0 ? sizeof(SdfBrick) : sizeof(SdfNode), level);
    if (*node == NULL) return CN_OUT_OF_MEMORY;
    (*node)->bare = true;
    cn_Result result = CN_OK;
    for (int32_t i = 0; level > 0 && i < 8 && result == CN_OK; i++)
        result = read_node(reader, level - 1, child_of(earlier, i), &(*node)->children[i]);
    for (int32_t row = 0; level == 0 && row < BRICK_CELLS * BRICK_CELLS && result == CN_OK; row++) {
        int16_t* samples = ((SdfBrick*)*node)->samples + row_start(row);
        reader_copy(reader, samples, ROW_BYTES);
        for (int32_t i = 0; i < BRICK_CELLS; i++) {
            if (samples[i] < -SDF_FAR || samples[i] > SDF_FAR) result = CN_INVALID_ARGUMENT;
        }
    }
    return result;
}

cn_Result record_read_sdf(ShapeRecord* record, Shape** shape) {
    Reader* reader = &record->definition;
    bool is_edit = record_word(reader) != 0;
    const Shape* earlier = is_edit ? record_part(record) : NULL;
    if (is_edit && (earlier == NULL || earlier->sdf == NULL)) return data_corrupt("an edit is not of a distance field");
    float cell;
    Vec3 origin;
    Vec3 centroid;
    if (!record_floats(reader, &cell, 1, CN_MAX_SIZE) || cell < CN_MIN_SIZE ||
        !record_floats(reader, &origin, 3, MAX_OFFSET) || !record_floats(reader, &centroid, 3, MAX_OFFSET))
        return CN_INVALID_ARGUMENT;
    uint32_t level = record_word(reader);
    if (level < 1 || level > SDF_MAX_LEVEL || (is_edit && (int32_t)level != earlier->sdf->root->level))
        return CN_INVALID_ARGUMENT;
    SdfNode* bare = NULL;
    cn_Result result = read_node(reader, (int32_t)level, is_edit ? earlier->sdf->root : NULL, &bare);
    if (result == CN_OK)
        result = sdf_node_is_mixed(bare) ? sdf_build_surface(bare, (SdfFrame){cell, origin, &centroid}, shape)
                                         : CN_DEGENERATE_SHAPE;
    sdf_node_release(bare);
    return result == CN_DEGENERATE_SHAPE ? data_corrupt("a distance field has no volume") : result;
}
