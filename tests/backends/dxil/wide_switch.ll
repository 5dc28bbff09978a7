; DXIL has no integers of several words, but a switch on one must work. Thread 1 has the low word of a case.
; RUN: %weft %s -verify-each -o %t.dxil && llvm-objcopy --dump-section DXIL=%t.bc %t.dxil %t.rest
; RUN: llvm-dis-14 %t.bc -o %t.txt && head -c 16 /dev/zero > %t.bin
; RUN: %build/dxil_runtime %t.txt --groups 1,1,1 --bind u0=%t.bin && od -An -td4 %t.bin | FileCheck %s
; CHECK: 100 7 22 33

target triple = "dxil-pc-shadermodel6.0-compute"

define void @main() "hlsl.numthreads"="4,1,1" "hlsl.shader"="compute" {
  %buffer = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %id = call i32 @llvm.dx.flattened.thread.id.in.group()
  %place = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %buffer, i32 %id)
  %wide = zext i32 %id to i96
  %subject = shl i96 %wide, 64
  switch i96 %subject, label %other [ i96 0, label %zero
                                      i96 36893488147419103232, label %multiple
                                      i96 55340232221128654848, label %multiple ]
zero:
  store i32 100, ptr %place
  ret void
multiple:
  %product = mul i32 %id, 11
  store i32 %product, ptr %place
  ret void
other:
  store i32 7, ptr %place
  ret void
}
