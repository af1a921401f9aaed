// The records of edited shapes. Each holds what differs from an earlier version, or from nothing.
#define CN_OPTIMIZE_FOR_SIZE

#include "shapes/edits/voxels.h"
#include "state/shape_records.h"

_Static_assert(sizeof(SampleEdit) == 8 && sizeof(CellRun) == 8, "the stored form is fixed");

uint32_t edit_stored_number(const Shape* shape) {
    if (shape->surface != NULL) return shape->surface->unedited != NULL ? STORED_EDITED_FIELD : 0;
    if (shape->compound == NULL || !compound_is_paged(shape->compound)) return 0;
    return shape_is_voxels(shape) ? STORED_VOXELS : STORED_EDITED_COMPOUND;
}

const Shape* edit_earlier(const Shape* shape, const Shape* since) {
    if (edit_stored_number(shape) == 0) return NULL;
    if (shape->surface != NULL)
        return since != NULL && fields_are_versions(since, shape) ? since : shape->surface->unedited;
    if (since == NULL || !compounds_are_versions(since, shape)) return NULL;
    return since->compound->pages.pitch == 0 || since->compound->pages.pitch == shape->compound->pages.pitch ? since
                                                                                                             : NULL;
}

static void put_sample(void* writer, SampleEdit edit) {
    writer_append(writer, &edit, sizeof edit);
}

static void add_run(void* runs, uint32_t place, uint8_t value) {
    cell_runs_add(runs, place, value);
}

static void put_leaf_change(void* writer, const Twig* before, const Twig* after) {
    const Page* page = (const Page*)(after != NULL ? after : before);
    writer_append(writer, (int32_t[]){page->first, after != NULL}, 2 * sizeof(int32_t));
    if (after != NULL) leaf_write(writer, page->leaves);
}

void edit_compare_leaves(Writer* writer, const Shape* shape, const Shape* earlier, TrieVisitor* visit, void* context) {
    const Shape* paged = earlier != NULL ? compound_paged(earlier) : NULL;
    writer->failed |= earlier != NULL && paged == NULL;
    trie_compare(paged != NULL ? paged->compound->pages.by_number : NULL, shape->compound->pages.by_number, visit,
                 context);
}

void edit_write(Writer* writer, const Shape* shape, const Shape* earlier) {
    writer_append(writer, &(uint32_t){earlier != NULL}, sizeof(uint32_t));
    if (earlier != NULL) writer_append(writer, &earlier->content_hash, sizeof earlier->content_hash);
    if (shape->surface != NULL) {
        field_compare(earlier, shape, put_sample, writer);
        return;
    }
    const Pages* pages = &shape->compound->pages;
    if (earlier == NULL) {
        writer_append(writer, &shape->centroid, sizeof shape->centroid);
        writer_append(writer, &pages->pitch, sizeof pages->pitch);
        if (shape_is_voxels(shape)) writer_append(writer, pages->cells, sizeof pages->cells);
        if (!shape_is_voxels(shape)) writer_append(writer, &pages->family, sizeof pages->family);
    }
    if (shape_is_voxels(shape)) {
        CellRuns runs = {0};
        voxels_compare(earlier, shape, add_run, &runs);
        writer->failed |= runs.failed;
        writer_append(writer, runs.list.data, (uint64_t)runs.list.count * sizeof(CellRun));
        allocator_release(&runs.allocator);
    } else {
        writer_append(writer, (int32_t[]){pages->next_leaf, pages->next_child}, 2 * sizeof(int32_t));
        edit_compare_leaves(writer, shape, earlier, put_leaf_change, writer);
    }
}

static cn_Result read_samples(Reader* reader, Shape* earlier, Shape** shape) {
    if (earlier == NULL || !field_is_editable(earlier)) return data_corrupt("an edit is not of a height field");
    int32_t count = (int32_t)(reader->left / sizeof(SampleEdit));
    SampleEdit* edits = memory_allocate(count * sizeof *edits);
    if (edits == NULL) return CN_OUT_OF_MEMORY;
    bool valid = true;
    for (int32_t i = 0; valid && i < count; i++) {
        edits[i].vertex = record_word(reader);
        valid = edits[i].vertex < (uint32_t)earlier->surface->data.vertex_count &&
                record_floats(reader, &edits[i].y, 1, CN_MAX_SIZE);
    }
    cn_Result result = valid ? field_edited(earlier, edits, count, shape) : CN_INVALID_ARGUMENT;
    memory_free(edits);
    return result;
}

static bool run_is_valid(const Pages* grid, CellRun run) {
    bool valid = run.place % CHUNK_CELLS + run.length <= CHUNK_CELLS && run.length > 0;
    for (uint32_t i = 0; valid && i < run.length; i++) {
        int32_t at[3];
        grid_cell(grid, run.place + i, at);
        valid = grid_has(grid, at) && (i > 0 || grid_place(grid, at) == run.place);
    }
    return valid;
}

static cn_Result read_runs(Reader* reader, const Pages* grid, Vec3 centroid, Shape** shape) {
    CellRuns runs = {0};
    int32_t count = (int32_t)(reader->left / sizeof(CellRun));
    if (!array_reserve(&runs.allocator, runs.list, count)) return CN_OUT_OF_MEMORY;
    for (int32_t i = 0; i < count; i++) {
        reader_copy(reader, &runs.list.data[array_append(runs.list)], sizeof(CellRun));
        if (run_is_valid(grid, runs.list.data[i])) continue;
        allocator_release(&runs.allocator);
        return data_corrupt("voxels lie outside their grid");
    }
    return voxels_edited(grid, centroid, &runs, shape);
}

static cn_Result read_leaves(ShapeRecord* record, Pages pages, Vec3 centroid, Shape** shape) {
    Reader* reader = &record->definition;
    Pages earlier = pages;
    pages.next_leaf = (int32_t)record_word(reader);
    pages.next_child = (int32_t)record_word(reader);
    LeafEdits edits = {0};
    cn_Result result = CN_OK;
    for (int32_t last = NONE; result == CN_OK && reader->left > 0;) {
        int32_t number = (int32_t)record_word(reader);
        bool adds = record_word(reader) != 0;
        Leaf leaf;
        if (number <= last || reader->overrun) result = CN_INVALID_ARGUMENT;
        if (result == CN_OK && adds) result = record_read_leaf(record, INT32_MAX - 1, &leaf);
        if (result != CN_OK) break;
        last = number;
        if (pages_find_leaf(&earlier, number) != NULL) leaf_edits_remove(&edits, &earlier, number);
        if (adds) leaf_edits_add(&edits, &earlier, number, &leaf);
    }
    Shape* made = NULL;
    result = leaf_edits_finish(&edits, pages, centroid, result, &made);
    if (result != CN_OK) return result;
    // Later edits number their leaves and children from these.
    if (pages.next_child > 0 && compound_nth(made->compound, made->compound->leaf_count - 1) < pages.next_leaf) {
        *shape = made;
        return CN_OK;
    }
    cn_shape_release(made);
    return CN_INVALID_ARGUMENT;
}

cn_Result record_read_edit(ShapeRecord* record, uint32_t kind, Shape** shape) {
    Reader* reader = &record->definition;
    bool has_earlier = record_word(reader) != 0;
    Shape* earlier = has_earlier ? record_part(record) : NULL;
    if (kind == STORED_EDITED_FIELD) return read_samples(reader, earlier, shape);
    Pages pages = {0};
    Vec3 centroid;
    if (has_earlier) {
        if (earlier == NULL || earlier->compound == NULL || shape_is_voxels(earlier) != (kind == STORED_VOXELS))
            return data_corrupt("an edit is of a shape of another kind");
        const Shape* paged = compound_paged(earlier);
        if (paged == NULL) return CN_OUT_OF_MEMORY;
        pages = paged->compound->pages;
        centroid = paged->centroid;
    } else if (!record_floats(reader, &centroid, 3, MAX_OFFSET) ||
               !record_floats(reader, &pages.pitch, 1, CN_MAX_SIZE) || pages.pitch <= 0) {
        return CN_INVALID_ARGUMENT;
    } else if (kind == STORED_VOXELS) {
        uint32_t cells[3];
        reader_copy(reader, cells, sizeof cells);
        if (!grid_is_valid(cells, pages.pitch)) return CN_INVALID_ARGUMENT;
        pages = grid_pages(cells, pages.pitch);
    } else {
        reader_copy(reader, &pages.family, sizeof pages.family);
    }
    return kind == STORED_VOXELS ? read_runs(reader, &pages, centroid, shape)
                                 : read_leaves(record, pages, centroid, shape);
}
