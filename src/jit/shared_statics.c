/* jit/shared_statics.c: C++ objects that several modules define, such as the statics of inline functions.
 *
 * One module has the memory, but whichever constructs the object registers its destructor, as one of its own. That
 * module must then last as long as the memory, or the others would use a dead object. The object's guard tells. */
#include "jit/code.h"
#include "jit/thread_destructors.h"

#include <stdatomic.h>

#define GUARD_PREFIX "_ZGV" /* In the Itanium C++ ABI. */

static bool is_thread_guard(const Definition *definition)
{
    return !strncmp(definition->name, THREAD_VARIABLE_PREFIX GUARD_PREFIX, strlen(THREAD_VARIABLE_PREFIX GUARD_PREFIX));
}

static bool is_set(const Definition *guard)
{
    return atomic_load((atomic_char *)(uintptr_t)*guard->place);
}

void statics_note(Code *code)
{
    for (Definition *definition = code->definitions; definition < code->definitions + code->definition_count;
         definition++) {
        if (!definition->owner || definition->owner == code || !definition->owner->image.mapping)
            continue;
        definition->may_construct = strncmp(definition->name, GUARD_PREFIX, strlen(GUARD_PREFIX)) == 0
                                        ? code->may_defer && !is_set(definition)
                                        : code->has_thread_destructors && is_thread_guard(definition);
    }
}

static void add_need(void *argument)
{
    const Definition *guard = argument;
    VECTOR_PUSH(&guard->owner->arena, guard->owner->needs, guard->code);
}

bool statics_keep(const Jit *jit, Code *code)
{
    for (Definition *guard = code->definitions; guard < code->definitions + code->definition_count; guard++) {
        if (!guard->may_construct || guard->owner->visit == jit->visit ||
            !(is_thread_guard(guard) ? thread_destructors_remain(code->image.handle) : is_set(guard)))
            continue;
        Failure ignored; /* Without the memory, the code stays until the JIT ends. */
        run_trapped(add_need, guard, &ignored);
        code->users++;
        code->remaining_users += !guard->owner->is_removed;
        return true;
    }
    return false;
}
