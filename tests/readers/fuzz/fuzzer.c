/* readers/fuzz/fuzzer.c: libFuzzer's entry points. $WEFT_DICTIONARY holds the dictionary's text.
 *
 * With $WEFT_FINDINGS, the first case of each kind of fault is saved in that folder and the run goes on, even after a
 * crash: starting again would cost as much as thousands of executions. Without it, a fault aborts and mutations only
 * shrink, which is what libFuzzer's minimizer needs. $WEFT_SOUGHT then names the one kind that counts. */
#include "mutation.h"

#include <ctype.h>
#include <execinfo.h>
#include <sanitizer/allocator_interface.h>
#include <sanitizer/asan_interface.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>
#include <unistd.h>

enum { SECONDS_FOR_A_CASE = 2, KIND_SIZE = 100 };

int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_size, const uint8_t *second, size_t second_size,
                                 uint8_t *result, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t room);

static Arena lasting;
static Dictionary dictionary;
static const char *findings;
static Span running;
static sigjmp_buf escape;
static size_t outcomes[OUTCOME_COUNT];
static volatile sig_atomic_t is_time_spent;

/* Findings. */

/* A name for the kind of fault: its message without what is quoted, and without numbers other than weft's own lines. */
static void name_kind(const char *message, char kind[KIND_SIZE])
{
    size_t length = 0;
    bool is_quoted = false, is_line = false;
    for (const char *at = message; *at && length < KIND_SIZE - 1; at++) {
        is_quoted ^= *at == '\'';
        is_line = (is_line && isdigit((uint8_t)*at)) || (at - message > 2 && *at == ':' && at[-2] == '.');
        length = *at == '/' ? 0 : length;
        if (!is_quoted && (isalpha((uint8_t)*at) || (is_line && isdigit((uint8_t)*at))))
            kind[length++] = *at;
        else if (length && kind[length - 1] != '-')
            kind[length++] = '-';
    }
    kind[length] = 0;
}

static bool report(const char *message)
{
    char kind[KIND_SIZE], path[4096];
    name_kind(message, kind);
    if (!findings) {
        const char *sought = getenv("WEFT_SOUGHT");
        if (sought && strcmp(sought, kind) != 0)
            return false;
        (void)fprintf(stderr, "FINDING %s\n", message);
        __sanitizer_print_stack_trace();
        abort();
    }
    (void)snprintf(path, sizeof path, "%s/%s", findings, kind);
    FILE *file = fopen(path, "wbx");
    if (!file)
        return false;
    (void)fwrite(running.bytes, 1, running.size, file);
    (void)fclose(file);
    (void)fprintf(stderr, "FINDING %s\n", message);
    return true;
}

void __sanitizer_report_error_summary(const char *error_summary) /* NOLINT(bugprone-reserved-identifier) */
{
    report(error_summary);
}

static void escape_from_signal(int number, siginfo_t *information, void *context)
{
    (void)information, (void)context;
    char message[200] = "a hang";
    void *frames[4] = {0};
    if (number != SIGVTALRM && backtrace(frames, 4)) /* ASan's wrapper, this function, the trampoline, the fault. */
        __sanitizer_symbolize_pc((char *)frames[3] + 1, "a crash in %f", message, sizeof message);
    if (report(message))
        __sanitizer_print_stack_trace();
    siglongjmp(escape, 1);
}

static void limit_time(int seconds)
{
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_sec = seconds}, NULL);
}

static void note_time_spent(int number)
{
    (void)number;
    is_time_spent = true;
}

static _Noreturn void finish(void)
{
    (void)fprintf(stderr, "OUTCOMES %zu unread, %zu refused later, %zu compiled, %zu faults\n",
                  outcomes[OUTCOME_UNREAD], outcomes[OUTCOME_REFUSED], outcomes[OUTCOME_COMPILED],
                  outcomes[OUTCOME_FAULT]);
    _exit(0); /* libFuzzer would take exit() for a fault. */
}

int LLVMFuzzerInitialize(int *count, char ***arguments)
{
    (void)count, (void)arguments;
    const char *text = getenv("WEFT_DICTIONARY");
    dictionary = parse_dictionary((Span){text ? text : "", text ? strlen(text) : 0}, &lasting);
    findings = getenv("WEFT_FINDINGS");
    static const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGVTALRM};
    struct sigaction action = {.sa_sigaction = escape_from_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        sigaction(signals[i], &action, NULL);
    return sigaction(SIGXCPU, &(struct sigaction){.sa_handler = note_time_spent, .sa_flags = SA_RESTART}, NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    enum { KEEP = 0, DISCARD = -1 };
    if (is_time_spent)
        finish();
    Case input;
    if (!split_case(bytes, size, &input))
        return DISCARD;
    running = (Span){(const char *)bytes, size};
    if (sigsetjmp(escape, 1)) {
        limit_time(0);
        __asan_handle_no_return();
        outcomes[OUTCOME_FAULT]++;
        return DISCARD;
    }
    size_t allocated = __sanitizer_get_current_allocated_bytes();
    limit_time(SECONDS_FOR_A_CASE);
    Verdict verdict = try_case(&input);
    limit_time(0);
    if (__sanitizer_get_current_allocated_bytes() > allocated) { /* The C library may keep something the first time. */
        allocated = __sanitizer_get_current_allocated_bytes();
        try_case(&input);
        if (__sanitizer_get_current_allocated_bytes() > allocated)
            verdict = (Verdict){OUTCOME_FAULT, "a leak"};
    }
    outcomes[verdict.outcome]++;
    if (verdict.outcome == OUTCOME_FAULT)
        report(verdict.message);
    return verdict.outcome == OUTCOME_FAULT ? DISCARD : KEEP;
}

/* Mutation. */

static Span mutate_bytes(Mutator *mutator, Span body)
{
    enum { GROWTH = 16 };
    uint8_t *copy = arena_grow(&mutator->arena, (void *)body.bytes, body.size, body.size + GROWTH);
    return (Span){(const char *)copy, LLVMFuzzerMutate(copy, body.size, body.size + GROWTH)};
}

static Span add_second_module(Mutator *mutator, Span first, Span second)
{
    Buffer both = {.arena = &mutator->arena};
    append_span(&both, first);
    buffer_text(&both, SECOND_MODULE_MARK);
    append_span(&both, second);
    return span_of(&both);
}

static void mutate_case(Mutator *mutator, Case *input, Span donor)
{
    bool is_bitcode = has_setting(input, "reader=bitcode");
    mutator->is_hlsl = has_setting(input, "reader=hlsl");
    if (!findings) {
        input->body = is_bitcode ? mutate_bitcode(mutator, input->body, true) : shrink_text(mutator, input->body);
        return;
    }
    if (one_in(mutator, 3))
        input->settings = mutate_settings(mutator, input->settings);
    if (has_setting(input, "reader=text") && one_in(mutator, 40))
        input->body = add_second_module(mutator, input->body, mutate_text(mutator, donor, donor));
    else if (one_in(mutator, is_bitcode ? 10 : 25))
        input->body = mutate_bytes(mutator, input->body);
    else if (!one_in(mutator, 12))
        input->body =
            is_bitcode ? mutate_bitcode(mutator, input->body, false) : mutate_text(mutator, input->body, donor);
    else
        input->settings = mutate_settings(mutator, input->settings);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_size, const uint8_t *second, size_t second_size,
                                 uint8_t *result, size_t room, unsigned seed)
{
    Mutator mutator = {.state = seed, .dictionary = &dictionary};
    Case input, donor;
    if (!split_case(first, first_size, &input) || !split_case(second, second_size, &donor))
        return 0;
    mutate_case(&mutator, &input, donor.body);
    Buffer whole = {.arena = &mutator.arena};
    buffer_text(&whole, SETTINGS_MARK);
    append_span(&whole, input.settings);
    buffer_byte(&whole, '\n');
    append_span(&whole, input.body);
    size_t size = whole.size <= room ? whole.size : 0;
    memcpy(result, whole.bytes, size);
    arena_free(&mutator.arena);
    return size;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed)
{
    return LLVMFuzzerCustomCrossOver(bytes, size, bytes, size, bytes, room, seed);
}
