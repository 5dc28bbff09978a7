/* backends/aarch64/intrinsics/system.c: the intrinsics outside NEON that are not simply a row. */
#include "backends/aarch64/intrinsics/call.h"

static Value count_long_sign_bits(Call *call, const Special *special)
{
    if (call->count != 1 || argument_type(call, 0) != TYPE_I64 || call->type != TYPE_I32)
        return 0;
    Value count = a64_build_row(call->builder, special->first, TYPE_I64, call->arguments[0], 0, 0, 0);
    return build_cast(call->builder, OP_TRUNC, TYPE_I32, count);
}

/* (address, is for a store, cache level, is streamed, is data) */
static Value prefetch(Call *call, const Special *special)
{
    enum { INSTRUCTIONS = 8, FOR_STORE = 16 };
    uint64_t is_data, is_streamed, level, is_for_store;
    if (call->count != 5 || call->type != TYPE_VOID || argument_type(call, 0) != TYPE_PTR ||
        !a64_call_take_number(call, 2, &is_data) || !a64_call_take_number(call, 2, &is_streamed) ||
        !a64_call_take_number(call, 4, &level) || !a64_call_take_number(call, is_data + 1, &is_for_store))
        return 0;
    uint64_t purpose = !is_data ? INSTRUCTIONS : is_for_store ? FOR_STORE : 0;
    return a64_build_row(call->builder, special->first, TYPE_VOID, call->arguments[0], 0, 0,
                         purpose | level << 1 | is_streamed);
}

static Value clear_cache(Call *call, const Special *special)
{
    (void)special;
    if (call->count != 2 || call->type != TYPE_VOID || argument_type(call, 0) != TYPE_PTR ||
        argument_type(call, 1) != TYPE_PTR)
        return 0;
    return build_library_call(call->builder, "__clear_cache", TYPE_VOID, call->arguments, 2);
}

const Special a64_system_specials[] = {
    {"cls64", count_long_sign_bits, A64_CLS, 0},
    {"prefetch", prefetch, A64_PRFM, 0},
    /* LLVM has this for every target, under this full name. */
    {"llvm.clear_cache", clear_cache, 0, 0},
    {0},
};
