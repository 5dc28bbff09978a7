/* llvm/print_value.c: names, types and constants as text. */
#include "ir/constant.h"
#include "ir/target_types.h"
#include "llvm/printer.h"
#include "llvm/text/scanner.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { LONGEST_LITERAL_STRUCT = 16 };

void print_string(Buffer *out, const void *bytes, size_t length)
{
    buffer_byte(out, '"');
    for (const uint8_t *next = bytes, *end = next + length; next < end; next++) {
        if (*next >= ' ' && *next <= '~' && *next != '"' && *next != '\\') {
            buffer_byte(out, *next);
        } else {
            buffer_byte(out, '\\');
            buffer_byte(out, (unsigned)"0123456789ABCDEF"[*next >> 4]);
            buffer_byte(out, (unsigned)"0123456789ABCDEF"[*next & 15]);
        }
    }
    buffer_byte(out, '"');
}

static const char *after_digits(const char *text)
{
    while (character_is(*text, CHARACTER_DIGIT))
        text++;
    return text;
}

void print_name(Printer *printer, const char *sigil, const char *name)
{
    const char *end = name;
    while (character_is(*end, CHARACTER_NAME) && *end != '$')
        end++;
    print_text(printer, sigil);
    if (!*end && end != name && !character_is(*name, CHARACTER_DIGIT) && *name != '-')
        buffer_append(printer->out, name, (size_t)(end - name));
    else
        print_string(printer->out, name, strlen(name));
}

/* Types. */

/* Nested structs are named, which keeps their text linear and the printer's recursion shallow. */
static bool gets_a_name(const AggregateType *aggregate)
{
    for (uint64_t i = 0; i < aggregate->count; i++) {
        if (type_is_aggregate(aggregate->members[i]))
            return true;
    }
    return aggregate->count > LONGEST_LITERAL_STRUCT;
}

static uint64_t named_type_number(Printer *printer, Type type)
{
    uint64_t *number = int_map_slot(printer->arena, &printer->type_numbers, type);
    if (!*number) {
        VECTOR_PUSH(printer->arena, printer->named_types, type);
        *number = printer->named_types.count;
    }
    return *number;
}

static void print_members(Printer *printer, const AggregateType *aggregate)
{
    print_text(printer, aggregate->is_packed ? "<{" : "{");
    for (uint64_t i = 0; i < aggregate->count; i++) {
        print_text(printer, i ? ", " : " ");
        print_type(printer, aggregate->members[i]);
    }
    print_text(printer, aggregate->count ? " }" : "}");
    print_text(printer, aggregate->is_packed ? ">" : "");
}

static const char *float_type_name(uint32_t width)
{
    return width == 16 ? "half" : width == 32 ? "float" : width == 64 ? "double" : width == 80 ? "x86_fp80" : "fp128";
}

static void print_target_type(Printer *printer, const AggregateType *aggregate)
{
    PRINT_FORMAT(printer, "target(\"%s\"%s", aggregate->name, aggregate->members[0] ? ", " : "");
    if (aggregate->members[0])
        print_type(printer, aggregate->members[0]);
    for (uint64_t i = 1; i < aggregate->count; i++)
        PRINT_FORMAT(printer, ", %u", aggregate->members[i]);
    print_text(printer, ")");
}

static void print_element_type(Printer *printer, Type type)
{
    const AggregateType *aggregate = type_kind(type) >= KIND_STRUCT ? type_aggregate(printer->module, type) : NULL;
    switch (type_kind(type)) {
    case KIND_VOID: print_text(printer, "void"); break;
    case KIND_INT:
        print_text(printer, "i");
        buffer_decimal(printer->out, type_width(type));
        break;
    case KIND_POINTER:
        print_text(printer, "ptr");
        if (type_address_space(type))
            PRINT_FORMAT(printer, " addrspace(%u)", type_address_space(type));
        break;
    case KIND_FLOAT: print_text(printer, float_type_name(type_width(type))); break;
    case KIND_BFLOAT: print_text(printer, "bfloat"); break;
    case KIND_STRUCT:
        if (aggregate->name) {
            named_type_number(printer, type);
            PRINT_FORMAT(printer, "%%%s", aggregate->name);
        } else if (gets_a_name(aggregate)) {
            PRINT_FORMAT(printer, "%%weft.type.%" PRIu64, named_type_number(printer, type));
        } else {
            print_members(printer, aggregate);
        }
        break;
    default:
        if (aggregate->name[0] == '%')
            named_type_number(printer, type);
        if (type_is_target(printer->module, type))
            print_target_type(printer, aggregate);
        else
            print_text(printer, aggregate->name);
    }
}

void print_type(Printer *printer, Type type)
{
    if (type == TYPE_PTR || type == TYPE_I32 || type == TYPE_I64) { /* Most are. */
        buffer_append(printer->out, type == TYPE_PTR ? "ptr" : type == TYPE_I32 ? "i32" : "i64", 3);
        return;
    }
    size_t depth = 0;
    for (; type_kind(type) == KIND_ARRAY; type = type_member(printer->module, type, 0), depth++)
        print_number_between(printer, "[", type_aggregate(printer->module, type)->count, " x ");
    if (type_is_vector(type))
        print_number_between(printer, type_is_scalable(type) ? "<vscale x " : "<", type_lanes(type), " x ");
    print_element_type(printer, type_element(type));
    if (type_is_vector(type))
        print_text(printer, ">");
    while (depth--)
        print_text(printer, "]");
}

void print_type_definitions(Printer *printer)
{
    for (uint32_t i = 0; i < printer->named_types.count; i++) {
        Type type = printer->named_types.items[i];
        print_type(printer, type);
        print_text(printer, " = type ");
        if (type_kind(type) == KIND_HANDLE)
            print_text(printer, "opaque");
        else
            print_members(printer, type_aggregate(printer->module, type));
        print_text(printer, "\n");
    }
}

/* Constants. */

static void print_integer(Printer *printer, uint32_t width, const uint64_t *words, uint32_t word_count)
{
    while (word_count > 1 && !words[word_count - 1])
        word_count--;
    if (width == 1) {
        print_text(printer, words[0] ? "true" : "false");
    } else if (width <= 64) {
        buffer_decimal(printer->out, sign_extend(words[0], width));
    } else if (word_count == 1) {
        PRINT_FORMAT(printer, "%" PRIu64, words[0]);
    } else {
        print_text(printer, "u0x");
        while (word_count--)
            PRINT_FORMAT(printer, "%016" PRIX64, words[word_count]);
    }
}

/* LLVM writes a float as the double with the same value, or the same NaN payload: in seven digits if they are enough.
 */
static void print_float_or_double(Printer *printer, Type type, uint64_t bits)
{
    double value = float_bits_to_double(type, bits);
    char text[32];
    (void)snprintf(text, sizeof text, "%.6e", value);
    if (isfinite(value) && strtod(text, NULL) == value) {
        /* What stands between the two parts depends on the locale. */
        PRINT_FORMAT(printer, "%.*s.%s", 1 + (*text == '-'), text, strchr(text, 'e') - 6);
        return;
    }
    if (type == TYPE_F32 && (bits >> 23 & 0xff) == 0xff)
        bits = bits >> 31 << 63 | (uint64_t)0x7ff << 52 | (bits & low_mask(23)) << 29;
    else if (type == TYPE_F32)
        memcpy(&bits, &value, sizeof bits);
    PRINT_FORMAT(printer, "0x%016" PRIX64, bits);
}

void print_scalar(Printer *printer, Type type, const uint64_t *words, uint32_t word_count)
{
    uint64_t low = words[0], high = word_count > 1 ? words[1] : 0;
    if (type_is_int(type)) {
        print_integer(printer, type_width(type), words, word_count);
    } else if (type_is_pointer(type) && !low) {
        print_text(printer, "null");
    } else if (type_is_pointer(type)) {
        PRINT_FORMAT(printer, "inttoptr (i64 %" PRId64 " to ", (int64_t)low);
        print_type(printer, type);
        print_text(printer, ")");
    } else if (type_width(type) == 16) {
        PRINT_FORMAT(printer, "0x%c%04" PRIX64, type == TYPE_F16 ? 'H' : 'R', low);
    } else if (type == TYPE_F80) {
        PRINT_FORMAT(printer, "0xK%04" PRIX64 "%016" PRIX64, high, low);
    } else if (type == TYPE_F128) {
        PRINT_FORMAT(printer, "0xL%016" PRIX64 "%016" PRIX64, low, high);
    } else {
        print_float_or_double(printer, type, low);
    }
}

static void print_block_address(Printer *printer, const Global *label)
{
    const Func *owner = label->target->body;
    if (owner && !int_map_get(&printer->label_blocks, label->target->index)) {
        uint64_t underscores = count_needed_underscores(owner);
        *int_map_slot(printer->arena, &printer->label_blocks, label->target->index) = 1;
        FOR_EACH_BLOCK(owner, b) {
            if (owner->blocks[b].label)
                *int_map_slot(printer->arena, &printer->label_blocks, owner->blocks[b].label->index) =
                    underscores << 32 | b;
        }
    }
    uint64_t place = int_map_get(&printer->label_blocks, label->index);
    if (!place) {
        /* As LLVM does for a deleted block. */
        print_scalar(printer, type_pointer(label->address_space), (uint64_t[]){1}, 1);
        return;
    }
    Printer in_owner = {.out = printer->out, .fn = owner, .underscores = (uint32_t)(place >> 32)};
    print_name(printer, "blockaddress(@", label->target->name);
    print_block_name(&in_owner, ", %", (Block)place);
    print_text(printer, ")");
}

void print_address(Printer *printer, const Global *global, int64_t offset)
{
    if (offset) {
        print_text(printer, "getelementptr (i8, ");
        print_type(printer, type_pointer(global->address_space));
        print_text(printer, " ");
    }
    if (global->kind == GLOBAL_LABEL)
        print_block_address(printer, global);
    else
        print_name(printer, "@", global->name);
    if (offset)
        PRINT_FORMAT(printer, ", i64 %" PRId64 ")", offset);
}

static void print_number(Printer *printer, const Inst *constant)
{
    Type element = type_element(constant->type);
    if (type_kind(element) >= KIND_STRUCT ||
        (element != constant->type && constant->op == OP_CONST && !constant->bits)) {
        bool is_token =
            type_kind(element) == KIND_HANDLE && !strcmp(type_aggregate(printer->module, element)->name, "token");
        print_text(printer, is_token ? "none" : "zeroinitializer");
        return;
    }
    bool is_data = constant->op == OP_CONST_DATA;
    const uint64_t *words = is_data ? constant->words : &constant->bits;
    uint32_t word_count = is_data ? constant_lane_words(element) : 1;
    if (element == constant->type) {
        print_scalar(printer, element, words, word_count);
        return;
    }
    print_text(printer, is_data ? "<" : "splat (");
    for (uint32_t lane = 0; lane < (is_data ? type_lanes(constant->type) : 1); lane++) {
        print_text(printer, lane ? ", " : "");
        print_type(printer, element);
        print_text(printer, " ");
        print_scalar(printer, element, words + (size_t)lane * word_count, word_count);
    }
    print_text(printer, is_data ? ">" : ")");
}

static void print_assembly(Printer *printer, const InlineAssembly *assembly)
{
    PRINT_FORMAT(printer, "asm %s%s%s%s", assembly->has_side_effects ? "sideeffect " : "",
                 assembly->aligns_stack ? "alignstack " : "", assembly->is_intel_syntax ? "inteldialect " : "",
                 assembly->may_unwind ? "unwind " : "");
    print_string(printer->out, assembly->text, strlen(assembly->text));
    print_text(printer, ", ");
    print_string(printer->out, assembly->constraints, strlen(assembly->constraints));
}

/* Local names. */

const char *given_name(const char *const *names, uint32_t count, uint32_t index)
{
    const char *name = names && index < count ? names[index] : NULL;
    return name && *after_digits(name) ? name : NULL;
}

static uint32_t underscores_to_differ_from(const char *const *names, uint32_t count)
{
    size_t needed = 0;
    for (uint32_t i = 1; i < count; i++) {
        const char *name = given_name(names, count, i);
        if (!name || (*name != 'v' && *name != 'b' && *name != 't'))
            continue;
        size_t underscores = 0;
        while (name[1 + underscores] == '_')
            underscores++;
        const char *number = name + 1 + underscores;
        if (*number && !*after_digits(number))
            needed = MAX(needed, underscores + 1);
    }
    return (uint32_t)needed;
}

uint32_t count_needed_underscores(const Func *fn)
{
    uint32_t for_values = underscores_to_differ_from(fn->value_names, fn->read_inst_count);
    uint32_t for_blocks = underscores_to_differ_from(fn->block_names, fn->read_block_count);
    return MAX(for_values, for_blocks);
}

/* This is most of the text, so it is written in place. */
void print_bare_made_up_name(Printer *printer, char letter, uint32_t number)
{
    enum { LONGEST_NUMBER = 10 };
    uint8_t *start = buffer_reserve(printer->out, 1 + (size_t)printer->underscores + LONGEST_NUMBER), *end = start;
    *end++ = (uint8_t)letter;
    for (uint32_t i = 0; i < printer->underscores; i++)
        *end++ = '_';
    end += 1 + (number > 9) + (number > 99) + (number > 999);
    for (uint32_t rest = number / 10000; rest; rest /= 10)
        end++;
    printer->out->size += (size_t)(end - start);
    do
        *--end = (uint8_t)('0' + number % 10);
    while (number /= 10);
}

void print_made_up_name(Printer *printer, char letter, uint32_t number)
{
    buffer_byte(printer->out, '%');
    print_bare_made_up_name(printer, letter, number);
}

void print_block_name(Printer *printer, const char *sigil, Block b)
{
    const char *name = given_name(printer->fn->block_names, printer->fn->read_block_count, b);
    print_text(printer, sigil);
    if (name)
        print_name(printer, "", name);
    else if (printer->block_numbers && printer->block_numbers[b])
        buffer_decimal(printer->out, printer->block_numbers[b] - 1);
    else
        print_bare_made_up_name(printer, 'b', b);
}

bool is_named_constant(const Func *fn, const Inst *inst)
{
    if (inst->op != OP_AGGREGATE || !type_aggregate(fn->module, inst->type)->name)
        return false;
    for (uint32_t i = 0; i < inst->count; i++) {
        if (!value_is_number(fn, inst_operands(fn, inst)[i]))
            return false;
    }
    return true;
}

static void print_named_constant(Printer *printer, const Inst *inst)
{
    for (uint32_t i = 0; i < inst->count; i++) {
        print_text(printer, i ? ", " : "{ ");
        print_typed_value(printer, inst_operands(printer->fn, inst)[i]);
    }
    print_text(printer, " }");
}

void print_value(Printer *printer, Value v)
{
    const Func *fn = printer->fn;
    const Inst *inst = &fn->insts[v];
    switch (inst->op) {
    case OP_CONST:
    case OP_CONST_DATA: print_number(printer, inst); break;
    case OP_UNDEF: print_text(printer, "undef"); break;
    case OP_POISON: print_text(printer, "poison"); break;
    case OP_GLOBAL: print_address(printer, inst->global, inst_global_offset(inst)); break;
    case OP_INLINE_ASM: print_assembly(printer, inst->assembly); break;
    default: {
        const char *name = given_name(fn->value_names, fn->read_inst_count, v);
        if (is_named_constant(fn, inst))
            print_named_constant(printer, inst);
        else if (name)
            print_name(printer, "%", name);
        else if (printer->value_numbers && printer->value_numbers[v])
            PRINT_FORMAT(printer, "%%%u", printer->value_numbers[v] - 1);
        else
            print_made_up_name(printer, 'v', v);
    }
    }
}

void print_typed_value(Printer *printer, Value v)
{
    print_type(printer, func_type(printer->fn, v));
    print_text(printer, " ");
    print_value(printer, v);
}
