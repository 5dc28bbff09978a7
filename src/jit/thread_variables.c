/* jit/thread_variables.c: gives each thread, at its first use, one block for all the variables of an image. */
#include "jit/thread_variables.h"

#include "base/bits.h"
#include "jit/process.h"

#include <pthread.h>
#include <stdlib.h>

/* The variables follow. */
typedef struct ThreadBlock {
    ThreadStorage *storage;
    struct ThreadBlock *next, **link;
    unsigned reprieves;
} ThreadBlock;

struct ThreadStorage {
    ThreadVariable *variables;
    size_t count;
    uint64_t size, alignment; /* Of a block. */
    pthread_key_t key;
    pthread_mutex_t lock; /* For the list. */
    ThreadBlock *blocks;
};

static void free_block(void *argument)
{
    ThreadBlock *block = argument;
    pthread_mutex_lock(&block->storage->lock);
    *block->link = block->next;
    if (block->next)
        block->next->link = block->link;
    pthread_mutex_unlock(&block->storage->lock);
    free(block);
}

/* The destructors of other keys may still use the variables. Sanitizers take the last of POSIX's four rounds. */
static void end_block(void *argument)
{
    enum { MOST_REPRIEVES = 2 };
    ThreadBlock *block = argument;
    if (block->reprieves++ == MOST_REPRIEVES || pthread_setspecific(block->storage->key, block))
        free_block(block);
}

static ThreadBlock *add_block(ThreadStorage *storage)
{
    ThreadBlock *block = aligned_alloc(storage->alignment, storage->size);
    if (!block || pthread_setspecific(storage->key, block))
        abort(); /* As the C library does: the code that asks has no way to fail. */
    memset(block, 0, storage->size);
    for (const ThreadVariable *variable = storage->variables; variable < storage->variables + storage->count;
         variable++) {
        if (variable->contents)
            memcpy((char *)block + variable->offset, variable->contents, variable->size);
    }
    pthread_mutex_lock(&storage->lock);
    *block = (ThreadBlock){storage, storage->blocks, &storage->blocks, 0};
    if (block->next)
        block->next->link = &block->next;
    storage->blocks = block;
    pthread_mutex_unlock(&storage->lock);
    return block;
}

void *thread_variable_address(const ThreadVariable *variable)
{
    if (!variable->storage)
        return process_or_runtime_symbol(variable->contents);
    ThreadBlock *block = pthread_getspecific(variable->storage->key);
    return (char *)(block ? block : add_block(variable->storage)) + variable->offset;
}

static void lay_out_block(ThreadStorage *storage)
{
    static const uint64_t most_bytes = (uint64_t)1 << 40;
    storage->size = sizeof(ThreadBlock);
    storage->alignment = sizeof(void *);
    for (ThreadVariable *variable = storage->variables; variable < storage->variables + storage->count; variable++) {
        if (!is_power_of_two(variable->alignment) ||
            MAX(storage->size, MAX(variable->size, variable->alignment)) > most_bytes)
            fail_at(0, "the thread-local variables are too large");
        variable->storage = storage;
        variable->offset = align_up(storage->size, variable->alignment);
        storage->size = variable->offset + variable->size;
        storage->alignment = MAX(storage->alignment, variable->alignment);
    }
    storage->size = align_up(storage->size, storage->alignment);
}

ThreadStorage *thread_storage_create(const Image *image, Arena *arena)
{
    for (uint32_t i = 1; i < image->elf.section_count; i++) {
        if (!image_section(image, i) || strcmp(elf_section_name(&image->elf, i), THREAD_VARIABLE_SECTION) != 0)
            continue;
        if (!image->mapping)
            fail_at(0, "code in the host's own memory cannot have thread-local variables");
        if (image->elf.sections[i].sh_addralign < sizeof(void *))
            fail_at(0, "the object is damaged: see its thread-local variables");
        ThreadStorage *storage = NEW(arena, ThreadStorage);
        storage->variables = (ThreadVariable *)image_section(image, i);
        storage->count = image->elf.sections[i].sh_size / sizeof(ThreadVariable);
        lay_out_block(storage);
        if (pthread_key_create(&storage->key, end_block))
            fail_at(0, "too many modules with thread-local variables are loaded");
        pthread_mutex_init(&storage->lock, NULL);
        return storage;
    }
    return NULL;
}

void thread_storage_destroy(ThreadStorage *storage)
{
    if (!storage)
        return;
    pthread_key_delete(storage->key);
    while (storage->blocks)
        free_block(storage->blocks);
    pthread_mutex_destroy(&storage->lock);
}
