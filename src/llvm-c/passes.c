/* llvm-c/passes.c: the pass builder. */
#include "llvm-c/modules.h"

#include <stdlib.h>

LLVMPassBuilderOptionsRef LLVMCreatePassBuilderOptions(void)
{
    PassOptions options = {.unrolls_loops = true, .vectorizes_loops = true, .vectorizes_straight_lines = true};
    return copy_bytes(&options, sizeof options);
}

void LLVMPassBuilderOptionsSetLoopUnrolling(LLVMPassBuilderOptionsRef options, LLVMBool is_on)
{
    options->unrolls_loops = is_on;
}

void LLVMPassBuilderOptionsSetLoopVectorization(LLVMPassBuilderOptionsRef options, LLVMBool is_on)
{
    options->vectorizes_loops = is_on;
}

void LLVMPassBuilderOptionsSetSLPVectorization(LLVMPassBuilderOptionsRef options, LLVMBool is_on)
{
    options->vectorizes_straight_lines = is_on;
}

void LLVMPassBuilderOptionsSetVerifyEach(LLVMPassBuilderOptionsRef options, LLVMBool is_on)
{
    options->verifies_each = is_on;
}

void LLVMDisposePassBuilderOptions(LLVMPassBuilderOptionsRef options)
{
    free(options);
}

LLVMErrorRef LLVMRunPasses(LLVMModuleRef module, const char *passes, LLVMTargetMachineRef machine,
                           LLVMPassBuilderOptionsRef options)
{
    Machine *host = machine ? NULL : machine_of_host();
    LLVMErrorRef error = recipe_run_passes(module->recipe, machine ? machine : host, passes, *options);
    LLVMDisposeTargetMachine(host);
    return error;
}
