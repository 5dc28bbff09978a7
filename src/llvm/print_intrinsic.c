/* llvm/print_intrinsic.c: opcodes as calls to LLVM's intrinsics, with their mangled names and declarations. */
#include "llvm/printer.h"

#include <inttypes.h>

/* The types in the intrinsic's name: 'r' is the result, a digit an operand, and 'a' and 'b' the result's members. */
static const char *overloaded_types(unsigned op)
{
    switch (op) {
    case OP_POWI:
    case OP_LDEXP:
    case OP_INSERT_SUBVECTOR:
    case OP_PTRMASK: return "r1";
    case OP_FREXP: return "ab";
    case OP_EXTRACT_SUBVECTOR:
    case OP_ACTIVE_LANE_MASK:
    case OP_MASKED_LOAD:
    case OP_GATHER:
    case OP_FIRST_LANE:
    case OP_OBJECT_SIZE: return "r0";
    case OP_MASKED_STORE:
    case OP_SCATTER: return "10";
    case OP_COMPRESS_STORE:
    case OP_REDUCE_FADD:
    case OP_REDUCE_FMUL: return "1";
    case OP_MEMCPY:
    case OP_MEMMOVE: return "012";
    case OP_MEMSET: return "02";
    case OP_STEP_VECTOR:
    case OP_VSCALE:
    case OP_THREAD_POINTER:
    case OP_EXPAND_LOAD:
    case OP_LOAD_FIRST_FAULT:
    case OP_LOAD_NO_FAULT:
    case OP_STACK_SAVE:
    case OP_FRAME_ADDRESS:
    case OP_RETURN_ADDRESS_SLOT: return "r";
    case OP_ASSUME:
    case OP_CLEAR_FAULTS:
    case OP_LOADED_BYTES:
    case OP_RETURN_ADDRESS:
    case OP_CYCLE_COUNTER:
    case OP_GET_ROUNDING:
    case OP_SET_ROUNDING:
    case OP_TRAP:
    case OP_DEBUG_TRAP: return "";
    default: return op_infos[op].typing == TYPING_CAST || op_infos[op].typing == TYPING_THREE_WAY ? "r0" : "0";
    }
}

static void print_mangled_type(Printer *printer, Type type)
{
    print_text(printer, ".");
    if (type_is_vector(type))
        print_number_between(printer, type_is_scalable(type) ? "nxv" : "v", type_lanes(type), "");
    static const char *const kinds[] = {
        [KIND_INT] = "i", [KIND_POINTER] = "p", [KIND_FLOAT] = "f", [KIND_BFLOAT] = "bf"};
    if (type_kind(type) < KIND_STRUCT)
        print_number_between(printer, kinds[type_kind(type)], type_width(type), "");
    else
        PRINT_FORMAT(printer, "t%" PRIu64, (uint64_t)printer->declared_intrinsics.count); /* LLVM renames it. */
}

static void print_intrinsic_name(Printer *printer, const Inst *inst)
{
    print_text(printer, op_infos[inst->op].spelling);
    if ((inst->op == OP_MEMCPY || inst->op == OP_MEMSET) && inst->access->facts & ACCESS_NEVER_CALL)
        print_text(printer, ".inline");
    for (const char *place = overloaded_types(inst->op); *place; place++) {
        if (*place == 'r')
            print_mangled_type(printer, inst->type);
        else if (*place >= 'a')
            print_mangled_type(printer, type_member(printer->module, inst->type, (uint64_t)(*place - 'a')));
        else
            print_mangled_type(printer, func_type(printer->fn, inst_operands(printer->fn, inst)[*place - '0']));
    }
}

static void add_immediate(ArgumentList *list, Type type, uint64_t immediate)
{
    list->items[list->count++] = (IntrinsicArgument){.type = type, .immediate = immediate};
}

static ArgumentList gather_arguments(const Func *fn, const Inst *inst)
{
    ArgumentList list = {.count = inst->count};
    for (uint32_t i = 0; i < inst->count; i++) {
        Value operand = inst_operands(fn, inst)[i];
        list.items[i] = (IntrinsicArgument){.type = func_type(fn, operand), .value = operand};
    }
    list.items[0].alignment = op_has(inst->op, TRAIT_ACCESS) ? (uint64_t)1 << inst->detail : 0;
    switch (inst->op) {
    case OP_ABS: add_immediate(&list, TYPE_I1, !!(inst->flags & FLAG_NSW)); break;
    case OP_FIRST_LANE:
    case OP_CTLZ:
    case OP_CTTZ: add_immediate(&list, TYPE_I1, !!(inst->flags & FLAG_ZERO_POISON)); break;
    case OP_IS_FPCLASS: add_immediate(&list, TYPE_I32, inst->bits); break;
    case OP_EXTRACT_SUBVECTOR:
    case OP_INSERT_SUBVECTOR: add_immediate(&list, TYPE_I64, inst->bits); break;
    case OP_MASKED_STORE:
    case OP_SCATTER:
    case OP_COMPRESS_STORE: SWAP(list.items[0], list.items[1]); break;
    case OP_MEMCPY:
    case OP_MEMMOVE:
    case OP_MEMSET:
        list.items[1].alignment = inst->op == OP_MEMSET ? 0 : list.items[0].alignment;
        add_immediate(&list, TYPE_I1, !!(inst->flags & FLAG_VOLATILE));
        break;
    default: break;
    }
    return list;
}

bool needs_declaration(Printer *printer, const char *name, size_t length)
{
    if (string_map_find(&printer->declared_intrinsics, name, length))
        return false;
    string_map_slot(printer->arena, &printer->declared_intrinsics, arena_string(printer->arena, name, length), length);
    return true;
}

static void declare(Printer *printer, Type result, const char *name, size_t length, const ArgumentList *arguments)
{
    if (!needs_declaration(printer, name, length))
        return;
    Buffer *out = printer->out;
    printer->out = &printer->declarations;
    print_text(printer, "declare ");
    print_type(printer, result);
    PRINT_FORMAT(printer, " @%.*s(", (int)length, name);
    for (uint32_t i = 0; i < arguments->count; i++) {
        print_text(printer, i ? ", " : "");
        print_type(printer, arguments->items[i].type);
    }
    print_text(printer, ")\n");
    printer->out = out;
}

void print_intrinsic_callee(Printer *printer, const char *name, Type first, Type second)
{
    print_text(printer, "call ");
    print_type(printer, first);
    print_text(printer, " @");
    size_t start = printer->out->size;
    print_text(printer, name);
    print_mangled_type(printer, first);
    print_mangled_type(printer, second);
    ArgumentList arguments = {{{.type = first}, {.type = second}}, 2};
    declare(printer, first, (const char *)printer->out->bytes + start, printer->out->size - start, &arguments);
}

static bool print_scope_declarations(Printer *printer, uint64_t scopes)
{
    static const char name[] = "llvm.experimental.noalias.scope.decl";
    if (scopes && needs_declaration(printer, name, sizeof name - 1))
        buffer_format(&printer->declarations, "declare void @%s(metadata)\n", name);
    for (uint64_t rest = scopes; rest; rest &= rest - 1)
        PRINT_FORMAT(printer, "%s  call void @%s(metadata !%u)", rest == scopes ? "" : "\n", name,
                     scope_list_node(printer, rest & -rest));
    return scopes;
}

/* Returns where the name starts. */
static size_t begin_call(Printer *printer, Type result)
{
    print_text(printer, " ");
    print_type(printer, result);
    print_text(printer, " @");
    return printer->out->size;
}

static void finish_call(Printer *printer, Type result, size_t name_start, const ArgumentList *arguments)
{
    declare(printer, result, (const char *)printer->out->bytes + name_start, printer->out->size - name_start,
            arguments);
    print_text(printer, "(");
    for (uint32_t i = 0; i < arguments->count; i++) {
        const IntrinsicArgument *argument = &arguments->items[i];
        print_text(printer, i ? ", " : "");
        print_type(printer, argument->type);
        if (argument->alignment)
            print_number_between(printer, " align ", argument->alignment, "");
        print_text(printer, " ");
        if (argument->value)
            print_value(printer, argument->value);
        else if (argument->temporary)
            print_made_up_name(printer, 't', argument->temporary);
        else
            print_scalar(printer, argument->type, &argument->immediate, 1);
    }
    print_text(printer, ")");
}

void print_intrinsic_call(Printer *printer, const char *name, Type result, const Type *overloads,
                          const ArgumentList *arguments)
{
    size_t name_start = begin_call(printer, result);
    print_text(printer, name);
    for (; *overloads; overloads++)
        print_mangled_type(printer, *overloads);
    finish_call(printer, result, name_start, arguments);
}

const char *mangled_name(Printer *printer, const char *name, Type type)
{
    Buffer text = {.arena = printer->arena}, *out = printer->out;
    printer->out = &text;
    print_text(printer, name);
    print_mangled_type(printer, type);
    printer->out = out;
    return arena_string(printer->arena, (const char *)text.bytes, text.size);
}

bool print_intrinsic(Printer *printer, Value v)
{
    const Func *fn = printer->fn;
    const Inst *inst = &fn->insts[v];
    if (inst->op == OP_SCOPE_BEGIN)
        return print_scope_declarations(printer, inst->bits);
    if ((inst->op == OP_LIFETIME_START || inst->op == OP_LIFETIME_END) && !printer->is_dump &&
        func_op(fn, inst->args[0]) != OP_ALLOCA && func_op(fn, inst->args[0]) != OP_DYNAMIC_ALLOCA)
        return false; /* LLVM allows markers on allocas only. */

    ArgumentList arguments = gather_arguments(fn, inst);
    print_result(printer, v);
    print_text(printer, "call");
    print_flags(printer, inst);
    size_t name_start = begin_call(printer, inst->type);
    print_intrinsic_name(printer, inst);
    finish_call(printer, inst->type, name_start, &arguments);
    return true;
}
