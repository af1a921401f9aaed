#include <math.h>
#include <stdlib.h>

#include "solver/sparse/cholesky.h"
#include "support/harness.h"
#include "support/random.h"

#define SYSTEMS 80
#define MOST_NODES 24
#define MOST_SIZE (FREEDOMS * MOST_NODES)
#define MOST_LINKS (4 * MOST_NODES)
#define ROOM_LINES 4096
#define STAR_NODES 200

// Rows that couple two nodes, as those of a contact do.
typedef struct Coupling {
    int32_t nodes[2];
    int32_t rank;
    Six rows[2][FREEDOMS];
} Coupling;

typedef struct System {
    int32_t count, link_count;
    Coupling links[MOST_LINKS];
    Six b[MOST_NODES];
} System;

static System system_at_hand;
static CacheLine lines[ROOM_LINES];

static Six random_six(Random* random, double size) {
    Six six;
    for (int32_t i = 0; i < FREEDOMS; i++) six.at[i] = random_between(random, -size, size);
    return six;
}

static void make_system(Random* random, System* system) {
    system->count = 2 + random_below(random, MOST_NODES - 1);
    system->link_count = random_below(random, 4 * system->count + 1);
    for (int32_t i = 0; i < system->count; i++) system->b[i] = random_six(random, 1);
    for (Coupling* link = system->links; link < system->links + system->link_count; link++) {
        link->nodes[0] = random_below(random, system->count);
        link->nodes[1] = (link->nodes[0] + 1 + random_below(random, system->count - 1)) % system->count;
        link->rank = 1 + random_below(random, FREEDOMS);
        double size = random_scale(random, 0.1, 30);
        for (int32_t i = 0; i < 2 * link->rank; i++) link->rows[i % 2][i / 2] = random_six(random, size);
    }
}

// Gaussian elimination with partial pivoting, on H with b beside it.
static void solve_densely(const System* system, double* x) {
    static double m[MOST_SIZE][MOST_SIZE + 1];
    int32_t size = FREEDOMS * system->count;
    memset(m, 0, sizeof m);
    for (int32_t i = 0; i < size; i++) {
        m[i][i] = 1;
        m[i][size] = system->b[i / FREEDOMS].at[i % FREEDOMS];
    }
    for (const Coupling* link = system->links; link < system->links + system->link_count; link++) {
        for (int32_t i = 0; i < 2 * FREEDOMS; i++) {
            for (int32_t j = 0; j < 2 * FREEDOMS; j++) {
                for (int32_t r = 0; r < link->rank; r++)
                    m[FREEDOMS * link->nodes[i % 2] + i / 2][FREEDOMS * link->nodes[j % 2] + j / 2] +=
                        link->rows[i % 2][r].at[i / 2] * link->rows[j % 2][r].at[j / 2];
            }
        }
    }
    for (int32_t k = 0; k < size; k++) {
        int32_t pivot = k;
        for (int32_t i = k; i < size; i++) pivot = fabs(m[i][k]) > fabs(m[pivot][k]) ? i : pivot;
        for (int32_t j = k; j <= size; j++) {
            double held = m[k][j];
            m[k][j] = m[pivot][j];
            m[pivot][j] = held;
        }
        for (int32_t i = k + 1; i < size; i++) {
            double share = m[i][k] / m[k][k];
            for (int32_t j = k; j <= size && share != 0; j++) m[i][j] -= share * m[k][j];
        }
    }
    for (int32_t i = size - 1; i >= 0; i--) {
        x[i] = m[i][size];
        for (int32_t j = i + 1; j < size; j++) x[i] -= m[i][j] * x[j];
        x[i] /= m[i][i];
    }
}

static void solve_in_blocks(const System* system, Six* x) {
    Arena room = {lines, ROOM_LINES, 0};
    Cholesky matrix;
    Link links[MOST_LINKS];
    for (int32_t i = 0; i < system->link_count; i++)
        links[i] = (Link){{system->links[i].nodes[0], system->links[i].nodes[1]}};
    REQUIRE(cholesky_lay_out(&matrix, system->count, links, system->link_count, INT64_MAX, &room));
    cholesky_clear(&matrix);
    for (const Coupling* link = system->links; link < system->links + system->link_count; link++) {
        for (int32_t i = 0; i < 4; i++) {
            int32_t row = link->nodes[i / 2];
            int32_t column = link->nodes[i % 2];
            Six negated[FREEDOMS];
            for (int32_t r = 0; r < link->rank; r++) negated[r] = six_scale(&link->rows[i % 2][r], -1);
            if (cholesky_keeps(&matrix, row, column))
                block_subtract_product(cholesky_block(&matrix, row, column), link->rows[i / 2], negated, link->rank);
        }
    }
    cholesky_factor(&matrix, 1);
    cholesky_solve(&matrix, system->b, x);
}

TEST(random_coupled_systems_agree_with_a_dense_solve) {
    Random random = {.state = 7};
    for (int32_t n = 0; n < SYSTEMS; n++) {
        describe_case("system %d", n);
        make_system(&random, &system_at_hand);
        double dense[MOST_SIZE] = {0};
        Six x[MOST_NODES];
        solve_densely(&system_at_hand, dense);
        solve_in_blocks(&system_at_hand, x);
        double greatest = 0;
        double error = 0;
        for (int32_t i = 0; i < FREEDOMS * system_at_hand.count; i++) {
            greatest = max_d(greatest, fabs(dense[i]));
            CHECK(isfinite(x[i / FREEDOMS].at[i % FREEDOMS]));
            error = max_d(error, fabs(dense[i] - x[i / FREEDOMS].at[i % FREEDOMS]));
        }
        CHECK_AT_MOST(error, 1e-10 * greatest);
    }
}

// Node 0 is the hub. Taken first, it would link all the others.
static bool order_star(int64_t most_products, Arena* room, Cholesky* matrix) {
    Link links[STAR_NODES - 1];
    for (int32_t i = 1; i < STAR_NODES; i++) links[i - 1] = (Link){{0, i}};
    return cholesky_lay_out(matrix, STAR_NODES, links, STAR_NODES - 1, most_products, room);
}

TEST(a_star_is_ordered_without_fill) {
    Cholesky matrix;
    REQUIRE(order_star(3 * STAR_NODES, &(Arena){lines, ROOM_LINES, 0}, &matrix));
    CHECK_EQUAL(matrix.starts[matrix.count], 2 * STAR_NODES - 1);
}

TEST(ordering_stops_at_its_bounds_on_work_and_room) {
    Cholesky matrix;
    Arena room = {lines, ROOM_LINES, 0};
    CHECK(!order_star(100, &room, &matrix));
    CHECK(arena_sufficed(&room));
    room = (Arena){lines, 500, 0};
    CHECK(!order_star(3 * STAR_NODES, &room, &matrix));
    CHECK(!arena_sufficed(&room));
}
