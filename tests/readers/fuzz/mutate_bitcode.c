/* readers/fuzz/mutate_bitcode.c: takes bitcode apart, changes a record, and writes it again without abbreviations. */
#include "mutation.h"

#include "base/bits.h"
#include "llvm/bitcode/bitstream.h"
#include "llvm/bitcode/bitstream_writer.h"

enum { MAGIC = 0xdec04342, DEEPEST_BLOCK = 8, STREAM_PADDING = 8 };

typedef struct Item {
    EntryKind kind;
    uint32_t block; /* That it opens, or is in. */
    Record record;
} Item;

typedef struct Listing {
    Mutator *mutator;
    Bitstream stream;
    VECTOR(Item) items;
} Listing;

static void list_block(Listing *listing, BlockExtent extent, unsigned depth)
{
    Arena *arena = &listing->mutator->arena;
    if (depth == DEEPEST_BLOCK)
        fail_corrupt("too deep to list");
    if (extent.id == BLOCK_INFO_ID) {
        read_block_info(&listing->stream, extent);
        return;
    }
    VECTOR_PUSH(arena, listing->items, (Item){.kind = ENTRY_BLOCK_FOUND, .block = extent.id});
    BlockCursor cursor = open_block(&listing->stream, extent, arena);
    for (EntryKind kind; (kind = next_entry(&cursor)) != ENTRY_END;) {
        if (kind == ENTRY_BLOCK_FOUND) {
            list_block(listing, cursor.inner, depth + 1);
            continue;
        }
        Record record = listing->stream.record;
        record.fields = arena_grow(arena, record.fields, 8 * (size_t)record.count, 8 * ((size_t)record.count + 1));
        VECTOR_PUSH(arena, listing->items, (Item){kind, extent.id, record});
    }
    VECTOR_PUSH(arena, listing->items, (Item){.kind = ENTRY_END});
}

static void list_stream(void *argument)
{
    Listing *listing = argument;
    for (BlockCursor cursor = bitstream_open(&listing->stream); next_outer_block(&cursor);)
        list_block(listing, cursor.inner, 0);
}

static Span write_listing(const Listing *listing)
{
    BitstreamWriter stream = {.words.arena = &listing->mutator->arena, .has_shapes = true};
    size_t starts[DEEPEST_BLOCK] = {0};
    unsigned depth = 0;
    bitstream_bits(&stream, MAGIC, 32);
    for (const Item *item = listing->items.items; item < listing->items.items + listing->items.count; item++) {
        const Record *record = &item->record;
        if (item->kind == ENTRY_BLOCK_FOUND) {
            starts[depth] = bitstream_begin_block(&stream, item->block, !depth);
            depth++;
        } else if (item->kind == ENTRY_END) {
            bitstream_end_block(&stream, starts[--depth]);
        } else if (record->blob && record->count <= 5) { /* A block has one blob, so its abbreviation is the first. */
            const Shape shapes[2] = {{(uint8_t)record->code, (uint8_t)record->count, {6, 6, 6, 6, 6}, ENDS_IN_BLOB}};
            bitstream_define_shapes(&stream, shapes);
            bitstream_entry(
                &stream, shapes,
                &(Entry){record->code, record->count, record->fields, (const char *)record->blob, record->blob_size});
        } else {
            bitstream_record(&stream, record->code, record->fields, record->count);
        }
    }
    return span_of(&stream.words);
}

static bool are_alike(const Item *first, const Item *second)
{
    return first->kind == second->kind && first->block == second->block && first->record.code == second->record.code;
}

/* A kind of record that comes in runs, as names do, gets no more attention than one that stands alone. */
static Item *choose_record(Listing *listing, const Item *like)
{
    Item *chosen = NULL;
    uint32_t seen = 0;
    for (Item *item = listing->items.items + 1; item < listing->items.items + listing->items.count; item++) {
        if (item->kind == ENTRY_RECORD && (like ? are_alike(item, like) : !are_alike(item, item - 1)) &&
            one_in(listing->mutator, ++seen))
            chosen = item;
    }
    return chosen;
}

static uint64_t change_field(Listing *listing, const Item *item, uint32_t index)
{
    Mutator *mutator = listing->mutator;
    uint64_t old = item->record.fields[index];
    switch (random_below(mutator, 8)) {
    case 0: return old + 1;
    case 1: return old - 1;
    case 2: return old ^ (uint64_t)1 << random_below(mutator, one_in(mutator, 2) ? 8 : 64);
    case 3: return ((uint64_t)2 << (8 * random_below(mutator, 8) + 7)) - random_below(mutator, 3);
    case 4: return optional_field(&choose_record(listing, item)->record, index);
    case 5: return random_below(mutator, 4);
    default: return random_below(mutator, MIN(old, 1000) * 2 + 8);
    }
}

static void delete_item(Listing *listing, Item *item)
{
    memmove(item, item + 1, (size_t)(listing->items.items + --listing->items.count - item) * sizeof *item);
}

static void insert_copy(Listing *listing, Item copy, uint32_t place)
{
    VECTOR_PUSH(&listing->mutator->arena, listing->items, copy);
    Item *items = listing->items.items;
    memmove(items + place + 1, items + place, (listing->items.count - 1 - place) * sizeof copy);
    items[place] = copy;
}

static void change_record(Listing *listing, Item *item)
{
    Mutator *mutator = listing->mutator;
    Record *record = &item->record;
    uint32_t choice = random_below(mutator, 20);
    if (record->blob && record->blob_size && choice < 14) {
        uint8_t *blob = arena_copy(&mutator->arena, record->blob, record->blob_size);
        uint32_t place = random_below(mutator, record->blob_size);
        blob[place] = (uint8_t)random_below(mutator, 256);
        record->blob = blob;
    } else if (choice < 14 && record->count) {
        uint32_t index = random_below(mutator, record->count);
        record->fields[index] = change_field(listing, item, index);
    } else if (choice < 15) {
        record->count = random_below(mutator, record->count);
    } else if (choice < 16) {
        record->fields[record->count++] = random_below(mutator, 8);
    } else if (choice < 17) {
        record->code = 1 + random_below(mutator, 66);
    } else if (choice < 18) {
        delete_item(listing, item);
    } else if (choice < 19 && item[1].kind == ENTRY_RECORD) {
        SWAP(item[0], item[1]);
    } else {
        const Item *place = choose_record(listing, one_in(mutator, 2) ? item : NULL);
        insert_copy(listing, *item, (uint32_t)(place - listing->items.items));
    }
}

Span mutate_bitcode(Mutator *mutator, Span bitcode, bool only_shrinks)
{
    uint8_t *padded = memcpy(arena_zeroed(&mutator->arena, bitcode.size + STREAM_PADDING), bitcode.bytes, bitcode.size);
    Listing listing = {mutator, .stream = {.bytes = padded, .size = bitcode.size, .arena = &mutator->arena}};
    Failure failure;
    if (!run_trapped(list_stream, &listing, &failure) || !listing.items.count)
        return bitcode;
    const Item *kind = choose_record(&listing, NULL);
    if (!kind)
        return bitcode;
    if (only_shrinks)
        delete_item(&listing, choose_record(&listing, kind));
    else
        change_record(&listing, choose_record(&listing, kind));
    return write_listing(&listing);
}
