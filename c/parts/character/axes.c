#define CN_OPTIMIZE_FOR_SIZE

#include "parts/character/axes.h"

// A guard against rounding, in products of unit vectors.
#define ROUNDING 1e-5F

CharacterAxes axes_of(const cn_Character* character) {
    Vec3 across = character->across;
    Vec3 up = character->up;
    return (CharacterAxes){{across, up, vec3_cross(across, up)},
                           across.x < 0 || up.y < 0 || across.z != 0 || up.x != 0 || up.z != 0};
}

Vec3 axes_turn(const Mat3* matrix, Vec3 v, bool back) {
    return back ? mat3_transpose_mul(matrix, v) : mat3_mul(matrix, v);
}

// Adding zero turns -0 into 0.
static void turn_ground(const Mat3* turn, cn_Character* character) {
    Vec3* vectors[] = {&character->ground_normal, &character->ground_point, &character->ground_velocity,
                       &character->surface_velocity};
    for (int32_t i = 0; i < 4; i++) *vectors[i] = vec3_add(mat3_mul(turn, *vectors[i]), vec3(0, 0, 0));
}

void axes_ground_to_world(const CharacterAxes* axes, cn_Character* character) {
    if (axes->turned) turn_ground(&axes->matrix, character);
}

void axes_ground_from_world(const CharacterAxes* axes, cn_Character* character) {
    if (!axes->turned) return;
    Mat3 back = mat3_transpose(&axes->matrix);
    turn_ground(&back, character);
}

// The shortest turn from a to b takes a vector v that is square to a to v - 2 (v · m) m, where m is the unit vector
// midway between them. Opposite directions have no m, and the turn is then about `across`.
void axes_tilt(cn_Character* character, Vec3 up) {
    Vec3d to = vec3d_normalize(vec3_widen(up));
    Vec3d sum = vec3d_add(vec3d_normalize(vec3_widen(character->up)), to);
    Vec3d midway = vec3d_length(sum) > ROUNDING ? vec3d_normalize(sum) : vec3d(0, 0, 0);
    Vec3d across = vec3_widen(character->across);
    across = vec3d_add_scaled(across, midway, -2 * vec3d_dot(across, midway));
    across = vec3d_normalize(vec3d_add_scaled(across, to, -vec3d_dot(across, to)));
    character->across = vec3_add(vec3d_round(across), vec3(0, 0, 0));
    character->up = vec3_add(vec3d_round(to), vec3(0, 0, 0));
}

bool axes_are_valid(const cn_Character* character) {
    Vec3 across = character->across;
    Vec3 up = character->up;
    return vec3_within(vec3(vec3_dot(across, across) - 1, vec3_dot(up, up) - 1, vec3_dot(across, up)), ROUNDING);
}
