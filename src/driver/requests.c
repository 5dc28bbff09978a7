/* driver/requests.c: options that amount to requests, code models, and the diagnostics that attributes ask for. */
#include "driver/requests.h"

#include "analysis/call_graph.h"
#include "opt/hooks.h"

enum { USUAL_LARGE_DATA_THRESHOLD = 65536 };

void settle_requests(Func *fn, const Options *options)
{
    if (options->forbids_tail_calls || options->realigns_stack) {
        CodeRequests requests = *global_requests(fn->global);
        requests.forbids_tail_calls |= options->forbids_tail_calls;
        requests.realigns_stack |= options->realigns_stack;
        fn->global->requests = module_intern(fn->module, &requests, sizeof requests);
    }
    if (fn->global->requests)
        add_early_hooks(fn);
}

/* An array of no elements is how C declares one of unknown size. */
static bool is_large(const Module *module, const Global *variable)
{
    const ModuleRequests *requests = &module->requests;
    uint64_t threshold = requests->large_data_threshold              ? requests->large_data_threshold - 1
                         : requests->code_model == CODE_MODEL_MEDIUM ? USUAL_LARGE_DATA_THRESHOLD
                                                                     : 0;
    Type type = variable->value_type;
    uint64_t size = type == TYPE_VOID || type_kind(type) == KIND_HANDLE ? 0 : layout_size(module, type);
    return !variable->section && (!size || size > threshold);
}

static void find_large_data(const Module *module)
{
    for (uint32_t i = 0; i < module->globals.count; i++) {
        Global *global = module->globals.items[i];
        if (global->kind == GLOBAL_VARIABLE && !global->code_model && !global->tls_model && is_large(module, global))
            global->code_model = CODE_MODEL_LARGE;
    }
    for (uint32_t i = 0; i < module->globals.count; i++) {
        Global *global = module->globals.items[i];
        if (global->kind == GLOBAL_ALIAS && !global->signature && !global->tls_model)
            global->code_model = global->target->kind == GLOBAL_ALIAS ? CODE_MODEL_LARGE : global->target->code_model;
    }
}

static void find_functions_only_called(const Module *module, Arena *scratch)
{
    ArenaMark mark = arena_mark(scratch);
    CallGraph graph = call_graph_build(module, true, scratch);
    for (uint32_t i = 0; i < module->globals.count; i++) {
        Global *global = module->globals.items[i];
        global->is_only_called = global->body && call_graph_knows_all_callers(&graph, global);
    }
    arena_release(scratch, mark);
}

static const char *request_that_needs_marks(const Global *function)
{
    const CodeRequests *requests = global_requests(function);
    if (function->prefix || function->prologue)
        return "prefix and prologue data";
    if (requests->entry_no_ops || requests->prefix_no_ops)
        return "\"patchable-function-entry\"";
    if (requests->calls_fentry)
        return "\"fentry-call\"";
    return requests->zeroed_registers > ZEROES_NONE ? "\"zero-call-used-regs\"" : NULL;
}

void prepare_requests(Compilation *compilation)
{
    Module *module = compilation->module;
    if (!compilation->backend->marks_code) {
        for (uint32_t i = 0; i < module->globals.count; i++) {
            const Global *global = module->globals.items[i];
            if (global->body && request_that_needs_marks(global))
                func_fail(global->body, 0, "this target does not support %s", request_that_needs_marks(global));
            module->globals.items[i]->code_model = CODE_MODEL_NONE;
        }
        return;
    }
    if (compilation->options.code_model)
        module->requests.code_model = compilation->options.code_model;
    if (module->requests.code_model >= CODE_MODEL_MEDIUM)
        find_large_data(module);
    if (module->requests.marks_branches)
        find_functions_only_called(module, &compilation->workers[0].scratch);
}

/* The caller ends the line. */
static Buffer *begin_warning(const Worker *worker, const Location *location)
{
    Buffer *out = &worker->report->lines;
    if (location && location->scope)
        buffer_format(out, "%s:%u:%u: warning: ", location->scope->file, location->line, location->column);
    else
        buffer_format(out, "%s: warning: ", worker->compilation->source.name);
    return out;
}

void diagnose_calls(Worker *worker)
{
    const Func *fn = worker->fn;
    FOR_EACH_BLOCK(fn, b) {
        FOR_EACH_INST(fn, b, v) {
            const Global *callee = op_is_call(func_op(fn, v)) ? func_callee(fn, v) : NULL;
            const CodeRequests *requests = callee ? global_requests(callee) : &no_requests;
            if (requests->call_error)
                func_fail(fn, v, "call of '%s', which is declared with the error \"%s\"", callee->name,
                          requests->call_error);
            if (requests->call_warning)
                buffer_format(begin_warning(worker, func_location(fn, v)),
                              "in function '%s': call of '%s', which is declared with the warning \"%s\"\n",
                              fn->global->name, callee->name, requests->call_warning);
        }
    }
}

void diagnose_frame(Worker *worker, const CompiledFunction *compiled)
{
    const Global *function = worker->fn->global;
    uint32_t limit = global_requests(function)->frame_size_limit;
    if (limit && codegen_frame_size(compiled) >= limit)
        buffer_format(begin_warning(worker, NULL), "the stack frame of '%s' takes %llu bytes, and the limit is %u\n",
                      function->name, (unsigned long long)codegen_frame_size(compiled), limit - 1);
}
