// Derives the frames and loads of joints from the defs of bones, and holds the default human.
#define CN_OPTIMIZE_FOR_SIZE

#include "geometry/segment.h"
#include "parts/ragdoll/ragdoll.h"

// A share of the sum of two bones' radii. Bones with a smaller gap in the rest pose do not collide with each other, or
// they would rub for ever. With much more, limbs would pass through each other.
// Test: physics/ragdoll-rest "do not rub", physics/ragdoll "leave each other alone, and others collide".
#define NEAR_TOUCH_SHARE 0.05F

#define HALF_TURN ((float)PI)

// Lengths are in millimetres at a height of 1.8 m, directions in hundredths, and angles in degrees.
typedef struct HumanBone {
    int16_t from[3], to[3], pivot[3], axis[3];
    int16_t radius, swing, min, max, parent;
} HumanBone;

// At the density of water, this human weighs 76 kg. Its knees are bent, or it would stay standing when limp. Only the
// left limbs are listed. A bone with no swing has a hinge.
static const HumanBone HUMAN[] = {
    {{-70, 980, 0}, {70, 980, 0}, {0, 980, 0}, {0, 100, 0}, 110, 1, 0, 0, NONE},         // Pelvis
    {{-50, 1170, 0}, {50, 1170, 0}, {0, 1070, 0}, {0, 100, 15}, 110, 25, -20, 20, 0},    // Belly
    {{-70, 1370, 0}, {70, 1370, 0}, {0, 1260, 0}, {0, 100, 10}, 125, 25, -20, 20, 1},    // Chest
    {{0, 1630, 0}, {0, 1700, 0}, {0, 1510, 0}, {0, 100, 10}, 100, 40, -60, 60, 2},       // Head
    {{250, 1440, 0}, {250, 1150, 0}, {250, 1440, 0}, {70, -35, 60}, 45, 95, -70, 70, 2}, // Upper arm
    {{250, 1150, 0}, {250, 800, 0}, {250, 1150, 0}, {-100, 0, 0}, 40, 0, 0, 145, 4},     // Forearm
    {{95, 920, 0}, {95, 500, 50}, {95, 920, 0}, {20, -80, 55}, 70, 65, -35, 35, 0},      // Thigh
    {{95, 500, 50}, {95, 55, 0}, {95, 500, 50}, {100, 0, 0}, 55, 0, -12, 130, 6},        // Shin
};

static Vec3 read_triple(const int16_t triple[3], float scale, float side) {
    return vec3_scale(vec3(side * (float)triple[0], triple[1], triple[2]), scale);
}

void human_bones(float height, cn_BoneDef bones[CN_HUMAN_BONES]) {
    float scale = height / 1800;
    float degree = HALF_TURN / 180;
    for (int32_t i = 0; i < CN_HUMAN_BONES; i++) {
        bool right = i >= 4 && (i & 2);
        const HumanBone* bone = &HUMAN[i < 4 ? i : 2 + i / 4 * 2 + i % 2];
        float side = right ? -1 : 1;
        bool hinge = bone->swing == 0;
        bones[i] = (cn_BoneDef){.from = read_triple(bone->from, scale, side),
                                .to = read_triple(bone->to, scale, side),
                                .pivot = read_triple(bone->pivot, scale, side),
                                .axis = read_triple(bone->axis, 1, hinge ? 1 : side),
                                .rotation = QUAT_IDENTITY,
                                .radius = scale * (float)bone->radius,
                                .swing = degree * (float)bone->swing,
                                .min = degree * (float)bone->min,
                                .max = degree * (float)bone->max,
                                .parent = hinge ? i - 1 : bone->parent,
                                .hinge = hinge};
    }
}

bool skeleton_check(cn_BoneDef* defs, int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        cn_BoneDef* def = &defs[i];
        if (!schema_check(&BONE_DEF_SCHEMA, def) || !arg_holds(def->min <= def->max, "min", "must be at most max") ||
            !arg_in_range("parent", def->parent, i == 0 ? NONE : 0, i - 1) ||
            (def->hinge && !arg_holds(!vec3_is_zero(def->axis), "axis", "of a hinge must not be zero")))
            return arg_inside(false, "bones", i);
    }
    return true;
}

Quat turned_by(Quat a, Quat b) {
    Quat product = quat_mul(a, b);
    quat_normalize(&product);
    return product;
}

// The shortest rotation from one unit vector to another.
static Quat arc_between(Vec3 from, Vec3 to) {
    Vec3 axis = vec3_cross(from, to);
    float w = 1 + vec3_dot(from, to);
    if (w < 1e-6F) vec3_tangents(from, &axis, &to);
    return turned_by((Quat){axis.x, axis.y, axis.z, w}, QUAT_IDENTITY);
}

static Vec3 center_of(const cn_BoneDef* def) {
    return vec3_scale(vec3_add(def->from, def->to), 0.5F);
}

static Vec3 length_direction(const cn_BoneDef* def) {
    return vec3_normalize_or(vec3_sub(def->to, def->from), vec3(0, 1, 0));
}

// Takes the axes of the rest pose to those of a bone's body, whose capsule lies along y.
static Quat into_body(const cn_BoneDef* def) {
    return arc_between(length_direction(def), vec3(0, 1, 0));
}

static void place_joint(const cn_BoneDef* def, const cn_BoneDef* parent, cn_Bone* bone) {
    Vec3 own = def->hinge ? def->axis : vec3_normalize_or(vec3_sub(center_of(def), def->pivot), length_direction(def));
    Quat frame = arc_between(vec3(1, 0, 0), own);
    Quat middle = turned_by(arc_between(own, vec3_is_zero(def->axis) ? own : def->axis), frame);
    bone->parent_pivot = quat_rotate(into_body(parent), vec3_sub(def->pivot, center_of(parent)));
    bone->frame = turned_by(into_body(def), frame);
    bone->parent_frame = turned_by(into_body(parent), middle);
}

// Sums the mass and its moments over bone `top` and its descendants, treating each as a thick rod.
static void weigh(const cn_BoneDef* defs, int32_t count, int32_t top, cn_Bone* bone) {
    bool hangs[CN_MAX_BONES] = {false};
    double mass = 0;
    double moment = 0;
    double inertia = 0;
    for (int32_t i = top; i < count; i++) {
        const cn_BoneDef* def = &defs[i];
        hangs[i] = i == top || hangs[def->parent];
        if (!hangs[i]) continue;
        double squared = vec3d_length_squared(vec3_widen(vec3_sub(center_of(def), defs[top].pivot))) +
                         vec3d_length_squared(vec3_widen(vec3_sub(def->to, def->from))) / 12 +
                         0.5 * def->radius * def->radius;
        mass += def->mass;
        moment += def->mass * sqrt(squared);
        inertia += def->mass * squared;
    }
    bone->load = bounded_load(mass);
    bone->reach = (float)(moment / mass);
    bone->gyration = (float)sqrt(inertia / mass);
}

void skeleton_derive(const cn_BoneDef* defs, int32_t count, Ragdoll* ragdoll) {
    for (int32_t i = 0; i < count; i++) {
        const cn_BoneDef* def = &defs[i];
        cn_Bone* bone = &ragdoll->bones[i];
        Quat orientation = turned_by(into_body(def), def->rotation);
        *bone = (cn_Bone){.pivot = quat_rotate(into_body(def), vec3_sub(def->pivot, center_of(def))),
                          .frame = orientation,
                          .parent_frame = QUAT_IDENTITY,
                          .orientation = orientation,
                          .swing = def->hinge ? 0 : def->swing,
                          .min = def->min,
                          .max = def->max,
                          .share = 1,
                          .parent = def->parent,
                          .hinge = def->hinge,
                          .def = bone->def};
        if (i > 0) place_joint(def, &defs[def->parent], bone);
        weigh(defs, count, i, bone);
    }
}

bool bones_nearly_touch(const cn_BoneDef* a, const cn_BoneDef* b) {
    Segment first = {a->from, a->to};
    Segment second = {b->from, b->to};
    SegmentFractions nearest = segments_nearest(first, second);
    Vec3 between = vec3_sub(segment_at(first, nearest.a), segment_at(second, nearest.b));
    return vec3_length(between) < (1 + NEAR_TOUCH_SHARE) * (a->radius + b->radius);
}
