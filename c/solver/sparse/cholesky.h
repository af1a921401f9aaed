// Solves H x = b by sparse Cholesky factors. H is positive definite, with a block for each node of a graph and for each
// link between two.
#pragma once

#include "base/arena.h"
#include "solver/sparse/blocks.h"

typedef struct Cholesky {
    int32_t count;
    int32_t* places; // Of each node, in the order of elimination. The rest is by place.
    int32_t* starts; // Of each column of blocks, which begins at the diagonal.
    int32_t* rows;   // Of each block.
    Block* blocks;   // The lower half of H, and then of its factor.
    Six* work;
    int64_t products; // Of blocks, that factoring takes.
} Cholesky;

// Two different nodes. A link may be given more than once.
typedef struct Link {
    int32_t nodes[2];
} Link;

// Orders the nodes by minimum degree, and finds room for the blocks. False if factoring would take more than
// `most_products`, or the room does not suffice.
bool cholesky_lay_out(Cholesky* matrix, int32_t count, const Link* links, int32_t link_count, int64_t most_products,
                      Arena* arena);

// Sets H to the identity.
void cholesky_clear(Cholesky* matrix);

// Of two nodes that are the same or linked, only the block whose row comes later is kept.
INLINE bool cholesky_keeps(const Cholesky* matrix, int32_t row, int32_t column) {
    return matrix->places[row] >= matrix->places[column];
}

INLINE Block* cholesky_block(const Cholesky* matrix, int32_t row, int32_t column) {
    int32_t index = matrix->starts[matrix->places[column]];
    while (matrix->rows[index] != matrix->places[row]) index++;
    return &matrix->blocks[index];
}

// `least` is a bound below the eigenvalues of H. Only rounding can make a pivot less, and it is raised to that.
void cholesky_factor(Cholesky* matrix, double least);

// Both are by node.
void cholesky_solve(const Cholesky* matrix, const Six* b, Six* x);
