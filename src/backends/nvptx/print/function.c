/* backends/nvptx/print/function.c: a function's head, its blocks and the jumps between them.
 *
 * A phi has a second register, which its predecessors set. ptxas makes SSA form of that again. */
#include "backends/nvptx/intrinsics/intrinsics.h"
#include "ir/debug.h"
#include "opt/gpu/passes.h"

static const char *incoming_register(PtxPrinter *printer, Value phi)
{
    PtxValue *value = &printer->values[phi];
    if (!value->parts)
        *(value->parts = NEW(printer->scratch, const char *)) =
            ptx_new_register(printer, ptx_class_of(printer, func_type(printer->fn, phi)));
    return *value->parts;
}

static void print_move(PtxPrinter *printer, Value phi, const char *to, const char *from)
{
    Type type = func_type(printer->fn, phi);
    ptx_line(printer, "mov%s %s, %s", ptx_type(printer, 'b', type == TYPE_I8 ? TYPE_I16 : type), to, from);
}

static void set_phis(PtxPrinter *printer, Block b)
{
    const Func *fn = printer->fn;
    for (uint32_t i = 0; i < fn->blocks[b].successor_count; i++) {
        Edge edge = fn->blocks[b].successors[i];
        FOR_EACH_PHI(fn, edge.block, phi)
            print_move(printer, phi, incoming_register(printer, phi),
                       ptx_operand(printer, func_operand(fn, phi, edge.index)));
    }
}

static void print_jump_table(PtxPrinter *printer, const Inst *inst)
{
    const char *wide = ptx_operand_in_register(printer, inst->args[0]), *index = ptx_new_register(printer, PTX_32);
    uint32_t label = printer->label_count++;
    ptx_line(printer, "cvt.u32.u64 %s, %s", index, wide);
    buffer_format(&printer->body, "\t$L%u: .branchtargets", label);
    for (uint32_t i = 0; i < jump_table_size(printer->fn, printer->current); i++)
        buffer_format(&printer->body, "%s $L%u", i ? "," : "",
                      block_successor(printer->fn, inst->block, (uint32_t)inst->mask[i]));
    buffer_text(&printer->body, ";\n");
    ptx_line(printer, "brx.idx %s, $L%u", index, label);
}

static void print_terminator(PtxPrinter *printer, Block b, Block next)
{
    const Func *fn = printer->fn;
    const Inst *inst = &fn->insts[printer->current];
    set_phis(printer, b);
    uint32_t last = 0;
    switch (inst->op) {
    case OP_RETURN: ptx_print_return(printer); return;
    /* Otherwise ptxas would see a path into whatever follows. */
    case OP_UNREACHABLE: ptx_line(printer, "exit"); return;
    case OP_SWITCH: print_jump_table(printer, inst); return;
    case OP_INDIRECT_JUMP: func_fail(fn, printer->current, "PTX has no addresses of labels");
    case OP_BRANCH:
        last = block_successor(fn, b, 0) != next;
        ptx_line(printer, "@%s%s bra $L%u", last ? "" : "!", ptx_operand(printer, inst->args[0]),
                 block_successor(fn, b, !last));
        break;
    default: break;
    }
    if (block_successor(fn, b, last) != next)
        ptx_line(printer, "bra.uni $L%u", block_successor(fn, b, last));
}

static void print_instruction(PtxPrinter *printer, Value v)
{
    const Func *fn = printer->fn;
    const Inst *inst = &fn->insts[v];
    const Global *callee = inst->op == OP_CALL ? func_callee(fn, v) : NULL;
    if (ptx_is_renaming(printer, v) || (inst->uses && printer->values[v].folded_uses == inst->uses))
        return;
    if (inst->op == OP_PHI)
        print_move(printer, v, ptx_result(printer, v), incoming_register(printer, v));
    else if (inst->flags & FLAG_ATOMIC)
        ptx_print_atomic(printer);
    else if (callee && callee->target_intrinsic)
        ptx_print_intrinsic(printer);
    else if (inst->op == OP_CALL && func_op(fn, func_operand(fn, v, 0)) == OP_INLINE_ASM)
        ptx_print_assembly(printer);
    else if (inst->op == OP_CALL)
        ptx_print_call(printer);
    else if (inst->op >= OP_VA_START && inst->op <= OP_VA_ARG)
        ptx_print_variadic(printer);
    else if (!ptx_print_memory(printer))
        ptx_print_operation(printer);
}

/* For the current instruction, if it has written anything from `offset` on. */
static void note_line(PtxPrinter *printer, size_t offset)
{
    const Location *location = func_location(printer->fn, printer->current);
    PrintedFunction *result = printer->result;
    if (location && location->scope && offset < printer->body.size &&
        (!result->lines.count || VECTOR_LAST(result->lines).location != location))
        VECTOR_PUSH(printer->arena, result->lines, (PtxLine){offset, location});
}

static void print_blocks(PtxPrinter *printer)
{
    const Func *fn = printer->fn;
    const Block *order = printer->order;
    uint32_t count = printer->block_count;
    bool has_lines = debug_describes(fn->module, fn->properties.source);
    for (uint32_t i = 0; i < count; i++) {
        if (i)
            buffer_format(&printer->body, "$L%u:\n", order[i]);
        LoopHints hints = fn->blocks[order[i]].loop_hints;
        if (hints.flags & LOOP_NO_UNROLL || hints.unroll_count == 1)
            ptx_line(printer, ".pragma \"nounroll\"");
        FOR_EACH_INST(fn, order[i], v) {
            size_t offset = printer->body.size;
            printer->current = v;
            if (v == block_terminator(fn, order[i]))
                print_terminator(printer, order[i], i + 1 < count ? order[i + 1] : 0);
            else
                print_instruction(printer, v);
            if (has_lines)
                note_line(printer, offset);
        }
    }
}

static void print_dimensions(Buffer *out, const char *directive, const uint32_t *sizes)
{
    if (sizes[0] || sizes[1] || sizes[2])
        buffer_format(out, "%s %u, %u, %u\n", directive, MAX(sizes[0], 1), MAX(sizes[1], 1), MAX(sizes[2], 1));
}

static void print_launch_bounds(const PtxPrinter *printer, Buffer *out, const LaunchBounds *bounds)
{
    const uint32_t *exact = bounds->exact_threads, *cluster = bounds->cluster_blocks;
    print_dimensions(out, ".reqntid", exact);
    if (!exact[0] && !exact[1] && !exact[2])
        print_dimensions(out, ".maxntid", bounds->most_threads);
    if (bounds->least_resident_blocks)
        buffer_format(out, ".minnctapersm %u\n", bounds->least_resident_blocks);
    if (bounds->most_registers)
        buffer_format(out, ".maxnreg %u\n", bounds->most_registers);
    if (cluster[0] || cluster[1] || cluster[2]) {
        ptx_require(printer, "a cluster", 90, 78);
        buffer_text(out, ".explicitcluster\n");
        print_dimensions(out, ".reqnctapercluster", cluster);
    } else if (bounds->most_cluster_blocks && ptx_sm(printer->features) >= 90) {
        buffer_format(out, ".maxclusterrank %u\n", bounds->most_cluster_blocks);
    }
}

static void print_head(PtxPrinter *printer, Buffer *out)
{
    static const char *const declarations[] = {".pred %p", ".b16 %rs", ".b32 %r", ".b64 %rd"};
    const Func *fn = printer->fn;
    buffer_format(out, "\n%s", ptx_linkage(fn->global));
    ptx_print_prototype(out, fn->module, fn->global->signature, ptx_symbol(fn->module, fn->global, printer->scratch));
    buffer_byte(out, '\n');
    printer->current = 0;
    if (fn->properties.launch_bounds && fn->signature->convention == CONVENTION_PTX_KERNEL)
        print_launch_bounds(printer, out, fn->properties.launch_bounds);
    buffer_text(out, "{\n");
    for (unsigned i = 0; i < PTX_CLASS_COUNT; i++) {
        if (printer->register_counts[i])
            buffer_format(out, "\t.reg %s<%u>;\n", declarations[i], printer->register_counts[i]);
    }
    if (printer->frame_size)
        buffer_format(out, "\t.local .align %u .b8 $Locals[%u];\n\t.reg .b64 %%frame;\n\tmov.b64 %%frame, $Locals;\n",
                      printer->frame_alignment, (uint32_t)align_up(printer->frame_size, printer->frame_alignment));
}

PrintedFunction *ptx_print_function(Func *fn, const PassContext *context, Arena *arena)
{
    merge_neighbouring_accesses(fn, context);
    PtxPrinter printer = {.fn = fn,
                          .context = context,
                          .features = context->target->features,
                          .scratch = context->scratch,
                          .arena = arena,
                          .body = {.arena = context->scratch},
                          .result = NEW(arena, PrintedFunction),
                          .values = NEW_ARRAY(context->scratch, PtxValue, fn->inst_count),
                          .label_count = fn->block_count};
    printer.block_count = cfg_reverse_postorder(fn, context->scratch, &printer.order);
    ptx_plan_renamings(&printer);
    ptx_plan_accesses(&printer);
    printer.current = 0;
    ptx_receive_parameters(&printer);
    print_blocks(&printer);
    Buffer *out = &printer.result->text;
    out->arena = arena;
    print_head(&printer, out);
    for (uint32_t i = 0; i < printer.result->lines.count; i++)
        printer.result->lines.items[i].offset += out->size;
    buffer_append(out, printer.body.bytes, printer.body.size);
    buffer_text(out, "}\n");
    return printer.result;
}
