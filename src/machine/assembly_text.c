/* machine/assembly_text.c: fills operands into the text of inline assembly. */
#include "ir/constant.h"
#include "machine/inline_assembly.h"

#include <stdlib.h>

enum { CONSTANT_DEPTH_LIMIT = 16, FIRST_UNIQUE_NUMBER = 1000 };

/* An address as an integer is an instruction, even where LLVM has a constant expression. */
bool assembly_constant(const Func *fn, Value v, AssemblyConstant *constant)
{
    uint64_t offset = 0;
    for (unsigned depth = 0; depth < CONSTANT_DEPTH_LIMIT; depth++) {
        const Inst *inst = &fn->insts[v];
        int64_t term;
        if (type_is_vector(inst->type))
            return false;
        if (inst->op == OP_GLOBAL || inst->op == OP_CONST) {
            bool has_sign = type_is_int(inst->type) && inst->type != TYPE_I1;
            offset += inst->op == OP_GLOBAL ? (uint64_t)inst_global_offset(inst)
                      : has_sign            ? (uint64_t)sign_extend(inst->bits, type_width(inst->type))
                                            : inst->bits;
            *constant = (AssemblyConstant){inst->op == OP_GLOBAL ? inst->global : NULL, (int64_t)offset};
            return inst->op == OP_GLOBAL || !depth || type_is_pointer(inst->type) || type_width(inst->type) == 64;
        }
        bool is_sum = inst->op == OP_ADD || inst->op == OP_PTRADD || (inst->op == OP_OR && inst->flags & FLAG_DISJOINT);
        if (is_sum && value_as_signed(fn, inst->args[1], &term))
            offset += (uint64_t)term * (inst->op == OP_PTRADD ? inst->bits : 1);
        else if (inst->op != OP_PTRTOINT && inst->op != OP_INTTOPTR && inst->op != OP_ADDRSPACECAST)
            return false;
        v = inst->args[0];
    }
    return false;
}

void assembly_print_constant(Emitter *emitter, Buffer *out, Value v, bool negates)
{
    AssemblyConstant constant = {0};
    assembly_constant(emitter->function->fn, v, &constant);
    if (constant.symbol) {
        buffer_text(out, negates ? "-" : "");
        buffer_text(out,
                    emit_symbol_name(emitter, &(MachineAddress){.kind = ADDRESS_GLOBAL, .global = constant.symbol}));
    }
    long long number = (long long)(negates ? -(uint64_t)constant.number : (uint64_t)constant.number);
    if (number || !constant.symbol)
        buffer_format(out, constant.symbol ? "%+lld" : "%lld", number);
}

const char *assembly_label_name(Emitter *emitter, const AssemblyOperand *label)
{
    const MachineBlock *block = machine_block(emitter->function, emitter->block);
    return emit_block_name(emitter, block->successors.items[label->constraint->result].block);
}

typedef struct Expansion {
    const Func *fn;
    Value call;
    Buffer *out;
    const char *comment_start;
    OperandPrinter *print;
    void *context;
} Expansion;

/* Cantor's pairing keeps it small enough for a numeric label. */
static uint64_t unique_number(const Expansion *expansion)
{
    uint64_t sum = (uint64_t)expansion->fn->global->index + expansion->call;
    return FIRST_UNIQUE_NUMBER + sum * (sum + 1) / 2 + expansion->call;
}

static bool skip_word(const char **at, const char *word)
{
    bool is_there = !strncmp(*at, word, strlen(word));
    *at += is_there ? strlen(word) : 0;
    return is_there;
}

/* `at` follows a dollar sign. Returns the end of the reference. */
static const char *expand_reference(const Expansion *expansion, const char *at, bool is_kept)
{
    const char *start = at;
    if (skip_word(&at, "{:uid}"))
        buffer_decimal(expansion->out, (int64_t)unique_number(expansion));
    else if (skip_word(&at, "{:comment}"))
        buffer_text(expansion->out, expansion->comment_start);
    else if (skip_word(&at, "{:private}"))
        buffer_text(expansion->out, ".L");
    if (at != start)
        return at;
    bool is_braced = *at == '{', is_valid = at[is_braced] >= '0' && at[is_braced] <= '9';
    char *end, modifier = 0;
    unsigned long index = strtoul(at + is_braced, &end, 10);
    if (is_braced && end[0] == ':' && end[1]) {
        modifier = end[1];
        end += 2;
    }
    is_valid &= !is_braced || *end == '}';
    end += is_braced && *end == '}';
    if (!is_valid ||
        (is_kept && !expansion->print(expansion->context, expansion->out, (uint32_t)MIN(index, UINT32_MAX), modifier)))
        func_fail(expansion->fn, expansion->call,
                  "this inline assembly names an operand or a modifier that it does not have: '$%.*s'",
                  (int)MIN(strcspn(start, "\r\n"), (size_t)MIN(end - start, 20)), start);
    return end;
}

static void expand(const Expansion *expansion)
{
    const InlineAssembly *assembly = assembly_of(expansion->fn, expansion->call);
    Buffer *out = expansion->out;
    int choice = -1;
    for (const char *at = assembly->text; *at;) {
        size_t start = out->size;
        bool is_kept = choice < 0 || choice == assembly->is_intel_syntax;
        if (*at != '$') {
            buffer_byte(out, (uint8_t)*at++);
        } else if (skip_word(&at, "$$")) {
            buffer_text(out, assembly->is_intel_syntax ? "" : "$");
        } else if (skip_word(&at, "$(")) {
            choice = 0;
        } else if (skip_word(&at, "$|")) {
            buffer_text(out, choice < 0 ? "|" : "");
            choice += choice >= 0;
        } else if (skip_word(&at, "$)")) {
            buffer_text(out, choice < 0 ? "}" : "");
            choice = -1;
        } else {
            at = expand_reference(expansion, at + 1, is_kept);
        }
        if (!is_kept)
            out->size = start;
    }
}

void assembly_expand(const Func *fn, Value call, Buffer *out, OperandPrinter *print, void *context)
{
    expand(&(Expansion){fn, call, out, "//", print, context});
}

static void print_plain_characters(Buffer *out, const char *text)
{
    for (; *text; text++)
        buffer_byte(out, (uint8_t)*text < ' ' || *text == '"' || *text == '\\' ? '?' : (uint8_t)*text);
}

void assembly_print_lines(Emitter *emitter, const MachineInst *statement, OperandPrinter *print, void *context)
{
    const MachineFunction *function = emitter->function;
    const Location *location = statement->location;
    Buffer *out = &emitter->out;
    if (location && location->scope && location->line && *location->scope->file) {
        buffer_format(out, "# %u \"", location->line);
        print_plain_characters(out, location->scope->file);
    } else {
        buffer_text(out, "# 1 \"inline assembly in ");
        print_plain_characters(out, function->fn->global->name);
    }
    buffer_text(out, "\" 1\n\t");
    expand(&(Expansion){function->fn, ((const Assembly *)statement->data)->call, out,
                        function->target->emission->format->comment_start, print, context});
    buffer_text(out, "\n# 0 \"\" 2\n");
}
