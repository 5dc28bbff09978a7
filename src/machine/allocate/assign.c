/* machine/allocate/assign.c: gives each piece a register, by eviction if need be, or has it split.
 *
 * Bundles that cross blocks go first, longest first, since they are the hardest to fit. The others follow by position,
 * which is the best order within a block. Splitting waits until the holes are known. */
#include "machine/allocate/occupancy.h"
#include "machine/allocate/spans.h"

#include <math.h>

enum { EVICTION_LIMIT = 3, HINT_LIMIT = 8, SPANS_PER_STEP = 24, RARE_CALL_LIMIT = 4 };

typedef VECTOR(uint64_t) Heap; /* A priority above the complement of a piece's index. */

typedef struct Assigner {
    Allocator *allocator;
    Heap waiting, deferred;
    IndexVector rivals;
    SpanGraph graph;
} Assigner;

static void heap_push(Arena *arena, Heap *heap, uint32_t priority, uint32_t piece)
{
    uint64_t key = (uint64_t)priority << 32 | ~piece;
    uint32_t i = heap->count;
    VECTOR_PUSH(arena, *heap, key);
    for (; i && heap->items[(i - 1) / 2] < key; i = (i - 1) / 2)
        heap->items[i] = heap->items[(i - 1) / 2];
    heap->items[i] = key;
}

static uint32_t heap_pop(Heap *heap)
{
    uint64_t top = heap->items[0], key = VECTOR_POP(*heap);
    uint32_t i = 0;
    for (uint32_t child = 1; child < heap->count; i = child, child = 2 * i + 1) {
        child += child + 1 < heap->count && heap->items[child + 1] > heap->items[child];
        if (heap->items[child] < key)
            break;
        heap->items[i] = heap->items[child];
    }
    heap->items[i] = key;
    return ~(uint32_t)top;
}

static void enqueue(Assigner *assigner, uint32_t index)
{
    const Allocator *allocator = assigner->allocator;
    const Piece *piece = &allocator->pieces.items[index];
    uint32_t is_hinted = live_value(allocator, piece->bundle)->first_hint != 0;
    heap_push(allocator->arena, &assigner->waiting, is_hinted << 31 | piece->size >> 1, index);
}

static void defer(Assigner *assigner, uint32_t index)
{
    uint32_t priority; /* Positive floats order as their bits do. */
    memcpy(&priority, &assigner->allocator->pieces.items[index].weight, sizeof priority);
    heap_push(assigner->allocator->arena, &assigner->deferred, priority, index);
}

/* The free register that saves the most moves; 0 if none saves any. */
static Reg choose_hinted(const Allocator *allocator, const Piece *piece, const RegClass *reg_class)
{
    Affinity wishes[HINT_LIMIT];
    unsigned count = 0;
    for (uint32_t i = live_value(allocator, piece->bundle)->first_hint; i; i = allocator->affinities.items[i].next) {
        const Affinity *hint = &allocator->affinities.items[i];
        Reg reg = hinted_register(allocator, hint);
        unsigned known = 0;
        while (known < count && wishes[known].other != reg)
            known++;
        if (known < count)
            wishes[known].frequency += hint->frequency;
        else if (reg && count < HINT_LIMIT)
            wishes[count++] = (Affinity){.other = reg, .frequency = hint->frequency};
    }
    Affinity best = {.frequency = -1};
    for (const Affinity *wish = wishes; wish != wishes + count; wish++) {
        if (wish->frequency >= best.frequency && !(mask_of_span(wish->other, reg_class->span) & allocator->reserved) &&
            (piece_fits(allocator, piece, wish->other, reg_class->span) ||
             (allocator->has_staying_uses && reg_class->span == 1 && piece_may_stay(allocator, piece, wish->other))) &&
            memchr(reg_class->order, (int)wish->other, reg_class->count))
            best = *wish;
    }
    return best.other;
}

/* Whether the piece meets only a few, rare calls, so that saving it around them beats a place in the prologue. */
static bool meets_only_rare_calls(const Allocator *allocator, const Piece *piece)
{
    double frequency = 0;
    uint32_t count = 0;
    FOR_EACH_SEGMENT(allocator, piece->first_segment, segment) {
        const CallTally *first = &allocator->steps[(segment->from - 1) / POSITION_STEP];
        const CallTally *last = &allocator->steps[(segment->to - 2) / POSITION_STEP];
        frequency += last->frequency - first->frequency;
        count += last->count - first->count;
    }
    float defined = frequency_at(allocator, allocator->segments.items[piece->first_segment].from);
    return count && count <= RARE_CALL_LIMIT && frequency * 8 < MIN(defined, 1);
}

static Reg choose_free(const Allocator *allocator, const Piece *piece, const RegClass *reg_class)
{
    Reg unopened = 0;
    for (const uint8_t *reg = reg_class->order; reg != reg_class->order + reg_class->count; reg++) {
        if (!piece_fits(allocator, piece, *reg, reg_class->span))
            continue;
        RegMask registers = mask_of_span(*reg, reg_class->span);
        if (!(registers & (allocator->reserved | allocator->unopened)))
            return *reg;
        if (!unopened && !(registers & allocator->reserved))
            unopened = *reg;
    }
    return unopened;
}

/* The register whose heaviest rival is lightest, and lighter than the piece; or 0. */
static Reg choose_to_evict(Assigner *assigner, const Piece *piece, const RegClass *reg_class)
{
    const Allocator *allocator = assigner->allocator;
    Reg best = 0;
    float limit = piece->weight;
    for (const uint8_t *reg = reg_class->order; reg != reg_class->order + reg_class->count; reg++) {
        if (mask_of_span(*reg, reg_class->span) & allocator->reserved ||
            !find_rivals(allocator, piece, *reg, limit, &assigner->rivals))
            continue;
        best = *reg;
        limit = 0;
        for (uint32_t i = 0; i < assigner->rivals.count; i++)
            limit = MAX(limit, allocator->pieces.items[assigner->rivals.items[i]].weight);
    }
    return best;
}

static void evict(Assigner *assigner, const Piece *piece, Reg reg)
{
    Allocator *allocator = assigner->allocator;
    find_rivals(allocator, piece, reg, INFINITY, &assigner->rivals);
    for (uint32_t i = 0; i < assigner->rivals.count; i++) {
        uint32_t index = assigner->rivals.items[i];
        Piece *rival = &allocator->pieces.items[index];
        if (!rival->reg)
            continue;
        piece_vacate(allocator, index);
        if (++rival->eviction_count > EVICTION_LIMIT)
            defer(assigner, index);
        else
            enqueue(assigner, index);
    }
}

/* The one that a piece serves, if it cannot be split. */
static const MachineInst *instruction_under(const Allocator *allocator, const Piece *piece)
{
    uint32_t from = allocator->segments.items[piece->first_segment].from;
    const MachineInst *inst = block_of_rank(allocator, rank_at(allocator, from))->first;
    while (inst && inst->position + AT_AFTER <= from)
        inst = inst->next;
    return inst;
}

static void assign_piece(Assigner *assigner, uint32_t index)
{
    Allocator *allocator = assigner->allocator;
    const Piece *piece = &allocator->pieces.items[index];
    const RegClass *reg_class = class_of_register(allocator->function, piece->bundle);
    /* One that cannot be split is an operand of the very instruction, which only unwinding makes destroy that part. */
    if (reg_class->upper_part && !isinf(piece->weight) && !piece_fits(allocator, piece, reg_class->upper_part, 1)) {
        defer(assigner, index);
        return;
    }
    Reg reg = live_value(allocator, piece->bundle)->first_hint ? choose_hinted(allocator, piece, reg_class) : 0;
    if (!reg)
        reg = choose_free(allocator, piece, reg_class);
    if (reg && mask_of_span(reg, reg_class->span) & allocator->unopened && !piece->split_count &&
        meets_only_rare_calls(allocator, piece)) {
        split_piece(&assigner->graph, index);
        return;
    }
    if (!reg && (reg = choose_to_evict(assigner, piece, reg_class)))
        evict(assigner, piece, reg);
    if (reg)
        piece_occupy(allocator, index, reg);
    else if (isinf(piece->weight))
        fail_for_lack_of_registers(allocator->function, instruction_under(allocator, piece));
    else
        defer(assigner, index);
}

/* Queues the pieces from `first` on that a split has left without a register. */
static void enqueue_products(Assigner *assigner, uint32_t first)
{
    for (uint32_t i = first; i < assigner->allocator->pieces.count; i++) {
        const Piece *piece = &assigner->allocator->pieces.items[i];
        if (!piece->reg && piece->size)
            enqueue(assigner, i);
    }
}

static void assign_and_enqueue(Assigner *assigner, uint32_t index)
{
    uint32_t count = assigner->allocator->pieces.count;
    assign_piece(assigner, index);
    enqueue_products(assigner, count);
}

static void assign_waiting(Assigner *assigner)
{
    while (assigner->waiting.count)
        assign_and_enqueue(assigner, heap_pop(&assigner->waiting));
}

/* One for each bundle. Those within a block are listed, hinted or not; the others are queued. */
static void make_first_pieces(Assigner *assigner, IndexVector locals[2])
{
    Allocator *allocator = assigner->allocator;
    VECTOR_RESERVE(allocator->arena, allocator->pieces, allocator->defined.count + 1);
    for (uint32_t i = 0; i < allocator->defined.count; i++) {
        Reg reg = allocator->defined.items[i];
        const LiveValue *value = live_value(allocator, reg);
        if (value->bundle != reg)
            continue;
        Piece piece = {.first_segment = value->first_segment, .bundle = reg};
        FOR_EACH_SEGMENT(allocator, piece.first_segment, segment)
            piece.size += segment->to - segment->from;
        piece.weight = weight_for(value->frequency, piece.size) * (has_recipe(allocator, reg) ? 0.5F : 1);
        allocator->pieces.items[allocator->pieces.count++] = piece;
        uint32_t end = allocator->segments.items[value->last_segment].to;
        if (end < allocator->block_starts[rank_at(allocator, value->start) + 1]) {
            IndexVector *list = &locals[!value->first_hint];
            list->items[list->count++] = allocator->pieces.count - 1;
        } else {
            enqueue(assigner, allocator->pieces.count - 1);
        }
    }
}

void assign_registers(Allocator *allocator)
{
    Assigner assigner = {.allocator = allocator, .graph.allocator = allocator};
    assigner.graph.effort = (int64_t)allocator->block_starts[allocator->block_count] / POSITION_STEP * SPANS_PER_STEP;
    allocator->reserved = mask_of_set(&allocator->function->reserved);
    allocator->unopened = mask_of_set(&allocator->function->callee_saved) & ~allocator->written;
    IndexVector locals[2] = {0};
    for (unsigned i = 0; i < 2; i++)
        VECTOR_RESERVE(allocator->arena, locals[i], allocator->defined.count);
    make_first_pieces(&assigner, locals);
    assign_waiting(&assigner);
    for (unsigned i = 0; i < 2; i++) {
        for (uint32_t j = 0; j < locals[i].count; j++)
            assign_and_enqueue(&assigner, locals[i].items[j]);
    }
    assign_waiting(&assigner);
    while (assigner.deferred.count) {
        uint32_t count = allocator->pieces.count;
        split_piece(&assigner.graph, heap_pop(&assigner.deferred));
        enqueue_products(&assigner, count);
        assign_waiting(&assigner);
    }
}
