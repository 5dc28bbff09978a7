/* llvm/import/assembly.c: turns callbr into a call and a switch, and accesses of named registers into assembly. */
#include "llvm/import/assembly.h"

#include "base/buffer.h"
#include "llvm/import/intrinsic_calls.h"
#include "llvm/import/metadata.h"

enum { LABEL_LIMIT = 4096 };

static Value draft_assembly(Importer *importer, const InlineAssembly *assembly)
{
    Inst leaf = {.assembly = module_intern(importer->module, assembly, sizeof *assembly)};
    return draft_leaf(importer, OP_INLINE_ASM, TYPE_PTR, leaf.bits);
}

static const char *next_constraint(const char *at)
{
    at += strcspn(at, ",");
    return at + (*at == ',');
}

static uint32_t count_label_constraints(const char *constraints)
{
    uint32_t count = 0;
    for (const char *at = constraints; *at; at = next_constraint(at))
        count += *at == '!';
    return count;
}

/* Until LLVM 15 the addresses of the labels were the last arguments, with ordinary constraints. */
static const char *upgrade_constraints(Importer *importer, const char *constraints, uint32_t first_label)
{
    Buffer upgraded = {.arena = &importer->temporary};
    uint32_t argument = 0;
    for (const char *at = constraints; *at; at = next_constraint(at)) {
        bool has_argument = *at != '~' && (*at != '=' || at[1] == '*');
        if (has_argument && argument++ >= first_label)
            buffer_byte(&upgraded, '!');
        buffer_append(&upgraded, at, (size_t)(next_constraint(at) - at));
    }
    buffer_byte(&upgraded, 0);
    return module_intern_string(importer->module, (const char *)upgraded.bytes);
}

/* The addresses count as removed until drop_labels_of_assembly has looked for other uses. */
static void drop_label_arguments(Importer *importer, const Call *call, Signature *signature, uint32_t label_count)
{
    for (; label_count && signature->count; label_count--) {
        Value argument = call->operands[signature->count];
        const Inst *address = argument ? draft_inst(importer, argument) : NULL;
        if (!address || address->op != OP_GLOBAL || address->global->kind != GLOBAL_LABEL)
            break;
        address->global->is_removed = true;
        signature->fixed_count = --signature->count;
    }
}

Value import_assembly_jump(Importer *importer, const Call *call, uint32_t label_count)
{
    if (!call->operands[0] || draft_inst(importer, call->operands[0])->op != OP_INLINE_ASM)
        import_fail(importer, "callbr is supported only for inline assembly");
    if (label_count > LABEL_LIMIT)
        import_fail(importer, "'asm goto' may have at most %d labels", LABEL_LIMIT);
    InlineAssembly assembly = *draft_inst(importer, call->operands[0])->assembly;
    Signature *signature = signature_copy(&importer->temporary, call->signature);
    if (label_count && !count_label_constraints(assembly.constraints)) {
        drop_label_arguments(importer, call, signature, label_count);
        assembly.constraints = upgrade_constraints(importer, assembly.constraints, signature->count);
    }
    if (count_label_constraints(assembly.constraints) != label_count)
        import_fail(importer, "callbr needs one label constraint for each of its labels");
    assembly.label_count = label_count;
    Type outputs = signature->result.type;
    if (label_count)
        signature->result = (Parameter){
            .type = outputs ? import_struct_type(importer, (Type[]){outputs, TYPE_I32}, 2, false) : TYPE_I32};
    /* Unlike a call, it may be neither dropped nor merged with another, whatever it promises. */
    signature->memory = 0;
    signature->attributes &= ~(uint32_t)(FUNCTION_SPECULATABLE | FUNCTION_NORETURN);
    signature->attributes |= FUNCTION_NOUNWIND;

    Call plain = *call;
    plain.signature = module_intern_signature(importer->module, signature);
    plain.operands[0] = draft_assembly(importer, &assembly);
    Value statement = import_call(importer, &plain);
    if (!label_count) {
        draft_add(importer, OP_JUMP, TYPE_VOID, 0, 0, 0, 0);
        return statement;
    }
    Value result = outputs ? import_extract(importer, statement, (uint32_t[]){0}, 1) : 0;
    Value *cases = NEW_ARRAY(&importer->temporary, Value, label_count + 1);
    cases[0] = outputs ? import_extract(importer, statement, (uint32_t[]){1}, 1) : statement;
    for (uint32_t i = 1; i <= label_count; i++)
        cases[i] = draft_int(importer, TYPE_I32, i);
    draft_add_list(importer, OP_SWITCH, TYPE_VOID, 0, cases, label_count + 1);
    return result;
}

static void keep_if_label(Global *global)
{
    if (global && global->kind == GLOBAL_LABEL)
        global->is_removed = false;
}

/* A block whose address is taken could be neither inlined nor copied. */
void drop_labels_of_assembly(Importer *importer)
{
    const Module *module = importer->module;
    bool has_candidates = false;
    for (uint32_t i = 0; i < importer->block_addresses.count; i++)
        has_candidates |= importer->block_addresses.items[i].label->is_removed;
    for (uint32_t i = 0; has_candidates && i < module->globals.count; i++) {
        const Global *global = module->globals.items[i];
        for (uint32_t k = 0; global->initializer && k < global->initializer->reference_count; k++) {
            keep_if_label(global->initializer->references[k].target);
            keep_if_label(global->initializer->references[k].minus);
        }
        for (Value v = 1; global->body && v < global->body->inst_count; v++) {
            if (func_op(global->body, v) == OP_GLOBAL)
                keep_if_label(global->body->insts[v].global);
        }
    }
    for (uint32_t i = 0; has_candidates && i < module->globals.count; i++) {
        Func *fn = module->globals.items[i]->body;
        for (Block b = ENTRY_BLOCK; fn && b < fn->block_count; b++) {
            if (fn->blocks[b].label && fn->blocks[b].label->is_removed)
                fn->blocks[b].label = NULL;
        }
    }
}

/* Named registers. */

typedef enum RegisterKind { STACK_POINTER, FRAME_POINTER, RESERVED_REGISTER, SYSTEM_REGISTER } RegisterKind;

typedef struct NamedRegister {
    RegisterKind kind;
    const char *name; /* As an assembler spells it. */
    bool is_x86;
} NamedRegister;

/* Whether `word` is in a list with a space on both sides of each. */
static bool is_among(Importer *importer, const char *word, const char *list)
{
    return strstr(list, arena_format(&importer->temporary, " %s ", word));
}

static bool is_reserved(Importer *importer, const char *number)
{
    const char *features = importer->draft.symbol->properties.features;
    return features && strstr(arena_format(&importer->temporary, "%s,", features),
                              arena_format(&importer->temporary, "+reserve-x%s,", number));
}

/* clang writes the five numbers of a system register with colons between them. */
static const char *system_register_name(Importer *importer, const char *name)
{
    static const char *const prefixes[] = {"s", "_", "_c", "_c", "_"};
    if (!strchr(name, ':'))
        return name;
    Buffer spelled = {.arena = &importer->temporary};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        size_t length = strcspn(name, ":");
        buffer_text(&spelled, prefixes[i]);
        buffer_append(&spelled, name, length);
        name += length + (name[length] == ':');
    }
    buffer_byte(&spelled, 0);
    return (const char *)spelled.bytes;
}

static NamedRegister find_register(Importer *importer, const Call *call, Type type)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_:";
    Text text = metadata_string(metadata_operand(importer, metadata_at(importer, call->metadata[0]), 0));
    const char *name = arena_string(&importer->temporary, text.bytes, text.length), *triple = importer->module->triple;
    bool is_x86 = !strncmp(triple, "x86_64", 6) || !strncmp(triple, "amd64", 5);
    if (!is_x86 && strncmp(triple, "aarch64", 7) != 0 && strncmp(triple, "arm64", 5) != 0)
        reject(importer, call, "this target does not support");
    require(importer, call, (type == TYPE_I32 || type == TYPE_I64) && *name && strspn(name, letters) == text.length);
    if (is_among(importer, name, is_x86 ? " rsp esp " : " sp "))
        return (NamedRegister){STACK_POINTER, name, is_x86};
    if (is_among(importer, name, is_x86 ? " rbp ebp " : " fp x29 w29 "))
        return (NamedRegister){FRAME_POINTER, name, is_x86};
    bool is_numbered = strchr("xw", *name) && name[1] && !name[1 + strspn(name + 1, "0123456789")];
    if (is_x86 || (is_numbered && !is_reserved(importer, name + 1)))
        import_fail(importer, "the register '%s' cannot hold a global variable, since it is not reserved", name);
    return is_numbered ? (NamedRegister){RESERVED_REGISTER, name, false}
                       : (NamedRegister){SYSTEM_REGISTER, system_register_name(importer, name), false};
}

/* It has either a result or an argument. */
static Value call_assembly(Importer *importer, const char *text, const char *constraints, Type result, Value argument)
{
    Module *module = importer->module;
    InlineAssembly assembly = {module_intern_string(module, text), module_intern_string(module, constraints),
                               .has_side_effects = true};
    Type type = argument ? draft_type(importer, argument) : TYPE_VOID;
    return import_call(importer, &(Call){signature_simple(module, result, &type, argument != 0, FUNCTION_NOUNWIND),
                                         .operands = (Value[]){draft_assembly(importer, &assembly), argument}});
}

Value import_register_read(Importer *importer, const Call *call)
{
    Arena *arena = &importer->temporary;
    Type type = call->signature->result.type;
    NamedRegister reg = find_register(importer, call, type);
    if (reg.kind == RESERVED_REGISTER)
        return call_assembly(importer, "", arena_format(arena, "={%s}", reg.name), type, 0);
    if (reg.kind == SYSTEM_REGISTER)
        return call_assembly(importer, arena_format(arena, "mrs $0, %s", reg.name), "=r", type, 0);
    Value address = reg.kind == STACK_POINTER
                        ? draft_add(importer, OP_STACK_SAVE, TYPE_PTR, 0, 0, 0, 0)
                        : draft_add(importer, OP_FRAME_ADDRESS, TYPE_PTR, 0, draft_int(importer, TYPE_I32, 0), 0, 0);
    return import_cast(importer, OP_PTRTOINT, type, 0, address);
}

Value import_register_write(Importer *importer, const Call *call)
{
    static const char state_fields[] = " spsel daifset daifclr pan uao dit ssbs tco ";
    Arena *arena = &importer->temporary;
    require(importer, call, call->signature->count == 2 && call->operands[2]);
    Value value = call->operands[2];
    NamedRegister reg = find_register(importer, call, draft_type(importer, value));
    if (reg.kind == RESERVED_REGISTER)
        return call_assembly(importer, "", arena_format(arena, "{%s}", reg.name), TYPE_VOID, value);
    if (reg.kind != SYSTEM_REGISTER) {
        const char *text = arena_format(arena, reg.is_x86 ? "mov $0, %%%s" : "mov %s, $0", reg.name);
        return call_assembly(importer, text, "r", TYPE_VOID, value);
    }
    char *lowered = arena_string(arena, reg.name, strlen(reg.name));
    for (char *at = lowered; *at; at++)
        *at = (char)(*at | ' ');
    bool is_immediate = draft_inst(importer, value)->op == OP_CONST && is_among(importer, lowered, state_fields);
    return call_assembly(importer, arena_format(arena, "msr %s, $0", reg.name), is_immediate ? "i" : "r", TYPE_VOID,
                         value);
}
