/* driver/builder/builder.c: begins and finishes a builder, checks its handles, and words its faults. */
#include "driver/builder/builder.h"

#include "driver/modes.h"
#include "llvm/read.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct Attempt {
    WeftBuilder *builder;
    Action *action;
    const Order *order;
    uint32_t result;
} Attempt;

static void run_action(void *argument)
{
    Attempt *attempt = argument;
    attempt->result = attempt->action(attempt->builder, attempt->order);
}

/* Puts before the message the call that it is about, and where that built. */
static void locate_failure(WeftBuilder *builder)
{
    Failure *failure = &builder->failure;
    const Node *node =
        failure->position < builder->nodes.count && failure->position ? node_at(builder, failure->position) : NULL;
    bool builds_code = node ? node->kind == NODE_INSTRUCTION : !strncmp(builder->caller, "weft_build_", 11);
    const BuiltBlock *block =
        builds_code && (node || builder->block) ? &builder->blocks.items[node ? node->index : builder->block] : NULL;
    char where[300] = "", source[100] = "", cause[sizeof failure->message];
    uint32_t global = block ? block->function : node && node->kind != NODE_CONSTANT ? failure->position : 0;
    Text name = global ? node_symbol(builder, global)->name : (Text){"", 0};
    int length = (int)MIN(name.length, 100);
    const Location *location = node ? node->location : NULL;
    if (location || (block && !node && builder->file))
        (void)snprintf(source, sizeof source, " (%.70s:%u)", location ? location->scope->file : builder->file,
                       location ? location->line : builder->line);
    if (block)
        (void)snprintf(where, sizeof where, " in block %u of '%.*s'%s", block->number, length, name.bytes, source);
    else if (global)
        (void)snprintf(where, sizeof where, " of '%.*s'", length, name.bytes);
    memcpy(cause, failure->message, sizeof cause);
    (void)snprintf(failure->message, sizeof failure->message, "%.30s%.220s: %.250s",
                   node ? node->maker : builder->caller, where, cause);
    failure->position = 0;
}

uint32_t builder_try(WeftBuilder *builder, const char *caller, Action *action, const Order *order)
{
    if (!builder || builder->has_failed)
        return 0;
    builder->caller = caller;
    Attempt attempt = {builder, action, order, 0};
    builder->has_failed = !run_trapped(run_action, &attempt, &builder->failure);
    if (builder->has_failed && builder->failure.kind == FAILURE_INPUT)
        locate_failure(builder);
    return attempt.result;
}

static uint32_t begin(WeftBuilder *builder, const Order *order)
{
    api_new_module(builder->context, &builder->module);
    Compilation *compilation = &builder->module->compilation;
    builder->options = compilation_begin(compilation, order->text ? order->text : "module");
    Module *module = compilation->module;
    module->source_name = module_intern_string(module, compilation->source.name);
    builder->importer = llvm_begin_import(module, &builder->options, &builder->arena);
    import_target(builder->importer, "", 0, "");
    builder_add_node(builder, (Node){0});
    VECTOR_PUSH(&builder->arena, builder->blocks, (BuiltBlock){0});
    builder_add_usual_types(builder);
    return 0;
}

WeftBuilder *weft_builder_create(WeftContext *context, const char *name)
{
    WeftBuilder *builder = context ? calloc(1, sizeof *builder) : NULL;
    if (!builder)
        return api_out_of_memory(context);
    builder->context = context;
    TRY(begin, .text = name);
    return builder;
}

/* Later faults name the function, as for bitcode. */
static void forget_positions(const Module *module)
{
    for (uint32_t i = 0; i < module->globals.count; i++) {
        Global *global = module->globals.items[i];
        global->position = 0;
        if (global->body)
            global->body->positions = NULL;
    }
}

static uint32_t finish(WeftBuilder *builder, const Order *order)
{
    (void)order;
    Compilation *compilation = &builder->module->compilation;
    builder_replay(builder);
    llvm_end_import(builder->importer);
    compilation_accept(compilation);
    forget_positions(compilation->module);
    return 0;
}

WeftStatus weft_builder_finish(WeftBuilder *builder, WeftModule **module)
{
    if (module)
        *module = NULL;
    if (!builder)
        return WEFT_OUT_OF_MEMORY;
    HostModes modes = modes_reset();
    TRY(finish, 0);
    modes_restore(&modes);
    WeftStatus status =
        builder->has_failed ? api_report(builder->context, builder->module, &builder->failure) : WEFT_OK;
    if (module && !status)
        SWAP(*module, builder->module);
    weft_builder_destroy(builder);
    return status;
}

void weft_builder_destroy(WeftBuilder *builder)
{
    if (!builder)
        return;
    if (builder->importer)
        arena_free(&builder->importer->temporary);
    func_release(&builder->numbers);
    weft_module_destroy(builder->module);
    arena_free(&builder->arena);
    free(builder);
}

uint32_t builder_add_node(WeftBuilder *builder, Node node)
{
    if (builder->nodes.count >= VALUE_TAG)
        fail_at(0, "a module may have at most 2^30 values");
    node.maker = builder->caller;
    VECTOR_PUSH(&builder->arena, builder->nodes, node);
    return builder->nodes.count - 1;
}

static uint32_t untagged(uint32_t handle, uint32_t tag, uint32_t count, const char *noun)
{
    if (handle <= tag || handle - tag >= count)
        fail_at(0, "%u is not a %s of this builder", handle, noun);
    return handle - tag;
}

const BuiltType *builder_type(WeftBuilder *builder, WeftType type)
{
    return &builder->types.items[untagged(type, 0, builder->types.count, "type")];
}

uint32_t builder_value(WeftBuilder *builder, WeftValue value)
{
    return untagged(value, VALUE_TAG, builder->nodes.count, "value");
}

uint32_t builder_block(WeftBuilder *builder, WeftBlock block)
{
    return untagged(block, BLOCK_TAG, builder->blocks.count, "block");
}

uint32_t builder_count(const Order *order, const void *items)
{
    if (order->count && !items)
        fail_at(0, "an array is null");
    if (order->count >= MAX_OPERANDS)
        fail_at(0, "an array has more than %d items", MAX_OPERANDS - 1);
    return (uint32_t)order->count;
}
