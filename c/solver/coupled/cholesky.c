#include "solver/coupled/cholesky.h"

#include <math.h>

bool cholesky_begin(Cholesky* matrix, int32_t count, Room* room) {
    *matrix = (Cholesky){.count = count, .words = (count + 63) / 64};
    matrix->links = room_take(room, (int64_t)count * matrix->words, sizeof(uint64_t));
    if (matrix->links != NULL) memset(matrix->links, 0, (size_t)count * (size_t)matrix->words * sizeof(uint64_t));
    return matrix->links != NULL;
}

INLINE int32_t degree_of(const Cholesky* matrix, int32_t node) {
    int32_t degree = 0;
    for (int32_t w = 0; w < matrix->words; w++) degree += __builtin_popcountll(matrix->links[node * matrix->words + w]);
    return degree;
}

// The first node from `node` on that is linked to `of`, or the count.
INLINE int32_t next_linked(const Cholesky* matrix, int32_t of, int32_t node) {
    for (; node < matrix->count; node = (node | 63) + 1) {
        uint64_t bits = matrix->links[of * matrix->words + node / 64] >> node % 64;
        if (bits != 0) return node + __builtin_ctzll(bits);
    }
    return matrix->count;
}

// Links all neighbours of a node to each other in its place. Its own links stay, as the pattern of its column.
static void eliminate(Cholesky* matrix, int32_t pivot, int32_t* degrees) {
    const uint64_t* neighbors = &matrix->links[pivot * matrix->words];
    for (int32_t node = next_linked(matrix, pivot, 0); node < matrix->count;
         node = next_linked(matrix, pivot, node + 1)) {
        uint64_t* links = &matrix->links[node * matrix->words];
        for (int32_t w = 0; w < matrix->words; w++) links[w] |= neighbors[w];
        links[node / 64] &= ~(1ULL << node % 64);
        links[pivot / 64] &= ~(1ULL << pivot % 64);
        degrees[node] = degree_of(matrix, node);
    }
    degrees[pivot] = INT32_MAX;
}

static void list_rows(const Cholesky* matrix, int32_t pivot) {
    int32_t* rows = &matrix->rows[matrix->starts[matrix->places[pivot]]];
    rows[0] = matrix->places[pivot];
    for (int32_t count = 1, node = next_linked(matrix, pivot, 0); node < matrix->count;
         count++, node = next_linked(matrix, pivot, node + 1)) {
        int32_t at = count;
        for (; rows[at - 1] > matrix->places[node]; at--) rows[at] = rows[at - 1];
        rows[at] = matrix->places[node];
    }
}

bool cholesky_order(Cholesky* matrix, int64_t most_products, Room* room) {
    int32_t count = matrix->count;
    matrix->places = room_take(room, count, sizeof(int32_t));
    matrix->starts = room_take(room, count + 1, sizeof(int32_t));
    int32_t* degrees = room_take(room, count, sizeof *degrees);
    if (matrix->places == NULL || matrix->starts == NULL || degrees == NULL) return false;
    for (int32_t node = 0; node < count; node++) degrees[node] = degree_of(matrix, node);
    matrix->starts[0] = 0;
    matrix->products = 0;
    for (int32_t place = 0; place < count; place++) {
        int32_t pivot = 0;
        for (int32_t node = 1; node < count; node++) pivot = degrees[node] < degrees[pivot] ? node : pivot;
        int32_t height = degrees[pivot] + 1;
        matrix->places[pivot] = place;
        matrix->starts[place + 1] = matrix->starts[place] + height;
        matrix->products += height * (height + 1) / 2;
        if (matrix->products > most_products) return false;
        eliminate(matrix, pivot, degrees);
    }
    matrix->rows = room_take(room, matrix->starts[count], sizeof(int32_t));
    matrix->blocks = room_take(room, matrix->starts[count], sizeof(Block));
    matrix->work = room_take(room, count, sizeof(Six));
    if (matrix->rows == NULL || matrix->work == NULL) return false;
    for (int32_t node = 0; node < count; node++) list_rows(matrix, node);
    return true;
}

void cholesky_clear(Cholesky* matrix) {
    memset(matrix->blocks, 0, (size_t)matrix->starts[matrix->count] * sizeof(Block));
    for (int32_t place = 0; place < matrix->count; place++) {
        for (int32_t i = 0; i < FREEDOMS; i++) matrix->blocks[matrix->starts[place]].columns[i].at[i] = 1;
    }
}

// A diagonal block of the factor is lower triangular. It is kept with zeros on and above its diagonal, and the inverses
// of the diagonal in its last column, which would otherwise be empty.
#define INVERSE_PIVOTS (FREEDOMS - 1)

INLINE void factor_diagonal(Block* block) {
    Six inverses;
    UNROLLED_FULLY
    for (int32_t t = 0; t < FREEDOMS; t++) {
        Six column = block->columns[t];
        UNROLLED_FULLY
        for (int32_t s = 0; s < t; s++) six_add_scaled(&column, &block->columns[s], -block->columns[s].at[t]);
        // Only rounding can make a pivot less than that of the identity.
        inverses.at[t] = 1 / sqrt(column.at[t] > 1 ? column.at[t] : 1);
        column = six_scale(&column, inverses.at[t]);
        UNROLLED_FULLY
        for (int32_t s = 0; s <= t; s++) column.at[s] = 0;
        block->columns[t] = column;
    }
    block->columns[INVERSE_PIVOTS] = inverses;
}

// X = A L⁻ᵀ
INLINE void divide_by_diagonal(Block* block, const Block* diagonal) {
    UNROLLED_FULLY
    for (int32_t t = 0; t < FREEDOMS; t++) {
        Six column = block->columns[t];
        UNROLLED_FULLY
        for (int32_t s = 0; s < t; s++) six_add_scaled(&column, &block->columns[s], -diagonal->columns[s].at[t]);
        block->columns[t] = six_scale(&column, diagonal->columns[INVERSE_PIVOTS].at[t]);
    }
}

void cholesky_factor(Cholesky* matrix) {
    Block* blocks = matrix->blocks;
    const int32_t* rows = matrix->rows;
    for (int32_t place = 0; place < matrix->count; place++) {
        int32_t start = matrix->starts[place];
        int32_t end = matrix->starts[place + 1];
        factor_diagonal(&blocks[start]);
        for (int32_t i = start + 1; i < end; i++) divide_by_diagonal(&blocks[i], &blocks[start]);
        // The column of each of its rows has all the rows that follow.
        for (int32_t k = start + 1; k < end; k++) {
            for (int32_t i = k, target = matrix->starts[rows[k]]; i < end; i++) {
                while (rows[target] != rows[i]) target++;
                block_subtract_product(&blocks[target], blocks[i].columns, blocks[k].columns, FREEDOMS);
            }
        }
    }
}

// y = L⁻¹ y
static void substitute_forward(const Cholesky* matrix, Six* y) {
    for (int32_t place = 0; place < matrix->count; place++) {
        const Six* diagonal = matrix->blocks[matrix->starts[place]].columns;
        double solved[FREEDOMS];
        UNROLLED_FULLY
        for (int32_t t = 0; t < FREEDOMS; t++) {
            double rest = y[place].at[t];
            UNROLLED_FULLY
            for (int32_t s = 0; s < t; s++) rest -= diagonal[s].at[t] * solved[s];
            y[place].at[t] = solved[t] = rest * diagonal[INVERSE_PIVOTS].at[t];
        }
        for (int32_t i = matrix->starts[place] + 1; i < matrix->starts[place + 1]; i++) {
            Six below = y[matrix->rows[i]];
            UNROLLED_FULLY
            for (int32_t t = 0; t < FREEDOMS; t++) six_add_scaled(&below, &matrix->blocks[i].columns[t], -solved[t]);
            y[matrix->rows[i]] = below;
        }
    }
}

// y = L⁻ᵀ y
static void substitute_backward(const Cholesky* matrix, Six* y) {
    for (int32_t place = matrix->count - 1; place >= 0; place--) {
        D2 sums[FREEDOMS] = {0};
        for (int32_t i = matrix->starts[place] + 1; i < matrix->starts[place + 1]; i++) {
            UNROLLED_FULLY
            for (int32_t t = 0; t < FREEDOMS; t++)
                sums[t] += six_products(&matrix->blocks[i].columns[t], &y[matrix->rows[i]]);
        }
        const Six* diagonal = matrix->blocks[matrix->starts[place]].columns;
        double solved[FREEDOMS];
        UNROLLED_FULLY
        for (int32_t t = FREEDOMS - 1; t >= 0; t--) {
            double rest = y[place].at[t] - d2_sum(sums[t]);
            UNROLLED_FULLY
            for (int32_t s = FREEDOMS - 1; s > t; s--) rest -= diagonal[t].at[s] * solved[s];
            y[place].at[t] = solved[t] = rest * diagonal[INVERSE_PIVOTS].at[t];
        }
    }
}

void cholesky_solve(const Cholesky* matrix, const Six* b, Six* x) {
    for (int32_t node = 0; node < matrix->count; node++) matrix->work[matrix->places[node]] = b[node];
    substitute_forward(matrix, matrix->work);
    substitute_backward(matrix, matrix->work);
    for (int32_t node = 0; node < matrix->count; node++) x[node] = matrix->work[matrix->places[node]];
}
