// The commands that break bodies.
#include "replay.h"

static cn_Result fracture(Replay* replay, const double* d, const float* f) {
    cn_FractureDef def = {{d[5], d[6], d[7]}, (uint32_t)d[1], (uint32_t)d[2], f[3], f[4]};
    cn_Fracture made = {0};
    cn_Result result = cn_body_fracture(replay->world, (cn_BodyId)d[0], &def, &made);
    digest(replay, made.piece_count);
    return result;
}

cn_Result follow_fracture(Replay* replay, const Command* command) {
    const double* d = command->exact;
    const float* f = command->rounded;
    if (is(command, "fracture")) return fracture(replay, d, f);
    if (is(command, "breakable")) {
        cn_BreakableDef def = {(cn_BodyId)d[0], f[4], (uint32_t)d[1], (uint32_t)d[2], f[3], d[5] != 0, {0}};
        return cn_part_create(replay->world, CN_PART_BREAKABLE, &def, sizeof def, &(cn_PartId){0});
    }
    if (!is(command, "fractures")) return follow_control(replay, command);
    uint32_t count;
    const cn_Fracture* all = cn_world_fractures(replay->world, &count);
    for (uint32_t i = 0; i < count; i++) {
        cn_Position at = all[i].point;
        double values[] = {all[i].body, all[i].other, all[i].piece_count, all[i].impulse, at.x, at.y, at.z};
        digest_all(replay, values, sizeof values);
    }
    return CN_OK;
}
