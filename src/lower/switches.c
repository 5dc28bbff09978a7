/* lower/switches.c: a switch becomes a search tree, balanced by weight, over clusters of cases. A cluster is a range of
 * values with one target, a jump table, or a few targets told apart by testing a bit in a constant.
 *
 * The old switch stays in a block of its own until the end, so that each new edge can copy its phi operands. */
#include "ir/known_bits.h"
#include "lower/legalizer.h"

#include <stdlib.h>

enum { LEAST_TABLE_RANGES = 4, MAX_BIT_TEST_TARGETS = 3, MAX_LEAF_CLUSTERS = 3, MAX_SPARSE_RUN = 256 };

/* Keys are in unsigned order: those of a signed search have their top bit flipped. */
typedef struct Range {
    uint64_t low, high, weight;
    uint32_t edge; /* A successor index of the old switch; the same for all cases with one target. */
} Range;

typedef enum ClusterKind { CLUSTER_RANGE, CLUSTER_TABLE, CLUSTER_BITS } ClusterKind;

typedef struct Cluster {
    ClusterKind kind;
    uint64_t low, high, weight;
    const Range *ranges;
    uint32_t count;
} Cluster;

typedef struct Search {
    Legalizer *self;
    Block old;
    uint32_t edge_count;
    Value subject;
    uint64_t flip;
    bool has_weights, is_exhaustive; /* The second if the default is unreachable. */
    bool is_narrow;                  /* The cases may cover all that the subject can be. */
} Search;

/* What is known on the way to a part of the tree. */
typedef struct Bounds {
    uint64_t low, high, default_weight;
} Bounds;

/* A successor index of the old switch, or NEW_BLOCK. */
enum { DEFAULT_EDGE = 0, NEW_BLOCK = -1 };

static Block add_edge(Search *search, int64_t edge, uint64_t weight)
{
    Func *fn = search->self->fn;
    Block from = search->self->builder.block;
    Edge old = edge == NEW_BLOCK ? (Edge){.block = cfg_add_block(fn)} : fn->blocks[search->old].successors[edge];
    uint32_t index = cfg_add_edge(fn, from, old.block);
    FOR_EACH_PHI(fn, old.block, phi)
        func_set_operand(fn, phi, index, func_operand(fn, phi, old.index));
    BlockInfo *source = &fn->blocks[from];
    source->successors[source->successor_count - 1].weight =
        search->has_weights ? (uint32_t)MIN(weight, UINT32_MAX) : 0;
    return old.block;
}

static void jump(Search *search, uint32_t edge)
{
    build_unfolded(&search->self->builder, &(Inst){.op = OP_JUMP}, NULL);
    add_edge(search, edge, 0);
}

typedef struct Way {
    int64_t edge;
    uint64_t weight;
} Way;

/* Leaves the builder in the second way's block if that is new. Returns the first's. */
static Block branch(Search *search, Value condition, Way if_true, Way if_false)
{
    build_unfolded(&search->self->builder, &(Inst){.op = OP_BRANCH, .count = 1}, &condition);
    Block taken = add_edge(search, if_true.edge, if_true.weight);
    builder_move_to_end(&search->self->builder, add_edge(search, if_false.edge, if_false.weight));
    return taken;
}

static Value compare_with_key(Search *search, unsigned predicate, uint64_t key)
{
    if (search->flip && !predicate_is_equality(predicate))
        predicate |= PREDICATE_SIGNED;
    return compare_int(search->self, predicate, search->subject, (int64_t)(key ^ search->flip));
}

static Value distance_from(Search *search, uint64_t key)
{
    return binary_int(search->self, OP_ADD, search->subject, (int64_t)(0 - (key ^ search->flip)));
}

static Value is_in_range(Search *search, const Cluster *cluster, Bounds bounds)
{
    if (cluster->low == cluster->high)
        return compare_with_key(search, ICMP_EQ, cluster->low);
    if (cluster->low <= bounds.low)
        return compare_with_key(search, ICMP_ULE, cluster->high);
    if (cluster->high >= bounds.high)
        return compare_with_key(search, ICMP_UGE, cluster->low);
    return compare_int(search->self, ICMP_ULE, distance_from(search, cluster->low),
                       (int64_t)(cluster->high - cluster->low));
}

static void emit_table(Search *search, const Cluster *cluster, Value index, uint64_t default_weight)
{
    Legalizer *self = search->self;
    uint32_t size = (uint32_t)(cluster->high - cluster->low) + 1;
    int32_t *entries = NEW_UNINITIALIZED(self->scratch, int32_t, size);
    IntMap successor_numbers = {0}; /* Plus one, by old edge. */
    VECTOR(Way) ways = {0};
    for (uint32_t entry = 0, next = 0; entry < size; entry++) {
        const Range *range = &cluster->ranges[MIN(next, cluster->count - 1)];
        uint64_t key = cluster->low + entry;
        bool is_hole = (key < range->low || key > range->high) && !search->is_exhaustive;
        uint64_t *number = int_map_slot(self->scratch, &successor_numbers, is_hole ? DEFAULT_EDGE : range->edge);
        if (!*number) {
            VECTOR_PUSH(self->scratch, ways, is_hole ? (Way){DEFAULT_EDGE, default_weight} : (Way){range->edge, 0});
            *number = ways.count;
        }
        entries[entry] = (int32_t)*number - 1;
        if (key == range->high) {
            ways.items[*number - 1].weight += range->weight;
            next++;
        }
    }
    Type type = address_integer(self);
    Inst shape = {
        .op = OP_SWITCH, .count = 2, .mask = module_intern(self->fn->module, entries, size * sizeof *entries)};
    build_unfolded(&self->builder, &shape, (Value[]){resize(self, type, index, false), integer(self, type, size)});
    for (uint32_t i = 0; i < ways.count; i++)
        add_edge(search, ways.items[i].edge, ways.items[i].weight);
}

typedef struct BitTest {
    uint64_t bits, weight;
    uint32_t edge;
} BitTest;

/* Returns their number, or one more than the greatest. */
static uint32_t group_by_target(const Range *ranges, uint32_t count, uint64_t base, BitTest *tests)
{
    uint32_t test_count = 0;
    for (const Range *range = ranges; range < ranges + count; range++) {
        uint32_t i = 0;
        while (i < test_count && tests[i].edge != range->edge)
            i++;
        if (i == MAX_BIT_TEST_TARGETS)
            return i + 1;
        if (i == test_count)
            tests[test_count++] = (BitTest){.edge = range->edge};
        tests[i].bits |= low_mask((unsigned)(range->high - base) + 1) & ~low_mask((unsigned)(range->low - base));
        tests[i].weight += range->weight;
    }
    return test_count;
}

static void emit_bit_tests(Search *search, const Cluster *cluster, Value index, uint64_t default_weight)
{
    Legalizer *self = search->self;
    BitTest tests[MAX_BIT_TEST_TARGETS];
    uint32_t count = group_by_target(cluster->ranges, cluster->count, cluster->low, tests);
    uint32_t size = (uint32_t)(cluster->high - cluster->low) + 1;
    Type type = size <= 32 ? TYPE_I32 : self->word;
    index = resize(self, type, index, false);
    uint64_t untested = low_mask(size), weight = cluster->weight + default_weight;
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t j = i + 1; j < count; j++)
            if (tests[j].weight > tests[i].weight)
                SWAP(tests[i], tests[j]);
        bool is_last = i + 1 == count;
        untested &= ~tests[i].bits;
        weight -= tests[i].weight;
        if (is_last && (!untested || search->is_exhaustive)) {
            jump(search, tests[i].edge);
            break;
        }
        Value bit =
            binary_int(self, OP_AND, binary(self, OP_LSHR, constant_bits(self->fn, type, tests[i].bits), index), 1);
        branch(search, compare_int(self, ICMP_NE, bit, 0), (Way){tests[i].edge, tests[i].weight},
               (Way){is_last ? DEFAULT_EDGE : NEW_BLOCK, weight});
    }
}

/* Goes to `otherwise` if the subject is outside the cluster, unless it is sure to be inside. */
static void emit_cluster(Search *search, const Cluster *cluster, Bounds bounds, Way otherwise, bool is_sure)
{
    Builder *builder = &search->self->builder;
    if (cluster->kind == CLUSTER_RANGE) {
        if (is_sure)
            jump(search, cluster->ranges->edge);
        else
            branch(search, is_in_range(search, cluster, bounds), (Way){cluster->ranges->edge, cluster->weight},
                   otherwise);
        return;
    }
    Value index = distance_from(search, cluster->low);
    Block inside = builder->block;
    if (!is_sure) {
        Value is_inside = compare_int(search->self, ICMP_ULE, index, (int64_t)(cluster->high - cluster->low));
        inside = branch(search, is_inside, (Way){NEW_BLOCK, cluster->weight}, otherwise);
    }
    Block outside = builder->block;
    builder_move_to_end(builder, inside);
    (cluster->kind == CLUSTER_TABLE ? emit_table : emit_bit_tests)(search, cluster, index, bounds.default_weight / 2);
    builder_move_to_end(builder, outside);
}

static uint64_t total_weight(const Cluster *clusters, uint32_t count)
{
    uint64_t total = 0;
    for (uint32_t i = 0; i < count; i++)
        total += clusters[i].weight;
    return total;
}

/* The heaviest first. */
static void emit_leaf(Search *search, Cluster *clusters, uint32_t count, Bounds bounds)
{
    uint64_t weight = total_weight(clusters, count) + bounds.default_weight;
    bool covers_bounds = clusters[0].low <= bounds.low && clusters[count - 1].high >= bounds.high;
    for (uint32_t i = 1; i < count; i++)
        covers_bounds &= clusters[i].low == clusters[i - 1].high + 1;
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t j = i + 1; j < count; j++)
            if (clusters[j].weight > clusters[i].weight)
                SWAP(clusters[i], clusters[j]);
        bool is_last = i + 1 == count;
        weight -= clusters[i].weight;
        emit_cluster(search, &clusters[i], bounds, (Way){is_last ? DEFAULT_EDGE : NEW_BLOCK, weight},
                     is_last && (covers_bounds || search->is_exhaustive));
    }
}

/* Every cluster weighs something, so the depth is logarithmic in the total weight. */
static void emit_tree(Search *search, Cluster *clusters, uint32_t count, Bounds bounds)
{
    while (count > MAX_LEAF_CLUSTERS) {
        uint64_t total = total_weight(clusters, count), below = clusters[0].weight;
        uint32_t pivot = 1;
        while (pivot + 1 < count && 2 * below + clusters[pivot].weight <= total)
            below += clusters[pivot++].weight;
        bounds.default_weight /= 2;
        Block lower = branch(search, compare_with_key(search, ICMP_ULT, clusters[pivot].low),
                             (Way){NEW_BLOCK, below + bounds.default_weight},
                             (Way){NEW_BLOCK, total - below + bounds.default_weight});
        uint64_t pivot_key = clusters[pivot].low;
        emit_tree(search, clusters + pivot, count - pivot, (Bounds){pivot_key, bounds.high, bounds.default_weight});
        builder_move_to_end(&search->self->builder, lower);
        bounds.high = pivot_key - 1;
        count = pivot;
    }
    emit_leaf(search, clusters, count, bounds);
}

/* How many ranges from the first on are worth bit tests; 0 if none. */
static uint32_t bit_test_length(const Search *search, const Range *ranges, uint32_t count)
{
    static const uint8_t least_comparisons[MAX_BIT_TEST_TARGETS + 1] = {0, 3, 5, 6};
    BitTest tests[MAX_BIT_TEST_TARGETS];
    uint32_t best = 0, comparisons = 0;
    for (uint32_t i = 0; i < count && ranges[i].high - ranges[0].low < search->self->word_bits; i++) {
        uint32_t targets = group_by_target(ranges, i + 1, ranges[0].low, tests);
        if (targets > MAX_BIT_TEST_TARGETS)
            break;
        comparisons += ranges[i].low == ranges[i].high ? 1 : 2;
        if (comparisons >= least_comparisons[targets])
            best = i + 1;
    }
    return best;
}

/* Likewise for a table: the longest run in which one value in ten is a case, or two in five if size matters. */
static uint32_t table_length(const Search *search, const Range *ranges, uint32_t count)
{
    if (!search->self->lowering->has_jump_tables || search->self->fn->properties.forbids_jump_tables)
        return 0;
    uint64_t cases = 0, entries_per_two_cases = search->self->context->for_size ? 5 : 20;
    uint32_t best = 0;
    for (uint32_t i = 0; i < count && i < best + MAX_SPARSE_RUN; i++) {
        cases += ranges[i].high - ranges[i].low + 1;
        if (ranges[i].high - ranges[0].low < cases * entries_per_two_cases / 2)
            best = i + 1;
    }
    return best >= LEAST_TABLE_RANGES ? best : 0;
}

static uint32_t find_clusters(const Search *search, const Range *ranges, uint32_t count, Cluster *clusters)
{
    uint32_t cluster_count = 0;
    for (uint32_t first = 0, length; first < count; first += length) {
        uint32_t bits = bit_test_length(search, ranges + first, count - first);
        uint32_t table = table_length(search, ranges + first, count - first);
        length = MAX(MAX(bits, table), 1);
        Cluster cluster = {.low = ranges[first].low, .high = ranges[first + length - 1].high, .ranges = ranges + first};
        cluster.kind = length == 1 ? CLUSTER_RANGE : length == bits ? CLUSTER_BITS : CLUSTER_TABLE;
        cluster.count = length;
        for (uint32_t i = 0; i < length; i++)
            cluster.weight += ranges[first + i].weight;
        clusters[cluster_count++] = cluster;
    }
    return cluster_count;
}

static int compare_ranges(const void *first, const void *second)
{
    uint64_t first_key = ((const Range *)first)->low, second_key = ((const Range *)second)->low;
    return (first_key > second_key) - (first_key < second_key);
}

/* Whether the cases lie closer together as signed numbers. */
static bool is_better_signed(const Func *fn, Value old, uint32_t width)
{
    uint64_t least[2] = {UINT64_MAX, UINT64_MAX}, greatest[2] = {0, 0};
    for (uint32_t i = 1; i < fn->insts[old].count; i++) {
        for (int is_signed = 0; is_signed < 2; is_signed++) {
            uint64_t key = fn->insts[func_operand(fn, old, i)].bits ^ (is_signed ? sign_bit(width) : 0);
            least[is_signed] = MIN(least[is_signed], key);
            greatest[is_signed] = MAX(greatest[is_signed], key);
        }
    }
    return greatest[1] - least[1] < greatest[0] - least[0];
}

/* In order, with neighbours merged, and without the cases that go where the default does. */
static uint32_t collect_ranges(Search *search, Value old, uint32_t width, Range *ranges, uint64_t *default_weight)
{
    const Func *fn = search->self->fn;
    const Edge *edges = fn->blocks[search->old].successors;
    IntMap first_edges = {0};
    uint32_t count = 0, merged_count = 0;
    *default_weight = edges[DEFAULT_EDGE].weight;
    for (uint32_t i = 1; i < search->edge_count; i++) {
        if (edges[i].block == edges[DEFAULT_EDGE].block) {
            *default_weight += edges[i].weight;
            continue;
        }
        uint64_t *first_edge = int_map_slot(search->self->scratch, &first_edges, edges[i].block);
        *first_edge = *first_edge ? *first_edge : i;
        uint64_t key = fn->insts[func_operand(fn, old, i)].bits;
        key = search->flip ? (uint64_t)sign_extend(key, width) ^ search->flip : key;
        ranges[count++] = (Range){key, key, MAX(edges[i].weight, 1), (uint32_t)*first_edge};
    }
    qsort(ranges, count, sizeof *ranges, compare_ranges);
    for (uint32_t i = 0; i < count; i++) {
        Range *last = merged_count ? &ranges[merged_count - 1] : NULL;
        if (last && last->edge == ranges[i].edge && last->high + 1 == ranges[i].low) {
            last->high++;
            last->weight += ranges[i].weight;
        } else {
            ranges[merged_count++] = ranges[i];
        }
    }
    return merged_count;
}

/* A range that is taken two times in three is tested before all else. It stays in the search, but weighs no more. */
static void peel_dominant_range(Search *search, Range *ranges, uint32_t count, Bounds bounds)
{
    uint64_t total = bounds.default_weight;
    for (uint32_t i = 0; i < count; i++)
        total += ranges[i].weight;
    for (Range *range = ranges; range < ranges + count; range++) {
        if (range->weight * 3 < total * 2)
            continue;
        Cluster cluster = {CLUSTER_RANGE, range->low, range->high, range->weight, range, 1};
        emit_cluster(search, &cluster, bounds, (Way){NEW_BLOCK, total - range->weight}, false);
        range->weight = 1;
    }
}

/* A few more entries in a table that stands alone save the subtraction, or the test of the range. */
static void widen_table(const Search *search, Cluster *table, Bounds bounds)
{
    if (table->kind != CLUSTER_TABLE || search->self->context->for_size)
        return;
    uint64_t allowance = MIN(table->high - table->low, MAX_SPARSE_RUN / 2);
    if (table->low - bounds.low <= allowance / 2)
        table->low = bounds.low;
    if (table->low == bounds.low && bounds.high - table->high <= allowance && !search->is_exhaustive)
        table->high = bounds.high;
}

static void emit_search(Search *search, Value old)
{
    Legalizer *self = search->self;
    uint32_t width = type_width(type_of(self, search->subject));
    bool is_signed = is_better_signed(self->fn, old, width);
    search->flip = is_signed ? sign_bit(64) : 0;
    Bounds bounds = {.low = is_signed ? sign_bit(64) - sign_bit(width) : 0};
    bounds.high = bounds.low + low_mask(width);
    if (!is_signed && self->context->level != LEVEL_O0 && is_legal_type(self, type_of(self, search->subject)))
        bounds.high &= ~known_bits(self->fn, search->subject).zeros;
    search->is_narrow = bounds.high - bounds.low < UINT32_MAX;
    Range *ranges = NEW_UNINITIALIZED(self->scratch, Range, search->edge_count);
    uint32_t count = collect_ranges(search, old, width, ranges, &bounds.default_weight);
    if (!count) {
        jump(search, DEFAULT_EDGE);
        return;
    }
    search->subject = resize(self, width <= 32 ? TYPE_I32 : self->word, search->subject, is_signed);
    if (search->has_weights && count > MAX_LEAF_CLUSTERS)
        peel_dominant_range(search, ranges, count, bounds);
    Cluster *clusters = NEW_UNINITIALIZED(self->scratch, Cluster, count);
    count = find_clusters(search, ranges, count, clusters);
    if (count == 1)
        widen_table(search, clusters, bounds);
    emit_tree(search, clusters, count, bounds);
}

/* For a subject of several words. */
static void emit_chain(Search *search, Value old)
{
    for (uint32_t i = 1; i < search->edge_count; i++) {
        Value is_case = compare(search->self, ICMP_EQ, search->subject, func_operand(search->self->fn, old, i));
        branch(search, is_case, (Way){i, 0}, (Way){NEW_BLOCK, 0});
    }
    jump(search, DEFAULT_EDGE);
}

void lower_switch(Legalizer *self, Value v)
{
    Func *fn = self->fn;
    open_region(self);
    Search search = {self, fn->insts[v].block, fn->insts[v].count, .subject = func_operand(fn, v, 0)};
    for (uint32_t i = 0; i < search.edge_count; i++)
        search.has_weights |= fn->blocks[search.old].successors[i].weight != 0;
    Block fallback = block_successor(fn, search.old, DEFAULT_EDGE);
    search.is_exhaustive = func_op(fn, block_first_non_phi(fn, fallback)) == OP_UNREACHABLE;
    if (type_width(type_of(self, search.subject)) > self->word_bits)
        emit_chain(&search, v);
    else
        emit_search(&search, v);
    cfg_delete_block(fn, search.old);
    self->may_have_unreachable_blocks |=
        search.is_exhaustive || search.is_narrow || !fn->blocks[fallback].predecessor_count;
}
