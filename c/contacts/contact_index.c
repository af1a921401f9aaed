#include "contacts/contact_index.h"

int32_t index_add(const World* world, int32_t* root, uint64_t key, int32_t contact) {
    IndexLink* links = world->work.index_links.data;
    int32_t* first = index_link(world, root, key);
    links[contact].key = key;
    links[contact].sides[0] = links[contact].sides[1] = links[contact].alike = NONE;
    if (*first == NONE)
        *first = contact;
    else
        links[links[*first].last].alike = contact;
    links[*first].last = contact;
    return *first;
}

LeafIndex leaf_index_build(const World* world, int32_t pair) {
    LeafIndex index = {NONE, 0};
    for (int32_t i = world->graph.pairs.data[pair].contact; i != NONE; i = world->graph.contacts.data[i].next) {
        const Contact* contact = &world->graph.contacts.data[i];
        if (contact->order >= index.next_order) index.next_order = contact->order + 1;
        index_add(world, &index.root, sort_key((uint32_t)contact->leaf_a, (uint32_t)contact->leaf_b), i);
    }
    return index;
}
