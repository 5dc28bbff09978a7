/* llvm-c/api.h: the part of LLVM 22's C API that libweft-llvm-c.so exports. Clients include LLVM's own headers, which
 * say what each function means; docs/llvm-c.md has the differences. */
#pragma once
#include <stddef.h>
#include <stdint.h>

typedef int LLVMBool;
typedef struct LLVMOpaqueContext *LLVMContextRef;
typedef struct LLVMOpaqueError *LLVMErrorRef;
typedef struct LLVMOpaqueExecutionEngine *LLVMExecutionEngineRef;
typedef struct LLVMOpaqueMemoryBuffer *LLVMMemoryBufferRef;
typedef struct LLVMOpaqueModule *LLVMModuleRef;
typedef struct LLVMOpaquePassBuilderOptions *LLVMPassBuilderOptionsRef;
typedef struct LLVMOpaqueTargetMachine *LLVMTargetMachineRef;
typedef struct LLVMTarget *LLVMTargetRef;
typedef struct LLVMOrcOpaqueExecutionSession *LLVMOrcExecutionSessionRef;
typedef struct LLVMOrcOpaqueJITDylib *LLVMOrcJITDylibRef;
typedef struct LLVMOrcOpaqueJITTargetMachineBuilder *LLVMOrcJITTargetMachineBuilderRef;
typedef struct LLVMOrcOpaqueLLJIT *LLVMOrcLLJITRef;
typedef struct LLVMOrcOpaqueLLJITBuilder *LLVMOrcLLJITBuilderRef;
typedef struct LLVMOrcOpaqueMaterializationUnit *LLVMOrcMaterializationUnitRef;
typedef struct LLVMOrcOpaqueObjectLayer *LLVMOrcObjectLayerRef;
typedef struct LLVMOrcOpaqueResourceTracker *LLVMOrcResourceTrackerRef;
typedef struct LLVMOrcOpaqueSymbolStringPoolEntry *LLVMOrcSymbolStringPoolEntryRef;
typedef struct LLVMOrcOpaqueThreadSafeContext *LLVMOrcThreadSafeContextRef;
typedef struct LLVMOrcOpaqueThreadSafeModule *LLVMOrcThreadSafeModuleRef;
typedef void *LLVMDisasmContextRef;
typedef uint64_t LLVMOrcExecutorAddress;

/* Enumerations, of which only the first has values that matter here. */
typedef unsigned LLVMCodeGenOptLevel, LLVMRelocMode, LLVMCodeModel, LLVMVerifierFailureAction;
enum { CODE_GENERATION_NONE = 0, CODE_GENERATION_DEFAULT = 2 };

typedef struct LLVMOrcCSymbolMapPair {
    LLVMOrcSymbolStringPoolEntryRef name;
    LLVMOrcExecutorAddress address;
    uint8_t generic_flags, target_flags;
} LLVMOrcCSymbolMapPair;

typedef void (*LLVMOpInfoCallback)(void), (*LLVMSymbolLookupCallback)(void); /* Never called. */
typedef LLVMErrorRef (*LLVMOrcGenericIRModuleOperationFunction)(void *user, LLVMModuleRef module);
typedef LLVMOrcObjectLayerRef (*LLVMOrcLLJITBuilderObjectLinkingLayerCreatorFunction)(
    void *user, LLVMOrcExecutionSessionRef session, const char *triple);
typedef void *(*LLVMMemoryManagerCreateContextCallback)(void *user);
typedef void (*LLVMMemoryManagerNotifyTerminatingCallback)(void *user);
typedef uint8_t *(*LLVMMemoryManagerAllocateCodeSectionCallback)(void *memory, uintptr_t size, unsigned alignment,
                                                                 unsigned number, const char *name);
typedef uint8_t *(*LLVMMemoryManagerAllocateDataSectionCallback)(void *memory, uintptr_t size, unsigned alignment,
                                                                 unsigned number, const char *name,
                                                                 LLVMBool is_read_only);
typedef LLVMBool (*LLVMMemoryManagerFinalizeMemoryCallback)(void *memory, char **message);
typedef void (*LLVMMemoryManagerDestroyCallback)(void *memory);

/* Functions. A test checks all from here on against LLVM's declarations. */

/* messages.c */
void LLVMGetVersion(unsigned *major, unsigned *minor, unsigned *patch);
char *LLVMCreateMessage(const char *message);
void LLVMDisposeMessage(char *message);
LLVMErrorRef LLVMCreateStringError(const char *message);
void LLVMConsumeError(LLVMErrorRef error);
void LLVMCantFail(LLVMErrorRef error);
char *LLVMGetErrorMessage(LLVMErrorRef error);
void LLVMDisposeErrorMessage(char *message);

/* host.c */
char *LLVMGetDefaultTargetTriple(void);
char *LLVMGetHostCPUName(void);
char *LLVMGetHostCPUFeatures(void);
#ifdef __aarch64__
void LLVMInitializeAArch64TargetInfo(void);
void LLVMInitializeAArch64Target(void);
void LLVMInitializeAArch64TargetMC(void);
void LLVMInitializeAArch64AsmPrinter(void);
void LLVMInitializeAArch64AsmParser(void);
void LLVMInitializeAArch64Disassembler(void);
#else
void LLVMInitializeX86TargetInfo(void);
void LLVMInitializeX86Target(void);
void LLVMInitializeX86TargetMC(void);
void LLVMInitializeX86AsmPrinter(void);
void LLVMInitializeX86AsmParser(void);
void LLVMInitializeX86Disassembler(void);
#endif

/* machines.c */
LLVMBool LLVMGetTargetFromTriple(const char *triple, LLVMTargetRef *target, char **message);
LLVMTargetMachineRef LLVMCreateTargetMachine(LLVMTargetRef target, const char *triple, const char *cpu,
                                             const char *features, LLVMCodeGenOptLevel level,
                                             LLVMRelocMode relocation_model, LLVMCodeModel code_model);
void LLVMDisposeTargetMachine(LLVMTargetMachineRef machine);
LLVMErrorRef LLVMOrcJITTargetMachineBuilderDetectHost(LLVMOrcJITTargetMachineBuilderRef *builder);
LLVMOrcJITTargetMachineBuilderRef LLVMOrcJITTargetMachineBuilderCreateFromTargetMachine(LLVMTargetMachineRef machine);
void LLVMOrcDisposeJITTargetMachineBuilder(LLVMOrcJITTargetMachineBuilderRef builder);

/* modules.c */
LLVMContextRef LLVMContextCreate(void);
LLVMContextRef LLVMGetGlobalContext(void);
void LLVMContextDispose(LLVMContextRef context);
LLVMMemoryBufferRef LLVMCreateMemoryBufferWithMemoryRange(const char *bytes, size_t size, const char *name,
                                                          LLVMBool ends_in_zero);
LLVMMemoryBufferRef LLVMCreateMemoryBufferWithMemoryRangeCopy(const char *bytes, size_t size, const char *name);
void LLVMDisposeMemoryBuffer(LLVMMemoryBufferRef buffer);
LLVMBool LLVMParseIRInContext(LLVMContextRef context, LLVMMemoryBufferRef buffer, LLVMModuleRef *module,
                              char **message);
LLVMBool LLVMParseIRInContext2(LLVMContextRef context, LLVMMemoryBufferRef buffer, LLVMModuleRef *result,
                               char **message);
LLVMBool LLVMVerifyModule(LLVMModuleRef module, LLVMVerifierFailureAction action, char **message);
char *LLVMPrintModuleToString(LLVMModuleRef module);
void LLVMDisposeModule(LLVMModuleRef module);
LLVMOrcThreadSafeContextRef LLVMOrcCreateNewThreadSafeContext(void);
LLVMOrcThreadSafeContextRef LLVMOrcCreateNewThreadSafeContextFromLLVMContext(LLVMContextRef context);
void LLVMOrcDisposeThreadSafeContext(LLVMOrcThreadSafeContextRef shared);
LLVMOrcThreadSafeModuleRef LLVMOrcCreateNewThreadSafeModule(LLVMModuleRef module, LLVMOrcThreadSafeContextRef shared);
LLVMErrorRef LLVMOrcThreadSafeModuleWithModuleDo(LLVMOrcThreadSafeModuleRef module,
                                                 LLVMOrcGenericIRModuleOperationFunction operation, void *user);
void LLVMOrcDisposeThreadSafeModule(LLVMOrcThreadSafeModuleRef module);

/* passes.c */
LLVMPassBuilderOptionsRef LLVMCreatePassBuilderOptions(void);
void LLVMPassBuilderOptionsSetLoopUnrolling(LLVMPassBuilderOptionsRef options, LLVMBool is_on);
void LLVMPassBuilderOptionsSetLoopVectorization(LLVMPassBuilderOptionsRef options, LLVMBool is_on);
void LLVMPassBuilderOptionsSetSLPVectorization(LLVMPassBuilderOptionsRef options, LLVMBool is_on);
void LLVMPassBuilderOptionsSetVerifyEach(LLVMPassBuilderOptionsRef options, LLVMBool is_on);
void LLVMDisposePassBuilderOptions(LLVMPassBuilderOptionsRef options);
LLVMErrorRef LLVMRunPasses(LLVMModuleRef module, const char *passes, LLVMTargetMachineRef machine,
                           LLVMPassBuilderOptionsRef options);

/* memory_manager.c */
LLVMOrcObjectLayerRef LLVMOrcCreateRTDyldObjectLinkingLayerWithSectionMemoryManager(LLVMOrcExecutionSessionRef session);
LLVMOrcObjectLayerRef LLVMOrcCreateRTDyldObjectLinkingLayerWithMCJITMemoryManagerLikeCallbacks(
    LLVMOrcExecutionSessionRef session, void *user, LLVMMemoryManagerCreateContextCallback create,
    LLVMMemoryManagerNotifyTerminatingCallback notify_terminating,
    LLVMMemoryManagerAllocateCodeSectionCallback allocate_code,
    LLVMMemoryManagerAllocateDataSectionCallback allocate_data, LLVMMemoryManagerFinalizeMemoryCallback finalize,
    LLVMMemoryManagerDestroyCallback destroy);
void LLVMOrcDisposeObjectLayer(LLVMOrcObjectLayerRef layer);

/* orc.c */
LLVMOrcLLJITBuilderRef LLVMOrcCreateLLJITBuilder(void);
void LLVMOrcLLJITBuilderSetJITTargetMachineBuilder(LLVMOrcLLJITBuilderRef builder,
                                                   LLVMOrcJITTargetMachineBuilderRef machine);
void LLVMOrcLLJITBuilderSetObjectLinkingLayerCreator(LLVMOrcLLJITBuilderRef builder,
                                                     LLVMOrcLLJITBuilderObjectLinkingLayerCreatorFunction create,
                                                     void *user);
void LLVMOrcDisposeLLJITBuilder(LLVMOrcLLJITBuilderRef builder);
LLVMErrorRef LLVMOrcCreateLLJIT(LLVMOrcLLJITRef *result, LLVMOrcLLJITBuilderRef builder);
LLVMErrorRef LLVMOrcDisposeLLJIT(LLVMOrcLLJITRef jit);
LLVMOrcJITDylibRef LLVMOrcLLJITGetMainJITDylib(LLVMOrcLLJITRef jit);
const char *LLVMOrcLLJITGetTripleString(LLVMOrcLLJITRef jit);
char LLVMOrcLLJITGetGlobalPrefix(LLVMOrcLLJITRef jit);
LLVMErrorRef LLVMOrcLLJITAddLLVMIRModule(LLVMOrcLLJITRef jit, LLVMOrcJITDylibRef dylib,
                                         LLVMOrcThreadSafeModuleRef module);
LLVMErrorRef LLVMOrcLLJITAddLLVMIRModuleWithRT(LLVMOrcLLJITRef jit, LLVMOrcResourceTrackerRef tracker,
                                               LLVMOrcThreadSafeModuleRef module);
LLVMErrorRef LLVMOrcLLJITLookup(LLVMOrcLLJITRef jit, LLVMOrcExecutorAddress *result, const char *name);
LLVMErrorRef LLVMOrcJITDylibClear(LLVMOrcJITDylibRef dylib);
LLVMOrcResourceTrackerRef LLVMOrcJITDylibCreateResourceTracker(LLVMOrcJITDylibRef dylib);
LLVMErrorRef LLVMOrcResourceTrackerRemove(LLVMOrcResourceTrackerRef tracker);
void LLVMOrcReleaseResourceTracker(LLVMOrcResourceTrackerRef tracker);
LLVMOrcSymbolStringPoolEntryRef LLVMOrcLLJITMangleAndIntern(LLVMOrcLLJITRef jit, const char *name);
void LLVMOrcReleaseSymbolStringPoolEntry(LLVMOrcSymbolStringPoolEntryRef entry);
LLVMOrcMaterializationUnitRef LLVMOrcAbsoluteSymbols(LLVMOrcCSymbolMapPair *symbols, size_t count);
void LLVMOrcDisposeMaterializationUnit(LLVMOrcMaterializationUnitRef unit);
LLVMErrorRef LLVMOrcJITDylibDefine(LLVMOrcJITDylibRef dylib, LLVMOrcMaterializationUnitRef unit);

/* absent.c */
LLVMDisasmContextRef LLVMCreateDisasm(const char *triple, void *user, int tag_type, LLVMOpInfoCallback describe_operand,
                                      LLVMSymbolLookupCallback find_symbol);
int LLVMSetDisasmOptions(LLVMDisasmContextRef context, uint64_t options);
size_t LLVMDisasmInstruction(LLVMDisasmContextRef context, uint8_t *bytes, uint64_t size, uint64_t address, char *text,
                             size_t text_size);
void LLVMDisasmDispose(LLVMDisasmContextRef context);
void LLVMAddModule(LLVMExecutionEngineRef engine, LLVMModuleRef module);
LLVMBool LLVMRemoveModule(LLVMExecutionEngineRef engine, LLVMModuleRef module, LLVMModuleRef *removed, char **message);
uint64_t LLVMGetGlobalValueAddress(LLVMExecutionEngineRef engine, const char *name);
