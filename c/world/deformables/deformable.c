#include "world/deformables/deformable.h"
#include "world/particles/particles.h"

// A share of the spacing. A soft body's surface stands off its points by this much, which is too little to see. With
// none, rounding would put a point behind a mesh that it rests on.
// Test: physics/deformable-contacts "rests on".
#define SOLID_SKIN 0.004F

// A share of the spacing. Contacts are found again once a point has moved this far. With more, each point would have
// many; with less, they would be found in every micro-step.
// Benchmark: cloth-draped.
#define MARGIN_SHARE 0.25F

// In steps at its present speed: how far ahead a deformable's box reaches, which allows for a whip that speeds up.
// Test: physics/deformable-contacts "a whip".
#define REACH_STEPS 2.0F

static uint64_t bit_bytes(uint32_t count) {
    return ((uint64_t)count + 63) / 64 * 8;
}

uint64_t deformable_size(const cn_Deformable* data, DeformableKind kind) {
    bool dents = kind == DEFORMABLE_SOLID && data->soft_body.yield_stress > 0;
    return sizeof *data + (uint64_t)data->point_count * sizeof(cn_DeformablePoint) +
           (uint64_t)carried_load_count(data) * sizeof(CarriedLoad) + POINT_LOAD_COUNT * sizeof(PointLoad) +
           bit_bytes(data->point_count) + bit_bytes(data->element_count) +
           (dents ? ((uint64_t)data->element_count + 3) / LANES * sizeof(WideSym3) : 0);
}

void deformable_cut(Deformable* deformable, cn_Deformable* data, DeformableKind kind) {
    deformable->data = data;
    deformable->points = (cn_DeformablePoint*)(data + 1);
    deformable->loads = (CarriedLoad*)(deformable->points + data->point_count);
    deformable->applied = (PointLoad*)(deformable->loads + carried_load_count(data));
    deformable->buried = (uint32_t*)(deformable->applied + POINT_LOAD_COUNT);
    deformable->broken = deformable->buried + bit_bytes(data->point_count) / 4;
    bool dents = kind == DEFORMABLE_SOLID && data->soft_body.yield_stress > 0;
    deformable->metrics = dents ? (float*)(deformable->broken + bit_bytes(data->element_count) / 4) : NULL;
}

bool deformable_or_copy_of_part(const World* world, const GamePart* part, Deformable* deformable) {
    int32_t slot = part_is_deformable(part) ? id_map_find(&world->bodies.ids, part->head.hosts[0]) : NONE;
    if (slot == NONE || !body_is_deformable(world, slot)) return false;
    const RestMesh* mesh = world->bodies.shapes.data[slot]->rest_mesh;
    cn_Deformable* data = part_store_data(&world->parts, part);
    if (mesh->kind != part->head.kind - CN_PART_ROPE || (uint32_t)mesh->points.count != data->point_count ||
        (uint32_t)mesh->element_count != data->element_count || (uint32_t)mesh->vertices.count != data->vertex_count ||
        (uint32_t)mesh->triangles.count != data->triangle_count)
        return false;
    deformable_cut(deformable, data, mesh->kind);
    deformable->mesh = mesh;
    deformable->slot = slot;
    return true;
}

bool deformable_or_copy_of_body(const World* world, int32_t slot, Deformable* deformable) {
    for (const GamePart* part = NULL; (part = body_next_hosted_part(world, slot, part)) != NULL;) {
        if (part_is_deformable(part)) return deformable_or_copy_of_part(world, part, deformable);
    }
    return false;
}

bool deformable_of_part(const World* world, const GamePart* part, Deformable* deformable) {
    return deformable_or_copy_of_part(world, part, deformable) && body_is_dynamic(world, deformable->slot);
}

bool deformable_of_body(const World* world, int32_t slot, Deformable* deformable) {
    return body_is_dynamic(world, slot) && deformable_or_copy_of_body(world, slot, deformable);
}

void deformable_break(const Deformable* deformable, int32_t element) {
    deformable->data->broken_count += !bit_is_set(deformable->broken, element);
    bit_set(deformable->broken, element);
}

void deformable_fit_box(const Deformable* deformable) {
    cn_Deformable* data = deformable->data;
    data->low = data->high = deformable->points->position;
    for (uint32_t i = 1; i < data->point_count; i++) {
        data->low = vec3_min(data->low, deformable->points[i].position);
        data->high = vec3_max(data->high, deformable->points[i].position);
    }
}

float deformable_spacing(const Deformable* deformable) {
    const RestMesh* mesh = deformable->mesh;
    return mesh->kind == DEFORMABLE_ROPE ? deformable->data->paid_out / (float)mesh->element_count : mesh->spacing;
}

float deformable_radius(const Deformable* deformable) {
    DeformableKind kind = deformable->mesh->kind;
    return kind == DEFORMABLE_ROPE    ? deformable->data->rope.radius
           : kind == DEFORMABLE_CLOTH ? 0.5F * deformable->data->cloth.thickness
                                      : SOLID_SKIN * deformable->mesh->spacing;
}

float deformable_margin(const Deformable* deformable) {
    float radius = deformable_radius(deformable);
    float margin = MARGIN_SHARE * deformable_spacing(deformable);
    // A segment slides along the plane of its contact, which soon leaves a post.
    return deformable->mesh->kind == DEFORMABLE_ROPE ? min_f(radius, 2 * margin) : margin;
}

Box deformable_reach(const World* world, int32_t slot) {
    Deformable deformable;
    Particles particles;
    if (particles_of_body(world, slot, &particles))
        return box_padded((Box){row_from_vec3(particles.data->low), row_from_vec3(particles.data->high)},
                          particles_lookout(world, &particles));
    if (!deformable_or_copy_of_body(world, slot, &deformable)) {
        float radius = world->bodies.shapes.data[slot]->core_radius;
        return box_padded((Box){f4(0), f4(0)}, radius);
    }
    const cn_Deformable* data = deformable.data;
    return box_padded((Box){row_from_vec3(data->low), row_from_vec3(data->high)},
                      deformable_radius(&deformable) + deformable_margin(&deformable) +
                          REACH_STEPS * data->speed * world->dt);
}

float deformable_outer_radius(const World* world, int32_t slot) {
    Box box = deformable_reach(world, slot);
    return vec3_length(vec3_from_row(f4_max(f4_abs(box.low), f4_abs(box.high))));
}

ActiveDeformable* deformable_find_active(const World* world, int32_t slot) {
    const Body* bodies = world->bodies.records.data;
    for (int32_t low = 0, high = world->work.deformables.active.count; low < high;) {
        int32_t middle = low + (high - low) / 2;
        ActiveDeformable* active = &world->work.deformables.active.data[middle];
        if (active->slot == slot) return active;
        if (bodies[active->slot].id < bodies[slot].id) low = middle + 1;
        if (bodies[active->slot].id >= bodies[slot].id) high = middle;
    }
    return NULL;
}

const GamePart* body_next_pin(const World* world, int32_t slot, const GamePart* pin) {
    while ((pin = body_next_hosted_part(world, slot, pin)) != NULL) {
        if (pin->head.kind == CN_PART_PIN && pin->head.enabled) break;
    }
    return pin;
}

int32_t pin_other_body(const World* world, const GamePart* pin, int32_t slot) {
    cn_BodyId other = pin->head.hosts[pin->head.hosts[0] == world->bodies.records.data[slot].id];
    return other == 0 ? NONE : id_map_find(&world->bodies.ids, other);
}

bool body_meets_deformable(const World* world, int32_t slot) {
    if (world->work.deformables.active.count == 0) return false;
    for (int32_t edge = world->bodies.records.data[slot].first_edge; edge != NONE; edge = edge_next(world, edge)) {
        if (pair_is_near_deformable(&world->graph.pairs.data[pair_of_edge(edge)])) return true;
    }
    return body_next_pin(world, slot, NULL) != NULL;
}
