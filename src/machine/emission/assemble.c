/* machine/emission/assemble.c: puts the compiled functions, their tables and the module's data into one object. */
#include "machine/emission/compiled.h"
#include "machine/emission/entries.h"
#include "machine/emission/slots.h"
#include "object/debug/debug.h"
#include "object/dwarf.h"
#include "object/globals.h"
#include "object/text_names.h"
#include "object/unwind.h"

typedef struct Assembler {
    Object *object;
    const Emission *emission;
    ModuleObject output;
    UnwindTable unwind;
    DebugWriter *debug; /* May be null. */
    Symbol **slots;     /* By global: a word that holds its address. */
    VECTOR(const Global *) slotted;
    Symbol **starts; /* By global: a local symbol at the start of a function's code. */

    /* Of the function being written. */
    const CompiledFunction *function;
    Symbol *start;
    Symbol **pool_symbols, **table_symbols; /* Null for what the code does not use. */
} Assembler;

static Symbol *new_label(Assembler *assembler, const char *prefix, uint32_t number)
{
    Object *object = assembler->object;
    return object_new_symbol(object, prefix, label_name(object->arena, "", assembler->function->global, number));
}

/* Writes `place` minus `from`, or minus the symbol `base` if there is one, in four bytes. */
static void write_distance(Assembler *assembler, Place place, Place from, Symbol *base)
{
    Object *object = assembler->object;
    if (object->is_text)
        object_reference(object, 4, new_label(assembler, PLACE_PREFIX, place),
                         base ? base : new_label(assembler, PLACE_PREFIX, from), 0);
    else if (base)
        object_reference(object, 4, assembler->start, base, place);
    else
        object_integer(object, place - from, 4);
}

/* Reaching a symbol through a word of data leaves the tables themselves without dynamic relocations. */
static Symbol *slot_for(Assembler *assembler, const Global *global)
{
    Symbol **slot = &assembler->slots[global->index];
    if (!*slot) {
        Object *object = assembler->object;
        *slot = object_new_symbol(object, SLOT_PREFIX,
                                  object->is_text ? text_name_of_global(object->arena, global) : global->name);
        VECTOR_PUSH(assembler->object->arena, assembler->slotted, global);
    }
    return *slot;
}

static void write_slots(Assembler *assembler)
{
    Object *object = assembler->object;
    for (uint32_t i = 0; i < assembler->slotted.count; i++) {
        const Global *global = assembler->slotted.items[i];
        /* In a shared section, one live slot would keep what all the others point to. */
        object_switch_to_own(object, &(SectionTraits){".data.rel.ro", NULL, SHT_PROGBITS, SHF_ALLOC | SHF_WRITE, 0},
                             assembler->output.options.splits_functions ? assembler->slots[global->index] : NULL);
        object_align(object, object->format->pointer_size);
        object_define(object, assembler->slots[global->index]);
        object_reference(object, object->format->pointer_size, module_object_symbol(&assembler->output, global), NULL,
                         0);
    }
}

/* A table that points into the function must be dropped with it. */
static void begin_table(Assembler *assembler, const char *section, Symbol *symbol)
{
    module_object_enter_table(&assembler->output, assembler->function->global,
                              (SectionTraits){section, NULL, SHT_PROGBITS, SHF_ALLOC, 0});
    object_align(assembler->object, 4);
    object_define(assembler->object, symbol);
}

static void write_exception_table(Assembler *assembler, Symbol *symbol)
{
    Object *object = assembler->object;
    const ExceptionTable *table = assembler->function->exceptions;
    Buffer header = {.arena = object->arena}, number = {.arena = object->arena};
    uint64_t sites_size = 0;
    for (uint32_t i = 0; i < table->call_sites.count; i++)
        sites_size += 3 * 4 + log2_floor(table->call_sites.items[i].action) / 7 + 1;
    dwarf_unsigned(&number, sites_size);

    buffer_byte(&header, POINTER_OMITTED); /* Landing pads count from the start of the function. */
    bool has_types = table->type_count || table->filters.size;
    buffer_byte(&header, has_types ? POINTER_INDIRECT_DISTANCE_32 : POINTER_OMITTED);
    if (has_types) /* The distance to the end of the types, where the filters start. */
        dwarf_unsigned(&header, 1 + number.size + sites_size + table->actions.size + (uint64_t)4 * table->type_count);
    buffer_byte(&header, POINTER_UNSIGNED_32);
    buffer_append(&header, number.bytes, number.size);
    begin_table(assembler, ".gcc_except_table", symbol);
    object_bytes(object, header.bytes, header.size);

    for (uint32_t i = 0; i < table->call_sites.count; i++) {
        const CallSite *site = &table->call_sites.items[i];
        write_distance(assembler, site->start, 0, NULL);
        write_distance(assembler, site->end, site->start, NULL);
        write_distance(assembler, site->landing_pad, 0, NULL);
        number.size = 0;
        dwarf_unsigned(&number, site->action);
        object_bytes(object, number.bytes, number.size);
    }
    object_bytes(object, table->actions.bytes, table->actions.size);
    for (uint32_t i = table->type_count; i--;) {
        if (table->types[i])
            object_distance(object, slot_for(assembler, table->types[i]));
        else
            object_integer(object, 0, 4);
    }
    object_bytes(object, table->filters.bytes, table->filters.size);
}

static Symbol *fixup_target(Assembler *assembler, const Fixup *fixup)
{
    if (fixup->is_of_slot)
        return slot_for(assembler, fixup->global);
    if (fixup->kind == ADDRESS_GLOBAL)
        return module_object_symbol(&assembler->output, fixup->global);
    bool is_pool = fixup->kind == ADDRESS_POOL;
    Symbol **symbol = &(is_pool ? assembler->pool_symbols : assembler->table_symbols)[fixup->item];
    if (!*symbol)
        *symbol = new_label(assembler, is_pool ? POOL_PREFIX : JUMP_TABLE_PREFIX, fixup->item);
    return *symbol;
}

static void write_code(Assembler *assembler)
{
    Object *object = assembler->object;
    const CompiledFunction *function = assembler->function;
    assembler->pool_symbols = NEW_ARRAY(object->arena, Symbol *, function->pool_count);
    assembler->table_symbols = NEW_ARRAY(object->arena, Symbol *, function->jump_table_count);
    for (const Fixup *fixup = function->fixups; fixup < function->fixups + function->fixup_count; fixup++) {
        Symbol *target = fixup_target(assembler, fixup);
        target->is_used = true;
        if (!object->is_text)
            object_relocate(object, &(Relocation){assembler->start->value + fixup->offset, target, NULL, fixup->addend,
                                                  fixup->type, .is_plain = fixup->is_plain});
    }
    if (function->description)
        debug_write_code(assembler->debug, function->description, assembler->start, function->code);
    else
        object_code(object, function->code, function->code_size);
}

static void write_tables(Assembler *assembler)
{
    Object *object = assembler->object;
    const CompiledFunction *function = assembler->function;
    for (uint32_t i = 0; i < function->label_count; i++) {
        Place place = function->labels[i].place;
        Symbol *base = object->is_text ? new_label(assembler, PLACE_PREFIX, place) : assembler->start;
        object_define_alias(object, module_object_symbol(&assembler->output, function->labels[i].label), base,
                            object->is_text ? 0 : place, 0);
    }
    for (uint32_t i = 0; i < function->pool_count; i++) {
        const PoolConstant *constant = &function->pool[i];
        if (!assembler->pool_symbols[i])
            continue;
        SectionTraits section = section_for_constant(constant->size, constant->alignment);
        object_switch_to(object, &section);
        object_align(object, constant->alignment);
        object_define(object, assembler->pool_symbols[i]);
        object_bytes(object, constant->bytes, constant->size);
    }
    for (uint32_t i = 0; i < function->jump_table_count; i++) {
        if (!assembler->table_symbols[i])
            continue;
        begin_table(assembler, ".rodata", assembler->table_symbols[i]);
        for (uint32_t k = 0; k < function->jump_tables[i].count; k++)
            write_distance(assembler, function->jump_tables[i].entries[k], 0, assembler->table_symbols[i]);
    }
}

static void write_function(Assembler *assembler, const CompiledFunction *function)
{
    Object *object = assembler->object;
    assembler->function = function;
    Symbol *symbol = define_function(&assembler->output, assembler->emission, function);
    assembler->start = assembler->starts[function->global->index] = new_label(assembler, PLACE_PREFIX, 0);
    object_define(object, assembler->start);
    if (object->format->code_symbol && !object->is_text)
        object_define(object, object_new_symbol(object, NULL, object->format->code_symbol));
    UnwindEntry entry = {.start = assembler->start,
                         .program = function->unwind_program,
                         .program_size = function->unwind_program_size,
                         .signs_with_b_key = function->signs_with_b_key,
                         .code_size = function->code_size};
    if (function->exceptions) {
        entry.personality = slot_for(assembler, function->exceptions->personality);
        entry.exception_table = new_label(assembler, ".Lexceptions", 0);
    }
    if (function->has_unwind_entry)
        unwind_begin_function(&assembler->unwind, &entry);
    write_code(assembler);
    object_end(object, symbol);
    if (function->has_unwind_entry)
        unwind_end_function(&assembler->unwind, &entry);
    record_patch_room(&assembler->output, assembler->emission, function, assembler->start);
    write_tables(assembler);
    if (function->exceptions)
        write_exception_table(assembler, entry.exception_table);
}

/* The address of a block may outlive the block, and even its function. It can only be compared with null. */
static void define_lost_labels(Assembler *assembler)
{
    Object *object = assembler->object;
    const Module *module = assembler->output.module;
    for (uint32_t i = 0; i < module->globals.count; i++) {
        const Global *global = module->globals.items[i];
        Symbol *symbol = assembler->output.symbols[i];
        if (global->kind != GLOBAL_LABEL || !symbol || symbol->is_defined)
            continue;
        Symbol *start = assembler->starts[global->target->index];
        if (start) {
            object_define_alias(object, symbol, start, 0, 0);
        } else {
            object_switch_to(object, &(SectionTraits){".rodata", NULL, SHT_PROGBITS, SHF_ALLOC, 0});
            object_define(object, symbol);
            object_zeros(object, 1);
        }
    }
}

/* Assembly text cannot choose for each function. */
static bool only_debuggers_unwind(const Module *module, CompiledFunction *const *functions, uint32_t count)
{
    bool has_entries = false;
    for (uint32_t i = 0; i < count; i++) {
        if (functions[i] && functions[i]->unwinds)
            return false;
        has_entries |= functions[i] && functions[i]->has_unwind_entry;
    }
    return has_entries && !(module->assembly && strstr(module->assembly, ".cfi_"));
}

Buffer codegen_module(const Module *module, const Target *target, const CodegenOptions *options,
                      CompiledFunction *const *functions, uint32_t count, Arena *arena)
{
    Object *object = object_create(arena, target->machine->emission->format, module->source_name, options->writes_text);
    Assembler assembler = {.object = object,
                           .emission = target->machine->emission,
                           .output = module_object_begin(object, module),
                           .unwind = {.object = object},
                           .slots = NEW_ARRAY(arena, Symbol *, module->globals.count),
                           .starts = NEW_ARRAY(arena, Symbol *, module->globals.count)};
    assembler.output.options = options->sections;
    assembler.debug = debug_writer_create(&assembler.output);
    if (only_debuggers_unwind(module, functions, count))
        unwind_only_for_debuggers(&assembler.unwind);
    for (uint32_t i = 0; i < count; i++) {
        if (functions[i])
            write_function(&assembler, functions[i]);
    }
    module_object_write_data(&assembler.output);
    write_slots(&assembler);
    define_lost_labels(&assembler);
    if (assembler.debug)
        debug_writer_finish(assembler.debug);
    Buffer file = object_finish(object);
    if (object->is_text)
        text_check_names(object, options->has_inline_assembly);
    return file;
}
