// The assembler's messages lead to the statement: by its line if there is debug information, or else by its function.
// RUN: clang --target=x86_64-linux-gnu -emit-llvm -c %s -o %t.bc
// RUN: not %weft %t.bc -o %t.o 2>&1 | FileCheck %s --check-prefix=PLAIN
// RUN: clang --target=x86_64-linux-gnu -emit-llvm -c -gline-tables-only %s -o %t.bc
// RUN: not %weft %t.bc -o %t.o 2>&1 | FileCheck %s
// REQUIRES: host-x86-64
void faulty(void)
{
    // PLAIN: inline assembly in faulty:1: Error: no such instruction
    // CHECK: messages.c:[[@LINE+1]]: Error: no such instruction
    __asm__("no_such_instruction");
}
