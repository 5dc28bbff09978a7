/* machine/emission/emit.c: walks a finished function, and collects its code or text and what the tables need. */
#include "machine/emission/describe.h"
#include "machine/emission/exceptions.h"
#include "machine/emission/frame_state.h"
#include "machine/emission/relax.h"
#include "machine/emission/slots.h"
#include "machine/layout/graph.h"
#include "object/globals.h"
#include "object/text.h"

typedef struct MarkedFixup {
    Fixup fixup;
    uint32_t gaps_before;
} MarkedFixup;

typedef struct MarkedCalls {
    Mark start, end;
    Block landing_pad;
    uint32_t action;
} MarkedCalls;

/* In text the offset of a mark is the number of a label: a block's own, or one above those. */
typedef struct Walk {
    Emitter emitter; /* First, so that the back end's pointer leads here. */
    Arena *arena;
    const Emission *emission;
    bool writes_text, writes_intel, has_unwind_entry, has_landing_pads;
    uint32_t alignment, next_label;
    Mark *block_marks;
    VECTOR(Gap) gaps;
    VECTOR(MarkedFixup) fixups;
    FrameState frame;
    UnwindSteps steps;
    VECTOR(Mark) step_marks;
    VECTOR(MarkedCalls) calls;
    ActionTable actions;
    Describer *describer; /* May be null. */
} Walk;

static const char *terminated(Buffer *text)
{
    buffer_byte(text, 0);
    return (const char *)text->bytes;
}

static void write_label_name(Buffer *out, const char *prefix, const Global *function, uint32_t number)
{
    buffer_text(out, prefix);
    buffer_decimal(out, function->index);
    buffer_byte(out, '_');
    buffer_decimal(out, number);
}

const char *label_name(Arena *arena, const char *prefix, const Global *function, uint32_t number)
{
    Buffer name = {.arena = arena};
    write_label_name(&name, prefix, function, number);
    return terminated(&name);
}

void emit_fixup(Emitter *emitter, size_t offset, uint32_t type, const MachineAddress *address, int64_t addend)
{
    Walk *walk = (Walk *)emitter;
    bool is_global = address->kind == ADDRESS_GLOBAL;
    MarkedFixup marked = {{(uint32_t)offset, type, address->kind, !address->modifier, is_global ? 0 : address->item,
                           is_global ? address->global : NULL, address->displacement + addend, false},
                          walk->gaps.count};
    while (marked.gaps_before && walk->gaps.items[marked.gaps_before - 1].offset > offset)
        marked.gaps_before--;
    VECTOR_PUSH(walk->arena, walk->fixups, marked);
}

void emit_branch(Emitter *emitter, const MachineInst *inst, Block target, const BranchForm *forms, unsigned form_count)
{
    Walk *walk = (Walk *)emitter;
    VECTOR_PUSH(walk->arena, walk->gaps,
                (Gap){.offset = (uint32_t)emitter->out.size,
                      .target = target,
                      .inst = inst,
                      .forms = forms,
                      .form_count = (uint16_t)form_count});
}

const char *emit_symbol_name(Emitter *emitter, const MachineAddress *address)
{
    if (address->kind < ADDRESS_GLOBAL)
        return NULL;
    const Func *fn = emitter->function->fn;
    Buffer name = {.arena = emitter->function->arena};
    emit_fixup(emitter, 0, 0, address, 0);
    if (address->kind != ADDRESS_GLOBAL)
        return label_name(name.arena, address->kind == ADDRESS_POOL ? POOL_PREFIX : JUMP_TABLE_PREFIX, fn->global,
                          address->item);
    const Global *global = address->global;
    bool uses_alias = !address->modifier && global_has_local_alias(fn->module, global);
    text_name(&name, uses_alias ? LOCAL_ALIAS_PREFIX : global_symbol_prefix(global),
              text_name_of_global(name.arena, global), global->position);
    return terminated(&name);
}

const char *emit_slot_name(Emitter *emitter, const MachineAddress *address)
{
    Buffer name = {.arena = emitter->function->arena};
    emit_fixup(emitter, 0, 0, address, 0);
    VECTOR_LAST(((Walk *)emitter)->fixups).fixup.is_of_slot = true;
    text_name(&name, SLOT_PREFIX, text_name_of_global(name.arena, address->global), address->global->position);
    return terminated(&name);
}

const char *emit_block_name(Emitter *emitter, Block block)
{
    return label_name(emitter->function->arena, PLACE_PREFIX, emitter->function->fn->global, block);
}

bool assembly_is_blank(const char *text, const ObjectFormat *format)
{
    for (;;) {
        text += strspn(text, " \t\r\n;");
        const char *comment_end = strncmp(text, "/*", 2) ? NULL : strstr(text + 2, "*/");
        if (comment_end)
            text = comment_end + 2;
        else if (!strncmp(text, format->comment_start, strlen(format->comment_start)) || !strncmp(text, "//", 2))
            text += strcspn(text, "\n");
        else
            return !*text;
    }
}

/* Walking. */

/* In text, writes the label `number`. */
static Mark mark_here(Walk *walk, uint32_t number)
{
    Buffer *out = &walk->emitter.out;
    if (!walk->writes_text)
        return (Mark){(uint32_t)out->size, walk->gaps.count};
    write_label_name(out, PLACE_PREFIX, walk->emitter.function->fn->global, number);
    buffer_text(out, ":\n");
    return (Mark){number, 0};
}

static void align_here(Walk *walk, uint32_t alignment)
{
    walk->alignment = MAX(walk->alignment, alignment);
    if (walk->writes_text)
        buffer_format(&walk->emitter.out, "\t.p2align\t%u\n", log2_floor(alignment));
    else
        VECTOR_PUSH(walk->arena, walk->gaps, (Gap){.offset = (uint32_t)walk->emitter.out.size, .alignment = alignment});
}

static void change_frame(Walk *walk, const FrameState *state)
{
    frame_state_difference(walk->arena, &walk->steps, &walk->frame, state);
    walk->frame = *state;
    if (walk->writes_text) {
        for (uint32_t i = 0; i < walk->steps.count; i++)
            unwind_print_step(&walk->emitter.out, walk->steps.items[i]);
        walk->steps.count = 0;
    }
    while (walk->step_marks.count < walk->steps.count)
        VECTOR_PUSH(walk->arena, walk->step_marks, mark_here(walk, 0));
}

/* A personality routine ends the program at a call that the table lacks, so all calls are listed. */
static void begin_call(Walk *walk, const MachineBlock *block, const MachineInst *call)
{
    MarkedCalls calls = {0};
    if (call->flags & MACHINE_IS_INVOKE) {
        calls.landing_pad = block->successors.items[1].block;
        calls.action = action_for_clauses(&walk->actions, block->clauses);
    }
    if (walk->calls.count && VECTOR_LAST(walk->calls).landing_pad == calls.landing_pad &&
        VECTOR_LAST(walk->calls).action == calls.action)
        return;
    calls.start = mark_here(walk, walk->next_label++);
    if (walk->calls.count)
        VECTOR_LAST(walk->calls).end = calls.start;
    VECTOR_PUSH(walk->arena, walk->calls, calls);
}

/* Unlike mark_here, this gives an offset in text too. */
static Mark offset_here(const Walk *walk)
{
    return (Mark){(uint32_t)walk->emitter.out.size, walk->gaps.count};
}

static void walk_block(Walk *walk, const MachineBlock *block)
{
    void (*write)(Emitter *, const MachineInst *) = walk->writes_text ? walk->emission->print : walk->emission->encode;
    if (walk->writes_intel)
        write = walk->emission->print_intel;
    unsigned listed = walk->has_landing_pads ? MACHINE_IS_CALL | MACHINE_MAY_UNWIND : 0;
    if (walk->describer)
        describe_block(walk->describer, walk->emitter.block);
    for (const MachineInst *inst = block->first; inst; inst = inst->next) {
        if (inst_emits_code(inst)) {
            if (inst->flags & listed)
                begin_call(walk, block, inst);
            Mark before = offset_here(walk);
            write(&walk->emitter, inst);
            if (walk->describer)
                describe_instruction(walk->describer, inst, before, offset_here(walk));
        } else if (inst->opcode == MACHINE_FRAME_NOTE && walk->has_unwind_entry) {
            FrameState state = frame_state_after(walk->arena, walk->frame, inst);
            change_frame(walk, &state);
        }
    }
}

static bool has_code(const MachineBlock *block)
{
    const MachineInst *inst = block->last;
    while (inst && !inst_emits_code(inst))
        inst = inst->previous;
    return inst;
}

static void pad_with_one_instruction(Walk *walk)
{
    Buffer *out = &walk->emitter.out;
    uint32_t size = walk->emission->instruction_alignment;
    if (walk->writes_text) {
        buffer_text(out, "\tnop\n");
    } else {
        walk->emission->encode_padding(buffer_reserve(out, size), size);
        out->size += size;
    }
}

static void walk_function(Walk *walk)
{
    MachineFunction *function = walk->emitter.function;
    const FrameState *states = frame_states_compute(function);
    walk->frame = states[ENTRY_BLOCK];
    for (uint32_t i = 0; i < function->order.count; i++)
        walk->has_landing_pads |= machine_block(function, function->order.items[i])->clauses != 0;
    walk->has_unwind_entry |= walk->has_landing_pads || walk->describer;
    for (uint32_t i = 0; i < function->order.count; i++) {
        Block b = walk->emitter.block = function->order.items[i];
        const MachineBlock *block = machine_block(function, b);
        if (block->is_aligned)
            align_here(walk, walk->emission->loop_alignment);
        if (b != ENTRY_BLOCK)
            walk->block_marks[b] = mark_here(walk, b);
        if (walk->has_unwind_entry && states[b].is_known)
            change_frame(walk, &states[b]);
        walk_block(walk, block);
    }
    /* Every label, and the function itself, must have an address inside it. */
    if (!has_code(machine_block(function, walk->emitter.block)))
        pad_with_one_instruction(walk);
    if (walk->calls.count)
        VECTOR_LAST(walk->calls).end = mark_here(walk, walk->next_label++);
}

/* Results. */

static Place place_of(const Walk *walk, Mark mark)
{
    return walk->writes_text ? mark.offset : mark_offset(walk->gaps.items, mark);
}

static void collect_code(Walk *walk, CompiledFunction *result, Arena *arena)
{
    const Buffer *out = &walk->emitter.out;
    if (out->size > INT32_MAX / 2)
        func_fail(walk->emitter.function->fn, 0, "the function has more than a gigabyte of code");
    if (walk->writes_text) {
        result->code_size = (uint32_t)out->size;
        result->code = arena_copy(arena, out->bytes, out->size);
        return;
    }
    align_here(walk, 1);
    relax_gaps(walk->emitter.function, walk->gaps.items, walk->gaps.count, walk->block_marks);
    result->code_size = (uint32_t)out->size + VECTOR_LAST(walk->gaps).shift;
    uint8_t *code = arena_allocate(arena, result->code_size);
    fill_gaps(walk->emission, walk->gaps.items, walk->gaps.count, walk->block_marks, out->bytes, code);
    result->code = code;

    Buffer program = {.arena = walk->arena};
    for (uint32_t i = 0, offset = 0; i < walk->steps.count; i++) {
        uint32_t advance = place_of(walk, walk->step_marks.items[i]) - offset;
        unwind_encode_step(&program, walk->steps.items[i], advance);
        offset += advance;
    }
    result->unwind_program = arena_copy(arena, program.bytes, program.size);
    result->unwind_program_size = (uint32_t)program.size;
}

static void collect_references(const Walk *walk, CompiledFunction *result, Arena *arena)
{
    const MachineFunction *function = walk->emitter.function;
    Fixup *fixups = NEW_UNINITIALIZED(arena, Fixup, walk->fixups.count);
    for (uint32_t i = 0; i < walk->fixups.count; i++) {
        fixups[i] = walk->fixups.items[i].fixup;
        fixups[i].offset = place_of(walk, (Mark){fixups[i].offset, walk->fixups.items[i].gaps_before});
    }
    result->fixups = fixups;
    result->fixup_count = walk->fixups.count;
    result->pool = arena_copy(arena, function->pool.items, function->pool.count * sizeof(PoolConstant));
    result->pool_count = function->pool.count;

    JumpTable *tables = arena_copy(arena, function->jump_tables.items, function->jump_tables.count * sizeof *tables);
    for (JumpTable *table = tables; table < tables + function->jump_tables.count; table++) {
        const MachineEdge *successors = machine_block(function, table->block)->successors.items;
        table->entries = arena_copy(arena, table->entries, table->count * sizeof(Place));
        for (uint32_t i = 0; i < table->count; i++)
            table->entries[i] = place_of(walk, walk->block_marks[successors[table->entries[i]].block]);
    }
    result->jump_tables = tables;
    result->jump_table_count = function->jump_tables.count;
}

static void collect_labels(const Walk *walk, CompiledFunction *result, Arena *arena)
{
    const MachineFunction *function = walk->emitter.function;
    VECTOR(PlacedLabel) labels = {0};
    for (Block b = ENTRY_BLOCK; b < function->blocks.count; b++) {
        const MachineBlock *block = machine_block(function, b);
        if (!block->label)
            continue;
        /* If the block was empty and has gone, its edge leads to the code. If it is unreachable, any place will do. */
        Block placed = walk->block_marks[b].offset != UINT32_MAX ? b : block_falls_to(block);
        if (walk->block_marks[placed].offset == UINT32_MAX)
            placed = ENTRY_BLOCK;
        VECTOR_PUSH(arena, labels, (PlacedLabel){block->label, place_of(walk, walk->block_marks[placed])});
    }
    result->labels = labels.items;
    result->label_count = labels.count;
}

static ExceptionTable *collect_exceptions(const Walk *walk, Arena *arena)
{
    CallSite *sites = NEW_UNINITIALIZED(walk->arena, CallSite, walk->calls.count);
    for (uint32_t i = 0; i < walk->calls.count; i++) {
        const MarkedCalls *calls = &walk->calls.items[i];
        Place pad = calls->landing_pad ? place_of(walk, walk->block_marks[calls->landing_pad]) : 0;
        sites[i] = (CallSite){place_of(walk, calls->start), place_of(walk, calls->end), pad, calls->action};
    }
    return exception_table_finish(&walk->actions, sites, walk->calls.count, arena);
}

CompiledFunction *emit_function(MachineFunction *function, const CodegenOptions *options, Arena *arena)
{
    bool writes_text = options->writes_text;
    const Func *fn = function->fn;
    const Emission *emission = function->target->emission;
    uint32_t attributes = fn->signature->attributes;
    bool is_small = function->context->for_size || attributes & (FUNCTION_OPTSIZE | FUNCTION_MINSIZE);
    bool unwinds = attributes & FUNCTION_UWTABLE || !(attributes & FUNCTION_NOUNWIND);
    Walk walk = {.emitter = {{.arena = function->arena}, function, 0},
                 .arena = function->arena,
                 .emission = emission,
                 .writes_text = writes_text,
                 .writes_intel = writes_text && options->prefers_intel_syntax && emission->print_intel,
                 .has_unwind_entry = unwinds,
                 .alignment = is_small ? emission->instruction_alignment : emission->function_alignment,
                 .next_label = function->blocks.count,
                 .block_marks = NEW_UNINITIALIZED(function->arena, Mark, function->blocks.count),
                 .actions = {.function = function},
                 .describer = describer_create(function)};
    for (Block b = 0; b < function->blocks.count; b++)
        walk.block_marks[b] = (Mark){b == ENTRY_BLOCK ? 0 : UINT32_MAX, 0};
    buffer_reserve(&walk.emitter.out, (size_t)fn->inst_count * (writes_text ? 24 : 4));
    VECTOR_RESERVE(walk.arena, walk.gaps, function->order.count + 1);
    if (walk.writes_intel)
        buffer_text(&walk.emitter.out, INTEL_SYNTAX);
    walk_function(&walk);
    if (walk.writes_intel)
        buffer_text(&walk.emitter.out, ATT_SYNTAX);

    CompiledFunction *result = NEW(arena, CompiledFunction);
    result->global = fn->global;
    result->alignment = MAX(walk.alignment, fn->global->alignment);
    result->has_unwind_entry = walk.has_unwind_entry;
    result->signs_with_b_key =
        emission->format->machine == EM_AARCH64 && global_requests(fn->global)->signing_key == KEY_B;
    result->patch_offset = function->patch_offset;
    result->frame_size = function->frame_size;
    result->unwinds = unwinds || walk.has_landing_pads;
    collect_code(&walk, result, arena);
    if (walk.describer)
        result->description =
            describer_finish(walk.describer, writes_text ? NULL : walk.gaps.items, result->code_size, arena);
    collect_references(&walk, result, arena);
    collect_labels(&walk, result, arena);
    result->exceptions = walk.has_landing_pads ? collect_exceptions(&walk, arena) : NULL;
    return result;
}
