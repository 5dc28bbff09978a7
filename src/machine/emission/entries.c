/* machine/emission/entries.c: as in LLVM, it is the first of these things that is aligned, and not the entry. */
#include "machine/emission/entries.h"

/* So that a disassembler does not take it for code. */
static void write_data(ModuleObject *output, const Global *data)
{
    Object *object = output->object;
    if (object->format->code_symbol && !object->is_text)
        object_define(object, object_new_symbol(object, NULL, "$d"));
    module_object_write_contents(output, data);
}

static void write_no_ops(Object *object, const Emission *emission, uint32_t count)
{
    uint8_t no_op[UINT8_MAX];
    emission->encode_padding(no_op, emission->instruction_alignment);
    if (count && object->format->code_symbol && !object->is_text)
        object_define(object, object_new_symbol(object, NULL, object->format->code_symbol));
    for (uint32_t i = 0; i < count; i++) {
        if (object->is_text)
            buffer_text(&object->text, "\tnop\n");
        else
            object_code(object, no_op, emission->instruction_alignment);
    }
}

Symbol *define_function(ModuleObject *output, const Emission *emission, const CompiledFunction *function)
{
    const Global *global = function->global;
    uint32_t no_op_count = global_requests(global)->prefix_no_ops;
    const Global *const data[] = {global->prefix, global->prologue};
    for (size_t i = 0; i < COUNT_OF(data); i++) {
        if (data[i] && data[i]->initializer->size % emission->instruction_alignment)
            fail_at(global->position, "the data before the code of '%s' must have a multiple of %u bytes", global->name,
                    emission->instruction_alignment);
    }
    bool has_prefix = global->prefix || no_op_count;
    if (has_prefix) {
        module_object_enter(output, global);
        object_align(output->object, function->alignment);
        if (global->prefix)
            write_data(output, global->prefix);
        /* C++ takes an odd pointer to a member function for a virtual one. */
        bool would_be_odd =
            !global->prefix && global->alignment > 1 && no_op_count * emission->instruction_alignment % 2;
        write_no_ops(output->object, emission, no_op_count + would_be_odd);
    }
    Symbol *symbol = module_object_define(output, global, has_prefix ? 1 : function->alignment);
    if (global->prologue)
        write_data(output, global->prologue);
    return symbol;
}

void record_patch_room(ModuleObject *output, const Emission *emission, const CompiledFunction *function, Symbol *start)
{
    const Global *global = function->global;
    const CodeRequests *requests = global_requests(global);
    if (!requests->entry_no_ops && !requests->prefix_no_ops)
        return;
    int64_t offset = function->patch_offset;
    if (requests->prefix_no_ops)
        offset = -(int64_t)((uint64_t)requests->prefix_no_ops * emission->instruction_alignment +
                            (global->prologue ? global->prologue->initializer->size : 0));
    Object *object = output->object;
    bool is_named = requests->patch_section && *requests->patch_section;
    SectionTraits traits = {is_named ? requests->patch_section : "__patchable_function_entries",
                            module_object_group(output, global), SHT_PROGBITS, SHF_ALLOC | SHF_WRITE | SHF_LINK_ORDER,
                            0};
    object_switch_to_own(object, &traits, module_object_symbol(output, global));
    object_align(object, object->format->pointer_size);
    object_reference(object, object->format->pointer_size, start, NULL, offset);
}
