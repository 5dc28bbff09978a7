/* object/globals.h: the symbols and sections of a module's globals, and all of the module that is not code. */
#pragma once
#include "ir/module.h"
#include "object/object.h"

typedef struct ModuleObject {
    Object *object;
    const Module *module;
    Symbol **symbols;  /* By global; made when first asked for. */
    Group *groups;     /* By comdat. */
    bool *is_retained; /* By global: listed in llvm.used. */
    SectionOptions options;
} ModuleObject;

/* Writes the module's own assembly, if it is text. */
ModuleObject module_object_begin(Object *object, const Module *module);
/* After the functions: variables, constructors, aliases and ifuncs. */
void module_object_write_data(ModuleObject *output);

Symbol *module_object_symbol(ModuleObject *output, const Global *global);
/* Null if the global has no comdat. */
Group *module_object_group(ModuleObject *output, const Global *global);
/* Switches to the section of a function or variable, aligns it, and defines its symbol there. */
Symbol *module_object_define(ModuleObject *output, const Global *global, uint32_t alignment);
/* Only the first of those steps. */
void module_object_enter(ModuleObject *output, const Global *global);
/* Switches to a section for data that is needed only as long as `function` is. */
void module_object_enter_table(ModuleObject *output, const Global *function, SectionTraits traits);
/* The initializer of a variable, here. */
void module_object_write_contents(ModuleObject *output, const Global *variable);
/* For a constant whose address does not matter: a section where the linker merges equal ones, if there is one. */
SectionTraits section_for_constant(uint64_t size, uint32_t alignment);

/* Any thread. Symbol.prefix and Symbol.has_local_alias. */
const char *global_symbol_prefix(const Global *global);
bool global_has_local_alias(const Module *module, const Global *global);
