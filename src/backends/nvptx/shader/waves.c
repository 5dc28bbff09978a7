/* backends/nvptx/shader/waves.c: a wave is a warp, of which any lanes may be active. */
#include "backends/nvptx/shader/waves.h"

#include "backends/nvptx/shader/calls.h"
#include "shader/threads.h"

static Value number(const Wave *wave, int64_t value)
{
    return constant_int(wave->builder->fn, TYPE_I32, value);
}

static Value own_lane(const Wave *wave)
{
    return ptx_read_register(wave->builder, "laneid", WARP_SIZE);
}

static Value earlier_among(const Wave *wave, Value lanes)
{
    return build_binary(wave->builder, OP_AND, lanes, ptx_read_register(wave->builder, "lanemask.lt", 0));
}

static Value last_among(const Wave *wave, Value lanes)
{
    Value leading_zeros = build_unary(wave->builder, OP_CTLZ, lanes);
    return build_binary(wave->builder, OP_SUB, number(wave, WARP_SIZE - 1), leading_zeros);
}

static Value as_integer(Builder *builder, Value v)
{
    return build_reinterpret(builder, type_int(type_width(func_type(builder->fn, v))), v);
}

/* Only the lowest five bits of `lane` count. */
static Value read_lane(const Wave *wave, Value v, Value lane)
{
    Builder *builder = wave->builder;
    Value bits = as_integer(builder, v);
    Type integer = func_type(builder->fn, bits);
    Value result = constant_zero(builder->fn, integer);
    for (int shift = 0; shift < (int)type_width(integer); shift += 32) {
        Value word = build_resize(builder, TYPE_I32, build_binary_int(builder, OP_LSHR, bits, shift), false);
        word = ptx_call(builder, "shfl.sync.idx.i32", TYPE_I32,
                        (Value[]){wave->lanes, word, lane, number(wave, WARP_SIZE - 1)}, 4);
        word = build_binary_int(builder, OP_SHL, build_resize(builder, integer, word, false), shift);
        result = build_binary(builder, OP_OR, result, word);
    }
    return build_reinterpret(builder, func_type(builder->fn, v), result);
}

static Value read_first_lane(const Wave *wave, Value v)
{
    return read_lane(wave, v, build_unary(wave->builder, OP_CTTZ, wave->lanes));
}

static Value vote(const Wave *wave, const char *name, Value condition)
{
    return ptx_call(wave->builder, name, TYPE_I1, (Value[]){wave->lanes, condition}, 2);
}

static Value match(const Wave *wave, Value v)
{
    Value bits = as_integer(wave->builder, v);
    bool is_wide = func_type(wave->builder->fn, bits) == TYPE_I64;
    return ptx_call(wave->builder, is_wide ? "match.any.sync.i64" : "match.any.sync.i32", TYPE_I32,
                    (Value[]){wave->lanes, is_wide ? bits : build_resize(wave->builder, TYPE_I32, bits, false)}, 2);
}

/* Scans, by pointer jumping. A link that leads nowhere is WARP_SIZE or more, yet names an active lane. */

static Value leads_somewhere(const Wave *wave, Value link)
{
    return build_compare(wave->builder, ICMP_ULT, link, number(wave, WARP_SIZE));
}

static void link_lanes(Wave *wave, Value peers)
{
    Builder *builder = wave->builder;
    if (wave->linked == peers)
        return;
    wave->linked = peers;
    Value earlier = earlier_among(wave, peers);
    Value nowhere = build_binary_int(builder, OP_OR, own_lane(wave), WARP_SIZE);
    Value nearest = last_among(wave, earlier);
    wave->links[0] = build_select(builder, build_compare(builder, ICMP_NE, earlier, number(wave, 0)), nearest, nowhere);
    for (int i = 1; i < SCAN_STEPS; i++)
        wave->links[i] = read_lane(wave, wave->links[i - 1], wave->links[i - 1]);
}

static Value inclusive_scan(Wave *wave, Op op, Value v, Value peers)
{
    link_lanes(wave, peers);
    for (int i = 0; i < SCAN_STEPS; i++) {
        Value joined = build_binary(wave->builder, op, read_lane(wave, v, wave->links[i]), v);
        v = build_select(wave->builder, leads_somewhere(wave, wave->links[i]), joined, v);
    }
    return v;
}

static Value exclusive_scan(Wave *wave, Op op, Value v, Value peers)
{
    Func *fn = wave->builder->fn;
    Type type = func_type(fn, v);
    int start = op == OP_AND ? -1 : op == OP_MUL || op == OP_FMUL;
    Value inclusive = inclusive_scan(wave, op, v, peers);
    Value initial = type_is_float(type) ? constant_float(fn, type, start) : constant_int(fn, type, start);
    Value from_earlier = read_lane(wave, inclusive, wave->links[0]);
    return build_select(wave->builder, leads_somewhere(wave, wave->links[0]), from_earlier, initial);
}

static const char *redux_doing(Op op)
{
    switch (op) {
    case OP_ADD: return "redux.sync.add";
    case OP_SMIN: return "redux.sync.min";
    case OP_SMAX: return "redux.sync.max";
    case OP_UMIN: return "redux.sync.umin";
    case OP_UMAX: return "redux.sync.umax";
    case OP_AND: return "redux.sync.and";
    case OP_OR: return "redux.sync.or";
    case OP_XOR: return "redux.sync.xor";
    default: return NULL;
    }
}

static Value total(Wave *wave, Op op, Value v)
{
    if (wave->has_redux && redux_doing(op) && func_type(wave->builder->fn, v) == TYPE_I32)
        return ptx_call(wave->builder, redux_doing(op), TYPE_I32, (Value[]){v, wave->lanes}, 2);
    Value last = last_among(wave, wave->lanes);
    return read_lane(wave, inclusive_scan(wave, op, v, wave->lanes), last);
}

static Value count_lanes(const Wave *wave, Value condition, Value among)
{
    Builder *builder = wave->builder;
    return build_unary(builder, OP_CTPOP,
                       build_binary(builder, OP_AND, ptx_ballot(builder, wave->lanes, condition), among));
}

Value ptx_build_wave_operation(Wave *wave, Value call)
{
    Builder *builder = wave->builder;
    Func *fn = builder->fn;
    ShaderOp op = shader_op_of(fn, call);
    if (op == SHADER_IS_FIRST_LANE) {
        Value none = number(wave, 0);
        return build_compare(builder, ICMP_EQ, earlier_among(wave, wave->lanes), none);
    }
    Value v = shader_argument(fn, call, 0);
    switch (op) {
    case SHADER_ANY_TRUE: return vote(wave, "vote.any.sync", v);
    case SHADER_ALL_TRUE: return vote(wave, "vote.all.sync", v);
    case SHADER_ALL_EQUAL: {
        unsigned equal = type_is_float(func_type(fn, v)) ? FCMP_OEQ : ICMP_EQ;
        return vote(wave, "vote.all.sync", build_compare(builder, equal, v, read_first_lane(wave, v)));
    }
    case SHADER_BALLOT: return ptx_ballot(builder, wave->lanes, v);
    case SHADER_MATCH: return match(wave, v);
    case SHADER_COUNT_LANES: return count_lanes(wave, v, number(wave, -1));
    case SHADER_COUNT_EARLIER_LANES: return count_lanes(wave, v, earlier_among(wave, number(wave, -1)));
    case SHADER_MULTI_PREFIX_COUNT: return count_lanes(wave, v, earlier_among(wave, shader_argument(fn, call, 1)));
    case SHADER_READ_LANE: return read_lane(wave, v, shader_argument(fn, call, 1));
    case SHADER_READ_FIRST_LANE: return read_first_lane(wave, v);
    case SHADER_QUAD_READ_LANE: {
        Value in_quad = build_binary_int(builder, OP_AND, shader_argument(fn, call, 1), 3);
        return read_lane(wave, v,
                         build_binary(builder, OP_OR, build_binary_int(builder, OP_AND, own_lane(wave), ~3), in_quad));
    }
    case SHADER_QUAD_READ_ACROSS:
        return read_lane(wave, v,
                         build_binary_int(builder, OP_XOR, own_lane(wave), (int64_t)shader_immediate(fn, call, 1) + 1));
    case SHADER_WAVE_TOTAL:
    case SHADER_WAVE_BITS: return total(wave, wave_combination(fn, call), v);
    case SHADER_WAVE_PREFIX: return exclusive_scan(wave, wave_combination(fn, call), v, wave->lanes);
    case SHADER_MULTI_PREFIX:
        return exclusive_scan(wave, wave_combination(fn, call), v,
                              build_binary(builder, OP_AND, wave->lanes, shader_argument(fn, call, 1)));
    default: UNREACHABLE();
    }
}
