// A cell bears any weight that rests on it, as masonry does. Other bonds bear only so much. A fragment's *level* is the
// fewest of those between it and a support, so each connected *span* of the fragments from some level on hangs by such
// bonds alone. They share its weight and its moment as a group of bolts does, by the elastic method. Spans are tried
// from the outermost in, and one that falls loads no other.
#define CN_OPTIMIZE_FOR_SIZE

#include "parts/fracture/weight.h"

#include "math/matrix_double.h"

// A share of the distance between their centres at which the heights of two fragments no longer overlap. The upper
// rests on the lower from here on. With less, the uneven cells of one course would rest on each other, and no overhang
// fall. Test: physics/breakable-loads "a wall falls in over a hole that is too wide".
#define RESTING_RISE 0.5

// The members after `span` are sums, which count in the fragment that names a span.
typedef struct Burden {
    Vec3d center;
    double half_height;
    int32_t first_touch;
    int32_t level; // NONE unless it is bonded to a support.
    int32_t span;
    bool falls;
    double weight;
    Vec3d moment; // Of the weight, about the origin.
    int32_t bond_count;
    Vec3d bond_sum;      // Of the bonds' places p.
    Mat3d bond_products; // Of p pᵀ.
    double bond_depths;  // Of the mean square height of each about its own middle.
} Burden;

typedef struct Weighing {
    Pieces* pieces;
    Burden* burdens;
    int32_t* order; // The fragments that have levels, lowest first.
    int32_t count;
    Vec3d down;
} Weighing;

static int32_t next_touch(const Weighing* weighing, int32_t entry) {
    return weighing->pieces->touches.data[entry / 2].next[entry % 2];
}

static int32_t touched(const Weighing* weighing, int32_t entry) {
    return weighing->pieces->touches.data[entry / 2].fragments[1 - entry % 2];
}

static void place(Weighing* weighing, int32_t i, int32_t level) {
    if (weighing->burdens[i].level != NONE || weighing->pieces->bonds.data[i].loose) return;
    weighing->burdens[i].level = level;
    weighing->order[weighing->count++] = i;
}

// Whether the first takes the weight of the second without loading a bond.
static bool carries(const Weighing* weighing, int32_t i, int32_t j) {
    const Leaf* fragments = weighing->pieces->fragments.list.data;
    const Burden* lower = &weighing->burdens[i];
    const Burden* upper = &weighing->burdens[j];
    return fragments[i].child == fragments[j].child ||
           vec3d_dot(vec3d_sub(lower->center, upper->center), weighing->down) >
               RESTING_RISE * (lower->half_height + upper->half_height);
}

// A search by breadth, which first takes in all that a level carries.
static void find_levels(Weighing* weighing) {
    for (int32_t start = 0, level = 0; start < weighing->count; level++) {
        for (int32_t k = start; k < weighing->count; k++) {
            int32_t i = weighing->order[k];
            for (int32_t entry = weighing->burdens[i].first_touch; entry != NONE; entry = next_touch(weighing, entry)) {
                if (carries(weighing, i, touched(weighing, entry))) place(weighing, touched(weighing, entry), level);
            }
        }
        for (int32_t end = weighing->count; start < end; start++) {
            for (int32_t entry = weighing->burdens[weighing->order[start]].first_touch; entry != NONE;
                 entry = next_touch(weighing, entry))
                place(weighing, touched(weighing, entry), level + 1);
        }
    }
}

static Burden* span_of(Burden* burdens, int32_t i) {
    while (burdens[i].span != i) i = burdens[i].span = burdens[burdens[i].span].span;
    return &burdens[i];
}

// The fragment's own span takes in the others, so a span is always named by one of the level at hand.
static void gather_span(const Weighing* weighing, int32_t i) {
    Burden* burdens = weighing->burdens;
    Burden* span = span_of(burdens, i);
    for (int32_t entry = burdens[i].first_touch; entry != NONE; entry = next_touch(weighing, entry)) {
        Burden* other = span_of(burdens, touched(weighing, entry));
        if (burdens[touched(weighing, entry)].level < burdens[i].level || other == span || other->falls) continue;
        other->span = span->span;
        span->weight += other->weight;
        span->moment = vec3d_add(span->moment, other->moment);
    }
}

// Adds the bonds by which a fragment holds its span, and returns whether it has any.
static bool gather_bonds(const Weighing* weighing, int32_t i) {
    const Burden* burden = &weighing->burdens[i];
    Burden* span = span_of(weighing->burdens, i);
    int32_t before = span->bond_count;
    for (int32_t entry = burden->first_touch; entry != NONE; entry = next_touch(weighing, entry)) {
        const Burden* other = &weighing->burdens[touched(weighing, entry)];
        if (other->level != burden->level - 1) continue;
        Vec3d middle = vec3d_scale(vec3d_add(burden->center, other->center), 0.5);
        double half_height = min_d(burden->half_height, other->half_height);
        span->bond_count++;
        span->bond_sum = vec3d_add(span->bond_sum, middle);
        mat3d_add_outer(&span->bond_products, middle, 1);
        span->bond_depths += half_height * half_height / 3;
    }
    return span->bond_count > before;
}

// With the weight W and its moment M about the middle of n bonds, whose distances from the axis of M are r, a bond at
// the root mean square of those bears W / n + M / √(n Σ r²).
static double bond_force(const Burden* span, Vec3d down) {
    double n = span->bond_count;
    Vec3d middle = vec3d_scale(span->bond_sum, 1 / n);
    Vec3d torque = vec3d_cross(vec3d_add_scaled(span->moment, middle, -span->weight), down);
    Mat3d spread = span->bond_products;
    mat3d_add_outer(&spread, middle, -n);
    Vec3d axis = vec3d_normalize(torque);
    double squares = max_d(spread.x.x + spread.y.y + spread.z.z - vec3d_dot(axis, mat3d_mul(&spread, axis)), 0);
    return span->weight / n + sqrt(vec3d_length_squared(torque) / (n * (squares + span->bond_depths)));
}

static void break_spans(const Weighing* weighing, float strength, bool* loose) {
    Burden* burdens = weighing->burdens;
    int32_t* order = weighing->order;
    for (int32_t end = weighing->count, start = end; end > 0 && burdens[order[end - 1]].level > 0; end = start) {
        while (burdens[order[start - 1]].level == burdens[order[end - 1]].level) gather_span(weighing, order[--start]);
        int32_t holders = start;
        for (int32_t k = start; k < end; k++) {
            if (gather_bonds(weighing, order[k])) order[holders++] = order[k];
        }
        for (int32_t k = start; k < holders; k++) {
            Burden* span = span_of(burdens, order[k]);
            span->falls = bond_force(span, weighing->down) > strength;
            loose[weighing->pieces->fragments.list.data[order[k]].child] |= span->falls;
        }
    }
}

static double mass_of(const Leaf* fragment, const Body* body) {
    return fragment->shape->volume * (fragment->density > 0 ? fragment->density : body->options.density);
}

bool weight_loosen(const World* world, int32_t slot, float strength, Pieces* pieces, bool* loose) {
    const Body* body = &world->bodies.records.data[slot];
    const Leaf* fragments = pieces->fragments.list.data;
    int32_t count = pieces->bonds.count;
    Vec3d gravity =
        vec3d_scale(vec3_widen(quat_unrotate(world->bodies.states.data[slot].rotation, world->settings.gravity)),
                    body->options.gravity_factor);
    Burden* burdens = memory_allocate((size_t)count * (sizeof *burdens + sizeof(int32_t)));
    if (burdens == NULL) return false;
    Weighing weighing = {pieces, burdens, (int32_t*)(burdens + count), 0, vec3d_normalize(gravity)};
    double mass = 0;
    for (int32_t i = 0; i < count; i++) mass += mass_of(&fragments[i], body);
    double pull = vec3d_length(gravity) * body->mass / mass;
    for (int32_t i = 0; i < count; i++) {
        Box box = shape_box_at(fragments[i].shape, &fragments[i].pose);
        Vec3d center = vec3_widen(fragments[i].pose.origin);
        double weight = pull * mass_of(&fragments[i], body);
        burdens[i] = (Burden){.center = center,
                              .half_height =
                                  vec3_dot(vec3_from_row(box.high - box.low), vec3_abs(vec3d_round(weighing.down))) / 2,
                              .first_touch = NONE,
                              .level = NONE,
                              .span = i,
                              .weight = weight,
                              .moment = vec3d_scale(center, weight)};
        if (pieces->bonds.data[i].supported) place(&weighing, i, 0);
    }
    for (int32_t entry = 0; entry < 2 * pieces->touches.count; entry++) {
        Touch* touch = &pieces->touches.data[entry / 2];
        touch->next[entry % 2] = burdens[touch->fragments[entry % 2]].first_touch;
        burdens[touch->fragments[entry % 2]].first_touch = entry;
    }
    if (pull > 0) {
        find_levels(&weighing);
        break_spans(&weighing, strength, loose);
    }
    memory_free(burdens);
    return true;
}
