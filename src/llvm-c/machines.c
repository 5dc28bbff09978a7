/* llvm-c/machines.c: targets, target machines and their builders. */
#include "llvm-c/machines.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct LLVMTarget {
    char is_only_an_address;
};

static struct LLVMTarget host_target;

LLVMErrorRef check_triple(const char *triple)
{
    WeftContext *context = require_memory(weft_context_create());
    WeftModule *empty = NULL;
    bool is_known =
        *triple && !weft_set_option(context, "mtriple", triple) && !weft_module_read(context, "triple", "", 0, &empty);
    weft_module_destroy(empty);
    weft_context_destroy(context);

    char *host = LLVMGetDefaultTargetTriple();
    const char *other_name = host[0] == 'x' ? "amd64-" : "arm64-";
    bool is_host = !strncmp(triple, host, strcspn(host, "-")) || !strncmp(triple, other_name, strlen(other_name));
    char message[256];
    snprintf(message, sizeof message, "no target for the triple '%.128s': the only one is %s", triple, host);
    LLVMDisposeMessage(host);
    return is_known && is_host ? NULL : LLVMCreateStringError(message);
}

LLVMBool LLVMGetTargetFromTriple(const char *triple, LLVMTargetRef *target, char **message)
{
    LLVMErrorRef error = check_triple(triple);
    *target = error ? NULL : &host_target;
    return report_as_message(error, message);
}

static char *copy_text(const char *text)
{
    return LLVMCreateMessage(text ? text : "");
}

LLVMTargetMachineRef LLVMCreateTargetMachine(LLVMTargetRef target, const char *triple, const char *cpu,
                                             const char *features, LLVMCodeGenOptLevel level,
                                             LLVMRelocMode relocation_model, LLVMCodeModel code_model)
{
    (void)target, (void)relocation_model, (void)code_model;
    return copy_bytes(&(Machine){copy_text(triple), copy_text(cpu), copy_text(features), level}, sizeof(Machine));
}

void LLVMDisposeTargetMachine(LLVMTargetMachineRef machine)
{
    if (!machine)
        return;
    free(machine->triple);
    free(machine->cpu);
    free(machine->features);
    free(machine);
}

Machine *machine_of_host(void)
{
    Machine host = {LLVMGetDefaultTargetTriple(), LLVMGetHostCPUName(), LLVMGetHostCPUFeatures(),
                    CODE_GENERATION_DEFAULT};
    return copy_bytes(&host, sizeof host);
}

Machine *machine_copy(const Machine *machine)
{
    return LLVMCreateTargetMachine(&host_target, machine->triple, machine->cpu, machine->features, machine->level, 0,
                                   0);
}

bool machines_have_same_instructions(const Machine *first, const Machine *second)
{
    return strcmp(first->cpu, second->cpu) == 0 && strcmp(first->features, second->features) == 0;
}

LLVMErrorRef LLVMOrcJITTargetMachineBuilderDetectHost(LLVMOrcJITTargetMachineBuilderRef *builder)
{
    *builder = (LLVMOrcJITTargetMachineBuilderRef)machine_of_host();
    return NULL;
}

LLVMOrcJITTargetMachineBuilderRef LLVMOrcJITTargetMachineBuilderCreateFromTargetMachine(LLVMTargetMachineRef machine)
{
    return (LLVMOrcJITTargetMachineBuilderRef)machine;
}

void LLVMOrcDisposeJITTargetMachineBuilder(LLVMOrcJITTargetMachineBuilderRef builder)
{
    LLVMDisposeTargetMachine((Machine *)builder);
}
