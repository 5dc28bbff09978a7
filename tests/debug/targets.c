// Hexagon's lines and variables, in an object and through llvm-mc; and the lines of PTX. No debugger runs either here.
// RUN: cd %S && clang --target=hexagon-linux-musl -mv66 -g -O0 -S -emit-llvm targets.c -o %t.ll
// RUN: %weft -O0 %t.ll -o %t.o && llvm-dwarfdump --verify --quiet %t.o
// RUN: %weft -O0 -S %t.ll -o - | llvm-mc -triple=hexagon -mcpu=hexagonv66 -filetype=obj -o %t.text.o
// RUN: for object in %t.o %t.text.o; do \
// RUN:   (llvm-dwarfdump --debug-info $object; llvm-objdump -dl --no-show-raw-insn $object) | FileCheck %s || exit 1; done

// CHECK: addr_size = 0x04
// CHECK: DW_AT_frame_base (DW_OP_reg29
// CHECK: DW_AT_name ("product")
// CHECK-NEXT: DW_AT_decl_file
// CHECK-NEXT: DW_AT_decl_line ([[#@LINE+14]])
// CHECK-NEXT: DW_AT_type ({{.*}} "int")
// CHECK-NEXT: DW_AT_location (DW_OP_fbreg +[[#SLOT:]])
// CHECK: targets.c:[[#@LINE+11]]
// CHECK: mpyi
// CHECK-NOT: targets.c:[[#@LINE+10]]
// CHECK: memw(r29+#0x[[#%x,SLOT]]) = r
// CHECK: targets.c:[[#@LINE+8]]

// RUN: clang --target=nvptx64 -march=sm_80 -gline-tables-only -O2 -Xclang -disable-llvm-passes -S -emit-llvm %s -o %t.ll
// RUN: sed -i 's|filename: "[^"]*"|filename: "/odd \\22name\\22 \\C3\\A9.c"|' %t.ll
// RUN: %weft -O2 %t.ll -o %t.ptx && ptxas -c -arch=sm_80 %t.ptx -o %t.cubin && FileCheck %s --check-prefix=PTX < %t.ptx
int scale(int first, int second)
{
    int product = first * second;
    return product ^ first;
}
// PTX: .loc 1 [[#@LINE-3]] 25
// PTX-NEXT: mul.lo.s32
// PTX-NEXT: .loc 1 [[#@LINE-4]] 20
// PTX-NEXT: xor.b32
// PTX: .file 1 "/odd \042name\042 \303\251.c"
