/* jit/observers.c: gdb's JIT interface, which lldb follows too, and perf's map of symbols. */
#include "jit/observers.h"

#include "base/buffer.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

enum { DEBUGGER_REGISTERS = 1, DEBUGGER_UNREGISTERS };

typedef struct DebuggerList {
    uint32_t version, action;
    DebuggerEntry *relevant, *first;
} DebuggerList;

/* A debugger finds these two by their names, so the list is the one thing that all contexts share. */
/* NOLINTBEGIN(bugprone-reserved-identifier) */
extern DebuggerList __jit_debug_descriptor;
void __jit_debug_register_code(void);

__attribute__((used)) DebuggerList __jit_debug_descriptor = {.version = 1};

__attribute__((used, noinline)) void __jit_debug_register_code(void)
{
    __asm__ volatile("" ::: "memory");
}
/* NOLINTEND(bugprone-reserved-identifier) */

static pthread_mutex_t debugger_lock = PTHREAD_MUTEX_INITIALIZER;

static void notify_and_unlock(uint32_t action, DebuggerEntry *entry)
{
    __jit_debug_descriptor.action = action;
    __jit_debug_descriptor.relevant = entry;
    __jit_debug_register_code();
    pthread_mutex_unlock(&debugger_lock);
}

void debugger_announce(const Image *image, DebuggerEntry *entry)
{
    for (uint32_t i = 1; i < image->elf.section_count; i++)
        image->elf.sections[i].sh_addr = (uintptr_t)image_section(image, i);
    pthread_mutex_lock(&debugger_lock);
    *entry = (DebuggerEntry){__jit_debug_descriptor.first, NULL, image->elf.bytes, image->elf.size};
    if (entry->next)
        entry->next->previous = entry;
    __jit_debug_descriptor.first = entry;
    notify_and_unlock(DEBUGGER_REGISTERS, entry);
}

void debugger_withdraw(DebuggerEntry *entry)
{
    pthread_mutex_lock(&debugger_lock);
    *(entry->previous ? &entry->previous->next : &__jit_debug_descriptor.first) = entry->next;
    if (entry->next)
        entry->next->previous = entry->previous;
    notify_and_unlock(DEBUGGER_UNREGISTERS, entry);
}

void profiler_announce(const Image *image, Arena *scratch)
{
    const ElfView *elf = &image->elf;
    Buffer lines = {.arena = scratch};
    for (uint32_t i = 1; i < elf->symbol_count; i++) {
        const Elf64_Sym *symbol = &elf->symbols[i];
        const uint8_t *section = image_section(image, elf_section_of(elf, i));
        if (ELF64_ST_TYPE(symbol->st_info) != STT_FUNC || !section || !symbol->st_size)
            continue;
        buffer_format(&lines, "%llx %llx ", (unsigned long long)(uintptr_t)section + symbol->st_value,
                      (unsigned long long)symbol->st_size);
        for (const char *letter = elf_symbol_name(elf, i); *letter; letter++)
            buffer_byte(&lines, (uint8_t)*letter < ' ' ? '?' : (uint8_t)*letter);
        buffer_byte(&lines, '\n');
    }
    const char *path = arena_format(scratch, "/tmp/perf-%ld.map", (long)getpid());
    /* One write, so that the lines of two threads do not mix. */
    int file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC, 0600);
    bool is_written = file >= 0 && (!lines.size || write(file, lines.bytes, lines.size) == (ssize_t)lines.size);
    int error = errno;
    if (file >= 0)
        close(file);
    if (!is_written)
        fail_at(0, "cannot write '%s': %s", path, strerror(error));
}
