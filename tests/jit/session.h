/* A context with a JIT, for tests that use only the public API. */
#pragma once
#include "weft/weft.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

typedef struct Session {
    WeftContext *context;
    WeftJit *jit;
} Session;

static inline Session begin_session(void)
{
    WeftContext *context = weft_context_create();
    return (Session){context, weft_jit_create(context)};
}

static inline void end_session(const Session *session)
{
    weft_jit_destroy(session->jit);
    weft_context_destroy(session->context);
}

static inline void require(const Session *session, WeftStatus status)
{
    if (status)
        fail_msg("%s", weft_error(session->context));
}

static inline void assert_fails(const Session *session, WeftStatus status, const char *cause)
{
    assert_int_not_equal(status, WEFT_OK);
    if (!strstr(weft_error(session->context), cause))
        fail_msg("expected \"%s\" in %s", cause, weft_error(session->context));
}

static inline WeftStatus try_adding(const Session *session, const char *source, WeftCode **code)
{
    WeftModule *module;
    WeftStatus status = weft_module_read(session->context, "test.ll", source, strlen(source), &module);
    status = status ? status : weft_jit_add(session->jit, module, code);
    weft_module_destroy(module);
    return status;
}

static inline WeftCode *add(const Session *session, const char *source)
{
    WeftCode *code = NULL;
    require(session, try_adding(session, source, &code));
    return code;
}

/* Null if the lookup fails. */
static inline void *symbol(const Session *session, const char *name)
{
    void *address;
    return weft_jit_lookup(session->jit, name, &address) ? NULL : address;
}

static inline int64_t call(const Session *session, const char *name, int64_t argument)
{
    void *address;
    require(session, weft_jit_lookup(session->jit, name, &address));
    return ((int64_t(*)(int64_t))address)(argument);
}

/* As /proc spells them; empty if nothing is mapped there. */
static inline const char *protections(const void *address)
{
    static char letters[4];
    FILE *maps = fopen("/proc/self/maps", "r");
    assert_non_null(maps);
    unsigned long start, end;
    bool is_found = false;
    while (!is_found && fscanf(maps, "%lx-%lx %3s%*[^\n]", &start, &end, letters) == 3)
        is_found = start <= (uintptr_t)address && (uintptr_t)address < end;
    (void)fclose(maps);
    return is_found ? letters : "";
}
