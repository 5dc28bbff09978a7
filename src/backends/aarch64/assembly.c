/* backends/aarch64/assembly.c: inline assembly, from register allocation on: registers that it borrows, its size, and
 * its text with gcc's operand modifiers. */
#include "backends/aarch64/encode.h"
#include "backends/aarch64/function.h"
#include "ir/constant.h"
#include "machine/assembly_edges.h"
#include "machine/inline_assembly.h"

#include <stdlib.h>

/* Borrowed registers. Those that hold the frame are pushed around the statement. */

static void transfer_frame_registers(A64Writer *writer, const MachineInst *statement, bool loads)
{
    const A64Function *facts = a64_function(writer->function);
    const Reg registers[] = {facts->has_frame_pointer ? X29 : 0, facts->moves_stack_pointer ? A64_BASE_POINTER : 0};
    for (unsigned i = 0; i < 2; i++) {
        Reg reg = registers[i ^ loads];
        if (!reg || !bitset_has(statement->clobbers->words, reg))
            continue;
        if (statement->flags & MACHINE_MAY_UNWIND)
            func_fail(writer->function->fn, ((const Assembly *)statement->data)->call,
                      "inline assembly that unwinds cannot use a register that holds the frame");
        MachineInst *inst = a64_put(writer, loads ? A64_LDR_X : A64_STR_X, 8, reg, 0, 0);
        inst->address = a64_address_from(A64_SP, loads ? A64_STACK_ALIGNMENT : -A64_STACK_ALIGNMENT);
        inst->flags = A64_IS_VOLATILE | (loads ? A64_POST_INDEX : A64_PRE_INDEX);
    }
}

static void move_borrowed(A64Writer *writer, const MachineInst *statement, ConstraintKind kind)
{
    const Assembly *assembly = statement->data;
    for (const AssemblyOperand *operand = assembly->operands; operand != assembly->operands + assembly->count;
         operand++) {
        if (!operand->borrowed || operand->constraint->kind != kind)
            continue;
        Reg carrier = statement->operands[operand->operand].reg;
        bool is_input = kind == CONSTRAINT_INPUT;
        a64_put(writer, A64_MOV, 8, is_input ? operand->borrowed : carrier, is_input ? carrier : operand->borrowed, 0);
    }
}

static void enter(MachineFunction *function, MachineBlock *block, MachineInst *before, const MachineInst *statement)
{
    A64Writer writer = {function, block, before};
    transfer_frame_registers(&writer, statement, false);
    move_borrowed(&writer, statement, CONSTRAINT_INPUT);
}

static void leave(MachineFunction *function, MachineBlock *block, MachineInst *before, const MachineInst *statement)
{
    A64Writer writer = {function, block, before};
    move_borrowed(&writer, statement, CONSTRAINT_OUTPUT);
    transfer_frame_registers(&writer, statement, true);
}

void a64_finish_assembly(MachineFunction *function)
{
    surround_assembly(function, A64_ASSEMBLY, enter, leave);
}

/* Size. */

enum { UNKNOWN_SIZE = 1 << 20 };

/* What a directive at `text` may add beyond a word. */
static int64_t directive_size_bound(const char *text)
{
    enum Argument { BYTES, POWER, ANYTHING };
    static const struct {
        const char *name;
        enum Argument argument;
    } directives[] = {{".space", BYTES},   {".skip", BYTES},    {".zero", BYTES},   {".balign", BYTES},
                      {".align", POWER},   {".p2align", POWER}, {".rep", ANYTHING}, {".irp", ANYTHING},
                      {".fill", ANYTHING}, {".org", ANYTHING},  {".inc", ANYTHING}, {".nop", ANYTHING}};
    for (size_t i = 0; i < COUNT_OF(directives); i++) {
        size_t length = strlen(directives[i].name);
        if (strncmp(text, directives[i].name, length) != 0)
            continue;
        char *end;
        unsigned long number = strtoul(text + length, &end, 0);
        if (directives[i].argument == ANYTHING || !strchr(",;\n", end[strspn(end, " \t")]))
            return UNKNOWN_SIZE;
        return (int64_t)(directives[i].argument == POWER ? 1UL << MIN(number, 20) : MIN(number, UNKNOWN_SIZE));
    }
    return 0;
}

int64_t a64_assembly_size_bound(const MachineFunction *function, const MachineInst *statement)
{
    const InlineAssembly *source = assembly_source(function, statement);
    int64_t size = 8 + 4 * (int64_t)source->label_count;
    for (const char *text = source->text; *text; text++)
        size += *text == '\n' || *text == ';' ? 8 : *text == '.' ? directive_size_bound(text) : 0;
    return size;
}

bool a64_assembly_tests_bits(const MachineFunction *function, const MachineInst *statement)
{
    const char *text = assembly_source(function, statement)->text;
    return strstr(text, "tb") || strstr(text, "TB");
}

/* Text. */

typedef struct Printing {
    Emitter *emitter;
    const MachineInst *inst;
} Printing;

static bool print_constant(const Printing *printing, Buffer *out, const Constraint *constraint, char modifier)
{
    bool is_zero = value_is_zero(printing->emitter->function->fn, constraint->argument);
    if (is_zero && !modifier && strpbrk(constraint->letters, "zZ"))
        modifier = 'x';
    if (is_zero && (modifier == 'w' || modifier == 'x')) {
        a64_print_register(out, A64_ZERO, modifier);
        return true;
    }
    buffer_text(out, modifier == 'L' ? ":lo12:" : "");
    assembly_print_constant(printing->emitter, out, constraint->argument, modifier == 'n');
    return !modifier || strchr("wxbhsdqacnlAL", modifier);
}

static void print_stub_name(Buffer *out, Emitter *emitter, uint32_t exit)
{
    buffer_format(out, "%s_%u", emit_block_name(emitter, emitter->block), exit);
}

static bool print_register(Buffer *out, const MachineInst *inst, const AssemblyOperand *operand, char modifier)
{
    Reg reg = assembly_register(inst, operand);
    bool is_integer = reg < V0 || reg == A64_SP;
    if (modifier == 'H' && is_integer && operand->constraint->is_pair) {
        a64_print_register(out, reg + 1, 'x');
        return true;
    }
    if (modifier && !strchr(is_integer ? "wxa" : reg >= P0 ? "" : "bhsdqz", modifier))
        return false;
    char usual = is_integer ? 'x' : reg >= P0 ? 'p' : type_is_scalable(operand->constraint->type) ? 'z' : 'v';
    buffer_text(out, modifier == 'a' ? "[" : "");
    a64_print_register(out, reg, (char)(modifier && modifier != 'a' ? modifier : usual));
    buffer_text(out, modifier == 'a' ? "]" : "");
    return true;
}

static bool print_operand(void *context, Buffer *out, uint32_t index, char modifier)
{
    const Printing *printing = context;
    const MachineInst *inst = printing->inst;
    const Assembly *assembly = inst->data;
    if (index >= assembly->count)
        return false;
    const AssemblyOperand *operand = &assembly->operands[index];
    switch (operand->place) {
    case ASSEMBLY_IN_TEXT: return print_constant(printing, out, operand->constraint, modifier);
    case ASSEMBLY_IN_REGISTER: return print_register(out, inst, operand, modifier);
    case ASSEMBLY_IN_MEMORY:
        buffer_format(out, "[x%u]", a64_register_number(inst->operands[operand->address.base - 1].reg));
        return !modifier || strchr("wxa", modifier);
    case ASSEMBLY_AT_LABEL:
        if (inst->flags & A64_IS_FAR)
            print_stub_name(out, printing->emitter, operand->constraint->result);
        else
            buffer_text(out, assembly_label_name(printing->emitter, operand));
        return !modifier || modifier == 'l' || modifier == 'c';
    default: return false;
    }
}

/* Jumps next to the statement, for labels that its own branches may not reach. */
static void print_stubs(Emitter *emitter)
{
    const MachineBlock *block = machine_block(emitter->function, emitter->block);
    Buffer *out = &emitter->out;
    buffer_format(out, "\tb\t.+%u\n", 4 * block->successors.count);
    for (uint32_t i = 1; i < block->successors.count; i++) {
        print_stub_name(out, emitter, i);
        buffer_format(out, ":\n\tb\t%s\n", emit_block_name(emitter, block->successors.items[i].block));
    }
}

void a64_print_assembly(Emitter *emitter, const MachineInst *inst)
{
    buffer_text(&emitter->out, "\t//APP\n");
    assembly_print_lines(emitter, inst, print_operand, &(Printing){emitter, inst});
    buffer_text(&emitter->out, "\t//NO_APP\n");
    const char *text = assembly_source(emitter->function, inst)->text;
    if (strstr(text, ".arch") || strstr(text, ".cpu"))
        buffer_text(&emitter->out, A64_ARCHITECTURE_LINE);
    if (inst->flags & A64_IS_FAR)
        print_stubs(emitter);
}
