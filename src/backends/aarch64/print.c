/* backends/aarch64/print.c: an instruction as text that GNU as and llvm-mc both take. */
#include "backends/aarch64/encode.h"
#include "target/features.h"

static const char condition_names[][3] = {"eq", "ne", "hs", "lo", "mi", "pl", "vs",
                                          "vc", "hi", "ls", "ge", "lt", "gt", "le"};

const char *a64_condition_name(unsigned condition)
{
    return condition_names[condition];
}

const char *a64_shift_name(unsigned shift)
{
    static const char names[][4] = {"lsl", "lsr", "asr", "ror"};
    return names[shift];
}

void a64_print_register(Buffer *out, Reg reg, char letter)
{
    if (reg == A64_SP) {
        buffer_text(out, letter == 'w' ? "wsp" : "sp");
        return;
    }
    buffer_byte(out, (uint8_t)letter);
    if (reg == A64_ZERO)
        buffer_text(out, "zr");
    else
        buffer_decimal(out, a64_register_number(reg));
}

static char lane_letter(unsigned size)
{
    return "bhsdq"[log2_floor(size)];
}

static void print_vector(Buffer *out, Reg reg, unsigned lane_size, unsigned size)
{
    buffer_format(out, "v%u.%u%c", a64_register_number(reg), size / lane_size, lane_letter(lane_size));
}

static void print_extension(Buffer *out, unsigned extension, int64_t shift)
{
    buffer_format(out, ", %cxt%c", extension & A64_SIGNED ? 's' : 'u', "bhwx"[extension & 3]);
    if (shift)
        buffer_format(out, " #%d", (int)shift);
}

static void print_register_operand(Buffer *out, const MachineInst *inst, unsigned kind, Reg reg)
{
    if (a64_kind_is_scalable(kind)) {
        a64_print_sve_register(out, inst, kind, reg);
        return;
    }
    unsigned size = a64_rows[inst->opcode].sizing ? inst->size : MAX(inst->size, a64_rows[inst->opcode].sizes);
    switch (kind) {
    case A64_KIND_R: a64_print_register(out, reg, size == 8 ? 'x' : 'w'); break;
    case A64_KIND_W: a64_print_register(out, reg, 'w'); break;
    case A64_KIND_X: a64_print_register(out, reg, 'x'); break;
    case A64_KIND_F: a64_print_register(out, reg, lane_letter(size)); break;
    case A64_KIND_H: a64_print_register(out, reg, 'h'); break;
    case A64_KIND_S: a64_print_register(out, reg, 's'); break;
    case A64_KIND_D: a64_print_register(out, reg, 'd'); break;
    case A64_KIND_Q: a64_print_register(out, reg, 'q'); break;
    case A64_KIND_V: print_vector(out, reg, inst->size, 16); break;
    case A64_KIND_TWO_LANES: print_vector(out, reg, inst->size, 2U * inst->size); break;
    case A64_KIND_HALF: print_vector(out, reg, inst->size, 8); break;
    case A64_KIND_PART: print_vector(out, reg, inst->size, 8U << inst->variant); break;
    case A64_KIND_LONG: a64_print_register(out, reg, lane_letter(2U * inst->size)); break;
    case A64_KIND_MEMORY_LANE: buffer_format(out, "v%u.%c", a64_register_number(reg), lane_letter(inst->size)); break;
    case A64_KIND_WIDE: print_vector(out, reg, 2U * inst->size, 16); break;
    case A64_KIND_AT:
        buffer_byte(out, '[');
        a64_print_register(out, reg, 'x');
        buffer_byte(out, ']');
        break;
    case A64_KIND_EXTENDED:
        a64_print_register(out, reg, (inst->variant & 3) == A64_UXTX ? 'x' : 'w');
        print_extension(out, inst->variant, inst->immediate);
        break;
    case A64_KIND_QUAD: buffer_format(out, "v%u.4b[%d]", a64_register_number(reg), (int)inst->immediate); break;
    case A64_KIND_LANE:
    case A64_KIND_ELEMENT:
    case A64_KIND_WORD:
    case A64_KIND_SOURCE_LANE:
        buffer_format(out, "v%u.%c[%d]", a64_register_number(reg), lane_letter(size),
                      kind == A64_KIND_LANE ? inst->variant : (int)inst->immediate);
        break;
    default: print_vector(out, reg, 1, 16); break;
    }
}

static void print_list(Buffer *out, const MachineInst *inst, const A64RowOperand *list, const MachineOperand *given)
{
    for (unsigned i = 0; i < list->list_length; i++) {
        buffer_text(out, i ? ", " : "{");
        print_register_operand(out, inst, list->kind, given[i].reg);
    }
    buffer_byte(out, '}');
    if (list->kind == A64_KIND_MEMORY_LANE)
        buffer_format(out, "[%d]", inst->variant);
}

static void print_symbol(Buffer *out, const MachineInst *inst, unsigned kind, const char *symbol)
{
    static const char *const pages[] = {"", ":got:", ":tprel_hi12:", ":gottprel:", ":tlsdesc:"};
    static const char *const low_bits[] = {
        ":lo12:", ":got_lo12:", ":tprel_lo12_nc:", ":gottprel_lo12:", ":tlsdesc_lo12:"};
    buffer_text(out, (kind == A64_KIND_PAGE || kind == A64_KIND_HIGH_BITS ? pages : low_bits)[inst->address.modifier]);
    buffer_text(out, symbol);
    if (inst->address.displacement)
        buffer_format(out, "%+d", inst->address.displacement);
}

static void print_address(Buffer *out, const MachineInst *inst, const char *symbol)
{
    const MachineAddress *address = &inst->address;
    buffer_byte(out, '[');
    a64_print_register(out, a64_base_register(inst), 'x');
    buffer_text(out, inst->flags & A64_POST_INDEX ? "]" : "");
    if (address->kind != ADDRESS_PLAIN) {
        buffer_text(out, ", ");
        print_symbol(out, inst, A64_KIND_LOW_BITS, symbol);
    } else if (address->index) {
        buffer_text(out, ", ");
        a64_print_register(out, inst->operands[address->index - 1].reg, inst->variant == A64_UXTX ? 'x' : 'w');
        if (inst->variant != A64_UXTX)
            print_extension(out, inst->variant, address->scale_log2);
        else if (address->scale_log2)
            buffer_format(out, ", lsl #%d", address->scale_log2);
    } else if (address->displacement || inst->flags & (A64_PRE_INDEX | A64_POST_INDEX)) {
        buffer_text(out, ", #");
        buffer_decimal(out, address->displacement);
    }
    buffer_text(out, inst->flags & A64_PRE_INDEX ? "]!" : inst->flags & A64_POST_INDEX ? "" : "]");
}

/* Exactly, and whatever the locale. */
static void print_float(Buffer *out, unsigned bits)
{
    unsigned scaled = ((16 + (bits & 15)) << ((bits >> 4 & 7) ^ 4)) * 78125; /* Ten million times the value. */
    buffer_format(out, "#%s%u.%07u", bits & 128 ? "-" : "", scaled / 10000000, scaled % 10000000);
}

static void print_byte_mask(Buffer *out, unsigned bits)
{
    buffer_text(out, "#0x");
    for (unsigned i = 8; i--;)
        buffer_text(out, bits >> i & 1 ? "ff" : "00");
}

static void print_prefetch_hint(Buffer *out, int hint)
{
    static const char purposes[][4] = {"pld", "pli", "pst"};
    int level = hint / 2 % 4 + 1;
    if (hint < 24 && level <= 3)
        buffer_format(out, "%sl%d%s", purposes[hint / 8], level, hint % 2 ? "strm" : "keep");
    else
        buffer_format(out, "#%d", hint);
}

/* llvm-mc would take it for one as the target of a branch. */
static bool may_be_register(const char *symbol)
{
    static const char named[] = "sp wsp xzr wzr fp lr za ffr nzcv vg fpcr fpsr fpmr";
    static const char numbered[] = "b h s d q v w x z p pn za zt ip";
    char name[sizeof "fpcr" + 1] = "";
    symbol += *symbol == '"';
    size_t length = strcspn(symbol, ".\"");
    if (!length || length >= sizeof name)
        return false;
    for (size_t i = 0; i < length; i++)
        name[i] = (char)(symbol[i] | ' ');
    size_t stem = strcspn(name, "0123456789");
    return stem < length ? names_include(numbered, name, stem) : names_include(named, name, length);
}

static void print_other_operand(Buffer *out, const MachineInst *inst, unsigned kind, const char *symbol)
{
    int value = (int)inst->immediate;
    switch (kind) {
    case A64_KIND_SHIFT: buffer_format(out, "%s #%d", a64_shift_name(inst->variant), value); break;
    case A64_KIND_CONDITION: buffer_text(out, condition_names[inst->variant]); break;
    case A64_KIND_HALFWORD:
        buffer_format(out, inst->variant ? "#%d, lsl #%d" : "#%d", value, 16 * inst->variant);
        break;
    case A64_KIND_BIT_FIELD: buffer_format(out, "#%d, #%d", inst->variant, value); break;
    case A64_KIND_ADD_IMMEDIATE:
        buffer_format(out, value < 4096 ? "#%d" : "#%d, lsl #12", value < 4096 ? value : value >> 12);
        break;
    case A64_KIND_HINT: print_prefetch_hint(out, value); break;
    case A64_KIND_NZCV: buffer_format(out, "#%d", value & 15); break;
    case A64_KIND_SMALL: buffer_format(out, "#%d", value >> 4); break;
    case A64_KIND_BIT: buffer_format(out, "#%d", inst->variant); break;
    case A64_KIND_PATTERN:
        buffer_format(out, "#0x%llx", (unsigned long long)((uint64_t)inst->immediate & low_mask(8U * inst->size)));
        break;
    case A64_KIND_SHIFTED_BYTE:
        buffer_format(out, inst->variant ? "#%d, lsl #%d" : "#%d", value, 8 * inst->variant);
        break;
    case A64_KIND_BYTE_OVER_ONES: buffer_format(out, "#%d, msl #%d", value, 8 * inst->variant); break;
    case A64_KIND_BYTE_MASK: print_byte_mask(out, (unsigned)value); break;
    case A64_KIND_LANE_WIDTH: buffer_format(out, "#%d", 8 * inst->size); break;
    case A64_KIND_FLOAT_LANES:
    case A64_KIND_FLOAT_IMMEDIATE: print_float(out, (unsigned)value); break;
    case A64_KIND_TEXT: buffer_text(out, a64_rows[inst->opcode].text); break;
    case A64_KIND_MEMORY:
    case A64_KIND_BASE:
    case A64_KIND_PAIR: print_address(out, inst, symbol); break;
    case A64_KIND_PAGE:
    case A64_KIND_LOW_BITS:
    case A64_KIND_HIGH_BITS: print_symbol(out, inst, kind, symbol); break;
    case A64_KIND_TARGET:
    case A64_KIND_NEAR_TARGET:
    case A64_KIND_CLOSE_TARGET:
        if (symbol && may_be_register(symbol))
            buffer_format(out, "(%s)", symbol);
        else if (symbol)
            buffer_text(out, symbol);
        else
            buffer_format(out, ".%+d", value);
        break;
    default: buffer_format(out, "#%d", value); break;
    }
}

static void print_mnemonic(Buffer *out, const MachineInst *inst)
{
    const A64Row *row = &a64_rows[inst->opcode];
    bool is_unscaled = a64_last_kind(inst->opcode) == A64_KIND_MEMORY && inst->address.kind == ADDRESS_PLAIN &&
                       !(inst->flags & (A64_PRE_INDEX | A64_POST_INDEX)) &&
                       !a64_fits_scaled(inst->address.displacement, row->sizes);
    for (const char *letter = row->mnemonic; *letter; letter++) {
        buffer_text(out, is_unscaled && letter == row->mnemonic + 2 ? "u" : "");
        if (*letter == '?')
            buffer_text(out, condition_names[inst->variant]);
        else if (*letter == '%')
            buffer_byte(out, (uint8_t) "bhwd"[inst->variant]);
        else if (*letter != '*')
            buffer_byte(out, (uint8_t)*letter);
        else if (inst->size < 4)
            buffer_byte(out, (uint8_t)lane_letter(inst->size));
    }
    if (inst->variant && row->operand_count > 1 &&
        (row->operands[1].kind == A64_KIND_PART || row->operands[2].kind == A64_KIND_PART))
        buffer_byte(out, '2');
}

void a64_print(Buffer *out, const MachineInst *inst, const char *symbol)
{
    const A64Row *row = &a64_rows[inst->opcode];
    if (a64_print_alias(out, inst))
        return;
    print_mnemonic(out, inst);
    const MachineOperand *given = inst->operands;
    for (const A64RowOperand *operand = row->operands; operand != row->operands + row->operand_count; operand++) {
        if (operand->kind != A64_KIND_TIED && (operand->kind != A64_KIND_SHIFT || inst->immediate || inst->variant)) {
            buffer_text(out, operand == row->operands ? "\t" : ", ");
            if (operand->list_length)
                print_list(out, inst, operand, given);
            else if (a64_kind_is_register(operand->kind))
                print_register_operand(out, inst, operand->kind, given->reg);
            else if (a64_kind_is_scalable(operand->kind))
                a64_print_sve_immediate(out, inst, operand->kind);
            else
                print_other_operand(out, inst, operand->kind, symbol);
        }
        given += a64_register_count(operand);
    }
}
