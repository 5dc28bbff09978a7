/* backends/x86/features.h: LLVM's names for CPUs and features, as X86Feature bits. */
#pragma once
#include "backends/x86/opcodes.h"
#include "base/buffer.h"

/* 0 if there is no such CPU. "native" is the host's. */
uint64_t x86_cpu_features(const char *cpu);
/* Whether 512-bit instructions lower the clock of that CPU by more than they gain. */
bool x86_slows_down_at_512_bits(const char *cpu);
/* Whether it keeps up with 512-bit accesses, each of which crosses a cache line unless it is aligned. */
bool x86_is_fast_across_cache_lines(const char *cpu);
/* Applies a list such as "+avx2,-fma", with all that follows from it. Features that weft has no use for are skipped. */
uint64_t x86_apply_features(uint64_t set, const char *list);
/* For the Backend. */
const char *x86_spell_native(Buffer *list);
void x86_list_names(Buffer *cpu_names, Buffer *feature_names);
/* The refusal of one in the set that weft cannot honour; or null. */
const char *x86_unsupported_feature(uint64_t set);
