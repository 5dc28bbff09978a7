/* readers/fuzz/replay.c: replay_readers [--wrap] CASE... tells how each case ends, and fails if one shows a fault.
 * With --wrap it prints the module that a case of inline assembly stands for. */
#include "harness.h"

#include <stdio.h>

static bool read_file(const char *path, Buffer *contents)
{
    enum { STEP = 1 << 16 };
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    while (!feof(file) && !ferror(file))
        contents->size += fread(buffer_reserve(contents, STEP), 1, STEP, file);
    bool is_whole = !ferror(file);
    return !fclose(file) && is_whole;
}

static bool replay(const char *path, bool only_wraps, Arena *arena)
{
    static const char *const outcomes[] = {"refused: ", "refused: ", "compiled", "FAULT: "};
    Buffer contents = {.arena = arena}, module = contents;
    Case input;
    if (!read_file(path, &contents) || !split_case(contents.bytes, contents.size, &input)) {
        (void)fprintf(stderr, "%s: not a readable case\n", path);
        return false;
    }
    if (only_wraps) {
        wrap_assembly(&module, input.body);
        return fwrite(module.bytes, module.size, 1, stdout);
    }
    printf("%s: ", path);
    (void)fflush(stdout); /* A crash must show its case. */
    Verdict verdict = try_case(&input);
    printf("%s%s\n", outcomes[verdict.outcome], verdict.message);
    return verdict.outcome != OUTCOME_FAULT;
}

int main(int count, char **arguments)
{
    bool only_wraps = count > 1 && !strcmp(arguments[1], "--wrap"), is_clean = count > 1;
    for (int i = 1 + only_wraps; i < count; i++) {
        Arena arena = {0};
        is_clean &= replay(arguments[i], only_wraps, &arena);
        arena_free(&arena);
    }
    return !is_clean;
}
