/* driver/inheritance.c: a linked function that names no CPU is compiled as the least demanding of its library's callers
 * is, so that it runs wherever they do and all can inline it. */
#include "driver/inheritance.h"

#include "analysis/call_graph.h"

static bool may_lead_to_code(const Global *global)
{
    return !global->initializer || global->initializer->reference_count;
}

static Target target_of(const Compilation *compilation, const FuncProperties *properties)
{
    Target target = {.triple = compilation->module->triple};
    compilation->backend->describe_target(&target, properties);
    return target;
}

typedef struct Callers {
    const FuncProperties *least, *last;
    Target least_target;
    uint64_t common_features;
    bool all_flush;
} Callers;

static void add_caller(const Compilation *compilation, Callers *callers, const FuncProperties *caller)
{
    callers->all_flush &= caller->flushes_denormals;
    if (callers->last && callers->last->cpu == caller->cpu && callers->last->features == caller->features)
        return;
    Target target = target_of(compilation, caller);
    callers->last = caller;
    callers->common_features &= target.features;
    if (!callers->least || (!(target.features & ~callers->least_target.features) &&
                            target.architecture <= callers->least_target.architecture)) {
        callers->least = caller;
        callers->least_target = target;
    }
}

void inherit_from_callers(const Compilation *compilation, const GlobalList *linked, Arena *scratch)
{
    const Module *module = compilation->module;
    Callers callers = {.common_features = UINT64_MAX, .all_flush = true};
    References references = {0};
    bool *is_linked = NEW_ARRAY(scratch, bool, module->globals.count);
    for (uint32_t i = 0; i < linked->count; i++)
        is_linked[linked->items[i]->index] = !global_is_declaration(linked->items[i]);
    for (uint32_t i = 0; i < module->globals.count; i++) {
        const Global *global = module->globals.items[i];
        bool is_caller = false;
        references.count = 0;
        if (!is_linked[i] && global->body)
            global_references(global, &references, scratch);
        for (uint32_t k = 0; k < references.count && !is_caller; k++) {
            const Global *target = module->globals.items[references.items[k].target];
            is_caller = is_linked[target->index] && may_lead_to_code(target);
        }
        if (is_caller)
            add_caller(compilation, &callers, &global->body->properties);
    }
    for (uint32_t i = 0; callers.least && i < linked->count; i++) {
        const Global *global = linked->items[i];
        if (!global->body)
            continue;
        FuncProperties *properties = &global->body->properties;
        properties->flushes_denormals |= callers.all_flush;
        if (properties->cpu || callers.least_target.features != callers.common_features)
            continue;
        properties->cpu = callers.least->cpu;
        properties->tune_cpu = properties->tune_cpu ? properties->tune_cpu : callers.least->tune_cpu;
        if (callers.least->features && properties->features)
            properties->features = module_intern_string(
                compilation->module, arena_format(scratch, "%s,%s", callers.least->features, properties->features));
        else if (callers.least->features)
            properties->features = callers.least->features;
    }
}
