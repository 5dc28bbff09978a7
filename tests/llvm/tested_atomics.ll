; What LLVM makes of an atomicrmw whose result is only tested, as in the modules that Numba has compiled.
; RUN: %check_run %s | FileCheck %s
; CHECK: 0:1 1:0 1:ffffffffffffffff 0:ffffffff00000000 1:ffffffff00000005 1:ffffffff00000000 1:ffffffff00000080 0:ffffffff00000000

@format = constant [9 x i8] c"%d:%llx \00"
@count = global i64 2

declare i32 @printf(ptr, ...)

define void @show(i8 %flag) {
  %wide = zext i8 %flag to i32
  %value = load i64, ptr @count
  call i32 (ptr, ...) @printf(ptr @format, i32 %wide, i64 %value)
  ret void
}

define i32 @main() {
  %flag0 = call i8 @llvm.x86.atomic.sub.cc.i64(ptr @count, i64 1, i32 4)
  call void @show(i8 %flag0)
  %flag1 = call i8 @llvm.x86.atomic.sub.cc.i64(ptr @count, i64 1, i32 4)
  call void @show(i8 %flag1)
  %flag2 = call i8 @llvm.x86.atomic.sub.cc.i64(ptr @count, i64 1, i32 8)
  call void @show(i8 %flag2)
  %flag3 = call i8 @llvm.x86.atomic.add.cc.i32(ptr @count, i32 1, i32 5)
  call void @show(i8 %flag3)
  %flag4 = call i8 @llvm.x86.atomic.add.cc.i32(ptr @count, i32 5, i32 9)
  call void @show(i8 %flag4)
  %flag5 = call i8 @llvm.x86.atomic.and.cc.i16(ptr @count, i16 2, i32 4)
  call void @show(i8 %flag5)
  %flag6 = call i8 @llvm.x86.atomic.or.cc.i8(ptr @count, i8 -128, i32 8)
  call void @show(i8 %flag6)
  %flag7 = call i8 @llvm.x86.atomic.xor.cc.i8(ptr @count, i8 -128, i32 5)
  call void @show(i8 %flag7)
  ret i32 0
}
