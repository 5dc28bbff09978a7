/* llvm/print_strict.c: a STRICT operation as a call of llvm.experimental.constrained.*. */
#include "llvm/printer.h"

/* Whether its intrinsic takes a rounding mode. */
static bool depends_on_rounding(unsigned op)
{
    switch (op) {
    case OP_FPTOSI:
    case OP_FPTOUI:
    case OP_FPEXT:
    case OP_FCMP:
    case OP_MINNUM:
    case OP_MAXNUM:
    case OP_MINIMUM:
    case OP_MAXIMUM:
    case OP_FLOOR:
    case OP_CEIL:
    case OP_FTRUNC:
    case OP_ROUND:
    case OP_ROUNDEVEN:
    case OP_LROUND: return false;
    default: return true;
    }
}

static const char *intrinsic_name(Printer *printer, const Inst *inst)
{
    unsigned op = inst->bits & STRICT_OPCODE;
    const char *spelling = op_infos[op].spelling, *dot = strchr(spelling, '.');
    const char *name = arena_format(printer->arena, "llvm.experimental.constrained.%s%s", dot ? dot + 1 : spelling,
                                    inst->bits & STRICT_SIGNALS ? "s" : "");
    if (op != OP_FCMP)
        name = mangled_name(printer, name, inst->type);
    if (op == OP_FCMP || op == OP_LDEXP || op_infos[op].typing == TYPING_CAST)
        name = mangled_name(printer, name, func_type(printer->fn, inst->args[op == OP_LDEXP]));
    return name;
}

static void print_call_of(Printer *printer, const char *name, const Inst *inst, bool has_values)
{
    unsigned op = inst->bits & STRICT_OPCODE;
    const char *const words[] = {op == OP_FCMP             ? predicate_name(inst->detail)
                                 : depends_on_rounding(op) ? "round.dynamic"
                                                           : NULL,
                                 inst->bits & STRICT_IGNORES_EXCEPTIONS ? "fpexcept.ignore" : "fpexcept.strict"};
    print_type(printer, inst->type);
    PRINT_FORMAT(printer, " @%s(", name);
    for (uint32_t i = 0; i < inst->count; i++) {
        print_text(printer, i ? ", " : "");
        if (has_values)
            print_typed_value(printer, inst->args[i]);
        else
            print_type(printer, func_type(printer->fn, inst->args[i]));
    }
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (words[i] && has_values)
            PRINT_FORMAT(printer, ", metadata !\"%s\"", words[i]);
        else if (words[i])
            print_text(printer, ", metadata");
    }
    print_text(printer, ")");
}

void print_strict_operation(Printer *printer, Value v)
{
    const Inst *inst = &printer->fn->insts[v];
    const char *name = intrinsic_name(printer, inst);
    if (needs_declaration(printer, name, strlen(name))) {
        Buffer *out = printer->out;
        printer->out = &printer->declarations;
        print_text(printer, "declare ");
        print_call_of(printer, name, inst, false);
        print_text(printer, "\n");
        printer->out = out;
    }
    print_result(printer, v);
    print_text(printer, "call ");
    print_call_of(printer, name, inst, true);
    print_text(printer, " strictfp");
}
