/* jit/jit.c: adds code and names to a JIT, and takes them out again. */
#include "jit/code.h"
#include "jit/thread_destructors.h"

#include <stdlib.h>

void code_append(Jit *jit, Code *code)
{
    code->previous = jit->last;
    code->next = NULL;
    *(jit->last ? &jit->last->next : &jit->first) = code;
    jit->last = code;
}

void code_unlink(Jit *jit, const Code *code)
{
    *(code->previous ? &code->previous->next : &jit->first) = code->next;
    *(code->next ? &code->next->previous : &jit->last) = code->previous;
}

static void require_room_for(Jit *jit, const char *name)
{
    const Definition *present = names_find(&jit->names, name);
    if (present && !present->yields)
        fail_at(0, "'%s' is already defined, by %s", name,
                present->code ? elf_source_name(&present->code->image.elf) : "the host");
}

void jit_define(Jit *jit, const char *name, void *address)
{
    Definition *definition = names_find(&jit->names, name);
    if (!definition || definition->code) {
        require_room_for(jit, name);
        definition = NEW(&jit->arena, Definition);
        definition->name = arena_string(&jit->arena, name, strlen(name));
        definition->place = &definition->hosts_address;
        names_add(&jit->names, definition);
    }
    definition->hosts_address = (uintptr_t)address;
}

typedef struct Addition {
    Jit *jit;
    Code *code;
    const void *object;
    size_t size;
} Addition;

static bool is_exported(const Elf64_Sym *symbol)
{
    return symbol->st_shndx != SHN_UNDEF && ELF64_ST_BIND(symbol->st_info) != STB_LOCAL;
}

static void load(void *argument)
{
    const Addition *addition = argument;
    Code *code = addition->code;
    code->image.elf = elf_view(arena_copy(&code->arena, addition->object, addition->size), addition->size);
    const ElfView *elf = &code->image.elf;
    uint32_t count = 0;
    for (uint32_t i = 1; i < elf->symbol_count; i++) {
        count += is_exported(&elf->symbols[i]);
        if (is_exported(&elf->symbols[i]) && !symbol_yields(&elf->symbols[i]))
            require_room_for(addition->jit, elf_symbol_name(elf, i));
    }
    code->definitions = NEW_ARRAY(&code->arena, Definition, count);
    code->image.allocator = addition->jit->allocator;
    image_lay_out(&code->image, &code->arena);
}

static void free_code(Code *code)
{
    if (code->is_linked && code->has_thread_destructors)
        thread_destructors_forget(code->image.handle);
    thread_storage_destroy(code->thread_storage);
    image_unmap(&code->image);
    arena_free(&code->arena);
    free(code);
}

Code *jit_add(Jit *jit, const void *object, size_t size)
{
    Code *code = calloc(1, sizeof *code);
    if (!code)
        fail_out_of_memory();
    Failure failure;
    if (!run_trapped(load, &(Addition){jit, code, object, size}, &failure)) {
        free_code(code);
        fail_with(&failure);
    }
    const ElfView *elf = &code->image.elf;
    for (uint32_t i = 1; i < elf->symbol_count; i++) {
        if (!is_exported(&elf->symbols[i]))
            continue;
        Definition *definition = &code->definitions[code->definition_count++];
        *definition = (Definition){.name = elf_symbol_name(elf, i),
                                   .code = code,
                                   .owner = code,
                                   .symbol = i,
                                   .yields = symbol_yields(&elf->symbols[i]),
                                   .place = &code->image.links[i].own};
        names_add(&jit->names, definition);
    }
    code_append(jit, code);
    return code;
}

/* Removal. */

static void finish(Jit *jit, Code *code)
{
    code->has_finished = true;
    jit->running_structors++;
    if (code->has_thread_destructors)
        thread_destructors_run(code->image.handle);
    if (code->may_defer)
        structors_finish(&code->image);
    jit->running_structors--;
}

/* The destructors of all run before any is unmapped, since they may call each other. */
static void end_list(Jit *jit, Code *list)
{
    for (Code *code = list; code; code = code->next_to_do) {
        code_unlink(jit, code);
        for (uint32_t i = 0; code->is_linked && i < code->needs.count; i++)
            code->needs.items[i]->users--;
    }
    for (Code *code = list; code; code = code->next_to_do) {
        if (code->is_linked && !code->has_finished)
            finish(jit, code);
    }
    for (Code *code = list, *next; code; code = next) {
        next = code->next_to_do;
        if (code->frames)
            jit->deregister_frames(code->frames);
        if (code->debugger_entry.object)
            debugger_withdraw(&code->debugger_entry);
        free_code(code);
    }
}

/* Lists the removed code that `start` reaches and only removed code needs. Each one's cursor counts its users there. */
static void list_candidates(const Jit *jit, Code *start)
{
    start->visit = jit->visit;
    start->cursor = 0;
    start->next_to_do = NULL;
    for (Code *code = start, *last = start; code; code = code->next_to_do) {
        for (uint32_t i = 0; code->is_linked && i < code->needs.count; i++) {
            Code *need = code->needs.items[i];
            if (!need->is_removed || need->remaining_users)
                continue;
            if (need->visit != jit->visit) {
                need->visit = jit->visit;
                need->cursor = 0;
                need->next_to_do = NULL;
                last = last->next_to_do = need;
            }
            need->cursor++;
        }
    }
}

/* Takes this candidate, and those that it reaches, off the visit. */
static void spare(const Jit *jit, Code *start)
{
    start->visit = 0;
    start->parent = NULL;
    for (Code *stack = start; stack;) {
        const Code *code = stack;
        stack = code->parent;
        for (uint32_t i = 0; i < code->needs.count; i++) {
            Code *need = code->needs.items[i];
            if (need->visit == jit->visit) {
                need->visit = 0;
                need->parent = stack;
                stack = need;
            }
        }
    }
}

/* Leaves on the visit what may go. Counts alone would keep code that refers to itself in a cycle. Returns false if it
 * has to be repeated. */
static bool find_unneeded(Jit *jit, Code *start)
{
    jit->visit++;
    list_candidates(jit, start);
    for (Code *code = start; code; code = code->next_to_do) {
        if (code->visit == jit->visit && code->users > code->cursor)
            spare(jit, code);
    }
    bool is_settled = true;
    for (Code *code = start; code; code = code->next_to_do)
        is_settled &= code->visit != jit->visit || !statics_keep(jit, code);
    return is_settled;
}

static void collect_from(Jit *jit, Code *start)
{
    while (!find_unneeded(jit, start))
        continue;
    if (start->visit != jit->visit)
        return;
    uint32_t count = 0;
    for (const Code *code = start; code; code = code->next_to_do)
        count += code->visit == jit->visit;
    Code *list = NULL, **end = &list;
    for (Code *code = count == 1 ? start : jit->last; count; code = code->previous) {
        if (code->visit == jit->visit) {
            *end = code;
            end = &code->next_to_do;
            count--;
        }
    }
    *end = NULL;
    end_list(jit, list);
}

void settle_removals(Jit *jit)
{
    while (jit->to_remove && !jit->running_structors) {
        Code *code = jit->to_remove;
        jit->to_remove = code->next_to_remove;
        code->is_removed = true;
        for (uint32_t i = 0; code->is_linked && i < code->needs.count; i++)
            code->needs.items[i]->remaining_users--;
        if (!code->remaining_users)
            collect_from(jit, code);
    }
}

void jit_remove(Jit *jit, Code *code)
{
    code->has_lost_names = true;
    for (uint32_t i = 0; i < code->definition_count; i++)
        names_remove(&jit->names, &code->definitions[i]);
    code->next_to_remove = jit->to_remove;
    jit->to_remove = code;
    settle_removals(jit);
}

void jit_release(Jit *jit)
{
    for (bool may_have_more = true; may_have_more;) { /* A destructor may link more code. */
        may_have_more = false;
        for (Code *code = jit->last; code; code = code->previous) {
            if (code->is_linked && !code->has_finished) {
                finish(jit, code);
                may_have_more = true;
            }
        }
    }
    for (Code *code = jit->last; code; code = code->previous)
        code->next_to_do = code->previous;
    end_list(jit, jit->last);
    names_free(&jit->names);
    arena_free(&jit->arena);
}
