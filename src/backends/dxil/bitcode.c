/* backends/dxil/bitcode.c: the module's block of LLVM 3.7 bitcode: its globals, and the order of all the rest. */
#include "backends/dxil/writer.h"

enum {
    BLOCK_MODULE = 8,
    BLOCK_ATTRIBUTE_LISTS,
    BLOCK_ATTRIBUTE_GROUPS,
    BLOCK_CONSTANTS,
    BLOCK_FUNCTION,
    BLOCK_SYMBOLS = 14,
    BLOCK_METADATA,
    BLOCK_ATTACHMENTS,
    BLOCK_TYPES,
};

enum { MODULE_VERSION = 1, MODULE_TRIPLE, MODULE_LAYOUT, MODULE_VARIABLE = 7, MODULE_FUNCTION };
enum { TYPE_COUNT = 1, SYMBOL = 1, ATTRIBUTE_LIST = 2, ATTRIBUTE_GROUP = 3, ATTACHMENT_KIND = 6 };
enum { EXTERNAL = 0, INTERNAL = 3, HAS_VALUE_TYPE = 2 };
enum { PLAIN_ATTRIBUTE = 0, TEXT_ATTRIBUTE = 4 };
enum { NODUPLICATE = 12, NOUNWIND = 18, READNONE = 20, READONLY = 21 };

/* Each list holds the one group of its number. */
typedef enum AttributeList { NO_LIST, LIST_WRITES, LIST_PURE, LIST_READS, LIST_BARRIER, LIST_DENORMALS } AttributeList;

typedef struct Symbol {
    const Global *global;
    AttributeList attributes;
} Symbol;

typedef VECTOR(Symbol) Symbols;

static AttributeList attributes_of(ShaderOp op)
{
    switch (shader_op_infos[op].effects) {
    case SHADER_EFFECTS_PURE:
    case SHADER_EFFECTS_QUAD: return LIST_PURE;
    case SHADER_EFFECTS_READS:
    case SHADER_EFFECTS_READS_QUAD: return LIST_READS;
    case SHADER_EFFECTS_BARRIER: return LIST_BARRIER;
    default: return LIST_WRITES;
    }
}

static void add_symbol(Writer *self, Symbols *symbols, const Global *global, AttributeList attributes)
{
    uint32_t *id = &self->global_ids[global->index];
    if (*id < symbols->count && symbols->items[*id].global == global)
        return;
    *id = self->value_count++;
    VECTOR_PUSH(self->scratch, *symbols, (Symbol){global, attributes});
}

/* Only those that are used, since the validator allows no others. */
static Symbols list_symbols(Writer *self)
{
    const Func *fn = self->fn;
    Symbols symbols = {0};
    self->global_ids = NEW_ARRAY(self->scratch, uint32_t, self->module->globals.count);
    self->function_types = NEW_ARRAY(self->scratch, uint32_t, self->module->globals.count);
    for (Value v = 1; v < fn->inst_count; v++) {
        if (func_op(fn, v) == OP_GLOBAL && fn->insts[v].global->kind == GLOBAL_VARIABLE)
            add_symbol(self, &symbols, fn->insts[v].global, NO_LIST);
    }
    add_symbol(self, &symbols, fn->global, self->shader->denormals == DENORMALS_ANY ? NO_LIST : LIST_DENORMALS);
    for (Value v = 1; v < fn->inst_count; v++) {
        if (func_op(fn, v) == OP_CALL)
            add_symbol(self, &symbols, func_callee(fn, v), attributes_of(shader_op_of(fn, v)));
    }
    return symbols;
}

static void write_symbol(Writer *self, BitstreamWriter *out, Symbol symbol)
{
    const Global *global = symbol.global;
    if (global->kind == GLOBAL_FUNCTION) {
        uint64_t operands[15] = {dxil_function_type(self, global->signature), CONVENTION_C, !global->body, EXTERNAL,
                                 symbol.attributes};
        self->function_types[global->index] = (uint32_t)operands[0];
        dxil_pointer_type(self, (uint32_t)operands[0], 0);
        bitstream_record(out, MODULE_FUNCTION, operands, COUNT_OF(operands));
        return;
    }
    uint32_t type = dxil_type(self, global->value_type), space = global->address_space;
    dxil_pointer_type(self, type, space);
    bool is_defined = global->initializer && space != SHARED_ADDRESS_SPACE;
    uint32_t initializer = is_defined ? 1 + dxil_initializer(self, global) : 0;
    RECORD(out, MODULE_VARIABLE, type, space << 2 | HAS_VALUE_TYPE | global->is_constant, initializer,
           is_defined ? INTERNAL : EXTERNAL, 1 + log2_floor(global->alignment), 0);
}

static void write_denormal_group(BitstreamWriter *out, DenormalMode mode)
{
    const char *key = "fp32-denorm-mode", *value = mode == DENORMALS_FLUSHED ? "ftz" : "preserve";
    bitstream_begin_record(out, ATTRIBUTE_GROUP, 5 + strlen(key) + strlen(value));
    bitstream_operand(out, LIST_DENORMALS);
    bitstream_operand(out, UINT32_MAX);
    bitstream_operand(out, TEXT_ATTRIBUTE);
    bitstream_characters(out, key);
    bitstream_operand(out, 0);
    bitstream_characters(out, value);
    bitstream_operand(out, 0);
}

static void write_attributes(BitstreamWriter *out, DenormalMode denormals)
{
    static const uint8_t second[] = {[LIST_PURE] = READNONE, [LIST_READS] = READONLY, [LIST_BARRIER] = NODUPLICATE};
    size_t start = bitstream_begin_block(out, BLOCK_ATTRIBUTE_GROUPS, false);
    for (AttributeList list = LIST_WRITES; list <= LIST_BARRIER; list++) {
        uint64_t operands[] = {list, UINT32_MAX, PLAIN_ATTRIBUTE, NOUNWIND, PLAIN_ATTRIBUTE, second[list]};
        bitstream_record(out, ATTRIBUTE_GROUP, operands, second[list] ? 6 : 4);
    }
    if (denormals != DENORMALS_ANY)
        write_denormal_group(out, denormals);
    bitstream_end_block(out, start);
    start = bitstream_begin_block(out, BLOCK_ATTRIBUTE_LISTS, false);
    for (AttributeList list = LIST_WRITES; list <= (denormals == DENORMALS_ANY ? LIST_BARRIER : LIST_DENORMALS); list++)
        RECORD(out, ATTRIBUTE_LIST, list);
    bitstream_end_block(out, start);
}

static void write_names(BitstreamWriter *out, Symbols symbols)
{
    size_t start = bitstream_begin_block(out, BLOCK_METADATA, false);
    bitstream_named_record(out, ATTACHMENT_KIND, ATTACHMENT_PRECISE, "dx.precise");
    bitstream_named_record(out, ATTACHMENT_KIND, ATTACHMENT_LOOP, "llvm.loop");
    bitstream_end_block(out, start);
    start = bitstream_begin_block(out, BLOCK_SYMBOLS, false);
    for (uint32_t i = 0; i < symbols.count; i++)
        bitstream_named_record(out, SYMBOL, i, symbols.items[i].global->name);
    bitstream_end_block(out, start);
}

static void join_streams(const Writer *self, BitstreamWriter *out, const BitstreamWriter *globals, Symbols symbols)
{
    bitstream_bits(out, 0xdec04342, 32);
    size_t module = bitstream_begin_block(out, BLOCK_MODULE, true);
    RECORD(out, MODULE_VERSION, 1);
    write_attributes(out, self->shader->denormals);
    size_t start = bitstream_begin_block(out, BLOCK_TYPES, false);
    RECORD(out, TYPE_COUNT, self->type_count);
    bitstream_append(out, &self->types);
    bitstream_end_block(out, start);
    bitstream_text_record(out, MODULE_TRIPLE, "dxil-ms-dx");
    bitstream_text_record(out, MODULE_LAYOUT,
                          self->shader->has_native_16_bit_types ? DXIL_NATIVE_LAYOUT : DXIL_MINIMUM_PRECISION_LAYOUT);
    bitstream_append(out, globals);
    bitstream_append_block(out, BLOCK_CONSTANTS, &self->constants);
    bitstream_append_block(out, BLOCK_METADATA, &self->metadata);
    write_names(out, symbols);
    start = bitstream_begin_block(out, BLOCK_FUNCTION, false);
    bitstream_append(out, &self->instructions);
    if (self->attachments.words.size || self->attachments.pending_count)
        bitstream_append_block(out, BLOCK_ATTACHMENTS, &self->attachments);
    bitstream_end_block(out, start);
    bitstream_end_block(out, module);
}

Buffer dxil_write_bitcode(Func *fn, uint64_t flags, Arena *scratch)
{
    const BitstreamWriter empty = {.words.arena = scratch};
    Writer self = {.fn = fn, .module = fn->module, .shader = fn->module->shader, .scratch = scratch};
    self.types = self.constants = self.metadata = self.instructions = self.attachments = empty;
    BitstreamWriter globals = empty, out = empty;
    Symbols symbols = list_symbols(&self);
    for (uint32_t i = 0; i < symbols.count; i++)
        write_symbol(&self, &globals, symbols.items[i]);
    dxil_write_metadata(&self, flags);
    dxil_write_instructions(&self);
    join_streams(&self, &out, &globals, symbols);
    return out.words;
}
