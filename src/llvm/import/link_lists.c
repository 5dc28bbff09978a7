/* llvm/import/link_lists.c: what linking joins end to end: llvm.global_ctors and its kin, and the module's assembly.
 * Both grow in place, so that many modules cost no more each than a few. */
#include "llvm/import/link.h"

/* Backs the initializer of a list. */
typedef struct ListContents {
    Buffer bytes;
    VECTOR(DataReference) references;
    bool is_all_zero;
} ListContents;

static bool is_list(const Global *global)
{
    return global->linkage == LINKAGE_APPENDING && global->initializer && type_kind(global->value_type) == KIND_ARRAY;
}

/* A constructor or destructor may name the global that it serves, and then goes when that definition does. */
static bool serves_loser(const Importer *importer, const Global *list, const DataReference *last, uint64_t start)
{
    Type element = type_member(importer->module, list->value_type, 0);
    return (strcmp(list->name, "llvm.global_ctors") == 0 || strcmp(list->name, "llvm.global_dtors") == 0) &&
           type_kind(element) == KIND_STRUCT && type_aggregate(importer->module, element)->count == 3 &&
           last->offset - start == type_member_offset(importer->module, element, 2) &&
           int_map_get(&importer->losers, last->target->index);
}

/* Returns how many elements of `from` it has added. */
static uint64_t append_elements(Importer *importer, const Global *list, ListContents *contents, const Global *from,
                                bool is_new)
{
    Module *module = importer->module;
    const Initializer *added = from->initializer;
    uint64_t stride = layout_size(module, type_member(module, from->value_type, 0));
    uint64_t count = type_aggregate(module, from->value_type)->count;
    if (added->size > INT32_MAX)
        fail_at(from->position, "'@%s' is too long to link", list->name);
    contents->is_all_zero &= !added->bytes;
    for (uint64_t start = 0, next = 0; start < added->size; start += stride) {
        uint64_t first = next;
        while (next < added->reference_count && added->references[next].offset < start + stride)
            next++;
        if (is_new && next > first && serves_loser(importer, list, &added->references[next - 1], start)) {
            count--;
            continue;
        }
        for (; first < next; first++) {
            VECTOR_PUSH(&module->arena, contents->references, added->references[first]);
            VECTOR_LAST(contents->references).offset += contents->bytes.size - start;
        }
        if (added->bytes)
            buffer_append(&contents->bytes, added->bytes + start, stride);
        else
            buffer_fill(&contents->bytes, 0, stride);
    }
    return count;
}

void join_lists(Importer *importer, const Symbol *symbol)
{
    Module *module = importer->module;
    Text name = symbol_name(symbol);
    Global *list = module_find_global(module, name.bytes, name.length), *added = symbol->global;
    if (!list || (list == added && !is_list(list)))
        return;
    Type element = is_list(list) ? type_member(module, list->value_type, 0) : TYPE_VOID;
    if (!is_list(added) || element != type_member(module, added->value_type, 0))
        fail_at(added->position, "'@%s' has another type in the module that this is linked into", list->name);
    StringMapEntry *entry =
        string_map_slot(&module->arena, &importer->options->link->history->lists, list->name, name.length);
    ListContents *contents = entry->pointer;
    if (!contents) {
        contents = entry->pointer = NEW(&module->arena, ListContents);
        *contents = (ListContents){.bytes.arena = &module->arena, .is_all_zero = true};
        if (list != added)
            append_elements(importer, list, contents, list, false);
    }
    uint64_t count = list == added ? 0 : type_aggregate(module, list->value_type)->count;
    list->value_type = type_array(module, element, count + append_elements(importer, list, contents, added, true));
    *list->initializer = (Initializer){contents->bytes.size, contents->is_all_zero ? NULL : contents->bytes.bytes,
                                       contents->references.items, contents->references.count};
    if (list != added) {
        added->initializer = NULL;
        added->is_removed = true;
    }
}

void join_assembly(Importer *importer, const char *earlier)
{
    Module *module = importer->module;
    Buffer *joined = &importer->options->link->history->assembly;
    if (!earlier || !module->assembly) {
        module->assembly = earlier ? earlier : module->assembly;
        return;
    }
    if (earlier != (const char *)joined->bytes) {
        *joined = (Buffer){.arena = &module->arena};
        buffer_text(joined, earlier);
    }
    buffer_text(joined, module->assembly);
    *buffer_reserve(joined, 1) = 0;
    module->assembly = (const char *)joined->bytes;
}
