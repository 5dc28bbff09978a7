/* backends/x86/assembly.c: prints inline assembly, with gcc's operand modifiers. */
#include "backends/x86/assembly.h"

#include "backends/x86/encode.h"
#include "machine/inline_assembly.h"

typedef struct Printing {
    Emitter *emitter;
    const MachineInst *inst;
    bool is_intel;
} Printing;

/* These only resize a register, and leave any other operand as it is. */
static const char resizing_modifiers[] = "bhwkqxtg";

static bool is_one_of(char modifier, const char *modifiers)
{
    return modifier && strchr(modifiers, modifier);
}

static bool print_register(const Printing *printing, Buffer *out, Reg reg, unsigned size, char modifier)
{
    static const char integer_sizes[] = "bwkq", high_bytes[][3] = {"ah", "ch", "dh", "bh"};
    if (modifier && !strchr(reg < XMM0 ? "bwkqVPhA" : reg < K0 ? "bwkqVPxtg" : "bwkqVP", modifier))
        return false;
    if (modifier == 'h' && reg > RBX)
        return false;
    if (reg < XMM0 && is_one_of(modifier, integer_sizes))
        size = 1U << (strchr(integer_sizes, modifier) - integer_sizes);
    if (is_one_of(modifier, "xtgA"))
        size = modifier == 'g' ? 64 : modifier == 't' ? 32 : modifier == 'x' ? 16 : 8;
    if (!printing->is_intel && modifier != 'V')
        buffer_text(out, modifier == 'A' ? "*%" : "%");
    if (reg >= X86_FIRST_MMX)
        buffer_format(out, "mm%u", reg - X86_FIRST_MMX);
    else
        buffer_text(out, modifier == 'h' ? high_bytes[reg - RAX] : x86_register_name(reg, size));
    return true;
}

static bool print_constant(const Printing *printing, Buffer *out, Value v, char modifier)
{
    AssemblyConstant constant = {0};
    assembly_constant(printing->emitter->function->fn, v, &constant);
    if (modifier == 's' && !constant.symbol) { /* The count of the opposite shift. */
        buffer_decimal(out, (int64_t)(-(uint64_t)constant.number & 31));
        return true;
    }
    bool is_bare = is_one_of(modifier, "cnaPpl"), is_relative = modifier == 'a' && constant.symbol;
    if (!is_bare)
        buffer_text(out, !printing->is_intel ? "$" : constant.symbol ? "offset " : "");
    buffer_text(out, is_relative && printing->is_intel ? "[rip + " : "");
    assembly_print_constant(printing->emitter, out, v, modifier == 'n');
    buffer_text(out, !is_relative ? "" : printing->is_intel ? "]" : "(%rip)");
    return !modifier || is_bare || is_one_of(modifier, resizing_modifiers);
}

static void print_intel_address(Buffer *out, const MachineInst *inst, const MachineAddress *address, const char *symbol)
{
    unsigned modifier = address->modifier;
    Reg base = x86_address_base(inst, address);
    if (modifier == X86_FS || modifier == X86_FS_THREAD_OFFSET || modifier == X86_GS)
        buffer_text(out, modifier == X86_GS ? "gs:" : "fs:");
    buffer_text(out, x86_address_is_from_rip(address) ? "[rip + " : "[");
    if (base)
        buffer_format(out, "%s + ", x86_register_name(base, 8));
    if (address->index)
        buffer_format(out, "%s*%d + ", x86_register_name(inst->operands[address->index - 1].reg, 8),
                      1 << address->scale_log2);
    if (symbol)
        buffer_format(out, "%s%s + ", symbol, modifier == X86_FS_THREAD_OFFSET ? "@tpoff" : "");
    buffer_format(out, "%d]", address->displacement);
}

static bool print_memory(const Printing *printing, Buffer *out, MachineAddress address, char modifier)
{
    static const char relative[] = "(%rip)";
    const char *symbol = emit_symbol_name(printing->emitter, &address);
    address.displacement += modifier == 'H' ? 8 : 0;
    if (printing->is_intel) {
        print_intel_address(out, printing->inst, &address, symbol);
    } else {
        buffer_text(out, modifier == 'A' ? "*" : "");
        x86_print_address(out, printing->inst, &address, symbol, 8);
        if (is_one_of(modifier, "Ppc") && x86_address_is_from_rip(&address))
            out->size -= sizeof relative - 1;
    }
    return !modifier || is_one_of(modifier, "HAaPpc") || is_one_of(modifier, resizing_modifiers);
}

/* The suffix of an instruction on integers of the operand's size. */
static bool print_suffix(const Printing *printing, Buffer *out, const AssemblyOperand *operand)
{
    if (!is_power_of_two(operand->size) || operand->size > 8 || type_is_float(operand->constraint->type))
        return false;
    if (!printing->is_intel)
        buffer_byte(out, (uint8_t) "bwlq"[log2_floor(operand->size)]);
    return true;
}

static bool print_operand(void *context, Buffer *out, uint32_t index, char modifier)
{
    const Printing *printing = context;
    const Assembly *assembly = printing->inst->data;
    if (index >= assembly->count)
        return false;
    const AssemblyOperand *operand = &assembly->operands[index];
    if (modifier == 'z')
        return print_suffix(printing, out, operand);
    switch (operand->place) {
    case ASSEMBLY_IN_TEXT: return print_constant(printing, out, operand->constraint->argument, modifier);
    case ASSEMBLY_IN_MEMORY: return print_memory(printing, out, operand->address, modifier);
    case ASSEMBLY_AT_LABEL:
        buffer_text(out, assembly_label_name(printing->emitter, operand));
        return !modifier || is_one_of(modifier, "lcPp");
    case ASSEMBLY_ON_STACK:
        buffer_text(out, printing->is_intel || modifier == 'V' ? "st" : "%st");
        if (operand->operand || modifier == 'y')
            buffer_format(out, "(%u)", operand->operand);
        return !modifier || is_one_of(modifier, "yV");
    case ASSEMBLY_IN_REGISTER: break;
    default: return false;
    }
    Reg reg = assembly_register(printing->inst, operand);
    if (modifier != 'a')
        return print_register(printing, out, reg, operand->size, modifier);
    if (reg < XMM0)
        buffer_format(out, printing->is_intel ? "[%s]" : "(%%%s)", x86_register_name(reg, 8));
    return reg < XMM0;
}

/* A value for an MMX register lives in an SSE register. */
static void print_mmx_moves(Buffer *out, const MachineInst *inst, ConstraintKind kind)
{
    const Assembly *assembly = inst->data;
    for (const AssemblyOperand *operand = assembly->operands; operand != assembly->operands + assembly->count;
         operand++) {
        if (operand->borrowed < X86_FIRST_MMX || operand->constraint->kind != kind)
            continue;
        const char *carrier = x86_register_name(inst->operands[operand->operand].reg, 16);
        if (kind == CONSTRAINT_INPUT)
            buffer_format(out, "\tmovdq2q\t%%%s, %%mm%d\n", carrier, operand->borrowed - X86_FIRST_MMX);
        else
            buffer_format(out, "\tmovq2dq\t%%mm%d, %%%s\n", operand->borrowed - X86_FIRST_MMX, carrier);
    }
}

void x86_print_assembly(Emitter *emitter, const MachineInst *inst)
{
    const InlineAssembly *source = assembly_source(emitter->function, inst);
    Buffer *out = &emitter->out;
    print_mmx_moves(out, inst, CONSTRAINT_INPUT);
    buffer_text(out, source->is_intel_syntax ? "#APP\n\t.intel_syntax noprefix\n" : "#APP\n");
    assembly_print_lines(emitter, inst, print_operand, &(Printing){emitter, inst, source->is_intel_syntax});
    if (source->is_intel_syntax || strstr(source->text, "_syntax"))
        buffer_text(out, "\t.att_syntax prefix\n");
    buffer_text(out, "#NO_APP\n");
    print_mmx_moves(out, inst, CONSTRAINT_OUTPUT);
}
