#include "world/particles/particles.h"

// In spacings, and in steps at its present speed: how far ahead a particle's body reaches. A splash speeds up.
// Test: physics/particle-contacts "does not leak".
#define LOOKOUT_SPACINGS 2.0F
#define LOOKOUT_STEPS 1.5F

// The cells along each side of the grid that says roughly where particles are. A row of them is one word.
#define OCCUPANCY_SIDE 32

void particles_cut(Particles* particles, cn_Particles* data, bool grains) {
    particles->data = data;
    particles->loads = (CarriedLoad*)(data + 1);
    particles->records = (char*)(particles->loads + PARTICLE_LOAD_COUNT);
    particles->stride = grains ? sizeof(StoredGrain) : sizeof(StoredParticle);
    particles->spacing = grains ? data->grains.spacing : data->liquid.spacing;
    particles->density = grains ? data->grains.density : data->liquid.density;
    particles->lifetime = grains ? data->grains.lifetime : data->liquid.lifetime;
    particles->max_count = grains ? data->grains.max_count : data->liquid.max_count;
    particles->grains = grains;
}

bool particles_of_part(const World* world, const GamePart* part, Particles* particles) {
    int32_t slot = part_is_particles(part) ? id_map_find(&world->bodies.ids, part->head.hosts[0]) : NONE;
    if (slot == NONE || !body_is_deformable(world, slot) || !body_is_dynamic(world, slot) ||
        !id_range_has(part->head.bodies, part->head.hosts[0]))
        return false;
    particles_cut(particles, part_store_data(&world->parts, part), part->head.kind == CN_PART_GRAINS);
    particles->part = (GamePart*)part;
    particles->slot = slot;
    return true;
}

bool particles_of_body(const World* world, int32_t slot, Particles* particles) {
    for (const GamePart* part = NULL; (part = body_next_hosted_part(world, slot, part)) != NULL;) {
        if (part_is_particles(part)) return particles_of_part(world, part, particles);
    }
    return false;
}

void particles_fit_box(const Particles* particles) {
    cn_Particles* data = particles->data;
    Box box = data->count == 0 ? (Box){f4(0), f4(0)} : EMPTY_BOX;
    float squared = 0;
    for (int32_t i = 0; i < (int32_t)data->count; i++) {
        const StoredParticle* particle = particle_at(particles, i);
        F4 position = f4_load(&particle->position);
        box = box_union(box, (Box){position, position});
        squared = max_f(squared, vec3_length_squared(particle->velocity));
    }
    data->low = vec3_from_row(box.low);
    data->high = vec3_from_row(box.high);
    data->speed = sqrtf(squared);
}

float particles_lookout(const World* world, const Particles* particles) {
    return LOOKOUT_SPACINGS * particles->spacing + LOOKOUT_STEPS * particles->data->speed * world->dt;
}

typedef struct Occupancy {
    F4 low, scale;
    uint32_t rows[OCCUPANCY_SIDE][OCCUPANCY_SIDE];
} Occupancy;

INLINE I4 cell_of(const Occupancy* grid, F4 place) {
    return __builtin_convertvector(
        f4_clamp(f4_finite((place - grid->low) * grid->scale), f4(0), f4(OCCUPANCY_SIDE - 1)), I4);
}

static void occupy(Occupancy* grid, const Particles* particles) {
    grid->low = row_from_vec3(particles->data->low);
    grid->scale = OCCUPANCY_SIDE / (row_from_vec3(particles->data->high) - grid->low + particles->spacing);
    memset(grid->rows, 0, sizeof grid->rows);
    for (int32_t i = 0; i < (int32_t)particles->data->count; i++) {
        I4 cell = cell_of(grid, f4_load(&particle_at(particles, i)->position));
        grid->rows[cell[0]][cell[1]] |= 1U << cell[2];
    }
}

static bool is_occupied(const Occupancy* grid, Box box) {
    I4 low = cell_of(grid, box.low);
    I4 high = cell_of(grid, box.high);
    uint32_t found = 0;
    for (int32_t x = low[0]; x <= high[0]; x++) {
        for (int32_t y = low[1]; y <= high[1]; y++) found |= grid->rows[x][y];
    }
    return (found >> low[2] << low[2] << (OCCUPANCY_SIDE - 1 - high[2])) != 0;
}

void particles_find_apart(World* world, const Particles* particles) {
    Occupancy grid;
    bool made = false;
    Position back = vec3d_scale(world->bodies.placements.data[particles->slot].center, -1);
    Vec3 travel = world->bodies.placements.data[particles->slot].travel;
    for (int32_t edge = world->bodies.records.data[particles->slot].first_edge; edge != NONE;
         edge = edge_next(world, edge)) {
        Pair* pair = &world->graph.pairs.data[pair_of_edge(edge)];
        int32_t other = edge_other(world, edge);
        if (pair->kind != PAIR_DEFORMABLE || pair->active_index == NONE || pair->apart ||
            !body_is_dynamic(world, other))
            continue;
        if (!made) occupy(&grid, particles);
        made = true;
        Box box = box_swept(box_placed(world->broad_phase.proxies.data[other].box, back), -row_from_vec3(travel));
        pair->apart = !is_occupied(&grid, box_padded(box, particles_lookout(world, particles)));
    }
}
