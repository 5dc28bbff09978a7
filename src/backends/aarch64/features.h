/* backends/aarch64/features.h: LLVM's names for CPUs and features, as A64Feature bits and timings. */
#pragma once
#include "backends/aarch64/timings.h"
#include "base/buffer.h"

typedef struct A64Cpu {
    uint64_t features;         /* 0 if there is no such CPU. */
    const A64Timings *timings; /* Of the nearest that has a timing file. */
} A64Cpu;

/* "native" is the host's, or the baseline on a host of another kind. */
A64Cpu a64_cpu(const char *name);
/* Applies a list such as "+sve2,-lse", with all that follows from it. Features that weft has no use for are skipped. */
uint64_t a64_apply_features(uint64_t set, const char *list);
/* Fails if finished code uses floating point or NEON although that is turned off. */
void a64_check_units(const MachineFunction *function);
/* The refusal of one in the set that would change the code in a way that weft cannot; or null. */
const char *a64_unsupported_feature(uint64_t set);
/* For the Backend. */
const char *a64_spell_native(Buffer *list);
void a64_list_names(Buffer *cpu_names, Buffer *feature_names);
