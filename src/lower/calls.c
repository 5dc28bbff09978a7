/* lower/calls.c: flattens parameters, arguments and results into legal parts, the same ones as LLVM's.
 *
 * One description of how a type is passed serves three walks: listing the parts' types, taking a value apart and
 * putting it together. */
#include "lower/legalizer.h"

typedef VECTOR(Parameter) PartList;

typedef enum PassingKind {
    PASS_WHOLE,
    PASS_MEMBERS,
    PASS_LANES,
    PASS_RESIZED,    /* As integers of `type`. */
    PASS_FLOAT_BITS, /* In the low bits of an f32. */
    PASS_LANE_BITS,  /* Each lane, or the whole of a small vector, in the low bits of an f64. */
    PASS_PACKED,     /* All the bits of a vector, as `type`. */
    PASS_BITS,       /* The same for a type of that very size. */
    PASS_CARRIER,
    PASS_PARTS,
} PassingKind;

typedef struct Passing {
    PassingKind kind;
    Type type; /* Of what it is passed as, or of each piece. */
    uint32_t count;
} Passing;

/* What is asked of an integer that is narrower than its register. */
typedef struct Extension {
    uint32_t attributes, least_bits;
    bool is_for_assembly; /* Which wants the bits as they lie in memory, in the low end of one register. */
} Extension;

static Extension extension_of(const Legalizer *self, const Parameter *parameter, bool is_result)
{
    uint32_t attributes = parameter->attributes & (PARAM_ZEROEXT | PARAM_SIGNEXT);
    uint32_t bits = is_result ? self->lowering->extended_result_bits : self->lowering->extended_argument_bits;
    return (Extension){attributes, attributes ? bits : 0, false};
}

static Extension call_extension(const Legalizer *self, const Parameter *parameter, bool is_result, bool is_assembly)
{
    return is_assembly && self->lowering->has_full_assembly ? (Extension){.is_for_assembly = true}
                                                            : extension_of(self, parameter, is_result);
}

/* What stands for a half or a short vector as an operand of assembly; otherwise void. */
static Type assembly_stand_in(Type type)
{
    uint32_t bits = type_is_int(type) || type_is_float(type) ? type_width(type) * type_lanes(type) : 0;
    if (type_is_scalable(type) || bits < 8 || bits > 64 || !is_power_of_two(bits))
        return TYPE_VOID;
    return bits < 32 || type_is_mask(type) ? type_int(bits) : bits == 32 ? TYPE_F32 : TYPE_F64;
}

static bool fills_register(const Legalizer *self, Type vector)
{
    return is_legal_type(self, vector) ||
           (self->lowering->passes_short_vectors && type_width(vector) * type_lanes(vector) == 64);
}

static Passing vector_passing(const Legalizer *self, Type type)
{
    uint32_t lanes = type_lanes(type), padded_lanes = 1U << log2_ceiling(lanes);
    Passing by_lanes = {PASS_LANES, type_element(type), lanes};
    uint32_t lane_bits = layout_lane_bits(self->fn->module, type_element(type));
    if (self->lowering->passes_short_vectors && lane_bits >= 8 && lane_bits <= 64 && is_power_of_two(lane_bits)) {
        if (lanes == (type_is_short_float(type) ? 2U : 1U) && type_element(type) != TYPE_F64)
            return (Passing){PASS_LANE_BITS, TYPE_F64, 1};
        if (lane_bits == 64 && lanes != padded_lanes && !type_is_float(type))
            return (Passing){PASS_LANE_BITS, TYPE_F64, lanes};
    }
    if (is_scalarized(self, type))
        return by_lanes;
    Type carrier = carrier_type(self, type);
    bool is_short = self->lowering->passes_short_vectors && lane_bits * padded_lanes < 64;
    if (type_is_int(type) && (carrier != type || is_short)) {
        /* Odd lanes grow until they fill a register. */
        for (uint32_t width = MAX(8, 1U << log2_ceiling(type_width(type))); width <= 64; width *= 2)
            if (lanes == padded_lanes && fills_register(self, with_width(type, width)))
                return (Passing){PASS_RESIZED, with_width(type, width), 1};
        return by_lanes;
    }
    if (carrier != type)
        return (Passing){PASS_CARRIER, carrier, 1};
    Split split = split_type(self, type);
    return split.count == 1 || lanes == padded_lanes ? (Passing){PASS_PARTS, split.part, split.count} : by_lanes;
}

static bool avoids_vector_registers(const Legalizer *self, Type type)
{
    if (!self->lowering->passes_vectors_in_words || !type_is_vector(type) || !type_is_int(type) || type_width(type) < 8)
        return false;
    return type_width(type) > 32 || !self->most_vector_bits ||
           2 * type_width(type) * type_lanes(type) < self->most_vector_bits;
}

/* An odd number of lanes is padded only to fill one word or pair. */
static Passing packed_passing(Type type)
{
    uint32_t lanes = type_lanes(type), width = type_width(type), bits = width << log2_ceiling(lanes);
    if (lanes == 1 || width > 32 || !is_power_of_two(width) || bits < 32 || (bits > 64 && !is_power_of_two(lanes)))
        return (Passing){PASS_LANES, type_element(type), lanes};
    return (Passing){PASS_PACKED, bits <= 64 ? type_int(bits) : type_vector(TYPE_I64, bits / 64), 1};
}

static Type padded_to_power_of_two(Type vector)
{
    return type_with_lanes(vector, 1U << log2_ceiling(type_lanes(vector)));
}

static Passing passing_of(const Legalizer *self, Type type, Extension extension)
{
    if (type_is_aggregate(type))
        return (Passing){PASS_MEMBERS, type, member_count(self, type)};
    if (type_is_int(type) && !type_is_vector(type)) {
        Type padded = carrier_type(self, type_int(MAX(type_width(type), MAX(extension.least_bits, 2))));
        if (padded != type)
            return (Passing){PASS_RESIZED, padded, 1};
    }
    if (avoids_vector_registers(self, type))
        return packed_passing(type);
    if (is_legal_type(self, type))
        return (Passing){PASS_WHOLE, type, 1};
    if (extension.is_for_assembly && assembly_stand_in(type))
        return (Passing){PASS_BITS, assembly_stand_in(type), 1};
    if (type_is_scalable(type) && needs_carrier(self, type))
        return (Passing){PASS_CARRIER, carrier_type(self, type), 1};
    if (type_is_scalable(type))
        return (Passing){PASS_PARTS, split_type(self, type).part, split_type(self, type).count};
    if (type_is_vector(type))
        return vector_passing(self, type);
    if (type_is_short_float(type))
        return (Passing){PASS_FLOAT_BITS, TYPE_F32, 1};
    if (!type_is_int(type))
        func_fail(self->fn, self->current, "this target cannot pass a value of this type");
    return (Passing){PASS_PARTS, self->word, split_type(self, type).count};
}

static Type piece_type(const Legalizer *self, Passing passing, uint32_t index)
{
    return passing.kind == PASS_MEMBERS ? type_member(self->fn->module, passing.type, index) : passing.type;
}

static void list_parts(Legalizer *self, PartList *list, Parameter parameter, Extension extension)
{
    Passing passing = passing_of(self, parameter.type, extension);
    if (passing.kind == PASS_WHOLE) {
        VECTOR_PUSH(self->scratch, *list, parameter);
        return;
    }
    for (uint32_t i = 0; i < passing.count; i++) {
        Parameter part = {.type = piece_type(self, passing, i), .attributes = parameter.attributes & PARAM_ABI};
        if (passing.kind != PASS_MEMBERS)
            part.pointee = parameter.pointee ? parameter.pointee : parameter.type;
        if (passing.kind == PASS_PARTS && !type_is_vector(part.type))
            part.attributes |= (i + 1 < passing.count ? PARAM_HAS_NEXT_PART : 0) | (i ? PARAM_IS_LATER_PART : 0);
        list_parts(self, list, part, extension);
    }
}

static Value bits_of_lane(Legalizer *self, Value vector, Passing passing, uint32_t index)
{
    Type type = type_of(self, vector);
    if (type_is_pointer(type))
        return cast(self, OP_PTRTOINT, TYPE_I64, lane_of(self, vector, index));
    if (passing.count == type_lanes(type))
        return resize(self, TYPE_I64, as_integer(self, lane_of(self, vector, index)), false);
    Value whole = slice_lanes(self, vector, 0, 128 / type_width(type), 0);
    return lane_of(self, cast(self, OP_BITCAST, type_vector(TYPE_F64, 2), whole), 0);
}

static Value vector_from_bits(Legalizer *self, Type type, Passing passing, Value *pieces)
{
    if (passing.count != type_lanes(type)) {
        Value whole = with_lane(self, constant_undef(self->fn, type_vector(TYPE_F64, 2)), pieces[0], 0);
        whole = cast(self, OP_BITCAST, type_with_lanes(type, 128 / type_width(type)), whole);
        return slice_lanes(self, whole, 0, type_lanes(type), 0);
    }
    for (uint32_t i = 0; i < passing.count; i++) {
        Value bits = as_integer(self, pieces[i]);
        if (!type_is_pointer(type))
            bits = resize(self, type_int(type_width(type)), bits, false);
        pieces[i] = cast(self, type_is_pointer(type) ? OP_INTTOPTR : OP_BITCAST, type_element(type), bits);
    }
    return build_vector(&self->builder, type, pieces);
}

static Value piece_of(Legalizer *self, Value v, Passing passing, uint32_t index, Extension extension)
{
    switch (passing.kind) {
    case PASS_MEMBERS: return member_of(self, v, index);
    case PASS_LANES: return lane_of(self, v, index);
    case PASS_LANE_BITS: return cast(self, OP_BITCAST, TYPE_F64, bits_of_lane(self, v, passing, index));
    case PASS_PACKED:
        return cast(self, OP_BITCAST, passing.type,
                    slice_lanes(self, v, 0, type_lanes(padded_to_power_of_two(type_of(self, v))), 0));
    case PASS_BITS: return cast(self, OP_BITCAST, passing.type, v);
    case PASS_CARRIER: return carrier_of(self, v);
    case PASS_FLOAT_BITS: return cast(self, OP_BITCAST, TYPE_F32, cast(self, OP_ZEXT, TYPE_I32, as_integer(self, v)));
    case PASS_RESIZED:
        if (!extension.attributes &&
            !(type_of(self, v) == TYPE_I1 && (self->lowering->passes_clean_booleans || extension.is_for_assembly)))
            return extend_with_anything(self, passing.type, v);
        return resize(self, passing.type, v, extension.attributes & PARAM_SIGNEXT);
    default: return part_of(self, v, index);
    }
}

static void take_apart(Legalizer *self, IndexVector *parts, Value v, Extension extension)
{
    Passing passing = passing_of(self, type_of(self, v), extension);
    if (passing.kind == PASS_WHOLE) {
        VECTOR_PUSH(self->scratch, *parts, v);
        return;
    }
    for (uint32_t i = 0; i < passing.count; i++)
        take_apart(self, parts, piece_of(self, v, passing, i, extension), extension);
}

/* Moves `parts` on past those that it takes. */
static Value put_together(Legalizer *self, const Value **parts, Type type, Extension extension)
{
    Passing passing = passing_of(self, type, extension);
    if (passing.kind == PASS_WHOLE)
        return *(*parts)++;
    Value *pieces = new_values(self, passing.count);
    for (uint32_t i = 0; i < passing.count; i++)
        pieces[i] = put_together(self, parts, piece_type(self, passing, i), extension);
    switch (passing.kind) {
    case PASS_BITS: return cast(self, OP_BITCAST, type, pieces[0]);
    case PASS_LANES: return build_vector(&self->builder, type, pieces);
    case PASS_LANE_BITS: return vector_from_bits(self, type, passing, pieces);
    case PASS_PACKED:
        return slice_lanes(self, cast(self, OP_BITCAST, padded_to_power_of_two(type), pieces[0]), 0, type_lanes(type),
                           0);
    case PASS_FLOAT_BITS:
        return cast(self, OP_BITCAST, type, cast(self, OP_TRUNC, TYPE_I16, as_integer(self, pieces[0])));
    case PASS_RESIZED: {
        bool is_clean =
            extension.attributes & PARAM_ZEROEXT && type_width(passing.type) <= MAX(extension.least_bits, 8);
        return build_op(&self->builder, OP_TRUNC, type, is_clean ? FLAG_NUW : 0, pieces[0], 0, 0);
    }
    default: return bundle(self, type, pieces, passing.count);
    }
}

static bool is_passed_whole(const Legalizer *self, const Parameter *parameter, bool is_result)
{
    Type type = parameter->type;
    if (type == TYPE_PTR || type == TYPE_I32 || type == self->word)
        return true;
    return type != TYPE_I1 && is_legal_type(self, type) && !avoids_vector_registers(self, type) &&
           (!type_is_int(type) || type_is_vector(type) ||
            type_width(type) >= extension_of(self, parameter, is_result).least_bits);
}

static bool results_are_legal(const Legalizer *self, const Parameter *result)
{
    if (type_kind(result->type) != KIND_STRUCT)
        return is_passed_whole(self, result, true);
    const AggregateType *info = type_aggregate(self->fn->module, result->type);
    for (uint64_t i = 0; i < info->count; i++)
        if (info->members[i] == TYPE_I1 || !is_legal_type(self, info->members[i]))
            return false;
    return info->count > 1 &&
           self->lowering->results_fit_registers(self->context->target, info->members, (uint32_t)info->count);
}

bool signature_is_legal(const Legalizer *self, const Signature *signature)
{
    for (uint32_t i = 0; i < signature->count; i++)
        if (!is_passed_whole(self, &signature->params[i], false))
            return false;
    return results_are_legal(self, &signature->result);
}

typedef struct FlatSignature {
    const Signature *signature;
    uint32_t result_count;
    bool returns_in_memory;
} FlatSignature;

static FlatSignature flatten_signature(Legalizer *self, const Signature *original, bool is_assembly)
{
    Module *module = self->fn->module;
    PartList results = {0}, parameters = {0};
    if (original->result.type != TYPE_VOID)
        list_parts(self, &results, original->result, call_extension(self, &original->result, true, is_assembly));
    Type *types = NEW_UNINITIALIZED(self->scratch, Type, results.count);
    for (uint32_t i = 0; i < results.count; i++)
        types[i] = results.items[i].type;
    FlatSignature flat = {.result_count = results.count};
    if (results.count > 1 && !is_assembly &&
        !self->lowering->results_fit_registers(self->context->target, types, results.count)) {
        for (uint32_t i = 0; i < results.count; i++) {
            if (type_is_scalable(types[i]))
                func_fail(self->fn, self->current, "a scalable result must fit the registers; return it by pointer");
        }
        flat = (FlatSignature){.returns_in_memory = true};
        Parameter address = {.type = TYPE_PTR, .attributes = PARAM_SRET, .pointee = original->result.type};
        VECTOR_PUSH(self->scratch, parameters, address);
    }
    uint32_t fixed_count = parameters.count;
    for (uint32_t i = 0; i < original->count; i++) {
        uint32_t first = parameters.count;
        list_parts(self, &parameters, original->params[i],
                   call_extension(self, &original->params[i], false, is_assembly));
        Type type = original->params[i].type;
        for (uint32_t j = first; j < parameters.count && type_is_aggregate(type); j++)
            parameters.items[j].attributes |=
                PARAM_IS_MEMBER | (j > first && type_kind(type) == KIND_ARRAY ? PARAM_CONTINUES_ARRAY : 0);
        if (i < original->fixed_count)
            fixed_count = parameters.count;
    }
    Signature *signature = signature_new(self->scratch, parameters.count);
    *signature = *original;
    signature->unflattened = original;
    signature->count = parameters.count;
    signature->fixed_count = fixed_count;
    for (uint32_t i = 0; i < parameters.count; i++)
        signature->params[i] = parameters.items[i];
    signature->result = flat.result_count == 1 ? results.items[0] : (Parameter){0};
    if (flat.result_count > 1)
        signature->result.type = type_struct(module, types, results.count, false);
    if (flat.returns_in_memory)
        signature->memory = 0;
    flat.signature = module_intern_signature(module, signature);
    return flat;
}

bool lower_parameters(Legalizer *self, Value *replacements)
{
    Func *fn = self->fn;
    const Signature *original = fn->signature;
    if (signature_is_legal(self, original))
        return false;
    FlatSignature flat = flatten_signature(self, original, false);
    fn->signature = flat.signature;
    bool keeps_values = flat.signature->count == original->count;
    /* A parameter may change its type in place, unless a part of another takes its number. */
    for (uint32_t i = 0; i < original->count && keeps_values; i++) {
        PartList parts = {0};
        list_parts(self, &parts, original->params[i], extension_of(self, &original->params[i], false));
        keeps_values = parts.count == 1;
    }
    for (uint32_t i = 0; i < original->count && !keeps_values; i++)
        fn->insts[func_param(i)].op = OP_DELETED;
    Value *values = new_values(self, flat.signature->count);
    for (uint32_t i = 0; i < flat.signature->count; i++) {
        values[i] = keeps_values ? func_param(i) : func_add(fn, &(Inst){.op = OP_PARAM, .bits = i}, NULL);
        fn->insts[values[i]].type = flat.signature->params[i].type;
    }
    const Value *next = values;
    if (flat.returns_in_memory)
        self->result_address = *next++;
    builder_move_before(&self->builder, fn->blocks[ENTRY_BLOCK].first);
    for (uint32_t i = 0; i < original->count; i++)
        replacements[func_param(i)] =
            put_together(self, &next, original->params[i].type, extension_of(self, &original->params[i], false));
    return !keeps_values;
}

static unsigned result_alignment_log2(const Legalizer *self, Type type)
{
    return MIN(log2_floor(layout_alignment(self->fn->module, type)), 3);
}

static void list_registers(Legalizer *self, IndexVector *registers, Value v)
{
    if (value_is_constant(self->fn, v))
        return;
    if (func_op(self->fn, v) == OP_AGGREGATE) {
        for (uint32_t i = 0; i < self->fn->insts[v].count; i++)
            list_registers(self, registers, func_operand(self->fn, v, i));
    } else if (type_is_aggregate(type_of(self, v))) {
        for (uint32_t i = 0; i < member_count(self, type_of(self, v)); i++)
            list_registers(self, registers, member_of(self, v, i));
    } else {
        VECTOR_PUSH(self->scratch, *registers, v);
    }
}

void lower_return(Legalizer *self, Value v, const Signature *original)
{
    Func *fn = self->fn;
    if (!fn->insts[v].count)
        return;
    Value result = func_operand(fn, v, 0);
    IndexVector parts = {0};
    if (original->result.type == TYPE_VOID) {
        for (uint32_t i = 0; i < fn->insts[v].count; i++)
            list_registers(self, &parts, func_operand(fn, v, i));
    } else if (!self->result_address) {
        take_apart(self, &parts, result, extension_of(self, &original->result, true));
    } else if (result != self->forwarded_result) {
        build_store(&self->builder, self->result_address, result, result_alignment_log2(self, original->result.type),
                    NULL);
    }
    func_rewrite(fn, v, &(Inst){.op = OP_RETURN, .count = parts.count & MAX_OPERANDS}, parts.items);
}

static Value lower_intrinsic(Legalizer *self, Value call, const Global *callee)
{
    Folder *lower = self->lowering->lower_intrinsic;
    Value result = lower && func_op(self->fn, call) == OP_CALL ? lower(&self->builder, call) : 0;
    if (!result)
        func_fail(self->fn, self->current, "this processor lacks '%s', or the call has wrong arguments", callee->name);
    return result == call ? 0 : result;
}

static void check_assembly_operand(Legalizer *self, Type type, bool is_result)
{
    for (uint32_t i = 0; is_result && type_kind(type) == KIND_STRUCT && i < member_count(self, type); i++)
        check_assembly_operand(self, type_member(self->fn->module, type, i), true);
    if (is_result && (type == TYPE_VOID || type_kind(type) == KIND_STRUCT))
        return;
    PartList parts = {0};
    Parameter operand = {.type = type};
    list_parts(self, &parts, operand, call_extension(self, &operand, is_result, true));
    bool is_pair = parts.count == 2 && self->lowering->has_full_assembly && type_is_int(type) && !type_is_vector(type);
    if (type_is_aggregate(type) || (parts.count != 1 && !is_pair))
        func_fail(self->fn, self->current, "an operand of this inline assembly does not fit one register");
}

static void check_assembly_parts(Legalizer *self, const Signature *original)
{
    check_assembly_operand(self, original->result.type, true);
    for (uint32_t i = 0; i < original->count; i++)
        check_assembly_operand(self, original->params[i].type, false);
}

/* Aligned in full, since the callee may have been compiled by LLVM. */
static Value result_memory(Legalizer *self, Type type)
{
    const Module *module = self->fn->module;
    return temporary_memory(self, layout_size(module, type), log2_floor(layout_alignment(module, type)));
}

Value lower_call(Legalizer *self, Value call)
{
    Func *fn = self->fn;
    const Global *callee = func_callee(fn, call);
    if (callee && callee->target_intrinsic)
        return lower_intrinsic(self, call, callee);
    Inst shape = fn->insts[call];
    const Signature *original = shape.signature;
    bool is_assembly = func_op(fn, func_operand(fn, call, 0)) == OP_INLINE_ASM;
    if (signature_is_legal(self, original))
        return 0;
    FlatSignature flat = flatten_signature(self, original, is_assembly);
    if (is_assembly)
        check_assembly_parts(self, original);

    Type type = original->result.type;
    IndexVector operands = {0};
    VECTOR_PUSH(self->scratch, operands, func_operand(fn, call, 0));
    Value address = 0;
    if (flat.returns_in_memory) {
        if (shape.detail != TAIL_MUST || !self->result_address)
            shape.detail = TAIL_NONE;
        address = shape.detail ? self->result_address : result_memory(self, type);
        VECTOR_PUSH(self->scratch, operands, address);
    }
    for (uint32_t i = 0; i < original->count; i++)
        take_apart(self, &operands, func_operand(fn, call, i + 1),
                   call_extension(self, &original->params[i], false, is_assembly));
    shape.signature = flat.signature;
    shape.type = flat.signature->result.type;
    shape.count = operands.count & MAX_OPERANDS;
    Value lowered = build_unfolded(&self->builder, &shape, operands.items);
    if (shape.op == OP_INVOKE) {
        /* The old one only waits to be deleted. */
        Block normal = block_successor(fn, self->builder.block, 0);
        func_unlink(fn, call);
        builder_move_before(&self->builder, fn->blocks[normal].first);
    }
    if (type == TYPE_VOID)
        return lowered;
    if (address) {
        Value loaded = build_load(&self->builder, type, address, result_alignment_log2(self, type), NULL);
        self->forwarded_result = address == self->result_address ? loaded : 0;
        return loaded;
    }
    Value *results = new_values(self, flat.result_count);
    for (uint32_t i = 0; i < flat.result_count; i++)
        results[i] = flat.result_count == 1 ? lowered : extract(self, lowered, i);
    const Value *next = results;
    return put_together(self, &next, type, call_extension(self, &original->result, true, is_assembly));
}

void lower_resume(Legalizer *self, Value v)
{
    Func *fn = self->fn;
    Value exception = func_operand(fn, v, 0);
    if (type_is_aggregate(func_type(fn, exception)) && member_count(self, func_type(fn, exception)))
        exception = member_of(self, exception, 0);
    if (func_type(fn, exception) != TYPE_PTR)
        func_fail(fn, v, "the value to resume with must begin with a pointer");
    const Signature *signature = signature_simple(fn->module, TYPE_VOID, (Type[]){TYPE_PTR}, 1, FUNCTION_NORETURN);
    Global *resume = module_declare_function(fn->module, "_Unwind_Resume", signature);
    build_call(&self->builder, signature, constant_global(fn, resume, 0), &exception);
    func_rewrite(fn, v, &(Inst){.op = OP_UNREACHABLE}, NULL);
}
