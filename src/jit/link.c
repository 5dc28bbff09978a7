/* jit/link.c: links the code that a lookup reaches, all or nothing, and starts it. */
#include "jit/code.h"
#include "jit/process.h"
#include "jit/thread_destructors.h"

/* The code to link, each after what it needs unless they form a cycle. */
typedef struct Batch {
    Jit *jit;
    uint64_t visit;
    Code *first, **end;
} Batch;

static void *import_thread_variable(Code *code, const char *name)
{
    if (!process_or_runtime_symbol(name))
        return NULL;
    return arena_copy(&code->arena, &(ThreadVariable){.contents = name}, sizeof(ThreadVariable));
}

static uint64_t import_symbol(Code *code, const char *name, bool is_weak)
{
    if (!strcmp(name, THREAD_ADDRESS_FUNCTION))
        return (uintptr_t)thread_variable_address;
    if (!code->image.allocator.allocate && thread_destructors_replace(name)) {
        code->has_thread_destructors = true;
        return (uintptr_t)thread_destructors_add;
    }
    bool is_thread_local = !strncmp(name, THREAD_VARIABLE_PREFIX, strlen(THREAD_VARIABLE_PREFIX));
    name += is_thread_local ? strlen(THREAD_VARIABLE_PREFIX) : 0;
    void *address = is_thread_local ? import_thread_variable(code, name)
                    : is_weak       ? process_symbol(name)
                                    : process_or_runtime_symbol(name);
    if (!address && (!is_weak || is_thread_local))
        fail_at(0, "%s refers to %s'%s', which neither the JIT nor this process defines",
                elf_source_name(&code->image.elf), is_thread_local ? "the thread-local " : "", name);
    return (uintptr_t)address;
}

static const uint64_t *use_definition(const Jit *jit, Code *code, const Definition *definition)
{
    Code *owner = definition->owner;
    if (owner && owner != code && owner->noted != jit->visit) {
        VECTOR_PUSH(&code->arena, code->needs, owner);
        owner->noted = jit->visit;
    }
    return definition->place;
}

/* A static linker would choose the largest, but the one that counts here may be in use. */
static void require_room_in(const Definition *definition, const ElfView *elf, const Elf64_Sym *common)
{
    const ElfView *other = definition->code ? &definition->code->image.elf : NULL;
    if (other && other->symbols[definition->symbol].st_size < common->st_size)
        fail_at(0, "the common variable '%s' has %llu bytes in %s, but fewer in %s", definition->name,
                (unsigned long long)common->st_size, elf_source_name(elf), elf_source_name(other));
}

/* Gives each symbol its address, and finds the code that has them. */
static void resolve(Jit *jit, Code *code)
{
    const ElfView *elf = &code->image.elf;
    jit->visit++;
    code->needs.count = 0;
    for (uint32_t i = 1; i < elf->symbol_count; i++) {
        const Elf64_Sym *symbol = &elf->symbols[i];
        Link *link = &code->image.links[i];
        bool is_defined = symbol->st_shndx != SHN_UNDEF;
        if (is_defined ? !symbol_yields(symbol) : !link->is_referenced)
            continue;
        const char *name = elf_symbol_name(elf, i);
        const Definition *definition = names_find(&jit->names, name);
        if (definition && symbol->st_shndx == SHN_COMMON)
            require_room_in(definition, elf, symbol);
        link->source = definition ? use_definition(jit, code, definition) : NULL;
        if (definition || is_defined)
            continue;
        if (strcmp(name, "__dso_handle") != 0) {
            link->own = import_symbol(code, name, symbol_yields(symbol));
        } else {
            link->source = &code->image.handle;
            code->may_defer = true;
        }
    }
}

static Code *enter(Batch *batch, Code *code, Code *parent)
{
    if (code->has_started || code->visit == batch->visit)
        return parent;
    code->visit = batch->visit;
    code->parent = parent;
    code->cursor = 0;
    if (!code->is_linked) /* Otherwise a constructor is looking up what comes later in its own batch. */
        resolve(batch->jit, code);
    return code;
}

static void gather(Batch *batch, Code *root)
{
    for (Code *code = enter(batch, root, NULL); code;) {
        if (code->cursor < code->needs.count) {
            code = enter(batch, code->needs.items[code->cursor++], code);
            continue;
        }
        VECTOR_PUSH(&batch->jit->arena, batch->jit->to_start, code);
        if (!code->is_linked) {
            code->next_to_do = NULL;
            *batch->end = code;
            batch->end = &code->next_to_do;
        }
        code = code->parent;
    }
}

static void prepare_to_run(const Jit *jit, Code *code)
{
    code->constructors = structors_list(&code->image, SHT_INIT_ARRAY, &code->arena);
    code->destructors = structors_list(&code->image, SHT_FINI_ARRAY, &code->arena);
    image_protect_code(&code->image);
    if (jit->tells_profiler)
        profiler_announce(&code->image, &code->arena);
}

/* A host that has an unwinder of its own, linked statically, defines these. */
static FrameFunction *unwinder_function(Jit *jit, const char *name)
{
    const Definition *definition = names_find(&jit->names, name);
    return (FrameFunction *)(definition && !definition->code ? *definition->place
                                                             : (uintptr_t)process_or_runtime_symbol(name));
}

static void register_frames(Jit *jit, Code *code)
{
    uint32_t section = 1;
    while (section < code->image.elf.section_count && !image_is_unwind_table(&code->image, section))
        section++;
    if (section == code->image.elf.section_count)
        return;
    if (!jit->register_frames || !jit->deregister_frames) {
        jit->register_frames = unwinder_function(jit, "__register_frame");
        jit->deregister_frames = unwinder_function(jit, "__deregister_frame");
    }
    code->frames = jit->register_frames && jit->deregister_frames ? image_section(&code->image, section) : NULL;
    if (code->frames) /* With no unwinder, nothing throws. */
        jit->register_frames(code->frames);
}

/* Returns false if memory ran out for its destructors. */
static bool commit(Jit *jit, Code *code)
{
    code->is_linked = true;
    code_unlink(jit, code);
    code_append(jit, code);
    for (uint32_t i = 0; i < code->needs.count; i++) {
        code->needs.items[i]->users++;
        code->needs.items[i]->remaining_users++;
    }
    for (Definition *definition = code->definitions; definition < code->definitions + code->definition_count;
         definition++) {
        if (definition->yields) {
            definition->place = &code->image.links[definition->symbol].address;
            definition->owner = names_find(&jit->names, definition->name)->owner;
            names_note_use(&jit->names, definition);
        }
    }
    if (!code->image.mapping)
        return true;
    register_frames(jit, code);
    debugger_announce(&code->image, &code->debugger_entry);
    statics_note(code);
    code->may_defer |= code->destructors.count != 0;
    return structors_defer(&code->image, code->destructors);
}

/* Returns as commit does. */
static bool link_batch(const Batch *batch)
{
    for (Code *code = batch->first; code; code = code->next_to_do) {
        image_place(&code->image);
        if (!code->thread_storage)
            code->thread_storage = thread_storage_create(&code->image, &code->arena);
    }
    for (Code *code = batch->first; code; code = code->next_to_do)
        image_relocate(&code->image);
    for (Code *code = batch->first; code; code = code->next_to_do) {
        if (code->image.mapping)
            prepare_to_run(batch->jit, code);
    }
    for (Code *code = batch->first; code; code = code->next_to_do) {
        if (code->image.mapping)
            image_protect_constants(&code->image);
    }
    bool is_complete = true;
    for (Code *code = batch->first; code; code = code->next_to_do)
        is_complete &= commit(batch->jit, code);
    return is_complete;
}

static void run_constructors(Jit *jit, uint32_t first)
{
    jit->running_structors++;
    for (uint32_t place = first, end = jit->to_start.count; place < end; place++) {
        Code *code = jit->to_start.items[place];
        if (code->has_started)
            continue;
        code->has_started = true;
        for (uint32_t i = 0; i < code->constructors.count; i++)
            ((void (*)(void))code->constructors.items[i])();
    }
    jit->running_structors--;
    jit->to_start.count = first;
}

void *jit_lookup(Jit *jit, const char *name)
{
    Batch batch = {jit, ++jit->visit, NULL, &batch.first};
    uint32_t first_to_start = jit->to_start.count = jit->running_structors ? jit->to_start.count : 0;
    const Definition *definition = name ? names_find(&jit->names, name) : NULL;
    if (name && !definition)
        fail_at(0, "nothing in the JIT defines '%s'", name);
    if (definition && definition->code)
        gather(&batch, definition->code);
    for (Code *code = name ? NULL : jit->first; code; code = code->next) {
        if (!code->has_lost_names)
            gather(&batch, code);
    }
    bool is_complete = link_batch(&batch);
    void *address = definition ? (void *)(uintptr_t)*definition->place : NULL;
    run_constructors(jit, first_to_start);
    settle_removals(jit);
    if (!is_complete)
        fail_out_of_memory();
    return address;
}
