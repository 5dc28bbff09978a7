/* driver/for_jit.c: removes from a module what only a static linker could supply: nearness to other modules,
 * thread-local storage, and the functions that are in no shared library. */
#include "driver/for_jit.h"

#include "ir/constant.h"
#include "ir/renaming.h"
#include "jit/thread_variables.h"

void aim_at_this_process(Compilation *compilation)
{
    Module *module = compilation->module;
    Options *options = &compilation->options;
    if (compilation->backend != backend_for_triple(host_triple()) || module->shader)
        fail_at(0, "%s for '%s' cannot be added to a JIT on this machine", module->shader ? "a shader" : "code",
                module->triple);
    options->is_for_jit = true;
    options->relocation_model = RELOCATION_PIC;
    options->cpu = options->cpu ? options->cpu : "native";
    for (uint32_t i = 0; i < compilation->worker_count; i++)
        compilation->workers[i].targets.count = 0;
    if (!*module->source_name)
        module->source_name = module_intern_string(module, source_holding(&compilation->source, 0)->name);
    const char *cpu = module_intern_string(module, options->cpu);
    for (uint32_t i = 0; i < module->globals.count; i++) {
        Func *fn = module->globals.items[i]->body;
        if (fn && !fn->properties.cpu)
            fn->properties.cpu = cpu;
    }
}

static Inst call_shape(const Signature *signature)
{
    return (Inst){.op = OP_CALL, .type = signature->result.type, .count = signature->count + 1, .signature = signature};
}

/* glibc has these in a static archive, since each passes its caller's __dso_handle on. */
static void define_registrar(Module *module, const char *name, uint32_t count, const char *inner, uint32_t nulls)
{
    static const Type pointers[] = {TYPE_PTR, TYPE_PTR, TYPE_PTR, TYPE_PTR};
    Global *global = module_find_global(module, name, strlen(name));
    if (!global || global->is_removed || global->kind != GLOBAL_FUNCTION || global->body)
        return;
    global->signature = signature_simple(module, TYPE_I32, pointers, count, FUNCTION_NOUNWIND);
    global->linkage = LINKAGE_INTERNAL;
    Func *fn = func_create(module, global);
    Inst call = call_shape(signature_simple(module, TYPE_I32, pointers, count + nulls + 1, FUNCTION_NOUNWIND));
    Value operands[COUNT_OF(pointers) + 1];
    operands[0] = constant_global(fn, module_declare_function(module, inner, call.signature), 0);
    for (uint32_t i = 0; i < count + nulls; i++)
        operands[i + 1] = i < count ? func_param(i) : constant_zero(fn, TYPE_PTR);
    operands[count + nulls + 1] = constant_global(fn, module_declare_variable(module, "__dso_handle"), 0);
    Value result = func_add(fn, &call, operands);
    func_place(fn, result, ENTRY_BLOCK, 0);
    func_place(fn, func_add(fn, &(Inst){.op = OP_RETURN, .count = 1}, &result), ENTRY_BLOCK, 0);
}

static void describe_thread_variable(Module *module, Global *variable, Arena *scratch)
{
    Initializer *contents = variable->initializer, *record = NEW(&module->arena, Initializer);
    ThreadVariable fields = {.size = contents->size, .alignment = variable->alignment};
    *record = (Initializer){.size = sizeof fields, .bytes = arena_copy(&module->arena, &fields, sizeof fields)};
    if (contents->bytes || contents->reference_count) {
        Global *first = NULL;
        for (uint32_t number = 0; !first; number++) {
            const char *name = arena_format(scratch, "%s.%u", variable->name, number);
            first = module_add_global(module, GLOBAL_VARIABLE, name, strlen(name));
        }
        first->initializer = contents;
        first->value_type = variable->value_type;
        first->alignment = variable->alignment;
        first->linkage = LINKAGE_PRIVATE;
        first->is_constant = true;
        DataReference reference = {offsetof(ThreadVariable, contents), first, .size = sizeof(void *)};
        record->references = arena_copy(&module->arena, &reference, sizeof reference);
        record->reference_count = 1;
    }
    variable->initializer = record;
    variable->value_type = type_array(module, TYPE_I8, sizeof fields);
    variable->alignment = sizeof(void *);
    variable->section = module_intern_string(module, THREAD_VARIABLE_SECTION);
    variable->comdat = NULL;
    variable->is_constant = false;
    variable->linkage = variable->linkage == LINKAGE_COMMON ? LINKAGE_WEAK : variable->linkage;
}

/* Returns whether there is any. */
static bool replace_thread_variables(Module *module, Arena *scratch)
{
    bool has_any = false;
    for (uint32_t i = 0, count = module->globals.count; i < count; i++) {
        Global *global = module->globals.items[i];
        if (!global->tls_model || global->is_removed)
            continue;
        if (global->target_offset ||
            !module_rename_global(module, global, arena_format(scratch, THREAD_VARIABLE_PREFIX "%s", global->name)))
            fail_at(global->position, "the JIT cannot have the thread-local '%s'", global->name);
        global->tls_model = TLS_NONE;
        if (global->initializer)
            describe_thread_variable(module, global, scratch);
        has_any = true;
    }
    return has_any;
}

static void call_for_thread_addresses(Func *fn)
{
    Inst call = call_shape(signature_simple(fn->module, TYPE_PTR, (Type[]){TYPE_PTR}, 1, FUNCTION_NOUNWIND));
    FOR_EACH_BLOCK(fn, b) {
        FOR_EACH_INST(fn, b, v) {
            if (func_op(fn, v) != OP_THREAD_ADDRESS)
                continue;
            Value finder =
                constant_global(fn, module_declare_function(fn->module, THREAD_ADDRESS_FUNCTION, call.signature), 0);
            func_rewrite(fn, v, &call, (Value[]){finder, func_operand(fn, v, 0)});
        }
    }
}

static void avoid_outlined_atomics(Func *fn, Arena *scratch)
{
    const char *features = fn->properties.features;
    if (features && strstr(features, "+outline-atomics"))
        fn->properties.features =
            module_intern_string(fn->module, arena_format(scratch, "%s,-outline-atomics", features));
}

void prepare_for_jit(Compilation *compilation)
{
    Module *module = compilation->module;
    Arena *scratch = &compilation->workers[0].scratch;
    define_registrar(module, "atexit", 1, "__cxa_atexit", 1);
    define_registrar(module, "at_quick_exit", 1, "__cxa_at_quick_exit", 0);
    define_registrar(module, "pthread_atfork", 3, "__register_atfork", 0);
    bool has_thread_variables = replace_thread_variables(module, scratch);
    module->pic_level = module->pie_level = 0;
    for (uint32_t i = 0; i < module->globals.count; i++) {
        Global *global = module->globals.items[i];
        global->visibility = VISIBILITY_DEFAULT;
        global->is_dso_local =
            global_is_local(global) || (global->linkage == LINKAGE_EXTERNAL && !global_is_declaration(global));
        if (global->body)
            avoid_outlined_atomics(global->body, scratch);
        if (global->body && has_thread_variables)
            call_for_thread_addresses(global->body);
    }
}
