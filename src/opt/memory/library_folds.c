/* opt/memory/library_folds.c: library calls become constants, opcodes, or a few loads and compares. */
#include "analysis/address.h"
#include "ir/effects.h"
#include "ir/known_bits.h"
#include "opt/memory/bytes.h"
#include "opt/memory/library.h"

enum { MAX_COMPARED_WORDS = 4, MAX_SEARCHED_BYTES = 8, MAX_USER_DISTANCE = 8, MAX_CONSTANT_SCAN = 4096 };

typedef struct Bytes {
    const uint8_t *start;
    uint64_t size;
} Bytes;

/* What a constant holds from `pointer` on; no bytes if that is not known. */
static Bytes constant_bytes(const Func *fn, Value pointer)
{
    static const uint8_t zero;
    AddressParts parts = address_parts(fn, pointer);
    if (!parts.global || parts.term_count || !parts.global->is_constant ||
        !global_has_definite_initializer(parts.global))
        return (Bytes){0};
    const Initializer *contents = parts.global->initializer;
    if (contents->reference_count || (uint64_t)parts.offset >= contents->size)
        return (Bytes){0};
    if (!contents->bytes)
        return (Bytes){&zero, 1};
    return (Bytes){contents->bytes + parts.offset, MIN(contents->size - (uint64_t)parts.offset, MAX_CONSTANT_SCAN)};
}

/* With its terminator. */
static Bytes constant_string(const Func *fn, Value pointer)
{
    Bytes bytes = constant_bytes(fn, pointer);
    const uint8_t *end = bytes.size ? memchr(bytes.start, 0, bytes.size) : NULL;
    return end ? (Bytes){bytes.start, (uint64_t)(end - bytes.start) + 1} : (Bytes){0};
}

static Value fold_length(Builder *builder, Value string, Type type, unsigned depth)
{
    Func *fn = builder->fn;
    const Inst inst = fn->insts[string];
    if (inst.op == OP_SELECT && !depth) {
        Value if_true = fold_length(builder, inst.args[1], type, 1),
              if_false = fold_length(builder, inst.args[2], type, 1);
        return if_true && if_false ? build_select(builder, inst.args[0], if_true, if_false) : 0;
    }
    Bytes bytes = constant_string(fn, string);
    return bytes.size ? constant_bits(fn, type, bytes.size - 1) : 0;
}

static Value fold_search(Builder *builder, Value pointer, Bytes bytes, Value wanted)
{
    uint64_t byte;
    if (!bytes.size || !value_as_unsigned(builder->fn, wanted, &byte))
        return 0;
    const uint8_t *found = memchr(bytes.start, (uint8_t)byte, bytes.size);
    return found ? build_offset(builder, pointer, found - bytes.start, FLAG_INBOUNDS | FLAG_NSW)
                 : constant_zero(builder->fn, TYPE_PTR);
}

/* Only looks just after the call, which is where such tests stand. */
static bool is_only_compared_with_zero(const Func *fn, Value call)
{
    uint32_t tests = 0;
    Value v = fn->insts[call].next;
    for (unsigned distance = 0; v && distance < MAX_USER_DISTANCE; distance++, v = fn->insts[v].next) {
        const Inst *inst = &fn->insts[v];
        tests += inst->op == OP_ICMP && predicate_is_equality(inst->detail) && inst->args[0] == call &&
                 value_is_zero(fn, inst->args[1]);
    }
    return tests == fn->insts[call].uses;
}

static Value load_word(Builder *builder, Value pointer, uint64_t offset, uint64_t size)
{
    Value address = build_offset(builder, pointer, (int64_t)offset, FLAG_INBOUNDS | FLAG_NSW | FLAG_NUW);
    return build_load(builder, type_of_bytes(size), address, 0, NULL);
}

/* 1 if they differ, else 0. The last word may overlap the one before. */
static Value build_difference_test(Builder *builder, const Value *pointers, uint64_t size, uint64_t word)
{
    Value differing = 0;
    for (uint64_t done = 0; done < size; done += word) {
        uint64_t offset = MIN(done, size - word);
        Value left = load_word(builder, pointers[0], offset, word);
        Value bits = build_binary(builder, OP_XOR, left, load_word(builder, pointers[1], offset, word));
        differing = differing ? build_binary(builder, OP_OR, differing, bits) : bits;
    }
    Value differs = build_compare(builder, ICMP_NE, differing, constant_zero(builder->fn, type_of_bytes(word)));
    return build_cast(builder, OP_ZEXT, TYPE_I32, differs);
}

static Value build_word_order(Builder *builder, const Value *pointers, uint64_t size)
{
    Value words[2];
    for (unsigned i = 0; i < 2; i++) {
        words[i] = load_word(builder, pointers[i], 0, size);
        words[i] =
            size == 1 ? build_cast(builder, OP_ZEXT, TYPE_I32, words[i]) : build_unary(builder, OP_BSWAP, words[i]);
    }
    return build_op(builder, size == 1 ? OP_SUB : OP_UCMP, TYPE_I32, 0, words[0], words[1], 0);
}

static Value constant_order(Func *fn, Bytes left, Bytes right, uint64_t size)
{
    int order = memcmp(left.start, right.start, size);
    return constant_int(fn, TYPE_I32, (order > 0) - (order < 0));
}

static Value fold_memory_comparison(Builder *builder, Value call, const Value *arguments, bool is_equality)
{
    Func *fn = builder->fn;
    uint64_t size;
    if (arguments[0] == arguments[1] || value_is_zero(fn, arguments[2]))
        return constant_zero(fn, TYPE_I32);
    if (!value_as_unsigned(fn, arguments[2], &size))
        return 0;
    Bytes left = constant_bytes(fn, arguments[0]), right = constant_bytes(fn, arguments[1]);
    if (left.size >= size && right.size >= size)
        return constant_order(fn, left, right, size);
    uint64_t word = MIN((uint64_t)1 << log2_floor(size), fn->module->layout.pointer_bits / 8);
    if (size <= MAX_COMPARED_WORDS * word && (is_equality || is_only_compared_with_zero(fn, call)))
        return build_difference_test(builder, arguments, size, word);
    return size == word ? build_word_order(builder, arguments, size) : 0;
}

static Value fold_string_comparison(Builder *builder, const Value *strings, uint64_t limit)
{
    Func *fn = builder->fn;
    if (strings[0] == strings[1] || !limit)
        return constant_zero(fn, TYPE_I32);
    Bytes left = constant_string(fn, strings[0]), right = constant_string(fn, strings[1]);
    if (left.size && right.size)
        return constant_order(fn, left, right, MIN(limit, MIN(left.size, right.size)));
    return limit == 1 || left.size == 1 || right.size == 1 ? build_word_order(builder, strings, 1) : 0;
}

static Value fold_to_opcode(Builder *builder, Value call, Op op, const Value *arguments)
{
    const Inst inst = builder->fn->insts[call];
    if (op_has(op, TRAIT_ACCESS)) {
        Value source = op == OP_MEMSET ? build_cast(builder, OP_TRUNC, TYPE_I8, arguments[1]) : arguments[1];
        build_block_operation(builder, op, arguments[0], source, arguments[2], 0);
        return arguments[0];
    }
    return build_op(builder, op, inst.type, op == OP_ABS ? FLAG_NSW : inst.flags & FLAGS_FAST_MATH, arguments[0],
                    arguments[1], 0);
}

static Value fold_math(Builder *builder, Value call, Op op, const Value *arguments)
{
    Func *fn = builder->fn;
    const Inst inst = fn->insts[call];
    if (!inst_may_write(&inst))
        return fold_to_opcode(builder, call, op, arguments);
    /* As in LLVM, the range error of a square that overflows is not kept. */
    if (op == OP_POW && arguments[1] == constant_float(fn, inst.type, 2))
        return build_binary_flags(builder, OP_FMUL, inst.flags & FLAGS_FAST_MATH, arguments[0], arguments[0]);
    const Inst *operand = &fn->insts[arguments[0]];
    bool is_nonnegative = operand->op == OP_FABS || operand->op == OP_UITOFP ||
                          (operand->op == OP_CONST && !(operand->bits & sign_bit(type_width(inst.type))));
    return op == OP_SQRT && is_nonnegative ? fold_to_opcode(builder, call, op, arguments) : 0;
}

static Value fold_string_copy(Builder *builder, const Value *arguments)
{
    Func *fn = builder->fn;
    Bytes source = constant_string(fn, arguments[1]);
    if (!source.size)
        return 0;
    Value length = constant_bits(fn, layout_index_type(fn->module, TYPE_PTR), source.size);
    build_block_operation(builder, OP_MEMCPY, arguments[0], arguments[1], length, 0);
    return arguments[0];
}

static Value fold_memory_search(Builder *builder, const Value *arguments)
{
    Func *fn = builder->fn;
    Bytes bytes = constant_bytes(fn, arguments[0]);
    uint64_t size;
    if (!value_as_unsigned(fn, arguments[2], &size) || size > MAX(bytes.size, 1))
        return 0;
    Value found = fold_search(builder, arguments[0], (Bytes){bytes.start, MIN(size, bytes.size)}, arguments[1]);
    if (found || size > MAX_SEARCHED_BYTES)
        return found;
    Value wanted = build_cast(builder, OP_TRUNC, TYPE_I8, arguments[1]);
    for (found = constant_zero(fn, TYPE_PTR); size--;) {
        Value matches = build_compare(builder, ICMP_EQ, wanted, load_word(builder, arguments[0], size, 1));
        found =
            build_select(builder, matches, build_offset(builder, arguments[0], (int64_t)size, FLAG_INBOUNDS), found);
    }
    return found;
}

/* Whether a check of _FORTIFY_SOURCE cannot fail. */
static bool is_within(const Func *fn, Value length, Value room)
{
    uint64_t limit;
    return length == room || (value_as_unsigned(fn, room, &limit) &&
                              (~known_bits(fn, length).zeros & low_mask(type_width(func_type(fn, length)))) <= limit);
}

Value fold_library_call(Builder *builder, Value v)
{
    Func *fn = builder->fn;
    const LibraryFunction *function = library_function_called(fn, v);
    if (!function || !function->role || fn->insts[v].detail == TAIL_MUST ||
        fn->signature->attributes & FUNCTION_STRICTFP)
        return 0;
    Value arguments[4] = {0};
    for (uint32_t i = 0; i < fn->insts[v].signature->count; i++)
        arguments[i] = func_operand(fn, v, i + 1);
    uint64_t limit;
    switch (function->role) {
    case ROLE_OPCODE: return fold_to_opcode(builder, v, function->op, arguments);
    case ROLE_ERRNO_OPCODE: return fold_math(builder, v, function->op, arguments);
    case ROLE_CHECKED:
        return is_within(fn, arguments[2], arguments[3]) ? fold_to_opcode(builder, v, function->op, arguments) : 0;
    case ROLE_CHECKED_STRCPY:
        return value_as_unsigned(fn, arguments[2], &limit) && constant_string(fn, arguments[1]).size <= limit
                   ? fold_string_copy(builder, arguments)
                   : 0;
    case ROLE_STRLEN: return fold_length(builder, arguments[0], func_type(fn, v), 0);
    case ROLE_STRCMP: return fold_string_comparison(builder, arguments, UINT64_MAX);
    case ROLE_STRNCMP:
        return value_as_unsigned(fn, arguments[2], &limit) ? fold_string_comparison(builder, arguments, limit) : 0;
    case ROLE_MEMCMP:
    case ROLE_BCMP: return fold_memory_comparison(builder, v, arguments, function->role == ROLE_BCMP);
    case ROLE_MEMCHR: return fold_memory_search(builder, arguments);
    case ROLE_STRCHR: return fold_search(builder, arguments[0], constant_string(fn, arguments[0]), arguments[1]);
    case ROLE_STRCPY: return fold_string_copy(builder, arguments);
    default: return 0;
    }
}
