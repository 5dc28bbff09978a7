/* llvm-c/absent.c: what weft cannot do, but Dr.Jit will not start without: a disassembler, and three functions of
 * MCJIT's. No disassembler or engine can be made, and the others fail as LLVM's API lets them. */
#include "llvm-c/messages.h"

static const char no_engine[] = "MCJIT is not supported: use ORC's LLJIT";

LLVMDisasmContextRef LLVMCreateDisasm(const char *triple, void *user, int tag_type, LLVMOpInfoCallback describe_operand,
                                      LLVMSymbolLookupCallback find_symbol)
{
    (void)triple, (void)user, (void)tag_type, (void)describe_operand, (void)find_symbol;
    return NULL;
}

int LLVMSetDisasmOptions(LLVMDisasmContextRef context, uint64_t options)
{
    (void)context, (void)options;
    return 0;
}

/* When it logs a trace, Dr.Jit calls this with the null context that it was given. */
size_t LLVMDisasmInstruction(LLVMDisasmContextRef context, uint8_t *bytes, uint64_t size, uint64_t address, char *text,
                             size_t text_size)
{
    (void)context, (void)bytes, (void)size, (void)address;
    if (text_size)
        *text = 0;
    return 0;
}

void LLVMDisasmDispose(LLVMDisasmContextRef context)
{
    (void)context;
}

void LLVMAddModule(LLVMExecutionEngineRef engine, LLVMModuleRef module)
{
    (void)engine, (void)module;
    fail_fatally(no_engine);
}

LLVMBool LLVMRemoveModule(LLVMExecutionEngineRef engine, LLVMModuleRef module, LLVMModuleRef *removed, char **message)
{
    (void)engine, (void)module;
    *removed = NULL;
    return report_as_message(LLVMCreateStringError(no_engine), message);
}

uint64_t LLVMGetGlobalValueAddress(LLVMExecutionEngineRef engine, const char *name)
{
    (void)engine, (void)name;
    return 0;
}
