; Each lane of llvm.uadd.with.overflow becomes one UAddc, and computes what Inputs/uaddc.ll says.
; RUN: %weft opt -S -verify-each -scalarizer -dxil-op-lower %S/Inputs/uaddc.ll -o %t.ll
; RUN: FileCheck %s --implicit-check-not=@dx.op --implicit-check-not=@llvm < %t.ll
; RUN: %weft opt -S -passes=scalarizer,dxil-op-lower %S/Inputs/uaddc.ll | diff - %t.ll
; RUN: %weft llc %S/Inputs/uaddc.ll -o - | diff - %t.ll
; RUN: sed '/^target\|^declare/d' %t.ll | cat - %s | lli -O0 | FileCheck %s --check-prefix=VALUES

; CHECK: %dx.types.i32c = type { i32, i1 }
; CHECK-LABEL: define i32 @scalar(i32 %a, i32 %b)
; CHECK-NEXT: [[PAIR:%.+]] = call %dx.types.i32c @dx.op.binaryWithCarryOrBorrow.i32(i32 44, i32 %a, i32 %b) [[PURE:#[0-9]+]]
; CHECK-NEXT: %sum = extractvalue %dx.types.i32c [[PAIR]], 0
; CHECK-NEXT: %carry = extractvalue %dx.types.i32c [[PAIR]], 1
; CHECK-LABEL: @carry_only(
; CHECK: @dx.op.binaryWithCarryOrBorrow.i32(i32 44,
; CHECK-LABEL: @carry_chain(
; CHECK-COUNT-3: @dx.op.binaryWithCarryOrBorrow.i32(i32 44,
; CHECK-LABEL: @vector2(
; CHECK-NEXT: %a.i0 = extractelement <2 x i32> %a, i64 0
; CHECK-NEXT: %b.i0 = extractelement <2 x i32> %b, i64 0
; CHECK-NEXT: @dx.op.binaryWithCarryOrBorrow.i32(i32 44, i32 %a.i0, i32 %b.i0) [[PURE]]
; CHECK-NEXT: %a.i1 = extractelement <2 x i32> %a, i64 1
; CHECK-NEXT: %b.i1 = extractelement <2 x i32> %b, i64 1
; CHECK-NEXT: @dx.op.binaryWithCarryOrBorrow.i32(i32 44, i32 %a.i1, i32 %b.i1) [[PURE]]
; CHECK-LABEL: @vector4(
; CHECK-COUNT-4: @dx.op.binaryWithCarryOrBorrow.i32(i32 44,
; CHECK: declare %dx.types.i32c @dx.op.binaryWithCarryOrBorrow.i32(i32, i32, i32)
; CHECK: attributes [[PURE]] = { memory(none) }

@format = private constant [13 x i8] c"%x %x %x %x\0A\00"
declare i32 @printf(ptr, ...)

define %dx.types.i32c @dx.op.binaryWithCarryOrBorrow.i32(i32 %opcode, i32 %a, i32 %b) {
  %sum = add i32 %a, %b
  %carry = icmp ult i32 %sum, %a
  %half = insertvalue %dx.types.i32c poison, i32 %sum, 0
  %pair = insertvalue %dx.types.i32c %half, i1 %carry, 1
  ret %dx.types.i32c %pair
}

define void @show(<4 x i32> %v) {
  %x = extractelement <4 x i32> %v, i32 0
  %y = extractelement <4 x i32> %v, i32 1
  %z = extractelement <4 x i32> %v, i32 2
  %w = extractelement <4 x i32> %v, i32 3
  call i32 (ptr, ...) @printf(ptr @format, i32 %x, i32 %y, i32 %z, i32 %w)
  ret void
}

define i32 @main() {
  %wrapped = call i32 @scalar(i32 -2, i32 2)
  %large = call i32 @scalar(i32 2147483647, i32 1)
  %carry = call i32 @carry_only(i32 -1, i32 1)
; VALUES: ffffffff 80000000 1 0
  call i32 (ptr, ...) @printf(ptr @format, i32 %wrapped, i32 %large, i32 %carry, i32 0)
  %out = call i32 @carry_chain(i32 -1, i32 -1, i32 1, i32 0)
  %in = call i32 @carry_chain(i32 -1, i32 -2, i32 1, i32 0)
; VALUES-NEXT: 1 0 0 0
  call i32 (ptr, ...) @printf(ptr @format, i32 %out, i32 %in, i32 0, i32 0)
  %two = call <2 x i32> @vector2(<2 x i32> <i32 -1, i32 4>, <2 x i32> <i32 3, i32 4>)
  %twice = shufflevector <2 x i32> %two, <2 x i32> poison, <4 x i32> <i32 0, i32 1, i32 0, i32 1>
; VALUES-NEXT: 3 8 3 8
  call void @show(<4 x i32> %twice)
  %four = call <4 x i32> @vector4(<4 x i32> <i32 -1, i32 1, i32 -2147483648, i32 0>,
                                  <4 x i32> <i32 1, i32 2, i32 -2147483648, i32 -1>)
; VALUES-NEXT: ffffffff 3 80000000 ffffffff
  call void @show(<4 x i32> %four)
  ret i32 0
}
