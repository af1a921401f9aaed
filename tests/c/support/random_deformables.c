#include "random_deformables.h"

#include "harness.h"

#define MOST_PARTS 128
#define MOST_PINNED 3

// An octahedron. Its first four triangles make an open tent.
static const Vec3 CORNERS[6] = {{0, 1, 0}, {1, 0, 0}, {0, 0, -1}, {-1, 0, 0}, {0, 0, 1}, {0, -1, 0}};
static const uint32_t FACES[8][3] = {{0, 1, 2}, {0, 2, 3}, {0, 3, 4}, {0, 4, 1},
                                     {5, 2, 1}, {5, 3, 2}, {5, 4, 3}, {5, 1, 4}};

static uint32_t add_mesh(Random* random, void* def, size_t def_size, uint32_t triangle_count) {
    Vec3* vertices = (Vec3*)((char*)def + def_size);
    for (int32_t i = 0; i < COUNT_OF(CORNERS); i++)
        vertices[i] = vec3_scale(CORNERS[i], (float)random_between(random, 0.3, 0.5));
    memcpy(vertices + COUNT_OF(CORNERS), FACES, triangle_count * sizeof *FACES);
    return (uint32_t)(def_size + sizeof CORNERS + triangle_count * sizeof *FACES);
}

static float sometimes(Random* random, double low, double high) {
    return random_chance(random, 0.3) ? (float)random_scale(random, low, high) : 0;
}

static uint32_t rope_def(Random* random, cn_Position place, cn_RopeDef* def) {
    def->point_count = 2 + (uint32_t)random_below(random, 2);
    def->segments = 1 + (uint32_t)random_below(random, 9);
    def->options.break_tension = sometimes(random, 1, 100);
    if (random_chance(random, 0.5)) def->options.length = 2;
    cn_Position* points = (cn_Position*)(def + 1);
    for (uint32_t i = 0; i < def->point_count; i++) points[i] = vec3d_add(place, random_in_cube(random));
    return sizeof *def + def->point_count * sizeof *points;
}

static uint32_t cloth_def(Random* random, cn_Position place, cn_ClothDef* def) {
    def->position = place;
    def->rotation = random_quat(random);
    def->vertex_count = COUNT_OF(CORNERS);
    def->triangle_count = random_chance(random, 0.5) ? 4 : 8;
    def->options.tear_tension = sometimes(random, 1, 100);
    def->options.pressure = sometimes(random, 1, 100);
    def->options.self_collision = random_chance(random, 0.5);
    return add_mesh(random, def, sizeof *def, def->triangle_count);
}

static uint32_t soft_body_def(Random* random, cn_Position place, cn_SoftBodyDef* def) {
    def->position = place;
    def->rotation = random_quat(random);
    def->vertex_count = COUNT_OF(CORNERS);
    def->triangle_count = COUNT_OF(FACES);
    def->options.cell = 0.45F;
    def->options.yield_stress = sometimes(random, 100, 1e4);
    return add_mesh(random, def, sizeof *def, def->triangle_count);
}

static cn_PartInfo pick_deformable(Random* random, const cn_World* world) {
    cn_PartId ids[MOST_PARTS];
    uint32_t count = cn_world_parts(world, ids, MOST_PARTS);
    cn_PartInfo chosen = {0};
    for (uint32_t i = 0; i < count && i < MOST_PARTS; i++) {
        cn_PartInfo info;
        REQUIRE(cn_part_info(world, ids[i], &info) == CN_OK);
        if (in_range(info.kind, CN_PART_ROPE, CN_PART_SOFT_BODY) && (chosen.data == NULL || random_chance(random, 0.4)))
            chosen = info;
    }
    return chosen;
}

static uint32_t pin_def(Random* random, const cn_World* world, cn_BodyId other, cn_PinDef* def) {
    cn_PartInfo held = pick_deformable(random, world);
    cn_BodyId tied = pick_deformable(random, world).hosts[0];
    def->deformable = held.hosts[0];
    def->body = random_chance(random, 0.3) ? 0 : tied != def->deformable && random_chance(random, 0.4) ? tied : other;
    def->clamp = held.kind == CN_PART_ROPE && def->body != tied && random_chance(random, 0.5);
    if (!def->clamp) {
        def->count = 1 + (uint32_t)random_below(random, MOST_PINNED);
        def->distance = sometimes(random, 0.01, 1);
        def->max_force = sometimes(random, 1, 100);
    }
    uint32_t* indices = (uint32_t*)(def + 1);
    int32_t points = held.data == NULL ? 1 : (int32_t)((const cn_Deformable*)held.data)->count;
    for (uint32_t i = 0; i < def->count; i++) indices[i] = (uint32_t)random_below(random, points > 0 ? points : 1);
    return sizeof *def + def->count * sizeof *indices;
}

uint32_t deformable_def(Random* random, const cn_World* world, uint32_t kind, cn_Position place, cn_BodyId other,
                        DeformableBytes* bytes) {
    (cn_part_defaults)(world, kind, bytes);
    return kind == CN_PART_ROPE    ? rope_def(random, place, &bytes->rope)
           : kind == CN_PART_CLOTH ? cloth_def(random, place, &bytes->cloth)
           : kind == CN_PART_PIN   ? pin_def(random, world, other, &bytes->pin)
                                   : soft_body_def(random, place, &bytes->soft_body);
}

static uint32_t scatter(Random* random, cn_Position place, uint32_t count, DeformableBytes* bytes) {
    count = count < MOST_GIVEN_POINTS ? count : MOST_GIVEN_POINTS;
    for (uint32_t i = 0; i < count; i++) bytes->positions[i] = vec3d_add_scaled(place, random_in_cube(random), 0.5);
    return count * sizeof(cn_Position);
}

uint32_t deformable_arguments(Random* random, const cn_PartInfo* info, uint32_t command, cn_Position place,
                              DeformableBytes* bytes) {
    if (info->kind == CN_PART_PIN)
        return scatter(random, vec3d(0, 0, 0), ((const cn_Pin*)info->data)->def.count, bytes);
    cn_Deformable data = *(const cn_Deformable*)info->data;
    if (command == CN_DEFORMABLE_COMMAND_SET_POSITIONS) return scatter(random, place, data.count, bytes);
    bytes->index = (uint32_t)random_below(random, 4);
    if (command == CN_DEFORMABLE_COMMAND_CUT) return sizeof bytes->index;
    float factor = (float)random_between(random, 0.7, 1.3);
    data.rope.length *= factor;
    data.cloth.mass_per_area *= factor;
    data.cloth.self_collision = factor > 1;
    data.soft_body.youngs_modulus *= factor;
    bool rope = info->kind == CN_PART_ROPE;
    bool cloth = info->kind == CN_PART_CLOTH;
    uint32_t size = rope ? sizeof data.rope : cloth ? sizeof data.cloth : sizeof data.soft_body;
    memcpy(bytes, rope ? (void*)&data.rope : cloth ? (void*)&data.cloth : &data.soft_body, size);
    return size;
}

cn_Result random_deformable(Random* random, cn_World* world, uint32_t kind, cn_Position place, cn_BodyId other) {
    DeformableBytes bytes;
    uint32_t size = deformable_def(random, world, kind, place, other, &bytes);
    return cn_part_create(world, kind, &bytes, size, &(cn_PartId){0});
}

cn_Result random_deformable_command(Random* random, cn_World* world, cn_PartId id, const cn_PartInfo* info) {
    DeformableBytes bytes;
    uint32_t command = info->kind == CN_PART_PIN ? 0 : (uint32_t)random_below(random, 3);
    uint32_t size = deformable_arguments(random, info, command, vec3d(0, 1, 0), &bytes);
    return cn_part_command(world, id, command, &bytes, size);
}
