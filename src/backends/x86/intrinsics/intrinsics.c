/* backends/x86/intrinsics/intrinsics.c: the llvm.x86.* intrinsics. Most are a row of the table with the same operands,
 * and are named there; the rest are listed here and in avx512.c. */
#include "backends/x86/intrinsics/call.h"
#include "backends/x86/select/selector.h"

#include <stdio.h>
#include <stdlib.h>

/* Building. */

static Value build_test(const Call *call, uint64_t immediate)
{
    return call->type == TYPE_I32
               ? build_cast(call->builder, OP_ZEXT, TYPE_I32, call_build_row(call, TYPE_I1, immediate))
               : 0;
}

static Value build_pair(const Call *call, Value first, Value second)
{
    const Func *fn = call->builder->fn;
    if (call->type != type_pair(fn->module, func_type(fn, first), func_type(fn, second)))
        return 0;
    return build_aggregate(call->builder, call->type, (Value[]){first, second});
}

/* Of the first two members, edx:eax. */
static Value join_words(Builder *builder, Value results)
{
    Value low = build_cast(builder, OP_ZEXT, TYPE_I64, build_extract(builder, results, 0));
    Value high = build_cast(builder, OP_ZEXT, TYPE_I64, build_extract(builder, results, 1));
    return build_binary(builder, OP_OR, low, build_binary_int(builder, OP_SHL, high, 32));
}

/* Handlers. */

/* The count is any i32. */
static Value shift(Call *call)
{
    Builder *builder = call->builder;
    uint64_t count;
    if (call->count != 2 || argument_type(call, 1) != TYPE_I32)
        return 0;
    if (value_as_unsigned(builder->fn, call->arguments[1], &count)) {
        call->arguments[1] = constant_int(builder->fn, TYPE_I32, (int64_t)MIN(count, UINT8_MAX));
    } else {
        call->arguments[1] = x86_build_row(builder, X86_MOVD, type_vector(TYPE_I32, 4), call->arguments[1], 0, 0, 0);
        call->row--;
    }
    return call_with_same_operands(call);
}

static Value on_first_lane(Call *call)
{
    call->arguments[1] = call->arguments[0];
    return call->count++ == 1 ? call_with_same_operands(call) : 0;
}

static Value test(Call *call)
{
    return call_fits_row(call, 0) ? build_test(call, 0) : 0;
}

static Value test_swapped(Call *call)
{
    SWAP(call->arguments[0], call->arguments[1]);
    return call->count == 2 ? test(call) : 0;
}

static Value gather(Call *call)
{
    uint64_t scale;
    if (!call_take_immediate(call, &scale) || !is_power_of_two(scale) || scale > 8 || !call_fits_row(call, 0))
        return 0;
    if (value_is_undefined(call->builder->fn, call->arguments[0]))
        call->arguments[0] = constant_zero(call->builder->fn, call->type);
    return call_build_row(call, call->type, log2_floor(scale));
}

static Value store_chosen_bytes(Call *call)
{
    bool is_valid = call_fits_row(call, 1) && argument_type(call, 2) == TYPE_PTR && call->type == TYPE_VOID;
    return is_valid ? call_build_row(call, TYPE_VOID, 0) : 0;
}

/* Each string is followed by its length, if that is explicit. Only some give a flag. */
static bool order_strings(Call *call, uint64_t *immediate)
{
    bool has_lengths = call->row == X86_PCMPESTRI || call->row == X86_PCMPESTRM;
    if (!call_take_immediate(call, immediate))
        return false;
    if (!has_lengths)
        return call_fits_row(call, 0);
    SWAP(call->arguments[1], call->arguments[2]);
    return call->count == 4 && call_fits_row(call, 2) && argument_type(call, 2) == TYPE_I32 &&
           argument_type(call, 3) == TYPE_I32;
}

static Value compare_strings(Call *call)
{
    uint64_t immediate;
    bool gives_mask = call->row == X86_PCMPESTRM || call->row == X86_PCMPISTRM;
    if (call->type != (gives_mask ? type_vector(TYPE_I8, 16) : TYPE_I32) || !order_strings(call, &immediate))
        return 0;
    return call_build_row(call, call->type, immediate);
}

static Value test_strings(Call *call)
{
    uint64_t immediate;
    return order_strings(call, &immediate) ? build_test(call, immediate) : 0;
}

static Value with_carry(Call *call)
{
    Builder *builder = call->builder;
    Type type = argument_type(call, 1);
    if (call->count != 3 || argument_type(call, 0) != TYPE_I8 || argument_type(call, 2) != type ||
        (type != TYPE_I32 && type != TYPE_I64))
        return 0;
    Value carry = build_compare(builder, ICMP_NE, call->arguments[0], constant_zero(builder->fn, TYPE_I8));
    Value sum =
        build_op(builder, call->row == X86_ADC ? OP_ADD_CARRY : OP_SUB_BORROW,
                 type_pair(builder->fn->module, type, TYPE_I1), 0, call->arguments[1], call->arguments[2], carry);
    carry = build_cast(builder, OP_ZEXT, TYPE_I8, build_extract(builder, sum, 1));
    return build_pair(call, carry, build_extract(builder, sum, 0));
}

static Value read_clock(Call *call)
{
    return !call->count && call->type == TYPE_I64 ? build_op(call->builder, OP_CYCLE_COUNTER, TYPE_I64, 0, 0, 0, 0) : 0;
}

static Value read_clock_and_processor(Call *call)
{
    if (call->count)
        return 0;
    Value results = call_build_row(
        call, type_struct(call->builder->fn->module, (Type[]){TYPE_I32, TYPE_I32, TYPE_I32}, 3, false), 0);
    Value time = join_words(call->builder, results);
    return build_pair(call, time, build_extract(call->builder, results, 2));
}

static Value read_control_register(Call *call)
{
    if (call->count != 1 || argument_type(call, 0) != TYPE_I32 || call->type != TYPE_I64)
        return 0;
    return join_words(call->builder, call_build_row(call, type_pair(call->builder->fn->module, TYPE_I32, TYPE_I32), 0));
}

static Value read_random(Call *call)
{
    Builder *builder = call->builder;
    for (unsigned width = 16; width <= 64 && !call->count; width *= 2) {
        if (call->type != type_pair(builder->fn->module, type_int(width), TYPE_I32))
            continue;
        Value results = call_build_row(call, type_pair(builder->fn->module, type_int(width), TYPE_I1), 0);
        Value number = build_extract(builder, results, 0);
        return build_pair(call, number, build_cast(builder, OP_ZEXT, TYPE_I32, build_extract(builder, results, 1)));
    }
    return 0;
}

/* The hardware keeps its instruction cache coherent. */
static Value clear_cache(Call *call)
{
    return call->count == 2 && call->type == TYPE_VOID ? call->arguments[0] : 0;
}

/* Names. */

#define BOTH_WIDTHS(name, handler, row, condition)                                                                     \
    {name, handler, row, condition},                                                                                   \
    {                                                                                                                  \
        name ".256", handler, row, condition                                                                           \
    }
#define COMPARISONS(prefix, suffix, row)                                                                               \
    {prefix "eq" suffix, test, row, X86_IF_ORDERED_EQUAL},                                                             \
        {prefix "neq" suffix, test, row, X86_IF_UNORDERED_OR_UNEQUAL}, {prefix "gt" suffix, test, row, X86_IF_ABOVE},  \
        {prefix "ge" suffix, test, row, X86_IF_ABOVE_EQUAL}, {prefix "lt" suffix, test_swapped, row, X86_IF_ABOVE},    \
    {                                                                                                                  \
        prefix "le" suffix, test_swapped, row, X86_IF_ABOVE_EQUAL                                                      \
    }
#define TESTS(prefix, suffix, row)                                                                                     \
    {prefix "z" suffix, test, row, X86_IF_EQUAL}, {prefix "c" suffix, test, row, X86_IF_BELOW},                        \
    {                                                                                                                  \
        prefix "nzc" suffix, test, row, X86_IF_ABOVE                                                                   \
    }
#define STRINGS(prefix, index_row, mask_row)                                                                           \
    {prefix "i128", compare_strings, index_row, 0}, {prefix "m128", compare_strings, mask_row, 0},                     \
        {prefix "ia128", test_strings, index_row, X86_IF_ABOVE},                                                       \
        {prefix "ic128", test_strings, index_row, X86_IF_BELOW},                                                       \
        {prefix "io128", test_strings, index_row, X86_IF_OVERFLOW},                                                    \
        {prefix "is128", test_strings, index_row, X86_IF_SIGN},                                                        \
    {                                                                                                                  \
        prefix "iz128", test_strings, index_row, X86_IF_EQUAL                                                          \
    }

static const Special specials[] = {
    COMPARISONS("sse.comi", ".ss", X86_COMISS),
    COMPARISONS("sse.ucomi", ".ss", X86_UCOMISS),
    COMPARISONS("sse2.comi", ".sd", X86_COMISD),
    COMPARISONS("sse2.ucomi", ".sd", X86_UCOMISD),
    TESTS("sse41.ptest", "", X86_PTEST),
    TESTS("avx.ptest", ".256", X86_PTEST),
    TESTS("avx.vtest", ".ps", X86_VTESTPS),
    TESTS("avx.vtest", ".ps.256", X86_VTESTPS),
    TESTS("avx.vtest", ".pd", X86_VTESTPD),
    TESTS("avx.vtest", ".pd.256", X86_VTESTPD),
    STRINGS("sse42.pcmpestr", X86_PCMPESTRI, X86_PCMPESTRM),
    STRINGS("sse42.pcmpistr", X86_PCMPISTRI, X86_PCMPISTRM),
    BOTH_WIDTHS("avx.maskload.ps", call_with_swapped_operands, X86_VMASKMOVPS, 0),
    BOTH_WIDTHS("avx.maskload.pd", call_with_swapped_operands, X86_VMASKMOVPD, 0),
    BOTH_WIDTHS("avx2.maskload.d", call_with_swapped_operands, X86_VPMASKMOVD, 0),
    BOTH_WIDTHS("avx2.maskload.q", call_with_swapped_operands, X86_VPMASKMOVQ, 0),
    BOTH_WIDTHS("avx2.gather.d.d", gather, X86_VPGATHERDD, 0),
    BOTH_WIDTHS("avx2.gather.d.ps", gather, X86_VPGATHERDD, 0),
    BOTH_WIDTHS("avx2.gather.d.q", gather, X86_VPGATHERDQ, 0),
    BOTH_WIDTHS("avx2.gather.d.pd", gather, X86_VPGATHERDQ, 0),
    BOTH_WIDTHS("avx2.gather.q.d", gather, X86_VPGATHERQD, 0),
    BOTH_WIDTHS("avx2.gather.q.ps", gather, X86_VPGATHERQD, 0),
    BOTH_WIDTHS("avx2.gather.q.q", gather, X86_VPGATHERQQ, 0),
    BOTH_WIDTHS("avx2.gather.q.pd", gather, X86_VPGATHERQQ, 0),
    {"avx2.permd", call_with_swapped_operands, X86_VPERMD, 0},
    {"avx2.permps", call_with_swapped_operands, X86_VPERMD, 0},
    {"sse.rcp.ss", on_first_lane, X86_RCPSS, 0},
    {"sse.rsqrt.ss", on_first_lane, X86_RSQRTSS, 0},
    {"sse2.maskmov.dqu", store_chosen_bytes, X86_MASKMOVDQU, 0},
    {"addcarry.32", with_carry, X86_ADC, 0},
    {"addcarry.64", with_carry, X86_ADC, 0},
    {"subborrow.32", with_carry, X86_SBB, 0},
    {"subborrow.64", with_carry, X86_SBB, 0},
    {"rdtsc", read_clock, X86_RDTSC, 0},
    {"rdtscp", read_clock_and_processor, X86_RDTSCP, 0},
    {"xgetbv", read_control_register, X86_XGETBV, 0},
    {"rdrand.16", read_random, X86_RDRAND, 0},
    {"rdrand.32", read_random, X86_RDRAND, 0},
    {"rdrand.64", read_random, X86_RDRAND, 0},
    {"rdseed.16", read_random, X86_RDSEED, 0},
    {"rdseed.32", read_random, X86_RDSEED, 0},
    {"rdseed.64", read_random, X86_RDSEED, 0},
    /* LLVM has this for every target, under this full name. */
    {"llvm.clear_cache", clear_cache, 0, 0},
};

static int compare_name(const void *name, const void *entry)
{
    return strcmp(name, ((const X86RowIntrinsic *)entry)->name);
}

static uint32_t special_count(void)
{
    return COUNT_OF(specials) + x86_avx512_special_count;
}

static const Special *special_at(uint32_t index)
{
    return index < COUNT_OF(specials) ? &specials[index] : &x86_avx512_specials[index - COUNT_OF(specials)];
}

static bool is_avx512(const char *name)
{
    return strncmp(name, "avx512.", strlen("avx512.")) == 0;
}

static void cut_suffix(char *name, const char *suffix)
{
    char *last = strrchr(name, '.');
    if (last && strcmp(last, suffix) == 0)
        *last = 0;
}

/* The specials are numbered from 1, and the table's own follow. */
uint32_t x86_find_intrinsic(const char *name)
{
    static const char prefix[] = "llvm.x86.";
    if (strncmp(name, prefix, sizeof prefix - 1) == 0)
        name += sizeof prefix - 1;
    /* One name in the table serves all sizes of an AVX-512 row, and its narrowing store. */
    static const char *const suffixes[] = {".128", ".256", ".512", ".mem"};
    char stem[64];
    snprintf(stem, sizeof stem, "%s", name);
    for (size_t i = 0; i < COUNT_OF(suffixes) && is_avx512(name); i++)
        cut_suffix(stem, suffixes[i]);
    const X86RowIntrinsic *found =
        bsearch(stem, x86_row_intrinsics, x86_row_intrinsic_count, sizeof *found, compare_name);
    if (found)
        return 1 + special_count() + (uint32_t)(found - x86_row_intrinsics);
    for (uint32_t i = 0; i < special_count(); i++) {
        const char *known = special_at(i)->name;
        if (strncmp(name, known, strlen(known) + !is_avx512(known)) == 0)
            return 1 + i;
    }
    return 0;
}

static Value lower_row_intrinsic(Call *call)
{
    unsigned row = call->row;
    bool is_blend = row == X86_BLENDVPS || row == X86_BLENDVPD || row == X86_PBLENDVB;
    call->row += is_blend && call->builder->features & X86_FEATURE_AVX;
    if ((row >= X86_PSLLW_I && row <= X86_PSRAD_I && (row - X86_PSLLW) % 2) || row == X86_VPSRAQ_I)
        return shift(call);
    if (is_avx512(call->name))
        return x86_avx512_row_intrinsic(call);
    /* The bits that SSE4's rounding ignores would choose the EVEX form, where they are a scale. */
    if (x86_rows[row].evex_mnemonic && argument_type(call, call->count - 1) == TYPE_I32)
        call->arguments[call->count - 1] =
            build_binary_int(call->builder, OP_AND, call->arguments[call->count - 1], 15);
    return call_with_same_operands(call);
}

Value x86_lower_intrinsic(Builder *builder, Value v)
{
    const Func *fn = builder->fn;
    const Inst *inst = &fn->insts[v];
    uint32_t number = func_callee(fn, v)->target_intrinsic - 1;
    const X86RowIntrinsic *of_row = number < special_count() ? NULL : &x86_row_intrinsics[number - special_count()];
    Special entry = of_row ? (Special){of_row->name, lower_row_intrinsic, of_row->row, 0} : *special_at(number);
    Call call = {builder, entry.name, inst->type, entry.row, entry.condition, .count = inst->count - 1U};
    if (call.count > MAX_ARGUMENTS || (is_avx512(entry.name) && !(builder->features & X86_FEATURE_AVX512)))
        return 0;
    memcpy(call.arguments, inst_operands(fn, inst) + 1, call.count * sizeof(Value));
    return entry.handler(&call);
}
