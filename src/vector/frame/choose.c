/* vector/frame/choose.c: picks the width, the interleaving and the way to do the last iterations. */
#include "vector/frame/choose.h"
#include "vector/frame/estimate.h"
#include "vector/frame/packets.h"

enum { MAX_CANDIDATES = 5, MAX_CHOSEN_INTERLEAVE = 4, LONG_ROUND = 16, NARROW_VECTOR_BITS = 128 };

#define ENTRY_PRICE 6.0F         /* The guards and splats around a vector loop... */
#define CHECK_PRICE 4.0F         /* ...each overlap check... */
#define FINISH_PRICE 12.0F       /* ...and each carried vector. */
#define MASKED_ROUND_PRICE 24.0F /* Above this, one is made narrower. */
#define LEAST_GAIN 1.1F
#define LEAST_GAIN_OF_SEARCH 2.0F    /* Many stop too soon to earn their set-up. */
#define LEAST_GAIN_OF_HISTOGRAM 1.3F /* Its lanes wait in scalar registers, whose spills are not priced. */
#define LEAST_GAIN_FROM_WIDENING 1.04F

typedef struct Chooser {
    Plan *plan;
    uint64_t iterations;
    bool knows_iterations; /* Otherwise `iterations` is a bound, or a guess. */
    float scalar_price;
    Estimate estimates[MAX_CANDIDATES + MAX_TAILS];
    uint32_t estimate_count;
} Chooser;

static const Estimate *estimate_of(Chooser *chooser, uint32_t width)
{
    for (uint32_t i = 0; i < chooser->estimate_count; i++) {
        if (chooser->estimates[i].width == width)
            return &chooser->estimates[i];
    }
    chooser->estimates[chooser->estimate_count] = estimate_width(chooser->plan, width);
    return &chooser->estimates[chooser->estimate_count++];
}

/* The counter and the pointers take places in the front end even if another pipe is the busiest. */
static bool gains_from_doubling(const Chooser *chooser, Estimate estimate, uint32_t interleave)
{
    if (chooser->plan->sweep->context->target->pipelines && !chooser->plan->loop->height)
        estimate.throughput = estimate.issue;
    return round_price(&estimate, interleave) > round_price(&estimate, interleave * 2) / 2 * LEAST_GAIN_FROM_WIDENING;
}

static uint32_t choose_interleave(const Chooser *chooser, const Estimate *estimate)
{
    const PassContext *context = chooser->plan->sweep->context;
    uint32_t interleave = 1;
    while (!context->for_size && interleave < MIN(MAX_CHOSEN_INTERLEAVE, chooser->plan->max_interleave) &&
           gains_from_doubling(chooser, *estimate, interleave) &&
           estimate->registers + estimate->carried_registers * (interleave * 2 - 1) <=
               context->target->vector_register_count &&
           (uint64_t)plan_usual_lanes(chooser->plan, estimate->width) * interleave * 4 <= chooser->iterations)
        interleave *= 2;
    return interleave;
}

/* The price of an iteration, with its share of the remainder where that is known. */
static float iteration_price(const Chooser *chooser, const Estimate *estimate, uint32_t interleave)
{
    uint64_t stride = (uint64_t)plan_usual_lanes(chooser->plan, estimate->width) * interleave;
    uint64_t left = chooser->knows_iterations ? chooser->iterations % stride : 0;
    float in_vectors = round_price(estimate, interleave) * (float)(chooser->iterations - left) / (float)stride;
    float around = ENTRY_PRICE + CHECK_PRICE * (float)plan_check_count(chooser->plan) +
                   (estimate->carried_registers ? FINISH_PRICE + (float)(estimate->carried_registers * interleave) : 0);
    float rest = (float)left * chooser->scalar_price;
    uint64_t masked_rounds = (left * interleave + stride - 1) / stride;
    if (chooser->plan->is_scalable && chooser->plan->last_rounds & MASKED_ROUND)
        rest = round_price(estimate, 1) * (float)masked_rounds;
    /* A fixed loop with few rounds will be unrolled. */
    around += chooser->plan->is_scalable && chooser->knows_iterations ? ENTRY_PRICE : 0;
    return (in_vectors + around + rest) / (float)chooser->iterations;
}

/* Whether it stores full registers, and accesses memory at least as often as it computes. */
static bool mostly_moves_data(const Plan *plan, uint32_t widest_bits)
{
    int balance = 0;
    bool stores = false;
    FOR_EACH_STEP(plan, step) {
        if (step->is_uniform || step_is_counter(plan, step))
            continue;
        if (step_is_access(plan, step) && (!step_is_consecutive(plan, step) || step->is_lagging))
            return false;
        balance += step_is_access(plan, step) ? 1 : -1;
        stores |= step_inst(plan, step)->op == OP_STORE && 8 * step_size(plan, step) == widest_bits;
    }
    return stores && balance >= 0 && !plan->loop->height;
}

/* From the width at which the widest lanes fill a register to that at which the narrowest do. */
static void find_width_range(const Chooser *chooser, uint32_t *least, uint32_t *greatest)
{
    const Plan *plan = chooser->plan;
    uint32_t narrowest = 64, widest = 8, register_bits = plan->sweep->context->target->vector_bits;
    FOR_EACH_STEP(plan, step) {
        bool is_data = step_is_access(plan, step) ? !step->is_uniform : !step->recurrence && !step->is_uniform;
        uint32_t bits = step->lane_bits ? step->lane_bits : layout_lane_bits(plan->fn->module, step_type(plan, step));
        if (is_data && bits > 1 && (step_is_access(plan, step) || step_is_carried(plan, step) || step->lane_bits)) {
            narrowest = MIN(narrowest, bits);
            widest = MAX(widest, bits);
        }
    }
    if (narrowest > widest)
        narrowest = widest = 32;
    uint32_t streaming_bits = plan->sweep->context->target->streaming_vector_bits;
    if (streaming_bits && narrowest == widest && mostly_moves_data(plan, widest))
        register_bits = MIN(register_bits, streaming_bits);
    /* The parts of a nest could not share its inner loops, so it takes wider vectors instead. */
    uint32_t registers = plan->loop->height ? MAX_CHOSEN_INTERLEAVE : 1;
    /* Records that end in a gap are read in two halves, each of which should fill its registers. */
    FOR_EACH_STEP(plan, step) {
        int64_t stride;
        if (plan->sweep->context->target->has_paired_accesses && step_inst(plan, step)->op == OP_LOAD &&
            step_stride(step, &stride) && stride > step_size(plan, step) && stride <= 4 * step_size(plan, step))
            registers = MAX(registers, 2);
    }
    *greatest = MIN(MAX(register_bits * registers / narrowest, 2), plan->max_width);
    /* A cursor counts the bits of its mask once a part, which may take a dozen instructions. */
    FOR_EACH_STEP(plan, step)
        *greatest = step->is_lagging ? MAX(*greatest, MIN(LONG_ROUND, plan->max_width)) : *greatest;
    if (plan_is_for_packets(plan)) {
        bool may_mask = plan->last_rounds & MASKED_ROUND && plan->wants_tails && !plan->may_stop;
        *greatest = MIN(*greatest, 1U << (may_mask ? log2_ceiling : log2_floor)(chooser->iterations));
        *least = MIN(register_bits / widest, *greatest);
        return;
    }
    *greatest = MIN(*greatest, 1U << log2_floor(chooser->iterations));
    *least = MIN(MAX(register_bits / MAX(widest, 32), 2), *greatest);
}

static LastRound choose_last_round(const Chooser *chooser, Factor main)
{
    const Plan *plan = chooser->plan;
    unsigned possible = plan->may_stop ? 0 : plan->last_rounds;
    FOR_EACH_STEP(plan, step) {
        if (step_needs_last_lane(plan, step))
            possible &= ~(unsigned)MASKED_ROUND;
    }
    if (plan_hints(plan).flags & LOOP_NO_MASKED_TAIL)
        possible &= ~(unsigned)MASKED_ROUND;
    if (possible & MASKED_ROUND && plan_hints(plan).flags & LOOP_MASK_TAIL)
        return MASKED_ROUND;
    if (chooser->knows_iterations && chooser->iterations % main.width < 2)
        return NO_LAST_ROUND;
    if (possible & MASKED_ROUND && plan->sweep->context->target->has_cheap_masks)
        return MASKED_ROUND;
    return main.width > 2 ? possible & OVERLAPPING_ROUND : NO_LAST_ROUND;
}

static void add_tail(Chooser *chooser, Choice *choice, uint32_t width)
{
    uint32_t count = choice->tail_widths[0] != 0;
    int64_t stride = count ? choice->tail_widths[0] : factor_stride(choice->main);
    if (width >= stride || (uint64_t)stride / width > chooser->plan->max_rounds ||
        (chooser->knows_iterations && !choice->last_round && chooser->iterations % (uint64_t)stride < width))
        return;
    if (!chooser->scalar_price ||
        round_price(estimate_of(chooser, width), 1) * LEAST_GAIN < chooser->scalar_price * (float)width)
        choice->tail_widths[count] = width;
}

static void choose_tails(Chooser *chooser, Choice *choice)
{
    const Plan *plan = chooser->plan;
    const PassContext *context = plan->sweep->context;
    uint32_t width = choice->main.width, stride = width * choice->main.interleave;
    bool wants_mask = plan_hints(plan).flags & LOOP_MASK_TAIL;
    if (plan->is_scalable) {
        choice->last_round =
            plan_hints(plan).flags & LOOP_NO_MASKED_TAIL ? NO_LAST_ROUND : plan->last_rounds & MASKED_ROUND;
        return;
    }
    if ((context->for_size && !wants_mask) || !plan->wants_tails)
        return;
    choice->last_round = choose_last_round(chooser, choice->main);
    if (wants_mask && choice->last_round == MASKED_ROUND) {
        choice->tail_widths[0] = choice->main.interleave > 1 ? width : 0;
        return;
    }
    uint32_t narrowest = plan_narrowest_access_bits(plan), tail = stride >= 4 * LONG_ROUND ? 8 : 4;
    if (plan->loop->height || choice->last_round == MASKED_ROUND)
        tail = MAX(context->target->vector_bits / narrowest, 2);
    else if (plan->may_stop || choice->last_round)
        tail = MAX(NARROW_VECTOR_BITS / narrowest, 8);
    else if (stride < LONG_ROUND)
        return;
    tail = MIN(tail, width);
    /* A masked round takes as long for one iteration as for all, and many loops have only a few. */
    while (choice->last_round == MASKED_ROUND && chooser->scalar_price && tail > LONG_ROUND &&
           round_price(estimate_of(chooser, width), 1) * (float)tail > MASKED_ROUND_PRICE * (float)width)
        tail /= 2;
    if (stride >= LONG_ROUND * tail)
        add_tail(chooser, choice, width);
    add_tail(chooser, choice, tail);
    if (!choice->tail_widths[0] && choice->main.interleave > 1)
        choice->last_round = NO_LAST_ROUND;
}

static uint32_t requested(uint32_t by_flag, uint32_t by_hint, uint32_t limit)
{
    uint32_t number = by_flag ? by_flag : by_hint;
    return number ? MIN(1U << log2_floor(number), limit) : 0;
}

/* Where one kind of pipe holds both up, the one that asks less of the front end suffers less from anything else. */
static bool breaks_tie(Chooser *chooser, const Estimate *estimate, float price, const Choice *best)
{
    const Estimate *rival = estimate_of(chooser, best->main.width);
    return chooser->plan->sweep->context->target->pipelines && price < best->price * LEAST_GAIN_FROM_WIDENING &&
           estimate->issue / (float)estimate->width * LEAST_GAIN_FROM_WIDENING < rival->issue / (float)rival->width;
}

/* A part's stores stand between its loads and those of the next. The registers of one wider part can be paired. */
static void join_parts(Chooser *chooser, Choice *best)
{
    const Plan *plan = chooser->plan;
    bool stores = false;
    FOR_EACH_STEP(plan, step)
        stores |= step_inst(plan, step)->op == OP_STORE && step_is_consecutive(plan, step) &&
                  8 * step_size(plan, step) * best->main.width == plan->sweep->context->target->vector_bits;
    Factor joined = {2 * best->main.width, best->main.interleave / 2};
    if (!stores || !joined.interleave || joined.width > plan->max_width || chooser->estimate_count >= MAX_CANDIDATES)
        return;
    float price = iteration_price(chooser, estimate_of(chooser, joined.width), joined.interleave);
    if (price < best->price * LEAST_GAIN_FROM_WIDENING)
        *best = (Choice){joined, .price = MIN(price, best->price)};
}

static void choose_cheapest(Chooser *chooser, Factor wanted, uint32_t least, uint32_t greatest, Choice *best)
{
    for (uint32_t width = least; width <= greatest && chooser->estimate_count < MAX_CANDIDATES; width *= 2) {
        const Estimate *estimate = estimate_of(chooser, width);
        uint32_t interleave = wanted.interleave ? wanted.interleave : choose_interleave(chooser, estimate);
        float price = iteration_price(chooser, estimate, interleave);
        if (width == least || price * LEAST_GAIN_FROM_WIDENING < best->price ||
            breaks_tie(chooser, estimate, price, best))
            *best = (Choice){{width, interleave}, .price = price};
    }
    if (!wanted.width && !wanted.interleave && chooser->plan->sweep->context->target->has_paired_accesses)
        join_parts(chooser, best);
}

static bool choose_by_price(Chooser *chooser, Factor wanted, bool is_forced, Choice *best)
{
    uint32_t least = wanted.width, greatest = wanted.width;
    if (!wanted.width)
        find_width_range(chooser, &least, &greatest);
    chooser->scalar_price = estimate_scalar_iteration(chooser->plan, chooser->plan->levels);
    if (plan_is_for_packets(chooser->plan))
        *best = choose_for_packets(chooser->plan,
                                   &(Candidates){wanted, least, greatest, chooser->iterations,
                                                 chooser->knows_iterations, chooser->scalar_price, is_forced});
    else
        choose_cheapest(chooser, wanted, least, greatest, best);
    float least_gain = chooser->plan->early_exits.count ? LEAST_GAIN_OF_SEARCH
                       : chooser->plan->has_histogram   ? LEAST_GAIN_OF_HISTOGRAM
                                                        : LEAST_GAIN;
    return is_forced || best->price * least_gain < chooser->scalar_price ||
           plan_refuse(chooser->plan, 0, "VectorizationNotBeneficial",
                       chooser->plan->has_histogram
                           ? "vector code would be no faster; -enable-histogram-loop-vectorization overrides the price"
                           : "vector code would be no faster; -force-vector-width overrides the price");
}

bool choose_factor(Plan *plan, uint32_t assumed_iterations, Choice *choice)
{
    const PassContext *context = plan->sweep->context;
    LoopHints hints = plan_hints(plan);
    Factor wanted = {requested(context->forced_vector_width, hints.vector_width, plan->max_width),
                     requested(context->forced_interleave, hints.interleave_count, plan->max_interleave)};
    if (context->interleaves_on_request && !wanted.interleave)
        wanted.interleave = 1;
    ExitCount count = plan->counts->whole;
    Chooser chooser = {plan, MIN(count.maximum, assumed_iterations) + plan->may_finish,
                       .knows_iterations =
                           count.exact && !count.exact->term_count && count.maximum < assumed_iterations};
    if (chooser.iterations < MAX(wanted.width, plan->early_exits.count ? 4 * SCALAR_ITERATIONS_OF_SEARCH : 2))
        return plan_refuse(
            plan, 0, "TooFewIterations",
            "it has too few iterations to fill a vector; ask for a smaller width, or merge it with the loop around it");
    if (wanted.width && !plan_is_for_packets(plan) && (wanted.interleave || !context->target->price))
        *choice = (Choice){.main = {wanted.width, MAX(wanted.interleave, 1)}};
    else if (!context->target->price || !context->target->vector_bits)
        return plan_refuse(plan, 0, "NoVectorUnit", "the target has no vector unit; -mcpu or -mattr can turn one on");
    else if (!choose_by_price(&chooser, wanted,
                              wanted.width || hints.flags & LOOP_VECTORIZE || plan_forces_histogram(plan), choice))
        return false;
    if (!plan_is_for_packets(plan))
        choose_tails(&chooser, choice);
    return true;
}
