// A mesh's tree in saved data. Every node comes after its parent, so there can be no cycle.
#include "state/shape_records.h"

typedef int32_t Links[LANES];

void mesh_tree_write(Writer* writer, const PackedNode* nodes) {
    for (int32_t i = 0, last = 0; i <= last; i++) {
        Links links;
        for (int32_t lane = 0; lane < LANES; lane++) {
            links[lane] = nodes[i].low.x[lane] <= nodes[i].high.x[lane] ? nodes[i].children[lane] : NO_LINK;
            if (links[lane] > last) last = links[lane];
        }
        writer_append(writer, links, sizeof links);
    }
}

// `levels` is by node and `taken` by slot, and both start as zeros.
static bool links_make_a_tree(const PackedNode* nodes, int32_t count, int32_t slots, uint8_t* levels, uint8_t* taken) {
    int32_t found = 0;
    levels[0] = 1;
    for (int32_t i = 0; i < count; i++) {
        if (levels[i] == 0 || levels[i] > PACKED_MAX_HEIGHT || nodes[i].children[0] == NO_LINK) return false;
        for (int32_t lane = 0; lane < LANES; lane++) {
            int32_t link = nodes[i].children[lane];
            if (link > 0) {
                if (link >= count || levels[link] != 0) return false;
                levels[link] = levels[i] + 1;
            }
            for (int32_t k = 0; link < 0 && k <= (~link & 3); k++, found++) {
                int32_t slot = (~link >> 2) + k;
                if (slot >= slots || taken[slot]++ != 0) return false;
            }
        }
    }
    return found == slots;
}

static Box box_of_link(const SurfaceData* data, int32_t link) {
    Box box = EMPTY_BOX;
    for (int32_t lane = 0; link > 0 && lane < LANES; lane++) {
        const PackedNode* node = &data->nodes[link];
        box = box_union(
            box, (Box){row_from_vec3(wide3_lane(&node->low, lane)), row_from_vec3(wide3_lane(&node->high, lane))});
    }
    for (int32_t k = 0; link < 0 && k <= (~link & 3); k++) {
        const uint32_t* corners = data->triangles[(~link >> 2) + k].corners;
        box = box_union(box,
                        corner_box(data->vertices[corners[0]], data->vertices[corners[1]], data->vertices[corners[2]]));
    }
    return box;
}

cn_Result mesh_tree_read(Reader* reader, SurfaceData* data) {
    int32_t count = (int32_t)(reader->left / sizeof(Links));
    if (count == 0 || count > data->slot_count) return data_corrupt("a mesh's tree is broken");
    size_t mark_count = (size_t)count + (size_t)data->slot_count;
    data->nodes = memory_allocate((size_t)count * sizeof *data->nodes);
    uint8_t* marks = data->nodes != NULL ? memory_allocate(mark_count) : NULL;
    if (marks == NULL) return CN_OUT_OF_MEMORY;
    memset(marks, 0, mark_count);
    for (int32_t i = 0; i < count; i++) reader_copy(reader, data->nodes[i].children, sizeof(Links));
    bool is_tree = links_make_a_tree(data->nodes, count, data->slot_count, marks, marks + count);
    memory_free(marks);
    if (!is_tree) return data_corrupt("a mesh's tree is broken");
    for (int32_t i = count - 1; i >= 0; i--) {
        for (int32_t lane = 0; lane < LANES; lane++) {
            int32_t link = data->nodes[i].children[lane];
            Box box = box_of_link(data, link);
            packed_node_set(&data->nodes[i], lane, link == NO_LINK ? NONE : link, &box);
        }
    }
    return CN_OK;
}
