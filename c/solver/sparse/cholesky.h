// Solves H x = b by sparse Cholesky factorisation. H is positive definite, with a 6 × 6 block for each node of a graph
// and for each link between two nodes. A caller lays the matrix out once for a graph, and then clears it, adds to its
// blocks, factors it and solves, as often as it needs. A node's *place* is its position in the order of elimination.
#pragma once

#include "base/arena.h"
#include "solver/sparse/blocks.h"

typedef struct Cholesky {
    int32_t count;
    int32_t* places; // The place of each node. All that follows is indexed by place.
    int32_t* starts; // The first block of each column, which is the diagonal one.
    int32_t* rows;   // The row of each block.
    Block* blocks;   // The lower half of H, and then of its factor.
    Six* work;
    int64_t products; // The number of block products that factoring takes.
} Cholesky;

// Two different nodes. A link may be given more than once.
typedef struct Link {
    int32_t nodes[2];
} Link;

// Orders the nodes by minimum degree, and allocates the blocks. False if factoring would take more than
// `most_products`, or the arena is too small.
bool cholesky_lay_out(Cholesky* matrix, int32_t count, const Link* links, int32_t link_count, int64_t most_products,
                      Arena* arena);

// Sets H to the identity.
void cholesky_clear(Cholesky* matrix);

// Whether the block of two nodes, which are the same or linked, is in the lower half. Only that half is stored.
INLINE bool cholesky_keeps(const Cholesky* matrix, int32_t row, int32_t column) {
    return matrix->places[row] >= matrix->places[column];
}

INLINE Block* cholesky_block(const Cholesky* matrix, int32_t row, int32_t column) {
    int32_t index = matrix->starts[matrix->places[column]];
    while (matrix->rows[index] != matrix->places[row]) index++;
    return &matrix->blocks[index];
}

// `least` is a lower bound on the eigenvalues of H. Only rounding can make a pivot smaller, so such a pivot is raised
// to `least`.
void cholesky_factor(Cholesky* matrix, double least);

// `b` and `x` are indexed by node.
void cholesky_solve(const Cholesky* matrix, const Six* b, Six* x);
