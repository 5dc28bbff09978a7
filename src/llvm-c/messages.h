/* llvm-c/messages.h: memory and errors, as LLVM's API hands them out. */
#pragma once
#include "weft/weft.h"
#include "llvm-c/api.h"

#include <stdbool.h>

/* What LLVM does where a function has no way to fail. */
_Noreturn void fail_fatally(const char *message);

/* These and LLVMCreateMessage fail fatally without memory, as LLVM does. */
void *require_memory(void *memory);
void *allocate_zeroed(size_t size);
void *copy_bytes(const void *bytes, size_t size);

/* Null for WEFT_OK. */
LLVMErrorRef error_from_status(WeftStatus status, const WeftContext *context);
/* For the functions that return a truth value and may be asked for a message. Consumes `error`. */
LLVMBool report_as_message(LLVMErrorRef error, char **message);
