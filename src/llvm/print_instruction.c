/* llvm/print_instruction.c: instructions as text. weft's own opcodes are spelled out in LLVM's, except in dumps. */
#include "ir/cfg.h"
#include "llvm/printer.h"

#include <inttypes.h>

void print_result(Printer *printer, Value v)
{
    print_text(printer, "  ");
    if (func_type(printer->fn, v) != TYPE_VOID) {
        print_value(printer, v);
        print_text(printer, " = ");
    }
}

static unsigned allowed_flags(const Inst *inst)
{
    switch (inst->op) {
    case OP_ADD:
    case OP_SUB:
    case OP_MUL:
    case OP_SHL:
    case OP_TRUNC: return FLAG_NSW | FLAG_NUW;
    case OP_UDIV:
    case OP_SDIV:
    case OP_LSHR:
    case OP_ASHR: return FLAG_EXACT;
    case OP_OR: return FLAG_DISJOINT;
    case OP_ZEXT:
    case OP_UITOFP: return FLAG_NNEG;
    case OP_ICMP: return FLAG_SAMESIGN;
    case OP_PTRADD: return FLAG_INBOUNDS | FLAG_NUW;
    case OP_FCMP:
    case OP_FPTRUNC:
    case OP_FPEXT: return FLAGS_FAST_MATH;
    case OP_PHI:
    case OP_SELECT:
    case OP_CALL:
    case OP_POWI:
    case OP_LDEXP: return type_is_float(inst->type) ? FLAGS_FAST_MATH : 0;
    default: {
        unsigned typing = op_infos[inst->op].typing;
        return (typing == TYPING_FLOAT || typing == TYPING_REDUCE) && type_is_float(inst->type) ? FLAGS_FAST_MATH : 0;
    }
    }
}

void print_flags(Printer *printer, const Inst *inst)
{
    static const struct {
        unsigned flags;
        const char *text;
    } names[] = {
        {FLAG_INBOUNDS, " inbounds"}, {FLAG_NUW, " nuw"},           {FLAG_NSW, " nsw"},
        {FLAG_EXACT, " exact"},       {FLAG_DISJOINT, " disjoint"}, {FLAG_NNEG, " nneg"},
        {FLAG_SAMESIGN, " samesign"}, {FLAGS_FAST_MATH, " fast"},   {FLAG_REASSOC, " reassoc"},
        {FLAG_NNAN, " nnan"},         {FLAG_NINF, " ninf"},         {FLAG_NSZ, " nsz"},
        {FLAG_ARCP, " arcp"},         {FLAG_CONTRACT, " contract"}, {FLAG_AFN, " afn"},
    };
    unsigned flags = inst->flags ? inst->flags & allowed_flags(inst) : 0;
    if (inst->op == OP_PTRADD && (inst->flags & (FLAG_NSW | FLAG_INBOUNDS)) == FLAG_NSW)
        print_text(printer, " nusw");
    for (size_t i = 0; flags && i < COUNT_OF(names); i++) {
        if ((flags & names[i].flags) == names[i].flags) {
            print_text(printer, names[i].text);
            flags &= ~names[i].flags;
        }
    }
}

static void print_typed_operands(Printer *printer, const Inst *inst)
{
    for (uint32_t i = 0; i < inst->count; i++) {
        print_text(printer, i ? ", " : " ");
        print_typed_value(printer, inst_operands(printer->fn, inst)[i]);
    }
}

static void print_type_after(Printer *printer, const char *before, Type type)
{
    print_text(printer, before);
    print_type(printer, type);
}

static void print_value_after(Printer *printer, const char *before, Value v)
{
    print_text(printer, before);
    print_value(printer, v);
}

static void print_typed_value_after(Printer *printer, const char *before, Value v)
{
    print_text(printer, before);
    print_typed_value(printer, v);
}

/* weft's own opcodes. */

uint32_t begin_temporary(Printer *printer)
{
    print_text(printer, "  ");
    print_made_up_name(printer, 't', ++printer->temporary_count);
    print_text(printer, " = ");
    return printer->temporary_count;
}

static void print_temporary_after(Printer *printer, const char *before, uint32_t temporary)
{
    print_text(printer, before);
    print_made_up_name(printer, 't', temporary);
}

static void print_insertions(Printer *printer, Value v, const Inst *inst)
{
    bool is_vector = inst->op == OP_BUILD_VECTOR;
    if (!inst->count) {
        print_result(printer, v);
        print_type_after(printer, "freeze ", inst->type);
        print_text(printer, " zeroinitializer");
    }
    for (uint32_t i = 0, previous = 0; i < inst->count; i++) {
        uint32_t temporary = 0;
        if (i + 1 < inst->count)
            temporary = begin_temporary(printer);
        else
            print_result(printer, v);
        print_type_after(printer, is_vector ? "insertelement " : "insertvalue ", inst->type);
        if (previous)
            print_temporary_after(printer, " ", previous);
        else
            print_text(printer, " poison");
        print_typed_value_after(printer, ", ", inst_operands(printer->fn, inst)[i]);
        PRINT_FORMAT(printer, ", %s%u%s", is_vector ? "i64 " : "", i, temporary ? "\n" : "");
        previous = temporary;
    }
}

static void print_splat(Printer *printer, Value v, const Inst *inst)
{
    uint32_t one_lane = begin_temporary(printer);
    print_type_after(printer, "insertelement ", inst->type);
    print_typed_value_after(printer, " poison, ", inst->args[0]);
    print_text(printer, ", i64 0\n");
    print_result(printer, v);
    print_type_after(printer, "shufflevector ", inst->type);
    print_temporary_after(printer, " ", one_lane);
    print_type_after(printer, ", ", inst->type);
    print_type_after(printer, " poison, ", type_with_element(inst->type, TYPE_I32));
    print_text(printer, " zeroinitializer");
}

/* The right operand is the temporary `right`, or `immediate` if that is 0. */
static uint32_t print_wide_step(Printer *printer, const char *operation, Type wide, uint32_t left, uint32_t right,
                                uint32_t immediate)
{
    uint32_t result = begin_temporary(printer);
    print_type_after(printer, operation, wide);
    print_temporary_after(printer, " ", left);
    if (right)
        print_temporary_after(printer, ", ", right);
    else if (type_is_vector(wide))
        PRINT_FORMAT(printer, ", splat (i%u %u)", type_width(wide), immediate);
    else
        PRINT_FORMAT(printer, ", %u", immediate);
    print_text(printer, "\n");
    return result;
}

static void print_at_double_width(Printer *printer, Value v, const Inst *inst)
{
    uint32_t width = type_width(inst->type), extended[2], result;
    Type wide = type_with_element(inst->type, type_int(2 * width));
    for (uint32_t i = 0; i < 2; i++) {
        extended[i] = begin_temporary(printer);
        print_typed_value_after(printer, inst->op == OP_SMUL_HIGH ? "sext " : "zext ", inst->args[i]);
        print_type_after(printer, " to ", wide);
        print_text(printer, "\n");
    }
    if (inst->op == OP_UAVG_ROUND) {
        result = print_wide_step(printer, "add ", wide, extended[0], extended[1], 0);
        result = print_wide_step(printer, "add ", wide, result, 0, 1);
        result = print_wide_step(printer, "lshr ", wide, result, 0, 1);
    } else {
        result = print_wide_step(printer, "mul ", wide, extended[0], extended[1], 0);
        result = print_wide_step(printer, "lshr ", wide, result, 0, width);
    }
    print_result(printer, v);
    print_type_after(printer, "trunc ", wide);
    print_temporary_after(printer, " ", result);
    print_type_after(printer, " to ", inst->type);
}

/* Adds the temporary `terms`, a slice at a time, to the instruction's first operand. */
static void print_sum_of_slices(Printer *printer, Value v, const Inst *inst, Type wide, uint32_t terms)
{
    uint32_t sum = 0, lanes = type_lanes(inst->type);
    for (uint32_t first = 0; first < type_lanes(wide); first += lanes) {
        uint32_t slice = begin_temporary(printer);
        print_type_after(printer, "shufflevector ", wide);
        print_temporary_after(printer, " ", terms);
        print_type_after(printer, ", ", wide);
        print_type_after(printer, " poison, ", type_vector(TYPE_I32, lanes));
        for (uint32_t i = 0; i < lanes; i++)
            PRINT_FORMAT(printer, "%si32 %u", i ? ", " : " <", first + i);
        print_text(printer, ">\n");
        sum = first ? print_wide_step(printer, "add ", inst->type, sum, slice, 0) : slice;
    }
    print_result(printer, v);
    print_typed_value_after(printer, "add ", inst->args[0]);
    print_temporary_after(printer, ", ", sum);
}

static void print_dot_product(Printer *printer, Value v, const Inst *inst)
{
    Type narrow = func_type(printer->fn, inst->args[1]), wide = type_with_element(narrow, type_element(inst->type));
    uint32_t extended[2];
    for (uint32_t i = 0; i < 2; i++) {
        bool is_signed = i ? inst->op != OP_UDOT : inst->op == OP_SDOT;
        extended[i] = begin_temporary(printer);
        print_typed_value_after(printer,
                                wide == narrow ? "bitcast "
                                : is_signed    ? "sext "
                                               : "zext ",
                                inst->args[i + 1]);
        print_type_after(printer, " to ", wide);
        print_text(printer, "\n");
    }
    uint32_t products = print_wide_step(printer, "mul ", wide, extended[0], extended[1], 0);
    /* llc crashes on the intrinsic if the totals are not whole registers. */
    uint32_t bits = type_lanes(inst->type) * type_width(inst->type);
    if (!type_is_scalable(wide) && (bits < 128 || !is_power_of_two(bits))) {
        print_sum_of_slices(printer, v, inst, wide, products);
        return;
    }
    print_result(printer, v);
    print_intrinsic_callee(printer, "llvm.vector.partial.reduce.add", inst->type, wide);
    print_typed_value_after(printer, "(", inst->args[0]);
    print_type_after(printer, ", ", wide);
    print_temporary_after(printer, " ", products);
    print_text(printer, ")");
}

static void print_as_it_is(Printer *printer, Value v, const Inst *inst)
{
    print_result(printer, v);
    if (inst->op < OP_COUNT)
        print_text(printer, op_infos[inst->op].name);
    else if (printer->name_target_op)
        print_text(printer, printer->name_target_op(inst->op));
    else
        PRINT_FORMAT(printer, "target.%x", inst->op);
    print_typed_operands(printer, inst);
    print_type_after(printer, " -> ", inst->type);
    if (inst->op >= OP_COUNT && inst->detail)
        PRINT_FORMAT(printer, ", detail %u", inst->detail);
    if (inst->op >= OP_COUNT && inst->bits)
        PRINT_FORMAT(printer, ", bits %" PRId64, (int64_t)inst->bits);
}

static bool print_own_opcode(Printer *printer, Value v, const Inst *inst)
{
    if (is_named_constant(printer->fn, inst))
        return false;
    switch (printer->is_dump && inst->op != OP_SCOPE_BEGIN ? OP_COUNT : inst->op) {
    case OP_BUILD_VECTOR:
    case OP_AGGREGATE: print_insertions(printer, v, inst); break;
    case OP_SPLAT: print_splat(printer, v, inst); break;
    case OP_SMUL_HIGH:
    case OP_UMUL_HIGH:
    case OP_UAVG_ROUND: print_at_double_width(printer, v, inst); break;
    case OP_UDOT:
    case OP_SDOT:
    case OP_USDOT: print_dot_product(printer, v, inst); break;
    case OP_SLIDE:
    case OP_INTERLEAVE:
    case OP_DEINTERLEAVE:
    case OP_COUNT_LANES: print_scalable_operation(printer, v); break;
    case OP_SCOPE_BEGIN: return print_intrinsic(printer, v);
    default: print_as_it_is(printer, v, inst);
    }
    return true;
}

/* LLVM's instructions. Each function prints what follows the opcode and its flags. */

static void print_alloca(Printer *printer, const Inst *inst)
{
    if (inst->op == OP_DYNAMIC_ALLOCA)
        print_typed_value_after(printer, " i8, ", inst->args[0]);
    else if (inst->slot.type && layout_size(printer->module, inst->slot.type) == inst->slot.size)
        print_type_after(printer, " ", inst->slot.type);
    else
        PRINT_FORMAT(printer, " [%u x i8]", inst->slot.size);
    print_number_between(printer, ", align ", (uint64_t)1 << inst->detail, "");
    if (type_address_space(inst->type))
        PRINT_FORMAT(printer, ", addrspace(%u)", type_address_space(inst->type));
}

static void print_memory_access(Printer *printer, const Inst *inst)
{
    static const char *const orderings[] = {"",         " unordered", " monotonic", " acquire",
                                            " release", " acq_rel",   " seq_cst"};
    static const char *const operations[] = {
        " xchg", " add",       " sub",       " and",       " nand",     " or",       " xor",
        " max",  " min",       " umax",      " umin",      " fadd",     " fsub",     " fmax",
        " fmin", " uinc_wrap", " udec_wrap", " usub_cond", " usub_sat", " fmaximum", " fminimum",
    };
    const Access *access = inst->access;
    if (access->ordering && (inst->op == OP_LOAD || inst->op == OP_STORE))
        print_text(printer, " atomic");
    if (inst->flags & FLAG_VOLATILE && inst->op != OP_FENCE)
        print_text(printer, " volatile");
    if (inst->op == OP_RMW)
        print_text(printer, operations[access->rmw_operation]);
    if (inst->op == OP_LOAD)
        print_type_after(printer, " ", inst->type);
    if (inst->op == OP_STORE)
        print_typed_value_after(printer, " ", inst->args[1]);
    if (inst->op == OP_LOAD || inst->op == OP_STORE)
        print_typed_value_after(printer, ", ", inst->args[0]);
    else
        print_typed_operands(printer, inst);
    if (access->ordering && access->sync_scope) {
        print_text(printer, " syncscope(");
        print_string(printer->out, access->sync_scope, strlen(access->sync_scope));
        print_text(printer, ")");
    }
    print_text(printer, orderings[access->ordering]);
    if (inst->op == OP_CMPXCHG)
        print_text(printer, orderings[access->failure_ordering]);
    if (inst->op != OP_FENCE)
        print_number_between(printer, ", align ", (uint64_t)1 << inst->detail, "");
}

static void print_successor(Printer *printer, const char *before, Block b, uint32_t index)
{
    print_text(printer, before);
    print_block_name(printer, "label %",
                     index < printer->fn->blocks[b].successor_count ? block_successor(printer->fn, b, index) : 0);
}

void print_call_operands(Printer *printer, Value v, const Inst *inst)
{
    const Signature *signature = inst->signature;
    const Value *operands = inst_operands(printer->fn, inst);
    const Global *callee = func_callee(printer->fn, v);
    const Signature *implied = callee && callee->kind == GLOBAL_FUNCTION ? callee->signature : NULL;
    if (implied && !signature_matches(signature, implied))
        implied = NULL;
    print_convention(printer, signature);
    print_parameter_attributes(printer, signature, &signature->result, implied ? &implied->result : NULL);
    print_text(printer, " ");
    if (signature->variadic)
        print_function_type(printer, signature);
    else
        print_type(printer, inst->type);
    print_value_after(printer, " ", operands[0]);
    print_text(printer, "(");
    for (uint32_t i = 0; i + 1 < inst->count; i++) {
        print_type_after(printer, i ? ", " : "", func_type(printer->fn, operands[i + 1]));
        if (i < signature->count)
            print_parameter_attributes(printer, signature, &signature->params[i],
                                       implied && i < implied->count ? &implied->params[i] : NULL);
        print_value_after(printer, " ", operands[i + 1]);
    }
    if (inst->op == OP_CALL && inst->detail == TAIL_MUST && signature->variadic)
        print_text(printer, signature->count ? ", ..." : "...");
    print_text(printer, ")");
    size_t start = printer->out->size;
    /* LLVM says on each call of an operation that it writes nothing. */
    if (printer->notes && implied && callee->is_shader_operation && (implied->memory & NO_WRITES) == NO_WRITES)
        print_text(printer, implied->memory == NO_MEMORY ? " memory(none)" : " memory(read)");
    else
        print_function_attributes(printer, signature, implied, true);
    group_attributes(printer, start);
    if (inst->op == OP_INVOKE) {
        print_successor(printer, " to ", inst->block, 0);
        print_successor(printer, " unwind ", inst->block, 1);
    }
}

static void print_landing_pad(Printer *printer, const Inst *inst)
{
    const Value *operands = inst_operands(printer->fn, inst);
    print_type_after(printer, " ", inst->type);
    print_text(printer, inst->detail ? " cleanup" : "");
    for (uint32_t i = 0; i < inst->count; i++) {
        if (type_is_pointer(func_type(printer->fn, operands[i]))) {
            print_typed_value_after(printer, " catch ", operands[i]);
            continue;
        }
        uint32_t length = (uint32_t)printer->fn->insts[operands[i]].bits;
        PRINT_FORMAT(printer, " filter [%u x ptr] ", length);
        for (uint32_t j = 0; j < length; j++)
            print_typed_value_after(printer, j ? ", " : "[", operands[++i]);
        print_text(printer, length ? "]" : "zeroinitializer");
    }
}

static void print_phi(Printer *printer, const Inst *inst)
{
    const BlockInfo *block = &printer->fn->blocks[inst->block];
    print_type_after(printer, " ", inst->type);
    for (uint32_t i = 0; i < inst->count; i++) {
        print_value_after(printer, i ? ", [ " : " [ ", inst_operands(printer->fn, inst)[i]);
        print_name_of_block_end(printer, ", %", i < block->predecessor_count ? block->predecessors[i].block : 0);
        print_text(printer, " ]");
    }
}

static void print_switch(Printer *printer, const Inst *inst)
{
    const Value *operands = inst_operands(printer->fn, inst);
    print_typed_value_after(printer, " ", operands[0]);
    print_successor(printer, ", ", inst->block, 0);
    print_text(printer, " [");
    for (uint32_t i = 1; i < inst->count; i++) {
        print_typed_value_after(printer, "\n    ", operands[i]);
        print_successor(printer, ", ", inst->block, i);
    }
    print_text(printer, "\n  ]");
}

static void print_branch(Printer *printer, const Inst *inst)
{
    bool is_indirect = inst->op == OP_INDIRECT_JUMP;
    print_typed_operands(printer, inst);
    print_text(printer, is_indirect ? ", [" : inst->count ? ", " : " ");
    for (uint32_t i = 0; i < printer->fn->blocks[inst->block].successor_count; i++)
        print_successor(printer, i ? ", " : "", inst->block, i);
    print_text(printer, is_indirect ? "]" : "");
}

static void print_shuffle_mask(Printer *printer, const Inst *inst)
{
    PRINT_FORMAT(printer, ", <%u x i32> <", type_lanes(inst->type));
    for (uint32_t i = 0; i < type_lanes(inst->type); i++) {
        print_text(printer, i ? ", i32 " : "i32 ");
        if (inst->mask[i] < 0)
            print_text(printer, "poison");
        else
            buffer_decimal(printer->out, inst->mask[i]);
    }
    print_text(printer, ">");
}

static void print_regular_operands(Printer *printer, const Inst *inst)
{
    unsigned typing = op_infos[inst->op].typing;
    if (typing == TYPING_COMPARE) {
        print_text(printer, " ");
        print_text(printer, predicate_name(inst->detail) ? predicate_name(inst->detail) : "?");
    }
    if (inst->count == 2 && typing != TYPING_OWN) {
        print_typed_value_after(printer, " ", inst->args[0]);
        print_value_after(printer, ", ", inst->args[1]);
        return;
    }
    print_typed_operands(printer, inst);
    if (typing == TYPING_CAST)
        print_type_after(printer, " to ", inst->type);
    else if (inst->op == OP_VA_ARG)
        print_type_after(printer, ", ", inst->type);
    else if (inst->op == OP_EXTRACT || inst->op == OP_INSERT)
        PRINT_FORMAT(printer, ", %" PRIu64, inst->bits);
    else if (inst->op == OP_SHUFFLE)
        print_shuffle_mask(printer, inst);
    else if (inst->op == OP_RETURN && !inst->count)
        print_text(printer, " void");
}

bool print_instruction(Printer *printer, Value v)
{
    static const char *const tail_kinds[] = {"", "tail ", "musttail ", "notail "};
    const Inst *inst = &printer->fn->insts[v];
    Inst respelled = *inst;
    if (inst->op == OP_LOAD_AHEAD && !printer->is_dump) {
        /* LLVM assumes nothing of what a volatile load reads. */
        respelled.op = OP_LOAD;
        respelled.flags = FLAG_VOLATILE;
        inst = &respelled;
    }
    if (inst->op == OP_STRICT) {
        print_strict_operation(printer, v);
        return true;
    }
    if (printer->last_assembly_jumps && is_assembly_jump(printer->fn, v)) {
        print_assembly_jump(printer, v);
        return true;
    }
    if (op_is_histogram(inst->op) && !printer->is_dump)
        return print_histogram(printer, v);
    if (!printer->is_dump && print_scalable_access(printer, v))
        return true;
    const char *spelling = inst->op < OP_COUNT ? op_infos[inst->op].spelling : "";
    if (!*spelling || op_is_histogram(inst->op))
        return print_own_opcode(printer, v, inst);
    if (spelling[0] == 'l' && spelling[1] == 'l') /* llvm.* */
        return print_intrinsic(printer, v);

    print_result(printer, v);
    if (inst->op == OP_CALL)
        print_text(printer, tail_kinds[inst->detail]);
    print_text(printer, spelling);
    print_flags(printer, inst);
    switch (inst->op) {
    case OP_ALLOCA:
    case OP_DYNAMIC_ALLOCA: print_alloca(printer, inst); break;
    case OP_LOAD:
    case OP_STORE:
    case OP_RMW:
    case OP_CMPXCHG:
    case OP_FENCE: print_memory_access(printer, inst); break;
    case OP_PTRADD:
        if (inst->stride == 1)
            print_text(printer, " i8,");
        else
            print_number_between(printer, " [", (uint64_t)inst->stride, " x i8],");
        print_typed_operands(printer, inst);
        break;
    case OP_CALL:
    case OP_INVOKE: print_call_operands(printer, v, inst); break;
    case OP_LANDING_PAD: print_landing_pad(printer, inst); break;
    case OP_PHI: print_phi(printer, inst); break;
    case OP_SWITCH: print_switch(printer, inst); break;
    case OP_JUMP:
    case OP_BRANCH:
    case OP_INDIRECT_JUMP: print_branch(printer, inst); break;
    default: print_regular_operands(printer, inst);
    }
    return true;
}
