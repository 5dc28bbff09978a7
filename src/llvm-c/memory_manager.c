/* llvm-c/memory_manager.c: passes the JIT's requests for memory on to a client's callbacks. */
#include "llvm-c/memory_manager.h"

#include <stdlib.h>
#include <string.h>

struct LLVMOrcOpaqueObjectLayer {
    void *user;
    LLVMMemoryManagerCreateContextCallback create;
    LLVMMemoryManagerNotifyTerminatingCallback notify_terminating;
    LLVMMemoryManagerAllocateCodeSectionCallback allocate_code;
    LLVMMemoryManagerAllocateDataSectionCallback allocate_data;
    LLVMMemoryManagerFinalizeMemoryCallback finalize;
    LLVMMemoryManagerDestroyCallback destroy;
    ClientMemory *unfinalized;
};

LLVMOrcObjectLayerRef LLVMOrcCreateRTDyldObjectLinkingLayerWithSectionMemoryManager(LLVMOrcExecutionSessionRef session)
{
    (void)session;
    return allocate_zeroed(sizeof(struct LLVMOrcOpaqueObjectLayer));
}

LLVMOrcObjectLayerRef LLVMOrcCreateRTDyldObjectLinkingLayerWithMCJITMemoryManagerLikeCallbacks(
    LLVMOrcExecutionSessionRef session, void *user, LLVMMemoryManagerCreateContextCallback create,
    LLVMMemoryManagerNotifyTerminatingCallback notify_terminating,
    LLVMMemoryManagerAllocateCodeSectionCallback allocate_code,
    LLVMMemoryManagerAllocateDataSectionCallback allocate_data, LLVMMemoryManagerFinalizeMemoryCallback finalize,
    LLVMMemoryManagerDestroyCallback destroy)
{
    (void)session;
    struct LLVMOrcOpaqueObjectLayer layer = {
        user, create, notify_terminating, allocate_code, allocate_data, finalize, destroy, NULL};
    return copy_bytes(&layer, sizeof layer);
}

void LLVMOrcDisposeObjectLayer(LLVMOrcObjectLayerRef layer)
{
    if (layer && layer->notify_terminating)
        layer->notify_terminating(layer->user);
    free(layer);
}

bool layer_has_callbacks(LLVMOrcObjectLayerRef layer)
{
    return layer && layer->create;
}

void *client_memory_allocate(void *argument, const char *section, size_t size, size_t alignment)
{
    ClientMemory *memory = argument;
    LLVMOrcObjectLayerRef layer = memory->layer;
    unsigned number = memory->section_count++;
    if (!number) {
        memory->context = layer->create(layer->user);
        memory->next_unfinalized = layer->unfinalized;
        layer->unfinalized = memory;
    }
    if (strcmp(section, ".text") == 0)
        return layer->allocate_code(memory->context, size, (unsigned)alignment, number, section);
    return layer->allocate_data(memory->context, size, (unsigned)alignment, number, section,
                                strcmp(section, ".rodata") == 0);
}

ClientMemory *layer_take_unfinalized(LLVMOrcObjectLayerRef layer)
{
    ClientMemory *memory = layer ? layer->unfinalized : NULL;
    if (memory)
        layer->unfinalized = memory->next_unfinalized;
    return memory;
}

LLVMErrorRef client_memory_finalize(ClientMemory *memory)
{
    char *message = NULL;
    bool has_failed = memory->layer->finalize(memory->context, &message);
    LLVMErrorRef error = has_failed ? LLVMCreateStringError(message ? message : "the memory manager failed") : NULL;
    free(message);
    return error;
}

void client_memory_release(ClientMemory *memory)
{
    if (memory->section_count)
        memory->layer->destroy(memory->context);
}
