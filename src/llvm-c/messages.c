/* llvm-c/messages.c: strings and errors. An error is just its message. */
#include "llvm-c/messages.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void fail_fatally(const char *message)
{
    fprintf(stderr, "libweft-llvm-c: %s\n", message);
    abort();
}

void *require_memory(void *memory)
{
    if (!memory)
        fail_fatally("out of memory");
    return memory;
}

void *allocate_zeroed(size_t size)
{
    return require_memory(calloc(1, size));
}

void *copy_bytes(const void *bytes, size_t size)
{
    void *copy = require_memory(malloc(size ? size : 1));
    return size ? memcpy(copy, bytes, size) : copy;
}

LLVMErrorRef error_from_status(WeftStatus status, const WeftContext *context)
{
    if (status == WEFT_OK)
        return NULL;
    const char *text = weft_error(context);
    size_t length = strlen(text);
    return require_memory(strndup(text, length - (length && text[length - 1] == '\n')));
}

LLVMBool report_as_message(LLVMErrorRef error, char **message)
{
    if (!error)
        return 0;
    if (message)
        *message = LLVMGetErrorMessage(error);
    else
        LLVMConsumeError(error);
    return 1;
}

/* Clients choose the IR that they write by this, so it is the newest that weft reads. */
void LLVMGetVersion(unsigned *major, unsigned *minor, unsigned *patch)
{
    if (major)
        *major = 22;
    if (minor)
        *minor = 1;
    if (patch)
        *patch = 0;
}

char *LLVMCreateMessage(const char *message)
{
    return require_memory(strdup(message));
}

void LLVMDisposeMessage(char *message)
{
    free(message);
}

LLVMErrorRef LLVMCreateStringError(const char *message)
{
    return (LLVMErrorRef)LLVMCreateMessage(message);
}

void LLVMConsumeError(LLVMErrorRef error)
{
    free(error);
}

void LLVMCantFail(LLVMErrorRef error)
{
    if (error)
        fail_fatally(LLVMGetErrorMessage(error));
}

char *LLVMGetErrorMessage(LLVMErrorRef error)
{
    return error ? (char *)error : LLVMCreateMessage("");
}

void LLVMDisposeErrorMessage(char *message)
{
    free(message);
}
