/* llvm/print.c: the outline of a module as text: its header, globals, functions and blocks. */
#include "ir/cfg.h"
#include "ir/dominators.h"
#include "llvm/printer.h"

static Printer new_printer(const Module *module, Buffer *out, Arena *scratch)
{
    return (Printer){
        module, scratch, out, .declarations.arena = scratch, .groups.arena = scratch, .metadata.arena = scratch};
}

static void print_string_after(Printer *printer, const char *before, const char *text)
{
    print_text(printer, before);
    print_string(printer->out, text, strlen(text));
}

static void print_linkage(Printer *printer, const Global *global)
{
    static const char *const linkages[] = {
        "",      " private",  " internal", " available_externally", " linkonce",  " linkonce_odr",
        " weak", " weak_odr", " common",   " extern_weak",          " appending",
    };
    static const char *const visibilities[] = {"", " hidden", " protected"};
    bool is_external_variable =
        global->kind == GLOBAL_VARIABLE && !global->initializer && global->linkage == LINKAGE_EXTERNAL;
    print_text(printer, is_external_variable ? " external" : linkages[global->linkage]);
    if (!global_is_local(global)) {
        print_text(printer, global->is_dso_local ? " dso_local" : "");
        print_text(printer, visibilities[global->visibility]);
    }
}

static void print_address_properties(Printer *printer, const Global *global)
{
    static const char *const unnamed[] = {"", " unnamed_addr", " local_unnamed_addr"};
    print_text(printer, unnamed[global->unnamed_address]);
    if (global->address_space && !global->target)
        PRINT_FORMAT(printer, " addrspace(%u)", global->address_space);
}

static void print_placement(Printer *printer, const Global *global, const char *separator)
{
    if (global->section) {
        print_text(printer, separator);
        print_string_after(printer, " section ", global->section);
    }
    if (global->comdat) {
        print_text(printer, separator);
        print_text(printer, " comdat");
        if (strcmp(global->comdat->name, global->name) != 0) {
            print_name(printer, "($", global->comdat->name);
            print_text(printer, ")");
        }
    }
    if (global->alignment)
        PRINT_FORMAT(printer, "%s align %u", separator, global->alignment);
}

static void print_indirect_symbol(Printer *printer, const Global *global)
{
    print_text(printer, global->kind == GLOBAL_ALIAS ? " alias " : " ifunc ");
    if (global->signature)
        print_function_type(printer, global->signature);
    else
        print_type(printer, global->value_type ? global->value_type : TYPE_I8);
    print_text(printer, ", ");
    if (!global->target_offset) { /* LLVM takes an expression here without its type. */
        print_type(printer, type_pointer(global->target->address_space));
        print_text(printer, " ");
    }
    print_address(printer, global->target, global->target_offset);
}

/* Nothing clears a GPU's shared memory, so the zeros that stand for `undef` there must not be promised. */
static bool starts_undefined(const Module *module, const Global *variable)
{
    enum { SHARED_SPACE = 3 };
    const Initializer *contents = variable->initializer;
    return variable->address_space == SHARED_SPACE && contents && !contents->bytes && !contents->reference_count &&
           variable->linkage != LINKAGE_COMMON && strncmp(module->triple, "nvptx", strlen("nvptx")) == 0;
}

static void print_data_symbol(Printer *printer, const Global *global)
{
    static const char *const tls_models[] = {"", " thread_local", " thread_local(localdynamic)",
                                             " thread_local(initialexec)", " thread_local(localexec)"};
    static const char *const code_models[] = {"", "tiny", "small", "kernel", "medium", "large"};
    print_name(printer, "@", global->name);
    print_text(printer, " =");
    print_linkage(printer, global);
    print_text(printer, tls_models[global->tls_model]);
    print_address_properties(printer, global);
    if (global->kind != GLOBAL_VARIABLE) {
        print_indirect_symbol(printer, global);
    } else {
        print_text(printer, global->is_externally_initialized ? " externally_initialized" : "");
        print_text(printer, global->is_constant ? " constant " : " global ");
        bool is_undefined = starts_undefined(printer->module, global);
        if (global->initializer && !is_undefined)
            print_initializer(printer, global);
        else
            print_type(printer, global->value_type ? global->value_type : TYPE_I8);
        print_text(printer, is_undefined ? " undef" : "");
        print_placement(printer, global, ",");
        if (global->code_model)
            PRINT_FORMAT(printer, ", code_model \"%s\"", code_models[global->code_model]);
        print_variable_attachments(printer, global);
    }
    if (global->requests)
        print_requests(printer, global, NULL);
    print_text(printer, "\n");
}

/* Functions. */

static void print_prototype(Printer *printer, const Global *global, const Signature *signature, bool is_definition)
{
    print_linkage(printer, global);
    print_convention(printer, signature);
    print_parameter_attributes(printer, signature, &signature->result, NULL);
    print_text(printer, " ");
    print_type(printer, signature->result.type);
    print_name(printer, " @", global->name);
    print_text(printer, "(");
    for (uint32_t i = 0; i < signature->count; i++) {
        print_text(printer, i ? ", " : "");
        print_type(printer, signature->params[i].type);
        print_parameter_attributes(printer, signature, &signature->params[i], NULL);
        if (is_definition) {
            print_text(printer, " ");
            print_value(printer, func_param(i));
        }
    }
    if (signature->variadic)
        print_text(printer, signature->count ? ", ..." : "...");
    print_text(printer, ")");
    print_address_properties(printer, global);
    size_t start = printer->out->size;
    static const Signature unsaid = {.attributes = FUNCTION_WILLRETURN | FUNCTION_SPECULATABLE}; /* By DXIL. */
    print_function_attributes(printer, signature, printer->notes && global->is_shader_operation ? &unsaid : NULL,
                              false);
    if (is_definition) {
        print_entry_attributes(printer, global);
        print_function_properties(printer, &printer->fn->properties);
    }
    if (global->requests || (is_definition && printer->fn->properties.forbids_jump_tables))
        print_requests(printer, global, is_definition ? &printer->fn->properties : NULL);
    group_attributes(printer, start);
}

static bool has_loop_hints(const BlockInfo *block)
{
    const LoopHints *hints = &block->loop_hints;
    return hints->flags || hints->interleave_count || hints->vector_width || hints->unroll_count;
}

typedef struct LoopNotes {
    Dominators tree;
    Buffer *attachments; /* By header; empty until its first latch is printed. */
} LoopNotes;

/* weft keeps a loop's hints on its header, and LLVM on each branch back to it. */
static void print_hints_of_closed_loop(Printer *printer, Block latch, LoopNotes *notes)
{
    const Func *fn = printer->fn;
    for (uint32_t i = 0; i < fn->blocks[latch].successor_count; i++) {
        Block header = block_successor(fn, latch, i);
        if (!has_loop_hints(&fn->blocks[header]))
            continue;
        if (!notes->attachments)
            *notes =
                (LoopNotes){dominators_compute(fn, printer->arena), NEW_ARRAY(printer->arena, Buffer, fn->block_count)};
        if (!block_dominates(&notes->tree, header, latch))
            continue;
        Buffer *attachment = &notes->attachments[header], *out = printer->out;
        if (!attachment->size) {
            attachment->arena = printer->arena;
            printer->out = attachment;
            print_loop_attachment(printer, fn->blocks[header].loop_hints);
            printer->out = out;
        }
        buffer_append(out, attachment->bytes, attachment->size);
        return;
    }
}

static void print_block(Printer *printer, Block b, LoopNotes *notes)
{
    const Func *fn = printer->fn;
    if (b != ENTRY_BLOCK || !printer->block_numbers || !printer->block_numbers[b]) {
        print_block_name(printer, b == ENTRY_BLOCK ? "" : "\n", b);
        print_text(printer, ":\n");
    }
    FOR_EACH_INST(fn, b, v) {
        print_declarations_before(printer, v);
        if (!print_instruction(printer, v))
            continue;
        print_location_attachment(printer, v);
        if (op_has(func_op(fn, v), TRAIT_ACCESS))
            print_access_attachments(printer, &fn->insts[v]);
        if (v == block_terminator(fn, b)) {
            print_weights_attachment(printer, b);
            print_hints_of_closed_loop(printer, b, notes);
        }
        print_text(printer, "\n");
    }
}

static void print_function_data(Printer *printer, const char *keyword, const Global *data)
{
    if (!data)
        return;
    print_text(printer, keyword);
    print_initializer(printer, data);
}

static void print_definition(Printer *printer, const Func *fn)
{
    printer->fn = fn;
    printer->underscores = count_needed_underscores(fn);
    printer->temporary_count = 0;
    memset(printer->scope_nodes, 0, sizeof printer->scope_nodes);
    number_the_unnamed(printer);
    find_assembly_jumps(printer);

    print_text(printer, "define");
    print_prototype(printer, fn->global, fn->signature, true);
    print_placement(printer, fn->global, "");
    print_function_data(printer, " prefix ", fn->global->prefix);
    print_function_data(printer, " prologue ", fn->global->prologue);
    if (fn->properties.personality)
        print_name(printer, " personality ptr @", fn->properties.personality->name);
    print_subprogram_attachment(printer);
    print_section_prefix_attachment(printer, fn->global);
    print_text(printer, " {\n");
    LoopNotes notes = {0};
    FOR_EACH_BLOCK(fn, b)
        print_block(printer, b, &notes);
    print_text(printer, "}\n");
}

void llvm_dump_function(Buffer *out, const Func *fn, TargetOpNamer *name_target_op, Arena *scratch)
{
    Printer printer = new_printer(fn->module, out, scratch);
    printer.is_dump = true;
    printer.name_target_op = name_target_op;
    print_definition(&printer, fn);
    print_debug_nodes(&printer);
    print_type_definitions(&printer);
    buffer_append(out, printer.metadata.bytes, printer.metadata.size);
}

const char **llvm_instruction_texts(const Func *fn, Arena *arena)
{
    const char **texts = NEW_ARRAY(arena, const char *, fn->inst_count);
    Buffer text = {.arena = arena};
    Printer printer = new_printer(fn->module, &text, arena);
    printer.fn = fn;
    printer.underscores = count_needed_underscores(fn);
    FOR_EACH_BLOCK(fn, b) {
        FOR_EACH_INST(fn, b, v) {
            text.size = 0;
            if (print_instruction(&printer, v))
                texts[v] = arena_string(arena, (const char *)text.bytes, text.size);
        }
    }
    return texts;
}

/* The module. */

static void print_header(Printer *printer)
{
    const Module *module = printer->module;
    const char *const fields[][2] = {
        {"source_filename = ", module->source_name},
        {"target datalayout = ", module->layout.text},
        {"target triple = ", module->triple},
        {"module asm ", module->assembly},
    };
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        if (fields[i][1] && *fields[i][1]) {
            print_string_after(printer, fields[i][0], fields[i][1]);
            print_text(printer, "\n");
        }
    }
    print_text(printer, "\n");
}

static void print_globals(Printer *printer)
{
    const Module *module = printer->module;
    bool *is_printed = NEW_ARRAY(printer->arena, bool, module->comdats.count);
    for (uint32_t i = 0; i < module->globals.count; i++) {
        const Global *global = module->globals.items[i];
        if (global->is_removed || !global->comdat || is_printed[global->comdat->index])
            continue;
        is_printed[global->comdat->index] = true;
        print_name(printer, "$", global->comdat->name);
        print_text(printer, global->comdat->keeps_duplicates ? " = comdat nodeduplicate\n" : " = comdat any\n");
    }
    for (uint32_t i = 0; i < module->globals.count; i++) {
        const Global *global = module->globals.items[i];
        if (!global->is_removed && global->kind != GLOBAL_FUNCTION && global->kind != GLOBAL_LABEL)
            print_data_symbol(printer, global);
    }
    for (uint32_t i = 0; i < module->globals.count; i++) {
        const Global *global = module->globals.items[i];
        if (global->is_removed || global->kind != GLOBAL_FUNCTION)
            continue;
        print_text(printer, "\n");
        if (global->body) {
            print_definition(printer, global->body);
        } else {
            print_text(printer, "declare");
            print_prototype(printer, global, global->signature, false);
            print_text(printer, "\n");
        }
    }
}

/* More than most need, so that the text is seldom moved. What stays untouched costs nothing. */
static size_t guess_size(const Module *module)
{
    enum { BYTES_A_VALUE = 48, BYTES_A_GLOBAL = 256 };
    size_t size = (size_t)module->globals.count * BYTES_A_GLOBAL;
    for (uint32_t i = 0; i < module->globals.count; i++) {
        const Func *fn = module->globals.items[i]->body;
        size += fn ? (size_t)fn->inst_count * BYTES_A_VALUE * (module->has_locations ? 3 : 1) : 0;
    }
    return size;
}

/* It names the types that the rest has turned out to need. */
static void insert_header(Printer *printer, size_t start)
{
    Buffer header = {.arena = printer->arena}, *out = printer->out;
    printer->out = &header;
    print_header(printer);
    print_type_definitions(printer);
    printer->out = out;
    buffer_reserve(out, header.size);
    memmove(out->bytes + start + header.size, out->bytes + start, out->size - start);
    memcpy(out->bytes + start, header.bytes, header.size);
    out->size += header.size;
}

void llvm_print_module(Buffer *out, const Module *module, const ShaderNotes *notes, Arena *scratch)
{
    size_t start = out->size;
    Printer printer = new_printer(module, out, scratch);
    printer.notes = notes;
    buffer_reserve(out, guess_size(module));
    print_globals(&printer);
    insert_header(&printer, start);
    if (printer.declarations.size)
        buffer_byte(out, '\n');
    buffer_append(out, printer.declarations.bytes, printer.declarations.size);
    if (printer.groups.size)
        buffer_byte(out, '\n');
    buffer_append(out, printer.groups.bytes, printer.groups.size);
    print_constant_buffers(&printer);
    print_module_metadata(&printer);
}
