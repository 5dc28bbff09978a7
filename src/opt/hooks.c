/* opt/hooks.c: calls a profiler's functions, each with the arguments that its name implies. */
#include "opt/hooks.h"

#include "ir/builder.h"
#include "target/features.h"

static void call_hook(Func *fn, const char *name, Value before)
{
    name += *name == '\1'; /* That byte only says not to mangle it. */
    bool takes_both = names_include("__cyg_profile_func_enter __cyg_profile_func_exit", name, strlen(name));
    bool is_counter = names_include("mcount _mcount __mcount .mcount", name, strlen(name));
    if (!takes_both && !is_counter && strcmp(name, "__cyg_profile_func_enter_bare") != 0)
        func_fail(fn, 0, "unknown instrumentation function '%s'", name);
    Builder builder = builder_before(fn, before);
    builder.fold = NULL;
    Value arguments[2];
    uint32_t count = 0;
    if (takes_both)
        arguments[count++] = constant_global(fn, fn->global, 0);
    /* On x86 the counter finds its caller's caller through the frame pointer. */
    if (takes_both || (is_counter && names_include("aarch64* arm64*", fn->module->triple, strlen(fn->module->triple))))
        arguments[count++] = build_op(&builder, OP_RETURN_ADDRESS, TYPE_PTR, 0, constant_zero(fn, TYPE_I32), 0, 0);
    Value call = build_library_call(&builder, name, TYPE_VOID, arguments, count);
    fn->insts[call].detail = TAIL_NEVER;
}

static void add_hooks(Func *fn, const char *at_entry, const char *at_exit)
{
    if (fn->signature->attributes & FUNCTION_NAKED || fn->global->linkage == LINKAGE_AVAILABLE_EXTERNALLY)
        return;
    if (at_entry && *at_entry)
        call_hook(fn, at_entry, fn->blocks[ENTRY_BLOCK].first);
    if (!at_exit || !*at_exit)
        return;
    FOR_EACH_BLOCK(fn, b) {
        Value exit = block_terminator(fn, b), previous = fn->insts[exit].previous;
        bool must_jump = func_op(fn, previous) == OP_CALL && fn->insts[previous].detail == TAIL_MUST;
        if (func_op(fn, exit) == OP_RETURN)
            call_hook(fn, at_exit, must_jump ? previous : exit);
    }
}

void add_early_hooks(Func *fn)
{
    CodeRequests requests = *global_requests(fn->global);
    if (!requests.hooks[HOOK_ENTRY] && !requests.hooks[HOOK_EXIT])
        return;
    add_hooks(fn, requests.hooks[HOOK_ENTRY], requests.hooks[HOOK_EXIT]);
    requests.hooks[HOOK_ENTRY] = requests.hooks[HOOK_EXIT] = NULL;
    fn->global->requests = module_intern(fn->module, &requests, sizeof requests);
}

void add_late_hooks(Func *fn)
{
    const CodeRequests *requests = global_requests(fn->global);
    add_hooks(fn, requests->hooks[HOOK_LATE_ENTRY], requests->hooks[HOOK_LATE_EXIT]);
}
