/* llvm-c/orc.c: ORC's LLJIT, with one dylib, on weft's JIT. Any thread may call it: a module is compiled when it is
 * added, before the lock is taken, and linked by the first lookup that needs it. */
#include "llvm-c/memory_manager.h"
#include "llvm-c/modules.h"

#include <pthread.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

/* A module that has been added. */
typedef struct Unit {
    ClientMemory memory; /* First, so that it leads back to the unit. */
    WeftCode *code;
    LIST_ENTRY(Unit) in_tracker;
} Unit;

struct LLVMOrcOpaqueResourceTracker {
    LLVMOrcLLJITRef jit;
    LIST_HEAD(, Unit) units;
    LIST_ENTRY(LLVMOrcOpaqueResourceTracker) in_jit;
    enum { TRACKER_UNUSED, TRACKER_LISTED, TRACKER_REMOVED } state;
};

/* Its address also stands for its session and its dylib. */
struct LLVMOrcOpaqueLLJIT {
    Machine *machine;
    LLVMOrcObjectLayerRef layer;
    pthread_mutex_t lock; /* For all that follows, and the trackers. */
    WeftContext *context;
    WeftJit *jit;
    struct LLVMOrcOpaqueResourceTracker own_tracker; /* Never listed or removed. */
    LIST_HEAD(, LLVMOrcOpaqueResourceTracker) trackers;
    void *absolute_names; /* A tree of tsearch's. */
};

struct LLVMOrcOpaqueLLJITBuilder {
    Machine *machine;
    LLVMOrcLLJITBuilderObjectLinkingLayerCreatorFunction create_layer;
    void *user;
};

struct LLVMOrcOpaqueMaterializationUnit {
    LLVMOrcCSymbolMapPair *symbols;
    size_t count;
};

LLVMOrcLLJITBuilderRef LLVMOrcCreateLLJITBuilder(void)
{
    return allocate_zeroed(sizeof(struct LLVMOrcOpaqueLLJITBuilder));
}

void LLVMOrcLLJITBuilderSetJITTargetMachineBuilder(LLVMOrcLLJITBuilderRef builder,
                                                   LLVMOrcJITTargetMachineBuilderRef machine)
{
    LLVMDisposeTargetMachine(builder->machine);
    builder->machine = (Machine *)machine;
}

void LLVMOrcLLJITBuilderSetObjectLinkingLayerCreator(LLVMOrcLLJITBuilderRef builder,
                                                     LLVMOrcLLJITBuilderObjectLinkingLayerCreatorFunction create,
                                                     void *user)
{
    builder->create_layer = create;
    builder->user = user;
}

void LLVMOrcDisposeLLJITBuilder(LLVMOrcLLJITBuilderRef builder)
{
    if (builder)
        LLVMDisposeTargetMachine(builder->machine);
    free(builder);
}

LLVMErrorRef LLVMOrcCreateLLJIT(LLVMOrcLLJITRef *result, LLVMOrcLLJITBuilderRef builder)
{
    LLVMErrorRef error = builder && builder->machine ? check_triple(builder->machine->triple) : NULL;
    LLVMOrcLLJITRef jit = *result = error ? NULL : allocate_zeroed(sizeof *jit);
    if (jit) {
        jit->machine = builder && builder->machine ? machine_copy(builder->machine) : machine_of_host();
        pthread_mutex_init(&jit->lock, NULL);
        jit->context = require_memory(weft_context_create());
        jit->jit = require_memory(weft_jit_create(jit->context));
        if (builder && builder->create_layer)
            jit->layer = builder->create_layer(builder->user, (LLVMOrcExecutionSessionRef)jit, jit->machine->triple);
    }
    LLVMOrcDisposeLLJITBuilder(builder);
    return error;
}

static void remove_unit(LLVMOrcLLJITRef jit, Unit *unit)
{
    weft_jit_remove(jit->jit, unit->code);
    LIST_REMOVE(unit, in_tracker);
    client_memory_release(&unit->memory);
    free(unit);
}

static void remove_units(LLVMOrcLLJITRef jit, LLVMOrcResourceTrackerRef tracker)
{
    while (!LIST_EMPTY(&tracker->units))
        remove_unit(jit, LIST_FIRST(&tracker->units));
}

static void remove_tracker(LLVMOrcResourceTrackerRef tracker)
{
    remove_units(tracker->jit, tracker);
    if (tracker->state == TRACKER_LISTED)
        LIST_REMOVE(tracker, in_jit);
    tracker->state = TRACKER_REMOVED;
}

static int compare_names(const void *first, const void *second)
{
    return strcmp(first, second);
}

/* weft's JIT goes too, since nothing less is rid of the absolute symbols. */
static void remove_everything(LLVMOrcLLJITRef jit)
{
    while (!LIST_EMPTY(&jit->trackers))
        remove_tracker(LIST_FIRST(&jit->trackers));
    remove_units(jit, &jit->own_tracker);
    weft_jit_destroy(jit->jit);
    while (jit->absolute_names) {
        char *name = *(char **)jit->absolute_names;
        tdelete(name, &jit->absolute_names, compare_names);
        free(name);
    }
}

LLVMErrorRef LLVMOrcDisposeLLJIT(LLVMOrcLLJITRef jit)
{
    if (!jit)
        return NULL;
    remove_everything(jit);
    LLVMOrcDisposeObjectLayer(jit->layer);
    weft_context_destroy(jit->context);
    pthread_mutex_destroy(&jit->lock);
    LLVMDisposeTargetMachine(jit->machine);
    free(jit);
    return NULL;
}

LLVMOrcJITDylibRef LLVMOrcLLJITGetMainJITDylib(LLVMOrcLLJITRef jit)
{
    return (LLVMOrcJITDylibRef)jit;
}

const char *LLVMOrcLLJITGetTripleString(LLVMOrcLLJITRef jit)
{
    return jit->machine->triple;
}

char LLVMOrcLLJITGetGlobalPrefix(LLVMOrcLLJITRef jit)
{
    (void)jit;
    return 0; /* ELF has none. */
}

static LLVMErrorRef add_object(LLVMOrcLLJITRef jit, LLVMOrcResourceTrackerRef tracker, const void *object, size_t size)
{
    if (tracker->state == TRACKER_REMOVED)
        return LLVMCreateStringError("the resource tracker has been removed");
    Unit *unit = allocate_zeroed(sizeof *unit);
    unit->memory.layer = jit->layer;
    if (layer_has_callbacks(jit->layer))
        weft_jit_set_allocator(jit->jit, client_memory_allocate, &unit->memory);
    WeftStatus status = weft_jit_add_object(jit->jit, object, size, &unit->code);
    if (status) {
        free(unit);
        return error_from_status(status, jit->context);
    }
    LIST_INSERT_HEAD(&tracker->units, unit, in_tracker);
    if (tracker != &jit->own_tracker && tracker->state == TRACKER_UNUSED) {
        LIST_INSERT_HEAD(&jit->trackers, tracker, in_jit);
        tracker->state = TRACKER_LISTED;
    }
    return NULL;
}

static LLVMErrorRef add_module(LLVMOrcLLJITRef jit, LLVMOrcResourceTrackerRef tracker,
                               LLVMOrcThreadSafeModuleRef module)
{
    const void *object;
    size_t size;
    LLVMErrorRef error = recipe_compile(module->module->recipe, jit->machine, &object, &size);
    if (!error) {
        pthread_mutex_lock(&jit->lock);
        error = add_object(jit, tracker, object, size);
        pthread_mutex_unlock(&jit->lock);
    }
    LLVMOrcDisposeThreadSafeModule(module);
    return error;
}

LLVMErrorRef LLVMOrcLLJITAddLLVMIRModule(LLVMOrcLLJITRef jit, LLVMOrcJITDylibRef dylib,
                                         LLVMOrcThreadSafeModuleRef module)
{
    (void)dylib;
    return add_module(jit, &jit->own_tracker, module);
}

LLVMErrorRef LLVMOrcLLJITAddLLVMIRModuleWithRT(LLVMOrcLLJITRef jit, LLVMOrcResourceTrackerRef tracker,
                                               LLVMOrcThreadSafeModuleRef module)
{
    return add_module(jit, tracker, module);
}

/* Code that has been given memory but cannot be finished is removed, as LLVM makes it fail for good. */
static LLVMErrorRef finalize_memory(LLVMOrcLLJITRef jit, LLVMErrorRef error)
{
    for (ClientMemory *memory; (memory = layer_take_unfinalized(jit->layer));) {
        if (!error)
            error = client_memory_finalize(memory);
        if (error)
            remove_unit(jit, (Unit *)memory);
    }
    return error;
}

LLVMErrorRef LLVMOrcLLJITLookup(LLVMOrcLLJITRef jit, LLVMOrcExecutorAddress *result, const char *name)
{
    void *address = NULL;
    pthread_mutex_lock(&jit->lock);
    WeftStatus status = weft_jit_lookup(jit->jit, name, &address);
    LLVMErrorRef error = finalize_memory(jit, error_from_status(status, jit->context));
    pthread_mutex_unlock(&jit->lock);
    *result = error ? 0 : (uintptr_t)address;
    return error;
}

LLVMErrorRef LLVMOrcJITDylibClear(LLVMOrcJITDylibRef dylib)
{
    LLVMOrcLLJITRef jit = (LLVMOrcLLJITRef)dylib;
    pthread_mutex_lock(&jit->lock);
    remove_everything(jit);
    jit->jit = require_memory(weft_jit_create(jit->context));
    pthread_mutex_unlock(&jit->lock);
    return NULL;
}

LLVMOrcResourceTrackerRef LLVMOrcJITDylibCreateResourceTracker(LLVMOrcJITDylibRef dylib)
{
    LLVMOrcResourceTrackerRef tracker = allocate_zeroed(sizeof *tracker);
    tracker->jit = (LLVMOrcLLJITRef)dylib;
    return tracker;
}

LLVMErrorRef LLVMOrcResourceTrackerRemove(LLVMOrcResourceTrackerRef tracker)
{
    LLVMOrcLLJITRef jit = tracker->jit;
    pthread_mutex_lock(&jit->lock);
    remove_tracker(tracker);
    pthread_mutex_unlock(&jit->lock);
    return NULL;
}

/* What it still tracks goes to the dylib. */
void LLVMOrcReleaseResourceTracker(LLVMOrcResourceTrackerRef tracker)
{
    LLVMOrcLLJITRef jit = tracker->jit;
    pthread_mutex_lock(&jit->lock);
    for (Unit *unit; (unit = LIST_FIRST(&tracker->units));) {
        LIST_REMOVE(unit, in_tracker);
        LIST_INSERT_HEAD(&jit->own_tracker.units, unit, in_tracker);
    }
    remove_tracker(tracker);
    pthread_mutex_unlock(&jit->lock);
    free(tracker);
}

LLVMOrcSymbolStringPoolEntryRef LLVMOrcLLJITMangleAndIntern(LLVMOrcLLJITRef jit, const char *name)
{
    (void)jit;
    return (LLVMOrcSymbolStringPoolEntryRef)LLVMCreateMessage(name);
}

void LLVMOrcReleaseSymbolStringPoolEntry(LLVMOrcSymbolStringPoolEntryRef entry)
{
    free(entry);
}

LLVMOrcMaterializationUnitRef LLVMOrcAbsoluteSymbols(LLVMOrcCSymbolMapPair *symbols, size_t count)
{
    struct LLVMOrcOpaqueMaterializationUnit unit = {copy_bytes(symbols, count * sizeof *symbols), count};
    return copy_bytes(&unit, sizeof unit);
}

void LLVMOrcDisposeMaterializationUnit(LLVMOrcMaterializationUnitRef unit)
{
    for (size_t i = 0; i < unit->count; i++)
        LLVMOrcReleaseSymbolStringPoolEntry(unit->symbols[i].name);
    free(unit->symbols);
    free(unit);
}

/* weft would replace the earlier definition. */
static LLVMErrorRef refuse_duplicates(LLVMOrcLLJITRef jit, LLVMOrcMaterializationUnitRef unit)
{
    for (size_t i = 0; i < unit->count; i++) {
        const char *name = (const char *)unit->symbols[i].name;
        if (tfind(name, &jit->absolute_names, compare_names)) {
            char message[256];
            snprintf(message, sizeof message, "'%.200s' is already defined", name);
            return LLVMCreateStringError(message);
        }
    }
    return NULL;
}

static LLVMErrorRef define_absolute(LLVMOrcLLJITRef jit, const LLVMOrcCSymbolMapPair *symbol)
{
    const char *name = (const char *)symbol->name;
    WeftStatus status = weft_jit_define(jit->jit, name, (void *)(uintptr_t)symbol->address);
    if (!status && !tfind(name, &jit->absolute_names, compare_names))
        require_memory(tsearch(LLVMCreateMessage(name), &jit->absolute_names, compare_names));
    return error_from_status(status, jit->context);
}

LLVMErrorRef LLVMOrcJITDylibDefine(LLVMOrcJITDylibRef dylib, LLVMOrcMaterializationUnitRef unit)
{
    LLVMOrcLLJITRef jit = (LLVMOrcLLJITRef)dylib;
    pthread_mutex_lock(&jit->lock);
    LLVMErrorRef error = refuse_duplicates(jit, unit);
    for (size_t i = 0; i < unit->count && !error; i++)
        error = define_absolute(jit, &unit->symbols[i]);
    pthread_mutex_unlock(&jit->lock);
    if (!error)
        LLVMOrcDisposeMaterializationUnit(unit);
    return error;
}
