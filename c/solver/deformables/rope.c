// A rope. Each micro-step solves all of it at once, with the bodies that it is firmly tied to, for the corrections δ:
//     (M + h² K) δ = h² f
// K has each segment's stiffness along itself, its tension over its length across itself (Tournier and others, 2015),
// and bending. That is a band of 3 × 3 blocks, which is factored in doubles, so any ratio of masses holds.
//
// Forces act along segments as they were, and lengths are those that they will have, as in SHAKE (Ryckaert and others,
// 1977). So a swing keeps its energy, where an implicit step would lose 6% of it.
#define CN_OPTIMIZE_FOR_SPEED

#include "solver/deformables/rope.h"

#include "solver/deformables/inertia.h"
#include "world/tolerances.h"

// In seconds. Directions are taken this far ahead, which damps the twanging of a taut rope and hardly its swing. With
// none, a rope would buzz on a post until friction let go. At a whole sub-step, a swing would lose 6% of its height.
// Test: physics/ropes "swings", physics/ropes "over a post".
#define LEAD 4e-4F

// The strain that a solve may leave beyond the elastic one. The number of micro-steps follows from it.
// Benchmark: ropes.
#define SOLVED_STRAIN 0.002F

// A share of a point's mass. Bending is stable as a plain force while its stiffness times h² is under this, and only
// the rest of it is solved for. Most ropes then have none of that, and a narrower band. Test: physics/ropes "a
// cantilever".
#define PLAIN_BENDING 0.05

// In multiples of its own weight. A segment bears this much squeezing however limp the rope, or one that lands on its
// end would shrink instead of coiling. Test: physics/ropes "coils".
#define LEAST_BUCKLING 200.0F

// A share of its stretch, in a step. With more, it would drag on a post at short steps.
// Test: physics/ropes "Atwood".
#define MOST_CREEP 0.75F

// A strain, and an angle. A rope that is squeezed by this much is kinked by as much, a tenth at a time.
// Test: physics/ropes "straight at its anchor".
#define IMPERFECTION 0.02F

// A cap on the solves of a micro-step. It is solved again if a segment went slack or taut, if a bearing changed, or if
// a tension leapt past LEAP times what steadied it, beyond which it would zigzag. Test: physics/ropes "snaps taut".
#define MOST_SOLVES 6
#define LEAP 3.0

// The most that a stiffness times h², or an immovable tie, may be over the mass of a point. Doubles then keep six
// digits.
#define MOST_RATIO 1e10

static void lay_out(Member* member, Arena* arena) {
    Rope* rope = member->work = arena_take(arena, 1, sizeof *rope);
    Node* nodes = arena_take(arena, member->count + 4, sizeof *nodes);
    F4* loads = arena_take(arena, member->count, sizeof *loads);
    Rope made = {.loads = loads, .last_h = 1};
    bearings_lay_out(member, &made, arena);
    if (rope == NULL || nodes == NULL) return;
    made.nodes = nodes + 2;
    *rope = made;
}

static void prepare(Member* member) {
    Node* nodes = ((Rope*)member->work)->nodes;
    float creep = ((Rope*)member->work)->creep = creep_share(member, MOST_CREEP);
    float greatest = 0;
    for (int32_t i = 0; i + 1 < member->count; i++) greatest = max_f(greatest, member->own.points[i].tension);
    F4 viscous = viscous_share(f4(greatest / member->own.data->rope.stretch_stiffness), creep);
    ((Rope*)member->work)->viscous = viscous[0];
    memset(nodes - 2, 0, 2 * sizeof *nodes);
    memset(nodes + member->count - 1, 0, 3 * sizeof *nodes);
    for (int32_t i = 0; i + 1 < member->count; i++) {
        nodes[i].whole = !bit_is_set(member->own.broken, i);
        nodes[i].tension = member->own.points[i].tension;
        nodes[i].ties = NULL;
        float stretch = row_length(member->particles[i + 1].base - member->particles[i].base) - member->spacing;
        float elastic =
            max_f(member->own.points[i].tension, 0) * member->spacing / member->own.data->rope.stretch_stiffness;
        nodes[i].yield =
            first_yield(f4(stretch), f4(elastic), allowed_stretch(f4(member->spacing), creep), creep, viscous)[0];
        nodes[i].excess = nodes[i].impulse = 0;
    }
    for (const Link* link = member->links; link < member->links + member->link_count; link++) {
        if (link->partner != NULL) link->partner->ropes += link->edge != NONE;
    }
    for (Tie* tie = member->ties; tie < member->ties + member->tie_count; tie++) {
        if (!tie->firm) continue;
        Node* node = &nodes[tie->particle - member->particles];
        tie->next = node->ties;
        node->ties = tie;
    }
}

// The mass that a tie has at its point: its share of the body, in series with any compliance.
static Sym3d tie_mass(const Member* member, const Tie* tie) {
    const Cluster* cluster = member->cluster;
    const Partner* partner = tie->link->partner;
    Sym3d response = {0};
    if (partner->dynamic) {
        float share = (float)partner->firm_ties;
        F4 x = partner_response(partner, tie->arm, (F4){share, 0, 0, 0});
        F4 y = partner_response(partner, tie->arm, (F4){0, share, 0, 0});
        F4 z = partner_response(partner, tie->arm, (F4){0, 0, share, 0});
        response = (Sym3d){x[0], x[1], x[2], y[1], y[2], z[2]};
    }
    double least = 1e-6 * (response.xx + response.yy + response.zz) + tie->particle->velocity[3] / (1e3 * MOST_RATIO);
    return sym_invert(sym_add_identity(response, least + (double)tie->compliance / cluster->h / cluster->h));
}

// Its own forces are all in the solve.
static void find_forces(Member* member) {
    member_weigh(member, member->forces);
}

// Winding in and paying out are spread over the step.
static void measure(Member* member) {
    Rope* rope = member->work;
    const Cluster* cluster = member->cluster;
    const cn_Deformable* data = member->own.data;
    float whole = data->rope.length + (data->paid_out - data->rope.length) * cluster_remaining(cluster);
    double length = rope->length = whole / (float)(member->count - 1);
    double squared = (double)cluster->h * cluster->h;
    double mass = member->mass / (double)(member->count - 1);
    double hinge = min_d(squared * data->rope.bend_stiffness / (length * length * length), MOST_RATIO * mass);
    rope->stiffness = min_d(squared * data->rope.stretch_stiffness / (length * (1 - rope->viscous)), MOST_RATIO * mass);
    rope->buckling =
        -max_d(PI * PI * hinge * length, squared * LEAST_BUCKLING * mass * USUAL_GRAVITY * speed_unit(cluster->world));
    double rescale = squared / ((double)rope->last_h * rope->last_h);
    rope->last_h = cluster->h;

    float lead = LEAD / cluster->h;
    rope->hinge = max_d(hinge * (1 + lead) - PLAIN_BENDING * mass, 0);
    rope->steadiness = (1 + lead) / length;
    F4 last = f4(0);
    F4 last_bend = f4(0);
    for (int32_t i = 0; i + 1 < member->count; i++) {
        const Particle* p = &member->particles[i];
        Node* node = &rope->nodes[i];
        F4 then = (p[1].base - p[0].base) + (p[1].previous - p[0].previous) * XYZ;
        F4 change = ((p[1].shift - p[1].previous) - (p[0].shift - p[0].previous)) * XYZ;
        F4 span = then + lead * change;
        node->direction = row_widen(span / (row_length(span) + FLT_MIN));
        node->stretch = row_length(then + change) - (length + node->yield);
        node->tension *= rescale;
        node->taut = node->whole && (node->tension > 0.999 * rope->buckling || node->stretch > 0);
        node->steadying = node->taut ? max_d(node->tension, 0) * rope->steadiness : 0;
        bool bends = node->whole && node[-1].whole;
        node->hinge = bends ? rope->hinge : 0;
        // The energy at a point is EI |e₊ - e₋|² / 2 L³.
        F4 bend = (span - last) * (bends ? (float)hinge : 0);
        if (i > 0) rope->loads[i - 1] -= bend;
        rope->loads[i] = 2 * bend - last_bend;
        last = span;
        last_bend = bend;
    }
    rope->loads[member->count - 1] = -last_bend;
    if (member->clamp_count > 1) rope_twist(member, rope->loads);
}

NOT_INLINED static void add_ties(const Member* member, const Node* node, Sym3d* pivot, Vec3d* value) {
    for (Tie* tie = node->ties; tie != NULL; tie = tie->next) {
        Sym3d mass = tie_mass(member, tie);
        *pivot = sym_add_scaled(*pivot, &mass, 1);
        *value = vec3d_add(*value, sym_mul(&mass, row_widen(tie->target - tie->particle->shift)));
    }
}

// B v, where B = g I + (k - g) n nᵀ is a segment's block.
INLINE Vec3d segment_mul(const Node* node, Vec3d v) {
    return vec3d_add_scaled(vec3d_scale(v, node->steadying), node->direction,
                            node->axial * vec3d_dot(node->direction, v));
}

// Block Gaussian elimination, from the first point to the last. `bends` is a constant.
INLINE void eliminate(const Member* member, bool bends) {
    const Rope* rope = member->work;
    Sym3d carried = {0}; // What the points before add to this one's pivot,
    Vec3d passed = {0};  // and to its right side.
    for (int32_t i = 0; i < member->count; i++) {
        Node* node = &rope->nodes[i];
        Vec3d n = node->direction;
        double g = node->steadying;
        double axial = node->axial = node->taut ? rope->stiffness - g : 0;
        Vec3d a = vec3d_scale(n, axial);
        Sym3d segment = {a.x * n.x + g, a.x * n.y, a.x * n.z, a.y * n.y + g, a.y * n.z, a.z * n.z + g};
        Vec3d pull = vec3d_scale(n, node->taut ? rope->stiffness * node->stretch : node->whole ? rope->buckling : 0);
        Sym3d pivot = sym_add_identity(sym_add_scaled(carried, &segment, 1), 1.0 / member->particles[i].shift[3]);
        Vec3d value = vec3d_add(vec3d_add(pull, passed), row_widen(rope->loads[i]));
        if (bends) {
            double before = node[-1].hinge;
            pivot = sym_add_scaled(sym_add_identity(pivot, before + 4 * node->hinge + node[1].hinge), &node[-2].inverse,
                                   -before * before);
            value = vec3d_add_scaled(value, node[-2].value, -before);
            if (rope->borne) {
                pivot = sym_add_scaled(pivot, &rope->supports[i].own, 1);
                value = vec3d_add(value, rope->supports[i].value);
            }
        }
        if (node->ties != NULL) {
            Sym3d tied_pivot = pivot;
            Vec3d tied_value = value;
            add_ties(member, node, &tied_pivot, &tied_value);
            pivot = tied_pivot;
            value = tied_value;
        }
        Sym3d inverse = node->inverse = sym_invert(pivot);
        Vec3d solved = node->value = sym_mul(&inverse, value);
        if (!bends) {
            // B - B P⁻¹ B = B - g² P⁻¹ - (a wᵀ + w aᵀ), where a = (k - g) n, u = P⁻¹ n, and w = g u + (n · u) a / 2.
            Vec3d u = sym_mul(&inverse, n);
            Vec3d w = vec3d_add_scaled(vec3d_scale(u, -g), a, -0.5 * vec3d_dot(n, u));
            carried = sym_add_products(sym_add_scaled(segment, &inverse, -g * g), a, w);
            passed = vec3d_sub(segment_mul(node, solved), pull);
            continue;
        }
        // The block that leads on is U = -B - 2 (b + b₊) I - b Gᵀ₋, with b for the hinges. These are its columns.
        const Mat3d* last = &node[-1].gain;
        Sym3d s = sym_add_identity(segment, 2 * (node->hinge + node[1].hinge));
        if (rope->borne) s = sym_add_scaled(s, &rope->supports[i].next, -1);
        Vec3d u[3] = {vec3d_add_scaled(vec3d(-s.xx, -s.xy, -s.xz), last->x, -node->hinge),
                      vec3d_add_scaled(vec3d(-s.xy, -s.yy, -s.yz), last->y, -node->hinge),
                      vec3d_add_scaled(vec3d(-s.xz, -s.yz, -s.zz), last->z, -node->hinge)};
        Vec3d c[3] = {sym_mul(&inverse, u[0]), sym_mul(&inverse, u[1]), sym_mul(&inverse, u[2])};
        node->gain = (Mat3d){{c[0].x, c[1].x, c[2].x}, {c[0].y, c[1].y, c[2].y}, {c[0].z, c[1].z, c[2].z}};
        carried = (Sym3d){segment.xx - vec3d_dot(u[0], c[0]), segment.xy - vec3d_dot(u[0], c[1]),
                          segment.xz - vec3d_dot(u[0], c[2]), segment.yy - vec3d_dot(u[1], c[1]),
                          segment.yz - vec3d_dot(u[1], c[2]), segment.zz - vec3d_dot(u[2], c[2])};
        passed = vec3d_sub(vec3d(-vec3d_dot(u[0], solved), -vec3d_dot(u[1], solved), -vec3d_dot(u[2], solved)), pull);
    }
}

// Leaves δ and the tensions, and gives whether the guesses that they came from stand.
INLINE bool substitute(const Member* member, bool bends) {
    const Rope* rope = member->work;
    double mass = member->mass / (double)(member->count - 1);
    bool stands = true;
    Vec3d solved = {0};
    for (int32_t i = member->count - 1; i >= 0; i--) {
        Node* node = &rope->nodes[i];
        Vec3d next = solved;
        if (bends) {
            Vec3d led = {vec3d_dot(node->gain.x, next), vec3d_dot(node->gain.y, next), vec3d_dot(node->gain.z, next)};
            solved =
                vec3d_add_scaled(vec3d_sub(node->value, led), sym_mul(&node->inverse, node[2].value), -node[1].hinge);
        } else {
            solved = vec3d_add(node->value, sym_mul(&node->inverse, segment_mul(node, next)));
        }
        node->value = solved;
        if (!node->whole) continue;
        double stretch = node->stretch + vec3d_dot(node->direction, vec3d_sub(next, solved));
        double tension = node->taut ? rope->stiffness * stretch : rope->buckling;
        node->tension = max_d(tension, rope->buckling);
        if (node->taut ? tension < 2 * rope->buckling : stretch > SOLVED_STRAIN * rope->length) {
            node->taut = !node->taut;
            node->steadying = 0;
            stands = false;
        } else if (tension * rope->steadiness > LEAP * node->steadying + 0.25 * mass) {
            stands = false;
        }
    }
    return stands;
}

NOT_INLINED static bool solve_limp(const Member* member) {
    eliminate(member, false);
    return substitute(member, false);
}

NOT_INLINED static bool solve_stiff(const Member* member) {
    eliminate(member, true);
    return substitute(member, true);
}

// Only the worst segment goes, since that relieves the rest.
static void break_if_overloaded(const Member* member) {
    const Rope* rope = member->work;
    double worst = (double)member->own.data->rope.break_tension * rope->last_h * rope->last_h;
    int32_t segment = NONE;
    for (int32_t i = 0; i + 1 < member->count; i++) {
        if (!rope->nodes[i].whole || rope->nodes[i].tension <= worst) continue;
        worst = rope->nodes[i].tension;
        segment = i;
    }
    if (segment == NONE) return;
    deformable_break(&member->own, segment);
    rope->nodes[segment].whole = false;
    for (int32_t i = 0; i + 1 < member->count; i++) rope->nodes[i].tension = rope->nodes[i].impulse = 0;
}

// A rope that is squeezed exactly along itself would fold back through itself, since nothing says which way to bow.
static void start_buckles(const Member* member) {
    const Rope* rope = member->work;
    for (int32_t i = 1; i + 1 < member->count; i++) {
        const Node* node = &rope->nodes[i];
        if (node->stretch > -IMPERFECTION * rope->length || !node->whole || !node[-1].whole ||
            vec3d_length_squared(vec3d_cross(node->direction, node[-1].direction)) > IMPERFECTION * IMPERFECTION)
            continue;
        Vec3 sides[2];
        vec3_tangents(vec3_normalize_or(vec3d_round(node->direction), vec3(1, 0, 0)), &sides[0], &sides[1]);
        F4 nudge = row_from_vec3(sides[i / 3 % 2]) * (0.1F * IMPERFECTION * rope->length);
        for (int32_t k = -1; k <= 1; k++) member->particles[i + k].shift += nudge * (k == 0 ? 1 : -0.5F);
    }
}

// A point that is pinned to what does not give way has no inverse mass for contacts. They would otherwise push it
// aside, and its pin would then throw what had hit it.
static void hold_pinned_points(const Member* member) {
    for (const Tie* tie = member->ties; tie < member->ties + member->tie_count; tie++) {
        if (tie->firm && tie->compliance == 0 && !tie->link->partner->dynamic) tie->particle->shift[3] = 0;
    }
}

// For the solve they fall as their neighbours have, or a stiff rope would seem kinked there.
static void free_pinned_points(const Member* member) {
    float h = member->cluster->h;
    for (const Tie* tie = member->ties; tie < member->ties + member->tie_count; tie++) {
        Particle* point = tie->particle;
        if (point->shift[3] != 0) continue;
        F4 gain = member->forces[point - member->particles] * (XYZ * h * point->velocity[3]);
        point->velocity += gain;
        point->shift += gain * h;
        point->shift[3] = point->velocity[3];
    }
}

static void constrain(Member* member) {
    const Rope* rope = member->work;
    free_pinned_points(member);
    measure(member);
    if (member->patches != NULL) bearings_guess(member);
    for (int32_t solves = 1;; solves++) {
        bool stands = (rope->hinge > 0 || rope->borne ? solve_stiff : solve_limp)(member);
        if (member->patches != NULL) stands &= bearings_stand(member);
        if (stands || solves == MOST_SOLVES) break;
        for (Node* node = rope->nodes; node < rope->nodes + member->count - 1; node++)
            node->steadying = node->taut ? max_d(node->steadying, node->tension * rope->steadiness) : 0;
    }
    float worst = 0;
    for (int32_t i = 0; i < member->count; i++) {
        Node* node = &rope->nodes[i];
        Particle* p = &member->particles[i];
        for (Tie* tie = node->ties; tie != NULL; tie = tie->next) {
            Sym3d mass = tie_mass(member, tie);
            tie->target =
                row_from_vec3(vec3d_round(sym_mul(&mass, vec3d_sub(node->value, row_widen(tie->target - p->shift)))));
        }
        p->shift += row_from_vec3(vec3d_round(node->value));
        if (!node[-1].whole) continue;
        float stretch =
            row_length((p[0].base - p[-1].base) + (p[0].shift - p[-1].shift) * XYZ) - (rope->length + node[-1].yield);
        node[-1].impulse += (float)node[-1].tension / member->cluster->h;
        node[-1].solved = max_f(stretch, 0);
        worst = max_f(worst, stretch - (float)(max_d(node[-1].tension, 0) / rope->stiffness));
    }
    start_buckles(member);
    raise_to(&member->error, worst / (SOLVED_STRAIN * rope->length));
    if (member->own.data->rope.break_tension > 0) break_if_overloaded(member);
}

// A firm tie's target has become the correction that its body is owed.
static void release(Member* member) {
    for (const Tie* tie = member->ties; tie < member->ties + member->tie_count; tie++) {
        if (tie->firm && tie->link->partner->dynamic) tie_push(member->cluster, tie, tie->target);
    }
    if (member->patches != NULL) bearings_release(member);
    rope_release_twist(member);
    hold_pinned_points(member);
}

static void begin(Member* member) {
    Node* nodes = ((Rope*)member->work)->nodes;
    float factor = member->cluster->stiffened;
    for (int32_t i = 0; factor > 1 && i + 1 < member->count; i++)
        nodes[i].yield += further_yield(f4(nodes[i].excess), f4(factor))[0];
}

static bool member_is_pressed(const Member* member) {
    bool pressed = member->cluster->member_count > 1 || member->cluster->mutual_count > 0;
    for (int32_t i = 0; i < member->link_count; i++) pressed |= member->links[i].pressed > 0;
    for (int32_t i = 0; i < member->tie_count; i++) pressed |= !member->ties[i].firm;
    return pressed;
}

// Only contacts and ties that are not firm leave a strain that inertia can mend.
static void adapt(Member* member) {
    const Rope* rope = member->work;
    if (!member_is_pressed(member)) return;
    float allowed = allowed_stretch(f4(rope->length), rope->creep)[0];
    for (int32_t i = 0; i + 1 < member->count; i++) {
        Node* node = &rope->nodes[i];
        Particle* p = &member->particles[i];
        float stretch =
            row_length((p[1].base - p[0].base) + (p[1].shift - p[0].shift) * XYZ) - (rope->length + node->yield);
        node->excess = node->whole ? stretch - node->solved : 0;
        if (node->excess < SPARE_NEED * allowed) continue;
        float need = node->excess / allowed;
        float yield = further_yield(f4(node->excess), inertia_growth(f4(need)))[0];
        node->yield += yield;
        node->excess -= yield;
        for (int32_t k = 0; k < 2; k++) particle_need(&p[k], need);
    }
}

static void store(Member* member) {
    const Rope* rope = member->work;
    for (int32_t i = 0; i + 1 < member->count; i++) {
        float tension = rope->nodes[i].whole ? rope->nodes[i].impulse / member->cluster->elapsed : 0;
        member->own.points[i].tension = in_range(tension, -CN_MAX_LOAD, CN_MAX_LOAD) ? tension + 0.0F : 0;
    }
    if (member->cluster->world->collision_steps_left == 1) member->own.data->paid_out = member->own.data->rope.length;
}

const Behavior ROPE_BEHAVIOR = {.lay_out = lay_out,
                                .prepare = prepare,
                                .begin = begin,
                                .adapt = adapt,
                                .find_forces = find_forces,
                                .constrain = constrain,
                                .release = release,
                                .store = store};
