/* llvm/request_names.c: the two tables that the readers and the printer share. */
#include "llvm/request_names.h"

#include "ir/requests.h"

static const char *const scopes[] = {"none", "non-leaf", "all", NULL};
static const char *const keys[] = {"a_key", "b_key", NULL};
static const char *const zeroed_sets[] = {"skip", "all",      "all-arg",  "all-gpr",      "all-gpr-arg",
                                          "used", "used-arg", "used-gpr", "used-gpr-arg", NULL};
static const char *const guard_places[] = {"tls", "global", "sysreg", NULL};

#define ATTRIBUTE(text, field, kind) .name = (text), .offset = offsetof(CodeRequests, field), .form = FORM_OF_##kind

const RequestName attribute_requests[] = {
    {ATTRIBUTE("branch-target-enforcement", marks_targets, WISH)},
    {ATTRIBUTE("bss-section", sections[CONTENT_ZEROS], TEXT)},
    {ATTRIBUTE("data-section", sections[CONTENT_DATA], TEXT)},
    {ATTRIBUTE("disable-tail-calls", forbids_tail_calls, SWITCH)},
    {ATTRIBUTE("dontcall-error", call_error, TEXT)},
    {ATTRIBUTE("dontcall-warn", call_warning, TEXT)},
    {ATTRIBUTE("fentry-call", calls_fentry, SWITCH)},
    {ATTRIBUTE("guarded-control-stack", guards_control_stack, WISH)},
    {ATTRIBUTE("implicit-section-name", sections[CONTENT_CODE], TEXT)},
    {ATTRIBUTE("indirect-tls-seg-refs", forbids_segment_offsets, SWITCH)},
    {ATTRIBUTE("instrument-function-entry", hooks[HOOK_ENTRY], TEXT)},
    {ATTRIBUTE("instrument-function-entry-inlined", hooks[HOOK_LATE_ENTRY], TEXT)},
    {ATTRIBUTE("instrument-function-exit", hooks[HOOK_EXIT], TEXT)},
    {ATTRIBUTE("instrument-function-exit-inlined", hooks[HOOK_LATE_EXIT], TEXT)},
    {ATTRIBUTE("no-jump-tables", forbids_jump_tables, SWITCH)},
    {ATTRIBUTE("patchable-function-entry", entry_no_ops, NUMBER)},
    {ATTRIBUTE("patchable-function-entry-section", patch_section, TEXT)},
    {ATTRIBUTE("patchable-function-prefix", prefix_no_ops, NUMBER)},
    {ATTRIBUTE("relro-section", sections[CONTENT_RELOCATED], TEXT)},
    {ATTRIBUTE("rodata-section", sections[CONTENT_READ_ONLY], TEXT)},
    {ATTRIBUTE("sign-return-address", signing_scope, CHOICE), .choices = scopes},
    {ATTRIBUTE("sign-return-address-key", signing_key, CHOICE), .choices = keys},
    {ATTRIBUTE("stack-probe-size", probe_size, NUMBER), .bias = 1},
    {ATTRIBUTE("stack-protector-buffer-size", least_buffer_size, NUMBER), .bias = 1, .usual = 8 + 1},
    {ATTRIBUTE("stackrealign", realigns_stack, SWITCH)},
    {ATTRIBUTE("warn-stack-size", frame_size_limit, NUMBER), .bias = 1},
    {ATTRIBUTE("zero-call-used-regs", zeroed_registers, CHOICE), .choices = zeroed_sets},
    {0},
};

#define FLAG(text, field, kind, how)                                                                                   \
    .name = (text), .offset = offsetof(ModuleRequests, field), .form = FORM_OF_##kind, .merge = MERGE_##how

const RequestName flag_requests[] = {
    {FLAG("cf-protection-return", has_shadow_stack, NUMBER, MIN)},
    {FLAG("cf-protection-branch", marks_branches, NUMBER, MIN)},
    {FLAG("branch-target-enforcement", marks_targets, NUMBER, MIN)},
    {FLAG("guarded-control-stack", guards_control_stack, NUMBER, MIN)},
    {FLAG("sign-return-address", signs_returns, NUMBER, MIN)},
    {FLAG("sign-return-address-all", signs_leaves, NUMBER, MIN)},
    {FLAG("sign-return-address-with-bkey", signs_with_b_key, NUMBER, MIN)},
    {FLAG("RtLibUseGOT", calls_through_got, NUMBER, MAX)},
    {FLAG("direct-access-external-data", reaches_data_directly, NUMBER, MAX), .bias = 1},
    {FLAG("Code Model", code_model, NUMBER, ERROR), .bias = 1},
    {FLAG("Large Data Threshold", large_data_threshold, NUMBER, ERROR), .bias = 1},
    {FLAG("override-stack-alignment", stack_alignment, NUMBER, ERROR)},
    {FLAG("probe-stack", stack_prober, TEXT, OVERRIDE)},
    {FLAG("stack-probe-size", probe_size, NUMBER, MIN), .bias = 1},
    {FLAG("stack-protector-guard", guard_place, CHOICE, ERROR), .choices = guard_places},
    {FLAG("stack-protector-guard-reg", guard_register, TEXT, ERROR)},
    {FLAG("stack-protector-guard-offset", guard_offset, NUMBER, ERROR), .bias = 1U << 31},
    {FLAG("stack-protector-guard-symbol", guard_symbol, TEXT, ERROR)},
    {0},
};
