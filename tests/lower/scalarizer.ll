; The scalarizer gives LLVM's instructions, in LLVM's order. Names are left out of the comparison.
; RUN: split-file %s %t
; RUN: %weft opt -S -verify-each -passes='function(scalarizer)' -mtriple=%triple %t/same.ll \
; RUN:   | opt -S -passes=strip | sed -n '/^define/,/^}/p' > %t/weft
; RUN: opt -S -passes='function(scalarizer),strip' -mtriple=%triple %t/same.ll | sed -n '/^define/,/^}/p' > %t/llvm
; RUN: diff %t/llvm %t/weft

; What LLVM leaves whole, or spells otherwise, still has its value.
; RUN: %weft opt -S -verify-each -passes='scalarizer<load-store>' -mtriple=%triple %t/values.ll -o %t/lanes.ll
; RUN: FileCheck %s --check-prefix=LANES --implicit-check-not='{{(bitcast|shufflevector|getelementptr.*) <}}' < %t/lanes.ll
; RUN: lli -O0 %t/lanes.ll | FileCheck %s

;--- same.ll
define <3 x float> @lanewise(<3 x float> %a, <3 x i32> %b, i1 %whole, i32 %n) {
  %converted = sitofp <3 x i32> %b to <3 x float>
  %sum = fadd nnan <3 x float> %converted, %a
  %less = fcmp olt <3 x float> %sum, <float 1.0, float 2.0, float 3.0>
  %root = call <3 x float> @llvm.sqrt.v3f32(<3 x float> %sum)
  %power = call <3 x float> @llvm.powi.v3f32.i32(<3 x float> %root, i32 %n)
  %chosen = select <3 x i1> %less, <3 x float> %power, <3 x float> %a
  %bits = bitcast <3 x i32> %b to <3 x float>
  %result = select i1 %whole, <3 x float> %chosen, <3 x float> %bits
  ret <3 x float> %result
}

define i32 @moves(<4 x i32> %a, ptr %p, i32 %x, i32 %i) {
  %b = load <4 x i32>, ptr %p, align 16
  %product = mul nsw <4 x i32> %a, %b
  %mixed = shufflevector <4 x i32> %product, <4 x i32> %a, <3 x i32> <i32 6, i32 poison, i32 1>
  %fixed = insertelement <3 x i32> %mixed, i32 %x, i32 1
  %varying = insertelement <3 x i32> %fixed, i32 7, i32 %i
  store <3 x i32> %varying, ptr %p, align 16
  %first = extractelement <4 x i32> %b, i32 3
  %second = extractelement <3 x i32> %fixed, i32 %x
  %result = add i32 %first, %second
  ret i32 %result
}

define <2 x i16> @loop(<2 x i16> %start, i32 %n) {
entry:
  br label %body
body:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %pair = phi <2 x i16> [ %start, %entry ], [ %doubled, %body ]
  %doubled = shl <2 x i16> %pair, splat (i16 1)
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %body, label %exit
exit:
  ret <2 x i16> %pair
}

define <2 x i32> @structs(<2 x i32> %a, <2 x i32> %b, <2 x double> %x) {
  %product = call { <2 x i32>, <2 x i1> } @llvm.smul.with.overflow.v2i32(<2 x i32> %a, <2 x i32> %b)
  %wrapped = extractvalue { <2 x i32>, <2 x i1> } %product, 1
  %parts = call { <2 x double>, <2 x i32> } @llvm.frexp.v2f64.v2i32(<2 x double> %x)
  %exponent = extractvalue { <2 x double>, <2 x i32> } %parts, 1
  %result = select <2 x i1> %wrapped, <2 x i32> %exponent, <2 x i32> %a
  ret <2 x i32> %result
}

;--- values.ll
@format = private constant [6 x i8] c"%llx\0A\00"
@table = global [4 x i64] [i64 16, i64 17, i64 18, i64 19]
declare i32 @printf(ptr, ...)

define void @show(i64 %x) {
  call i32 (ptr, ...) @printf(ptr @format, i64 %x)
  ret void
}

; LANES-LABEL: @whole_struct(
; LANES-COUNT-2: call { i8, i1 } @llvm.uadd.with.overflow.i8
define { <2 x i8>, <2 x i1> } @whole_struct(<2 x i8> %a) noinline optnone {
  %sum = call { <2 x i8>, <2 x i1> } @llvm.uadd.with.overflow.v2i8(<2 x i8> %a, <2 x i8> <i8 1, i8 128>)
  ret { <2 x i8>, <2 x i1> } %sum
}

define void @test(<3 x i16> %halves, i1 %narrow, <2 x i64> %indices) {
  %triples = bitcast <3 x i16> %halves to <2 x i24>
  %swapped = call <2 x i24> @llvm.vector.reverse.v2i24(<2 x i24> %triples)
  %packed = bitcast <2 x i24> %swapped to i48
  %wide = zext i48 %packed to i64
; CHECK: 332211665544
  call void @show(i64 %wide)

; An index of one bit reaches two of the three lanes.
  %changed = insertelement <3 x i16> %halves, i16 0, i1 %narrow
  %kept = bitcast <3 x i16> %changed to i48
  %kept_wide = zext i48 %kept to i64
; CHECK-NEXT: 665544330000
  call void @show(i64 %kept_wide)

  %addresses = getelementptr i64, ptr @table, <2 x i64> %indices
  %address = extractelement <2 x ptr> %addresses, i32 1
; LANES-COUNT-2: load i64
  %pair = load <2 x i64>, ptr %address, align 8
  %last = extractelement <2 x i64> %pair, i1 %narrow
; CHECK-NEXT: 12
  call void @show(i64 %last)

  %sum = call { <2 x i8>, <2 x i1> } @whole_struct(<2 x i8> <i8 5, i8 200>)
  %carries = extractvalue { <2 x i8>, <2 x i1> } %sum, 1
  %mask = bitcast <2 x i1> %carries to i2
  %mask_wide = zext i2 %mask to i64
; CHECK-NEXT: {{^}}2
  call void @show(i64 %mask_wide)
  ret void
}

define i32 @main() {
  call void @test(<3 x i16> <i16 u0x2211, i16 u0x4433, i16 u0x6655>, i1 false, <2 x i64> <i64 0, i64 2>)
  ret i32 0
}
