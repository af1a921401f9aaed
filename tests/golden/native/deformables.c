// Ropes, cloth and soft bodies. Positions go into the digest.
#include "replay.h"

typedef union Draft {
    cn_RopeDef rope;
    cn_ClothDef cloth;
    cn_SoftBodyDef soft_body;
    uint32_t words[MAX_NUMBERS + sizeof(cn_ClothDef)];
} Draft;

static cn_Result add_rope(cn_World* world, const double* numbers) {
    Draft draft;
    cn_part_defaults(world, CN_PART_ROPE, &draft);
    draft.rope.segments = (uint32_t)numbers[0];
    memcpy(&draft.words[sizeof draft.rope / 4], numbers + 1, 2 * sizeof(cn_Position));
    return cn_part_create(world, CN_PART_ROPE, &draft, sizeof draft.rope + 2 * sizeof(cn_Position), &(cn_PartId){0});
}

// The defs of both kinds start alike.
static cn_Result add_from_mesh(cn_World* world, uint32_t kind, const Command* command) {
    const double* d = command->exact;
    Draft draft;
    cn_part_defaults(world, kind, &draft);
    draft.cloth.position = (cn_Position){d[1], d[2], d[3]};
    draft.cloth.vertex_count = (uint32_t)d[4];
    uint32_t first_index = 5 + 3 * draft.cloth.vertex_count;
    draft.cloth.triangle_count = (command->count - first_index) / 3;
    if (kind == CN_PART_CLOTH) {
        draft.cloth.options.self_collision = d[0] != 0;
    } else {
        draft.soft_body.options.cell = command->rounded[0];
        draft.soft_body.options.density = 100;
    }
    uint32_t size = (kind == CN_PART_CLOTH ? sizeof draft.cloth : sizeof draft.soft_body) / 4;
    for (uint32_t i = 5; i < command->count; i++, size++) {
        if (i < first_index) memcpy(&draft.words[size], &command->rounded[i], sizeof(float));
        if (i >= first_index) draft.words[size] = (uint32_t)d[i];
    }
    return cn_part_create(world, kind, &draft, 4 * size, &(cn_PartId){0});
}

cn_Result follow_deformable(Replay* replay, const Command* command) {
    cn_World* world = replay->world;
    const double* d = command->exact;
    if (is(command, "rope")) return add_rope(world, d);
    if (is(command, "cloth")) return add_from_mesh(world, CN_PART_CLOTH, command);
    if (is(command, "softBody")) return add_from_mesh(world, CN_PART_SOFT_BODY, command);
    if (!is(command, "pin") && !is(command, "cut") && !is(command, "points")) return follow_particles(replay, command);
    cn_PartId id = (cn_PartId)d[0];
    cn_PartInfo info;
    require(cn_part_info(world, id, &info) == CN_OK, "finding a deformable");
    if (is(command, "cut"))
        return cn_part_command(world, id, CN_DEFORMABLE_COMMAND_CUT, &(uint32_t){(uint32_t)d[1]}, sizeof(uint32_t));
    if (is(command, "pin")) {
        struct {
            cn_PinDef def;
            uint32_t index;
        } pin = {{.deformable = info.first_body, .body = (cn_BodyId)d[1], .count = 1}, (uint32_t)d[2]};
        return cn_part_create(world, CN_PART_PIN, &pin, sizeof pin, &(cn_PartId){0});
    }
    double positions[MAX_NUMBERS];
    uint32_t count = ((const cn_Deformable*)info.data)->count;
    require(3 * count <= MAX_NUMBERS, "a deformable with too many points");
    cn_Result result = cn_deformable_read_positions(world, id, command->rounded[1], (cn_Position*)positions);
    if (result == CN_OK) digest_all(replay, positions, count * sizeof(cn_Position));
    return result;
}
