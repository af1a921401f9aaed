// Eliminating a node links all its neighbours to each other. Always taking the node with the fewest neighbours (Tinney
// and Walker's minimum degree) keeps this fill-in small. A tree gets none, so its factor takes linear time.
#include "solver/sparse/cholesky.h"

typedef struct Adjacency {
    int32_t node, next;
} Adjacency;

typedef struct EliminationNode {
    int32_t first_edge; // Its list may still name nodes that have been eliminated.
    int32_t degree;
    int32_t next, previous; // In the list of nodes that have the same degree.
    int32_t mark;
} EliminationNode;

typedef struct EliminationGraph {
    EliminationNode* vertices;
    Adjacency* edges;
    int32_t* first_of_degree;
    const int32_t* places;
    int32_t edge_count, mark;
} EliminationGraph;

INLINE void add_edge(EliminationGraph* graph, int32_t from, int32_t to) {
    graph->edges[graph->edge_count] = (Adjacency){to, graph->vertices[from].first_edge};
    graph->vertices[from].first_edge = graph->edge_count++;
    graph->vertices[from].degree++;
}

INLINE void enlist(const EliminationGraph* graph, int32_t node) {
    EliminationNode* vertex = &graph->vertices[node];
    vertex->previous = NONE;
    vertex->next = graph->first_of_degree[vertex->degree];
    if (vertex->next != NONE) graph->vertices[vertex->next].previous = node;
    graph->first_of_degree[vertex->degree] = node;
}

INLINE void unlist(const EliminationGraph* graph, int32_t node) {
    const EliminationNode* vertex = &graph->vertices[node];
    if (vertex->next != NONE) graph->vertices[vertex->next].previous = vertex->previous;
    *(vertex->previous == NONE ? &graph->first_of_degree[vertex->degree] : &graph->vertices[vertex->previous].next) =
        vertex->next;
}

// Gives a node's neighbours a new mark, drops repeated and eliminated ones from its list, and returns how many stay.
static int32_t mark_neighbors(EliminationGraph* graph, int32_t node, int32_t* list) {
    int32_t count = 0;
    graph->mark++;
    for (int32_t* link = &graph->vertices[node].first_edge; *link != NONE;) {
        Adjacency* edge = &graph->edges[*link];
        if (graph->places[edge->node] != NONE || graph->vertices[edge->node].mark == graph->mark) {
            *link = edge->next;
            continue;
        }
        graph->vertices[edge->node].mark = graph->mark;
        if (list != NULL) list[count] = edge->node;
        count++;
        link = &edge->next;
    }
    return count;
}

// Links the nodes to each other. The one with the most links is put last, where its list is never walked, since it may
// be a hub with thousands.
static void link_neighbors(EliminationGraph* graph, int32_t* nodes, int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        unlist(graph, nodes[i]);
        graph->vertices[nodes[i]].degree--;
        if (i == 0 || graph->vertices[nodes[i - 1]].degree <= graph->vertices[nodes[i]].degree) continue;
        int32_t larger = nodes[i - 1];
        nodes[i - 1] = nodes[i];
        nodes[i] = larger;
    }
    for (int32_t i = 0; i + 1 < count; i++) {
        mark_neighbors(graph, nodes[i], NULL);
        for (int32_t k = i + 1; k < count; k++) {
            if (graph->vertices[nodes[k]].mark == graph->mark) continue;
            add_edge(graph, nodes[i], nodes[k]);
            add_edge(graph, nodes[k], nodes[i]);
        }
    }
    for (int32_t i = 0; i < count; i++) enlist(graph, nodes[i]);
}

// Leaves each column's nodes in `rows`, for sort_rows to turn into places. False if factoring would cost too much.
static bool eliminate_all(Cholesky* matrix, EliminationGraph* graph, int64_t most_products) {
    matrix->starts[0] = 0;
    for (int32_t place = 0, degree = 0; place<matrix->count; place++, degree -= degree> 0) {
        while (graph->first_of_degree[degree] == NONE) degree++;
        int32_t pivot = graph->first_of_degree[degree];
        matrix->products += (int64_t)(degree + 1) * (degree + 2) / 2;
        if (matrix->products > most_products) return false;
        int32_t* column = &matrix->rows[matrix->starts[place]];
        unlist(graph, pivot);
        column[0] = pivot;
        matrix->places[pivot] = place;
        matrix->starts[place + 1] = matrix->starts[place] + degree + 1;
        mark_neighbors(graph, pivot, column + 1);
        link_neighbors(graph, column + 1, degree);
    }
    return true;
}

static void sort_rows(const Cholesky* matrix) {
    for (int32_t place = 0; place < matrix->count; place++) {
        for (int32_t i = matrix->starts[place]; i < matrix->starts[place + 1]; i++) {
            int32_t row = matrix->places[matrix->rows[i]];
            int32_t at = i;
            for (; at > matrix->starts[place] && matrix->rows[at - 1] > row; at--)
                matrix->rows[at] = matrix->rows[at - 1];
            matrix->rows[at] = row;
        }
    }
}

bool cholesky_lay_out(Cholesky* matrix, int32_t count, const Link* links, int32_t link_count, int64_t most_products,
                      Arena* arena) {
    // Each new link costs a product and joins two nodes that had no link, which gives two bounds on their number.
    int64_t pairs = (int64_t)count * (count - 1) / 2;
    int64_t most_links = link_count + (pairs < most_products ? pairs : most_products);
    *matrix = (Cholesky){.count = count};
    matrix->places = arena_take(arena, count, sizeof(int32_t));
    matrix->starts = arena_take(arena, count + 1, sizeof(int32_t));
    matrix->rows = arena_take(arena, count + most_links, sizeof(int32_t));
    int64_t graph_start = arena->used;
    EliminationGraph graph = {.places = matrix->places};
    graph.vertices = arena_take(arena, count, sizeof(EliminationNode));
    graph.first_of_degree = arena_take(arena, count, sizeof(int32_t));
    graph.edges = arena_take(arena, 2 * most_links, sizeof(Adjacency));
    if (matrix->places == NULL || graph.edges == NULL) return false;

    for (int32_t node = 0; node < count; node++) {
        matrix->places[node] = graph.first_of_degree[node] = NONE;
        graph.vertices[node] = (EliminationNode){.first_edge = NONE};
    }
    for (const Link* link = links; link < links + link_count; link++) {
        add_edge(&graph, link->nodes[0], link->nodes[1]);
        add_edge(&graph, link->nodes[1], link->nodes[0]);
    }
    for (int32_t node = count - 1; node >= 0; node--) {
        graph.vertices[node].degree = mark_neighbors(&graph, node, NULL);
        enlist(&graph, node);
    }
    bool cheap = eliminate_all(matrix, &graph, most_products);
    arena->used = graph_start;
    if (!cheap) return false;
    sort_rows(matrix);
    matrix->blocks = arena_take(arena, matrix->starts[count], sizeof(Block));
    matrix->work = arena_take(arena, count, sizeof(Six));
    return matrix->work != NULL;
}
