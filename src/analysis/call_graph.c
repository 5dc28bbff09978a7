/* analysis/call_graph.c: gathers references and calls, and orders the functions by two searches for cycles.
 *
 * A function whose address is passed on may become a direct callee after inlining, so mere references order functions
 * too. The first search finds the references that close a cycle; the second leaves those out, so that they never put a
 * callee after its caller. */
#include "analysis/call_graph.h"

static void add_reference(References *references, Arena *arena, const Global *target)
{
    if (target)
        VECTOR_PUSH(arena, *references, (Reference){target->index, false});
}

/* `holder` may be null. */
static void add_data_references(const Global *holder, References *references, Arena *arena)
{
    for (uint32_t i = 0; holder && holder->initializer && i < holder->initializer->reference_count; i++) {
        add_reference(references, arena, holder->initializer->references[i].target);
        add_reference(references, arena, holder->initializer->references[i].minus);
    }
}

void global_references(const Global *global, References *references, Arena *arena)
{
    add_reference(references, arena, global->target);
    add_data_references(global, references, arena);
    const Func *fn = global->body;
    if (!fn)
        return;
    add_reference(references, arena, fn->properties.personality);
    add_data_references(global->prefix, references, arena);
    add_data_references(global->prologue, references, arena);
    for (Value v = 1; v < fn->inst_count; v++) {
        if (fn->insts[v].op == OP_GLOBAL && fn->insts[v].uses)
            add_reference(references, arena, fn->insts[v].global);
    }
}

typedef struct Graph {
    CallGraph *result;
    Arena *arena;
    References edges;
    uint32_t *first_edge; /* By node, and one more for the end. */
    uint32_t *calls_here; /* By node: the direct calls of it in the function being scanned. */
} Graph;

static void add_body_edges(Graph *graph, Func *fn)
{
    CallGraphNode *nodes = graph->result->nodes;
    for (Value v = 1; v < fn->inst_count; v++) {
        const Inst *inst = &fn->insts[v];
        const Global *callee = op_is_call(inst->op) && inst->block ? func_callee(fn, v) : NULL;
        if (!callee || !callee->body || !signature_matches(inst->signature, callee->signature))
            continue;
        VECTOR_PUSH(graph->arena, nodes[callee->index].sites, (CallSite){fn, v});
        graph->calls_here[callee->index]++;
        if ((inst->signature->attributes | callee->signature->attributes) & FUNCTION_ALWAYSINLINE)
            nodes[callee->index].must_be_inlined = true;
    }
    for (Value v = 1; v < fn->inst_count; v++) {
        const Inst *inst = &fn->insts[v];
        if (inst->op != OP_GLOBAL || !inst->uses || global_is_declaration(inst->global))
            continue;
        uint32_t target = inst->global->index, calls = inst_global_offset(inst) ? 0 : graph->calls_here[target];
        graph->calls_here[target] -= calls;
        nodes[target].is_address_taken |= inst->uses > calls;
        VECTOR_PUSH(graph->arena, graph->edges, (Reference){target, calls > 0});
    }
    if (fn->properties.personality)
        nodes[fn->properties.personality->index].is_address_taken = true;
}

static void add_edges(Graph *graph, const Global *global)
{
    if (global->body) {
        graph->result->nodes[global->index].is_address_taken |= global->signature->convention == CONVENTION_PTX_KERNEL;
        add_body_edges(graph, global->body);
    }
    uint32_t first = graph->edges.count;
    if (global->body) {
        add_data_references(global->prefix, &graph->edges, graph->arena);
        add_data_references(global->prologue, &graph->edges, graph->arena);
    } else {
        global_references(global, &graph->edges, graph->arena);
    }
    for (uint32_t i = first; i < graph->edges.count; i++)
        graph->result->nodes[graph->edges.items[i].target].is_address_taken = true;
}

/* Tarjan's search for strongly connected components, without recursion. */
typedef struct Search {
    const Graph *graph;
    const bool *is_ignored; /* By edge. */
    /* By node. */
    uint32_t *number, *lowest, *next_edge;
    uint32_t *component; /* 0 until it has one. */
    uint32_t *height;    /* 0 until it is finished; then above that of every target that was finished before it. */
    uint32_t *path, *open;
    uint32_t path_length, open_count, visited_count;
} Search;

static void enter(Search *search, uint32_t node)
{
    search->number[node] = search->lowest[node] = ++search->visited_count;
    search->next_edge[node] = search->graph->first_edge[node];
    search->path[search->path_length++] = search->open[search->open_count++] = node;
}

static void finish(Search *search, uint32_t node)
{
    const Graph *graph = search->graph;
    uint32_t height = 0;
    for (uint32_t edge = graph->first_edge[node]; edge < graph->first_edge[node + 1]; edge++) {
        uint32_t target = graph->edges.items[edge].target;
        if (search->is_ignored[edge])
            continue;
        height = MAX(height, search->height[target]);
        if (!search->component[target])
            search->lowest[node] = MIN(search->lowest[node], search->lowest[target]);
    }
    search->height[node] = height + 1;
    search->path_length--;
    while (search->lowest[node] == search->number[node] && !search->component[node])
        search->component[search->open[--search->open_count]] = search->number[node];
}

static Search search_graph(const Graph *graph, const bool *is_ignored)
{
    uint32_t count = graph->result->node_count;
    Search search = {.graph = graph, .is_ignored = is_ignored};
    uint32_t **arrays[] = {&search.number, &search.lowest, &search.next_edge, &search.component,
                           &search.height, &search.path,   &search.open};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        *arrays[i] = NEW_ARRAY(graph->arena, uint32_t, count);
    for (uint32_t root = 0; root < count; root++) {
        if (!search.number[root])
            enter(&search, root);
        while (search.path_length) {
            uint32_t node = search.path[search.path_length - 1], edge = search.next_edge[node]++;
            if (edge == graph->first_edge[node + 1])
                finish(&search, node);
            else if (!is_ignored[edge] && !search.number[graph->edges.items[edge].target])
                enter(&search, graph->edges.items[edge].target);
        }
    }
    return search;
}

static void sort_by_height(CallGraph *result, const Module *module, const uint32_t *height, Arena *arena)
{
    uint32_t *next_place = NEW_ARRAY(arena, uint32_t, result->node_count + 2);
    for (uint32_t node = 0; node < result->node_count; node++)
        next_place[height[node] + 1] += module->globals.items[node]->body != NULL;
    for (uint32_t i = 1; i < result->node_count + 2; i++)
        next_place[i] += next_place[i - 1];
    result->function_count = next_place[result->node_count + 1];
    result->order = NEW_UNINITIALIZED(arena, Global *, result->function_count);
    for (uint32_t node = 0; node < result->node_count; node++) {
        if (!module->globals.items[node]->body)
            continue;
        result->order[next_place[height[node]]] = module->globals.items[node];
        result->nodes[node].rank = ++next_place[height[node]];
    }
}

CallGraph call_graph_build(const Module *module, bool only_required, Arena *arena)
{
    uint32_t count = module->globals.count;
    CallGraph result = {.nodes = NEW_ARRAY(arena, CallGraphNode, count), .node_count = count};
    Graph graph = {&result, arena, .first_edge = NEW_ARRAY(arena, uint32_t, count + 1),
                   .calls_here = NEW_ARRAY(arena, uint32_t, count)};
    for (uint32_t node = 0; node < count; node++) {
        if (!module->globals.items[node]->is_removed)
            add_edges(&graph, module->globals.items[node]);
        graph.first_edge[node + 1] = graph.edges.count;
    }

    const Reference *edges = graph.edges.items;
    bool *is_ignored = NEW_ARRAY(arena, bool, graph.edges.count);
    for (uint32_t edge = 0; only_required && edge < graph.edges.count; edge++)
        is_ignored[edge] = !edges[edge].is_call || !result.nodes[edges[edge].target].must_be_inlined;
    Search search = search_graph(&graph, is_ignored);
    for (uint32_t node = 0; node < count; node++) {
        for (uint32_t edge = graph.first_edge[node]; edge < graph.first_edge[node + 1]; edge++)
            is_ignored[edge] |= !edges[edge].is_call && search.component[node] == search.component[edges[edge].target];
    }
    search = search_graph(&graph, is_ignored);
    for (uint32_t node = 0; node < count; node++) {
        for (uint32_t edge = graph.first_edge[node]; edge < graph.first_edge[node + 1]; edge++) {
            result.nodes[node].is_recursive |=
                !is_ignored[edge] && search.component[node] == search.component[edges[edge].target];
        }
    }
    sort_by_height(&result, module, search.height, arena);
    return result;
}
