; ghccc against LLVM's: every register is passed to and fro, by a million calls that must all be jumps.
; Nothing returns, since on AArch64 LLVM's code loses the return address.
; ALSO-ON: aarch64
; RUN: rm -rf %t && split-file %s %t && cd %t
; RUN: llc -O2 -mtriple=%triple -relocation-model=pic -filetype=obj theirs.ll -o theirs.o
; RUN: for flags in -O0 -O2; do %weft $flags %machine -verify-each -verify-regalloc ours.ll -o ours.o && \
; RUN:   %link ours.o theirs.o -o program && timeout 20 %run ./program | FileCheck %s || exit 1; done
; CHECK: 2 3 4 5 6 7 8 9 1 1.5 2.5 0.5 3.5 1000010 2000020
; CHECK-NEXT: endless

; RUN: not %weft %machine crowded.ll 2>&1 | FileCheck %s --check-prefix=CROWDED
; CROWDED: error: {{.*}}the arguments of a ghccc function must fit its registers

;--- theirs.ll
declare ghccc void @ours(i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, float, double, float, double, <2 x i64>)

define ghccc void @theirs(i64 %i0, i64 %i1, i64 %i2, i64 %i3, i64 %i4, i64 %i5, i64 %i6, i64 %i7, i64 %i8, i64 %i9, float %f0, double %d0, float %f1, double %d1, <2 x i64> %v) nounwind {
  %left = sub i64 %i0, 1
  %w = add <2 x i64> %v, <i64 1, i64 2>
  tail call ghccc void @ours(i64 %left, i64 %i2, i64 %i3, i64 %i4, i64 %i5, i64 %i6, i64 %i7, i64 %i8, i64 %i9, i64 %i1,
                             float %f1, double %d0, float %f0, double %d1, <2 x i64> %w)
  ret void
}

;--- ours.ll
@format = constant [65 x i8] c"%ld %ld %ld %ld %ld %ld %ld %ld %ld %.1f %.1f %.1f %.1f %ld %ld\0A\00"
@endless = constant [8 x i8] c"endless\00"
@next = global ptr @theirs

declare ghccc void @theirs(i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, float, double, float, double, <2 x i64>)
declare i32 @printf(ptr, ...)
declare i64 @llvm.ctlz.i64(i64)
declare i32 @puts(ptr)
declare void @exit(i32) noreturn

define ghccc void @ours(i64 %i0, i64 %i1, i64 %i2, i64 %i3, i64 %i4, i64 %i5, i64 %i6, i64 %i7, i64 %i8, i64 %i9, float %f0, double %d0, float %f1, double %d1, <2 x i64> %v) nounwind "frame-pointer"="all" {
  %is_done = icmp eq i64 %i0, 0
  br i1 %is_done, label %show, label %again
again:
  %next = load ptr, ptr @next
  tail call ghccc void %next(i64 %i0, i64 %i1, i64 %i2, i64 %i3, i64 %i4, i64 %i5, i64 %i6, i64 %i7, i64 %i8, i64 %i9, float %f0, double %d0, float %f1, double %d1, <2 x i64> %v)
  br label %end
show:
  %wide0 = fpext float %f0 to double
  %wide1 = fpext float %f1 to double
  %low = extractelement <2 x i64> %v, i32 0
  %high = extractelement <2 x i64> %v, i32 1
  call i32 (ptr, ...) @printf(ptr @format, i64 %i1, i64 %i2, i64 %i3, i64 %i4, i64 %i5, i64 %i6, i64 %i7, i64 %i8, i64 %i9,
                              double %wide0, double %d0, double %wide1, double %d1, i64 %low, i64 %high)
  tail call ghccc void @ping(i64 3000000)
  br label %end
end:
  ret void
}

define ghccc void @ping(i64 %count) noinline noreturn nounwind {
  %zeros = call i64 @llvm.ctlz.i64(i64 -1) ; As GHC spells it, without the second operand.
  %one = add i64 %zeros, 1
  %left = sub i64 %count, %one
  tail call ghccc void @pong(i64 %left)
  ret void
}

define ghccc void @pong(i64 %count) noinline noreturn nounwind {
  %is_done = icmp eq i64 %count, 0
  br i1 %is_done, label %stop, label %again
again:
  tail call ghccc void @ping(i64 %count)
  ret void
stop:
  call i32 @puts(ptr @endless)
  call void @exit(i32 0)
  unreachable
}

define i32 @main() {
  call ghccc void @theirs(i64 1000000, i64 1, i64 2, i64 3, i64 4, i64 5, i64 6, i64 7, i64 8, i64 9,
                          float 1.5, double 2.5, float 0.5, double 3.5, <2 x i64> <i64 10, i64 20>)
  ret i32 1
}

;--- crowded.ll
define ghccc void @crowded(i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64) {
  ret void
}
