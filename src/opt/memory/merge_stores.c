/* opt/memory/merge_stores.c: stores of constants to neighbouring bytes become a memset or fewer, wider stores.
 *
 * A run is the stores at constant offsets from one base that nothing else which may touch their bytes, or stop the
 * program, comes between. They all move down to the last. */
#include "analysis/alias.h"
#include "ir/effects.h"
#include "opt/memory/between.h"
#include "opt/memory/bytes.h"
#include "opt/passes.h"

enum { MAX_RUN = 32, LEAST_MEMSET = 16, MAX_OFFSET = 1 << 30 };

typedef struct Member {
    Value store;
    int64_t begin, end;
    uint64_t bits;
} Member;

typedef struct Run {
    Func *fn;
    AliasAnalysis analysis;
    uint32_t word_bytes;
    AddressParts origin; /* Of the first store, from which the members' offsets count. */
    Value last;
    uint32_t count;
    Member members[MAX_RUN]; /* By rising offset, and apart. */
    bool changed;
} Run;

static bool is_filled_with(const Member *member, uint8_t byte)
{
    return member->bits == (byte * 0x0101010101010101U & low_mask(8 * (unsigned)(member->end - member->begin)));
}

static void replace_members(Run *run, const Member *first, const Member *end, uint64_t bits)
{
    Func *fn = run->fn;
    Builder builder = builder_before(fn, run->last);
    Value address = func_operand(fn, first->store, 0);
    uint64_t size = (uint64_t)(end[-1].end - first->begin);
    unsigned align_log2 = fn->insts[first->store].detail;
    if (size > run->word_bytes) {
        Value length = constant_bits(fn, layout_index_type(fn->module, func_type(fn, address)), size);
        build_block_operation(&builder, OP_MEMSET, address, constant_bits(fn, TYPE_I8, bits), length, align_log2);
    } else {
        build_store(&builder, address, constant_bits(fn, type_of_bytes(size), bits), align_log2, NULL);
    }
    for (const Member *member = first; member < end; member++) {
        if (member->store == run->last)
            run->last = fn->insts[run->last].next;
        func_delete(fn, member->store);
    }
    run->changed = true;
}

/* Returns the first member that is left. */
static const Member *merge_from(Run *run, const Member *first)
{
    const Member *limit = run->members + run->count, *end = first;
    while (end < limit && (end == first || end->begin == end[-1].end) && is_filled_with(end, (uint8_t)first->bits))
        end++;
    if (end > first + 1 && end[-1].end - first->begin >= LEAST_MEMSET) {
        replace_members(run, first, end, first->bits);
        return end;
    }
    const Member *best = first + 1;
    uint64_t bits = first->bits, best_bits = 0;
    for (end = first + 1; end < limit && end->begin == end[-1].end && end->end - first->begin <= run->word_bytes;
         end++) {
        bits |= end->bits << 8 * (end->begin - first->begin);
        if (is_power_of_two((uint64_t)(end->end - first->begin))) {
            best = end + 1;
            best_bits = bits;
        }
    }
    if (best > first + 1)
        replace_members(run, first, best, best_bits);
    return best;
}

static void finish_run(Run *run)
{
    for (const Member *member = run->members; member + 1 < run->members + run->count;)
        member = merge_from(run, member);
    run->count = 0;
}

static bool add_member(Run *run, Value store, const AddressParts *parts)
{
    const Func *fn = run->fn;
    const Inst *constant = &fn->insts[fn->insts[store].args[1]];
    if (!run->count)
        run->origin = *parts;
    Member member = {.store = store, .bits = constant->bits};
    if (run->count == MAX_RUN || !address_distance(&run->origin, parts, &member.begin) || member.begin > MAX_OFFSET ||
        member.begin < -MAX_OFFSET)
        return false;
    member.end = member.begin + (int64_t)layout_store_size(fn->module, constant->type);
    uint32_t index = run->count;
    while (index && run->members[index - 1].begin >= member.end)
        index--;
    if (index && run->members[index - 1].end > member.begin)
        return false;
    memmove(&run->members[index + 1], &run->members[index], (run->count++ - index) * sizeof member);
    run->members[index] = member;
    run->last = store;
    return true;
}

static bool stores_small_constant(const Run *run, const Inst *inst)
{
    if (inst->op != OP_STORE || inst->flags & FLAGS_ORDERED || inst->access->facts)
        return false;
    const Inst *value = &run->fn->insts[inst->args[1]];
    return value->op == OP_CONST && type_has_bytes(value->type) && !type_is_vector(value->type) &&
           layout_bits(run->fn->module, value->type) <= 8 * (uint64_t)run->word_bytes;
}

static bool interrupts_run(Run *run, Value v)
{
    const Inst *inst = &run->fn->insts[v];
    if (inst->op == OP_SCOPE_BEGIN || !inst_always_continues(inst))
        return true;
    for (uint32_t i = 0; op_concerns_memory(inst->op) && i < run->count; i++) {
        MemoryLocation location = location_of(run->fn, run->members[i].store);
        if (alias_effects(&run->analysis, v, &location, EFFECT_BOTH))
            return true;
    }
    return false;
}

bool merge_stores(Func *fn, const PassContext *context)
{
    Run run;
    run.fn = fn;
    run.analysis = alias_analysis(fn, context->scratch);
    run.word_bytes = MIN(context->target->register_bits / 8, 8);
    run.count = 0;
    run.changed = false;
    FOR_EACH_BLOCK(fn, b) {
        FOR_EACH_INST(fn, b, v) {
            if (stores_small_constant(&run, &fn->insts[v])) {
                AddressParts parts = address_parts(fn, fn->insts[v].args[0]);
                if (!add_member(&run, v, &parts)) {
                    finish_run(&run);
                    add_member(&run, v, &parts);
                }
            } else if (run.count && interrupts_run(&run, v)) {
                finish_run(&run);
            }
        }
        finish_run(&run);
    }
    if (run.changed)
        func_delete_dead_code(fn, context->scratch);
    return run.changed;
}
