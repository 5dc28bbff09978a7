; SVE's vectors and predicates as operands. Of 12 steps, the 10 above 1 are doubled.
; ONLY-ON: aarch64-sve
; RUN: echo "131 10 0" > %t.384 && %check_run %s -S --vector-bits=384 --expected %t.384

@format = private constant [10 x i8] c"%d %d %d\0A\00"
declare i32 @printf(ptr, ...)

define i32 @main() {
  %steps = call <vscale x 4 x i32> @llvm.stepvector.nxv4i32()
  %all = call <vscale x 16 x i1> asm "ptrue $0.s", "=@3Uph"()
  %low = call <vscale x 16 x i1> asm "mov $0.b, $1.b", "=@3Upl,@3Upa"(<vscale x 16 x i1> %all)
  %odd = call <vscale x 4 x i1> asm "cmpgt $0.s, $1/z, $2.s, 1", "=@3Upa,@3Upl,w,~{cc}"(<vscale x 16 x i1> %low, <vscale x 4 x i32> %steps)
  %doubled = call <vscale x 4 x i32> asm "add $0.s, $1/m, $0.s, $2.s", "=&y,@3Upl,x,0"(<vscale x 4 x i1> %odd, <vscale x 4 x i32> %steps, <vscale x 4 x i32> %steps)
  call void asm sideeffect "pfalse p0.b; pfalse p1.b; dup z0.s, 0; dup z1.s, 0; dup z8.s, 0", "~{p0},~{p1},~{z0},~{z1},~{z8}"()
  %sum = call i32 @llvm.vector.reduce.add.nxv4i32(<vscale x 4 x i32> %doubled)
  %ones = zext <vscale x 4 x i1> %odd to <vscale x 4 x i32>
  %count = call i32 @llvm.vector.reduce.add.nxv4i32(<vscale x 4 x i32> %ones)
  %first = call i32 asm "fmov ${0:w}, ${1:s}", "=r,{z20}"(<vscale x 4 x i32> %doubled)
  call i32 (ptr, ...) @printf(ptr @format, i32 %sum, i32 %count, i32 %first)
  ret i32 0
}
