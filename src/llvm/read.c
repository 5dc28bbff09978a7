/* llvm/read.c: chooses the reader, and owns what it needs. */
#include "llvm/read.h"

#include "llvm/bitcode/read_bitcode.h"
#include "llvm/import/assembly.h"
#include "llvm/import/debug.h"
#include "llvm/import/directx.h"
#include "llvm/import/link.h"
#include "llvm/import/requests.h"
#include "llvm/text/read_text.h"

typedef struct ReadJob {
    Importer *importer;
    const uint8_t *bytes;
    size_t size;
} ReadJob;

bool llvm_is_bitcode(const uint8_t *bytes, size_t size)
{
    return has_bitcode_magic(bytes, size);
}

/* The module flag may come after the globals. */
static void mark_preemptible(const Module *module, Global *const *globals, uint32_t count)
{
    for (uint32_t i = 0; module->has_semantic_interposition && i < count; i++)
        globals[i]->is_preemptible = !globals[i]->is_dso_local;
}

Importer *llvm_begin_import(Module *module, const ReadOptions *options, Arena *arena)
{
    Importer *importer = NEW(arena, Importer);
    importer->module = module;
    importer->options = options;
    importer->arena = arena;
    add_metadata(importer, (Metadata){0});
    VECTOR_RESERVE(arena, importer->stack, 1);
    return importer;
}

void llvm_end_import(Importer *importer)
{
    const LinkOptions *link = importer->options->link;
    const Module *module = importer->module;
    finish_requests(importer);
    import_debug_globals(importer);
    if (link)
        link_finish(importer);
    if (imports_for_directx(importer))
        finish_shader_notes(importer);
    if (link && link->history->has_marked_preemptible)
        mark_preemptible(module, link->history->linked.items, link->history->linked.count);
    else
        mark_preemptible(module, module->globals.items, module->globals.count);
    if (link)
        link->history->has_marked_preemptible = module->has_semantic_interposition;
}

static void run_reader(void *argument)
{
    const ReadJob *job = argument;
    if (job->size >= INT32_MAX)
        fail_at(0, "input of 2 GiB or more is not supported");
    if (has_bitcode_magic(job->bytes, job->size))
        read_bitcode(job->importer, job->bytes, job->size);
    else
        read_text(job->importer, (const char *)job->bytes, job->size);
    drop_labels_of_assembly(job->importer);
    llvm_end_import(job->importer);
}

void llvm_read(Module *module, const uint8_t *bytes, size_t size, const ReadOptions *options, Arena *scratch)
{
    Importer *importer = llvm_begin_import(module, options, scratch);
    const char *source_name = module->source_name, *assembly = module->assembly;
    module->assembly = NULL;
    Failure failure;
    bool succeeded = run_trapped(run_reader, &(ReadJob){importer, bytes, size}, &failure);
    arena_free(&importer->temporary);
    if (!succeeded)
        fail_with(&failure);
    if (options->link) {
        module->source_name = source_name;
        join_assembly(importer, assembly);
    }
}
