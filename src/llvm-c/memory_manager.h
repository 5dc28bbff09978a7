/* llvm-c/memory_manager.h: object layers, which here say no more than where code is put. */
#pragma once
#include "llvm-c/messages.h"

/* One object's share of a client's memory manager. All is zero but `layer` until a lookup links the object. */
typedef struct ClientMemory {
    LLVMOrcObjectLayerRef layer;
    void *context;
    unsigned section_count;
    struct ClientMemory *next_unfinalized;
} ClientMemory;

/* Otherwise weft's JIT uses memory of its own. Takes null too. */
bool layer_has_callbacks(LLVMOrcObjectLayerRef layer);

/* A WeftAllocator, whose argument is a ClientMemory. */
void *client_memory_allocate(void *argument, const char *section, size_t size, size_t alignment);
/* Takes one of those that have been allocated from, but not finalized. Null if none is left. */
ClientMemory *layer_take_unfinalized(LLVMOrcObjectLayerRef layer);
LLVMErrorRef client_memory_finalize(ClientMemory *memory);
void client_memory_release(ClientMemory *memory);
