#include "world/bodies/arguments.h"

#include "math/vector_double.h"
#include "shapes/compound.h"
#include "world/bodies/differences.h"

bool shape_suits_motion(const Shape* shape, uint8_t motion) {
    return motion == CN_STATIC || (!shape_has_plane(shape) && (motion == CN_KINEMATIC || !shape_has_sheet(shape)));
}

bool body_options_differ(const cn_BodyOptions* a, const cn_BodyOptions* b) {
    _Static_assert(offsetof(cn_BodyOptions, tag) == 0, "all that follows the tag is compared");
    return bytes_differ((const char*)a + sizeof a->tag, (const char*)b + sizeof b->tag, sizeof *a - sizeof a->tag);
}

bool body_options_match(const cn_BodyOptions* a, const cn_BodyOptions* b) {
    return !STRUCTS_DIFFER(a, b);
}

Position position_limited(Position position) {
    return (Position){clamp_d(position.x, -CN_MAX_COORDINATE, CN_MAX_COORDINATE),
                      clamp_d(position.y, -CN_MAX_COORDINATE, CN_MAX_COORDINATE),
                      clamp_d(position.z, -CN_MAX_COORDINATE, CN_MAX_COORDINATE)};
}
