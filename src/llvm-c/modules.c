/* llvm-c/modules.c: contexts, buffers and modules. A context holds nothing but the modules that go with it. */
#include "llvm-c/modules.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

struct LLVMOpaqueContext {
    LLVMModuleRef modules;
};

struct LLVMOpaqueMemoryBuffer {
    char *name;
    const void *bytes;
    size_t size;
    void *copy; /* The bytes, if they are its own. */
};

struct LLVMOrcOpaqueThreadSafeContext {
    LLVMContextRef context;
    pthread_mutex_t lock;
    atomic_size_t reference_count;
};

LLVMContextRef LLVMContextCreate(void)
{
    return allocate_zeroed(sizeof(struct LLVMOpaqueContext));
}

LLVMContextRef LLVMGetGlobalContext(void)
{
    static struct LLVMOpaqueContext global;
    return &global;
}

void LLVMContextDispose(LLVMContextRef context)
{
    if (!context)
        return;
    for (LLVMModuleRef module = context->modules, next; module; module = next) {
        next = module->next;
        LLVMDisposeModule(module);
    }
    free(context);
}

LLVMMemoryBufferRef LLVMCreateMemoryBufferWithMemoryRange(const char *bytes, size_t size, const char *name,
                                                          LLVMBool ends_in_zero)
{
    (void)ends_in_zero;
    struct LLVMOpaqueMemoryBuffer buffer = {LLVMCreateMessage(name ? name : ""), bytes, size, NULL};
    return copy_bytes(&buffer, sizeof buffer);
}

LLVMMemoryBufferRef LLVMCreateMemoryBufferWithMemoryRangeCopy(const char *bytes, size_t size, const char *name)
{
    LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRange(bytes, size, name, false);
    buffer->bytes = buffer->copy = copy_bytes(bytes, size);
    return buffer;
}

void LLVMDisposeMemoryBuffer(LLVMMemoryBufferRef buffer)
{
    if (!buffer)
        return;
    free(buffer->name);
    free(buffer->copy);
    free(buffer);
}

LLVMBool LLVMParseIRInContext2(LLVMContextRef context, LLVMMemoryBufferRef buffer, LLVMModuleRef *result,
                               char **message)
{
    Recipe *recipe;
    *result = NULL;
    if (report_as_message(recipe_create(buffer->name, buffer->bytes, buffer->size, &recipe), message))
        return true;
    LLVMModuleRef module = allocate_zeroed(sizeof *module);
    *module = (struct LLVMOpaqueModule){recipe, context->modules, &context->modules};
    if (module->next)
        module->next->link = &module->next;
    *result = context->modules = module;
    return false;
}

LLVMBool LLVMParseIRInContext(LLVMContextRef context, LLVMMemoryBufferRef buffer, LLVMModuleRef *module, char **message)
{
    LLVMBool has_failed = LLVMParseIRInContext2(context, buffer, module, message);
    LLVMDisposeMemoryBuffer(buffer);
    return has_failed;
}

/* weft verifies what it parses, and nothing in this API can break a module afterwards. */
LLVMBool LLVMVerifyModule(LLVMModuleRef module, LLVMVerifierFailureAction action, char **message)
{
    (void)module, (void)action;
    if (message)
        *message = LLVMCreateMessage("");
    return false;
}

char *LLVMPrintModuleToString(LLVMModuleRef module)
{
    const void *text;
    size_t size;
    LLVMCantFail(recipe_print(module->recipe, &text, &size));
    return require_memory(strndup(size ? text : "", size));
}

static void leave_context(LLVMModuleRef module)
{
    if (module->link)
        *module->link = module->next;
    if (module->next)
        module->next->link = module->link;
    module->next = NULL;
    module->link = NULL;
}

void LLVMDisposeModule(LLVMModuleRef module)
{
    if (!module)
        return;
    leave_context(module);
    recipe_destroy(module->recipe);
    free(module);
}

LLVMOrcThreadSafeContextRef LLVMOrcCreateNewThreadSafeContextFromLLVMContext(LLVMContextRef context)
{
    LLVMOrcThreadSafeContextRef shared = allocate_zeroed(sizeof *shared);
    shared->context = context;
    pthread_mutex_init(&shared->lock, NULL);
    atomic_init(&shared->reference_count, 1);
    return shared;
}

LLVMOrcThreadSafeContextRef LLVMOrcCreateNewThreadSafeContext(void)
{
    return LLVMOrcCreateNewThreadSafeContextFromLLVMContext(LLVMContextCreate());
}

void LLVMOrcDisposeThreadSafeContext(LLVMOrcThreadSafeContextRef shared)
{
    if (!shared || atomic_fetch_sub(&shared->reference_count, 1) > 1)
        return;
    LLVMContextDispose(shared->context);
    pthread_mutex_destroy(&shared->lock);
    free(shared);
}

LLVMOrcThreadSafeModuleRef LLVMOrcCreateNewThreadSafeModule(LLVMModuleRef module, LLVMOrcThreadSafeContextRef shared)
{
    leave_context(module);
    atomic_fetch_add(&shared->reference_count, 1);
    struct LLVMOrcOpaqueThreadSafeModule result = {module, shared};
    return copy_bytes(&result, sizeof result);
}

LLVMErrorRef LLVMOrcThreadSafeModuleWithModuleDo(LLVMOrcThreadSafeModuleRef module,
                                                 LLVMOrcGenericIRModuleOperationFunction operation, void *user)
{
    pthread_mutex_lock(&module->shared->lock);
    LLVMErrorRef error = operation(user, module->module);
    pthread_mutex_unlock(&module->shared->lock);
    return error;
}

void LLVMOrcDisposeThreadSafeModule(LLVMOrcThreadSafeModuleRef module)
{
    if (!module)
        return;
    LLVMDisposeModule(module->module);
    LLVMOrcDisposeThreadSafeContext(module->shared);
    free(module);
}
