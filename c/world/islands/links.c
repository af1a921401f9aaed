#include "world/islands/links.h"

int32_t pin_edge_after(const World* world, int32_t slot, const GamePart* pin) {
    pin = body_next_pin(world, slot, pin);
    if (pin == NULL) return NONE;
    return 2 * (int32_t)(pin - world->parts.list.data) + (pin->head.hosts[0] != world->bodies.records.data[slot].id);
}

static int32_t near_body(const World* world, int32_t edge) {
    return id_map_find(&world->bodies.ids, world->parts.list.data[edge >> 1].head.hosts[edge & 1]);
}

int32_t pin_edge_next(const World* world, int32_t edge) {
    return pin_edge_after(world, near_body(world, edge), &world->parts.list.data[edge >> 1]);
}

int32_t body_across_pin(const World* world, int32_t edge) {
    int32_t other = pin_other_body(world, &world->parts.list.data[edge >> 1], near_body(world, edge));
    return other != NONE && body_is_dynamic(world, other) && world->islands.of_body.data[other] != NONE ? other : NONE;
}
