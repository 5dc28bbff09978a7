// Code that moves or merges does not keep a line that would mislead. Modules that are linked keep their units.
// RUN: clang --target=x86_64-linux-gnu -g -O2 -Xclang -disable-llvm-passes -c -emit-llvm %s -o %t.bc
// RUN: %weft opt -O2 -S %t.bc | FileCheck %s

// CHECK-LABEL: @hoisted(
// CHECK: mul {{.*}} !dbg [[HOISTED:![0-9]+]]
// CHECK: call void @use({{.*}} !dbg [[CALL:![0-9]+]]
// CHECK-LABEL: @merged(
// CHECK: call void @fail(){{.*}}!dbg [[MERGED:![0-9]+]]
// CHECK-NOT: call void @fail
// CHECK-DAG: [[HOISTED]] = !DILocation(line: [[#@LINE+8]],
// CHECK-DAG: [[CALL]] = !DILocation(line: [[#@LINE+8]],
// CHECK-DAG: [[MERGED]] = !DILocation(line: 0,
void use(int);
_Noreturn void fail(void);

void hoisted(int count, int first, int second)
{
    for (int i = 0; i < count; i++)
        use(first * second);
}

void merged(int first, int second)
{
    if (first)
        fail();
    use(1);
    if (second)
        fail();
}

// A load that becomes part of its user stays in its inlined frame, where it may fault.
// RUN: %weft -O2 -S %t.bc -o - | FileCheck %s --check-prefix=ABSORBED
// ABSORBED-LABEL: absorbed:
// ABSORBED: .loc 1 [[#@LINE+4]]
// ABSORBED-NEXT: cmpl $77, 8(%rdi)
static int third(const int *numbers)
{
    return numbers[2];
}

int absorbed(const int *numbers)
{
    return third(numbers) == 77;
}

// RUN: clang --target=x86_64-linux-gnu -g -O2 -Xclang -disable-llvm-passes -c -emit-llvm %S/Inputs/other.cpp -o %t.other.bc
// RUN: %weft opt -O2 %t.bc %t.other.bc | %weft llc -filetype=obj -o %t.o && llvm-dwarfdump --verify --quiet %t.o
// RUN: llvm-dwarfdump %t.o | FileCheck %s --check-prefix=LINKED
// LINKED: DW_AT_language (DW_LANG_C11)
// LINKED: DW_AT_name ("hoisted")
// LINKED: DW_TAG_inlined_subroutine
// LINKED: DW_AT_abstract_origin ({{.*}} "use")
// LINKED-NEXT: DW_AT_call_file ({{.*}}moved.c")
// LINKED: DW_AT_language (DW_LANG_C_plus_plus_14)
// LINKED: DW_AT_name ("used")
// LINKED: DW_AT_location (DW_OP_addr
