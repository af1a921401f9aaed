#define CN_OPTIMIZE_FOR_SPEED

#include "solver/sparse/cholesky.h"

#include <math.h>

void cholesky_clear(Cholesky* matrix) {
    memset(matrix->blocks, 0, (size_t)matrix->starts[matrix->count] * sizeof(Block));
    for (int32_t place = 0; place < matrix->count; place++) {
        for (int32_t i = 0; i < FREEDOMS; i++) matrix->blocks[matrix->starts[place]].columns[i].at[i] = 1;
    }
}

// A diagonal block of the factor is U S⁻¹, where U is lower triangular with ones on its diagonal and S is diagonal. U
// is kept with zeros on and above its diagonal, and S in its last column, which would otherwise be empty. So no column
// waits for a root, or for the scaling of another.
#define INVERSE_PIVOTS (FREEDOMS - 1)

INLINE void factor_diagonal(Block* block, double least) {
    Six inverses;
    UNROLLED_FULLY
    for (int32_t t = 0; t < FREEDOMS; t++) {
        Six column = block->columns[t];
        inverses.at[t] = 1 / (column.at[t] > least ? column.at[t] : least);
        Six unit = six_scale(&column, inverses.at[t]);
        UNROLLED_FULLY
        for (int32_t s = t + 1; s < FREEDOMS; s++) {
            UNROLLED_FULLY
            for (int32_t i = s / 2; i < PAIRS; i++) block->columns[s].pairs[i] -= unit.pairs[i] * column.at[s];
        }
        UNROLLED_FULLY
        for (int32_t s = 0; s <= t; s++) unit.at[s] = 0;
        block->columns[t] = unit;
    }
    UNROLLED_FULLY
    for (int32_t t = 0; t < FREEDOMS; t++) block->columns[INVERSE_PIVOTS].at[t] = sqrt(inverses.at[t]);
}

// X = A U⁻ᵀ S
INLINE void divide_by_diagonal(Block* block, const Block* diagonal) {
    UNROLLED_FULLY
    for (int32_t i = 0; i < PAIRS; i++) {
        D2 row[FREEDOMS];
        UNROLLED_FULLY
        for (int32_t t = 0; t < FREEDOMS; t++) {
            row[t] = block->columns[t].pairs[i];
            UNROLLED_FULLY
            for (int32_t s = 0; s < t; s++) row[t] -= row[s] * diagonal->columns[s].at[t];
            block->columns[t].pairs[i] = row[t] * diagonal->columns[INVERSE_PIVOTS].at[t];
        }
    }
}

// block -= A Bᵀ for two columns, from row 2 `first_pair` down. Unrolled, V8 would load all of A at once and spill it.
INLINE void subtract_columns(Block* block, const Block* a, const Block* b, int32_t c, int32_t first_pair) {
    Six first = block->columns[c];
    Six second = block->columns[c + 1];
    _Pragma("GCC unroll 1") for (int32_t t = 0; t < FREEDOMS; t++) {
        UNROLLED
        for (int32_t i = first_pair; i < PAIRS; i++) {
            first.pairs[i] -= a->columns[t].pairs[i] * b->columns[t].at[c];
            second.pairs[i] -= a->columns[t].pairs[i] * b->columns[t].at[c + 1];
        }
    }
    block->columns[c] = first;
    block->columns[c + 1] = second;
}

void cholesky_factor(Cholesky* matrix, double least) {
    Block* blocks = matrix->blocks;
    const int32_t* rows = matrix->rows;
    for (int32_t place = 0; place < matrix->count; place++) {
        int32_t start = matrix->starts[place];
        int32_t end = matrix->starts[place + 1];
        factor_diagonal(&blocks[start], least);
        for (int32_t i = start + 1; i < end; i++) divide_by_diagonal(&blocks[i], &blocks[start]);
        // Fill-in ensures that column rows[k] has a block for every later row of this column, so the search ends.
        for (int32_t k = start + 1; k < end; k++) {
            int32_t target = matrix->starts[rows[k]];
            // A block on the diagonal needs only its lower half.
            UNROLLED
            for (int32_t c = 0; c < FREEDOMS; c += 2)
                subtract_columns(&blocks[target], &blocks[k], &blocks[k], c, c / 2);
            for (int32_t i = k + 1; i < end; i++) {
                while (rows[target] != rows[i]) target++;
                for (int32_t c = 0; c < FREEDOMS; c += 2)
                    subtract_columns(&blocks[target], &blocks[i], &blocks[k], c, 0);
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
            solved[t] = rest;
        }
        UNROLLED_FULLY
        for (int32_t t = 0; t < FREEDOMS; t++) y[place].at[t] = solved[t] *= diagonal[INVERSE_PIVOTS].at[t];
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
            double rest = (y[place].at[t] - d2_sum(sums[t])) * diagonal[INVERSE_PIVOTS].at[t];
            UNROLLED_FULLY
            for (int32_t s = FREEDOMS - 1; s > t; s--) rest -= diagonal[t].at[s] * solved[s];
            solved[t] = rest;
        }
        // In pairs, as the next columns will read it.
        UNROLLED
        for (int32_t i = 0; i < PAIRS; i++) y[place].pairs[i] = (D2){solved[2 * i], solved[2 * i + 1]};
    }
}

void cholesky_solve(const Cholesky* matrix, const Six* b, Six* x) {
    for (int32_t node = 0; node < matrix->count; node++) matrix->work[matrix->places[node]] = b[node];
    substitute_forward(matrix, matrix->work);
    substitute_backward(matrix, matrix->work);
    for (int32_t node = 0; node < matrix->count; node++) x[node] = matrix->work[matrix->places[node]];
}
