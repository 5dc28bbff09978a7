/* llvm/print_assembly.c: `asm goto` as a callbr. Each way out gets a block, and a phi where they meet is the exit. */
#include "llvm/printer.h"

bool is_assembly_jump(const Func *fn, Value v)
{
    const Inst *callee = func_op(fn, v) == OP_CALL ? &fn->insts[func_operand(fn, v, 0)] : NULL;
    return callee && callee->op == OP_INLINE_ASM && callee->assembly->label_count;
}

void find_assembly_jumps(Printer *printer)
{
    const Func *fn = printer->fn;
    printer->last_assembly_jumps = NULL;
    for (Value v = 1; v < fn->inst_count && !printer->last_assembly_jumps && !printer->is_dump; v++) {
        if (func_op(fn, v) == OP_INLINE_ASM && fn->insts[v].assembly->label_count)
            printer->last_assembly_jumps = NEW_ARRAY(printer->arena, Value, fn->block_count);
    }
    for (Block b = ENTRY_BLOCK; printer->last_assembly_jumps && b < fn->block_count; b++) {
        FOR_EACH_INST(fn, b, v) {
            if (is_assembly_jump(fn, v))
                printer->last_assembly_jumps[b] = v;
        }
    }
}

static void print_join_name(Printer *printer, const char *before, Value call)
{
    print_text(printer, before);
    print_bare_made_up_name(printer, 'b', printer->fn->block_count + call);
}

void print_name_of_block_end(Printer *printer, const char *sigil, Block b)
{
    if (printer->last_assembly_jumps && printer->last_assembly_jumps[b])
        print_join_name(printer, sigil, printer->last_assembly_jumps[b]);
    else
        print_block_name(printer, sigil, b);
}

static void print_temporary(Printer *printer, const char *before, uint32_t temporary)
{
    print_text(printer, before);
    print_bare_made_up_name(printer, 't', temporary);
}

/* The blocks of the ways out are the temporaries from `first_way` on. */
static void print_ways_out(Printer *printer, Value call, uint32_t first_way, uint32_t label_count)
{
    print_temporary(printer, " to label %", first_way);
    for (uint32_t i = 1; i <= label_count; i++)
        print_temporary(printer, i == 1 ? " [label %" : ", label %", first_way + i);
    print_text(printer, "]");
    print_location_attachment(printer, call);
    for (uint32_t i = 0; i <= label_count; i++) {
        print_temporary(printer, "\n\n", first_way + i);
        print_join_name(printer, ":\n  br label %", call);
    }
    print_join_name(printer, "\n\n", call);
    print_text(printer, ":\n");
}

static void print_exit(Printer *printer, uint32_t first_way, uint32_t label_count)
{
    for (uint32_t i = 0; i <= label_count; i++) {
        PRINT_FORMAT(printer, "%s [ %u, ", i ? "," : "phi i32", i);
        print_temporary(printer, "%", first_way + i);
        print_text(printer, " ]");
    }
}

void print_assembly_jump(Printer *printer, Value v)
{
    const Func *fn = printer->fn;
    Inst call = fn->insts[v];
    uint32_t label_count = fn->insts[func_operand(fn, v, 0)].assembly->label_count;
    uint32_t first_way = printer->temporary_count + 1;
    printer->temporary_count += label_count + 1;
    Type both = call.type;
    call.type = type_is_aggregate(both) ? type_member(fn->module, both, 0) : TYPE_VOID;
    uint32_t outputs = call.type ? begin_temporary(printer) : 0;
    print_text(printer, outputs ? "callbr" : "  callbr");
    print_call_operands(printer, v, &call);
    print_ways_out(printer, v, first_way, label_count);
    if (!outputs) {
        print_result(printer, v);
        print_exit(printer, first_way, label_count);
        return;
    }
    uint32_t exit = begin_temporary(printer);
    print_exit(printer, first_way, label_count);
    print_text(printer, "\n");
    uint32_t half = begin_temporary(printer);
    print_text(printer, "insertvalue ");
    print_type(printer, both);
    print_text(printer, " poison, ");
    print_type(printer, call.type);
    print_temporary(printer, " %", outputs);
    print_text(printer, ", 0\n");
    print_result(printer, v);
    print_text(printer, "insertvalue ");
    print_type(printer, both);
    print_temporary(printer, " %", half);
    print_temporary(printer, ", i32 %", exit);
    print_text(printer, ", 1");
}
