/* machine/codegen.c: the steps from a legalized function to its code. */
#include "base/activity.h"
#include "machine/allocate/allocate.h"
#include "machine/assembly_edges.h"
#include "machine/cycles.h"
#include "machine/emission/exceptions.h"
#include "machine/frame/frame.h"
#include "machine/layout/layout.h"
#include "machine/select/select.h"
#include "machine/variables.h"

static bool calls_real_assembly(const Func *fn, const ObjectFormat *format)
{
    for (Value v = 1; v < fn->inst_count; v++) {
        const Inst *inst = &fn->insts[v];
        if (inst->op == OP_INLINE_ASM && inst->uses && !assembly_is_blank(inst->assembly->text, format))
            return true;
    }
    return false;
}

bool codegen_needs_assembler(const Module *module, const Target *target)
{
    const ObjectFormat *format = target->machine->emission->format;
    for (uint32_t i = 0; i < module->globals.count; i++) {
        const Global *global = module->globals.items[i];
        if (global->body && !global->is_removed && global->linkage != LINKAGE_AVAILABLE_EXTERNALLY &&
            calls_real_assembly(global->body, format))
            return true;
    }
    return module->assembly && !assembly_is_blank(module->assembly, format);
}

static void finish_step(const CodegenOptions *options, const char *step, const char *next,
                        const MachineFunction *function)
{
    if (options->after_step)
        options->after_step(options->observer, step, function);
    activity_of_thread()->stage = next;
}

static void lay_out_blocks(MachineFunction *function)
{
    if (function->context->level != LEVEL_O0 && function->order.count > 1) {
        merge_twin_blocks(function);
        remove_empty_blocks(function);
        order_blocks(function);
        duplicate_tails(function);
        align_loops(function);
    }
    add_jumps(function);
    if (function->target->emission->polish)
        function->target->emission->polish(function);
}

uint64_t codegen_frame_size(const CompiledFunction *function)
{
    return function->frame_size;
}

CompiledFunction *codegen_function(Func *fn, const PassContext *context, const CodegenOptions *options, Arena *arena)
{
    if (context->level != LEVEL_O0) {
        ArenaMark mark = arena_mark(context->scratch);
        share_stack_slots(fn, context->scratch);
        arena_release(context->scratch, mark);
    }
    MachineFunction *function = select_instructions(fn, context);
    finish_step(options, "select", "allocate", function);
    allocate_registers(function);
    if (function->has_assembly_jumps)
        finish_assembly_jumps(function);
    finish_step(options, "allocate", "frame", function);
    if (function->variables)
        follow_variables(function);
    find_exception_clauses(function);
    build_frame(function);
    finish_step(options, "frame", "layout", function);
    lay_out_blocks(function);
    finish_step(options, "layout", "emit", function);
    report_loop_cycles(function);
    CompiledFunction *compiled = emit_function(function, options, arena);
    finish_step(options, "emit", NULL, function);
    return compiled;
}
