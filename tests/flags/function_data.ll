; Prefix data ends at the entry and keeps what it refers to alive; prologue data runs first. Both survive `weft opt`.
; ALSO-ON: aarch64
; RUN: sed 's/SKIP/%if target-aarch64 %{ 335544322 %} %else %{ 1771 %}/' %s > %t.ll
; RUN: %weft %machine %t.ll -o %t.o && %link %t.o -o %t && %run %t | FileCheck %s
; RUN: %weft opt %machine -O2 -S %t.ll | llvm-as | %weft -S -function-sections - -o %t.s
; RUN: %assemble %t.s -o %t.o && %link %t.o -Wl,--gc-sections -o %t && %run %t | FileCheck %s
; CHECK: tag 77, table 42, helper 5, result 11, prologue 99 8
@format = private constant [57 x i8] c"tag %d, table %d, helper %d, result %d, prologue %d %d\0A\00\00"
@table = internal constant i32 42
declare i32 @printf(ptr, ...)

define internal i32 @helper(i32 %unused, i32 %x) {
  ret i32 %x
}

; As GHC writes its info tables.
define internal i32 @described(i32 %x) align 8 prefix <{ i32, i32, i64 }> <{
    i32 add (i32 trunc (i64 sub (i64 ptrtoint (ptr @table to i64), i64 ptrtoint (ptr @described to i64)) to i32), i32 0),
    i32 trunc (i64 sub (i64 ptrtoint (ptr @helper to i64), i64 ptrtoint (ptr @described to i64)) to i32), i64 77 }> {
  %y = call i32 @helper(i32 0, i32 %x)
  %sum = add i32 %y, 1
  ret i32 %sum
}

; The first word jumps over the second.
define i32 @with_prologue(i32 %x) noinline prologue <{ i32, i32 }> <{ i32 SKIP, i32 99 }> {
  %twice = shl i32 %x, 1
  ret i32 %twice
}

define internal ptr @follow(i64 %place) {
  %field = getelementptr i8, ptr @described, i64 %place
  %distance = load i32, ptr %field
  %target = getelementptr i8, ptr @described, i32 %distance
  ret ptr %target
}

define i32 @main() {
  %tag = load i32, ptr getelementptr (i8, ptr @described, i64 -8)
  %table = call ptr @follow(i64 -16)
  %entry = load i32, ptr %table
  %helper = call ptr @follow(i64 -12)
  %five = call i32 %helper(i32 1, i32 5)
  %result = call i32 @described(i32 10)
  %word = load i32, ptr getelementptr (i8, ptr @with_prologue, i64 4)
  %eight = call i32 @with_prologue(i32 4)
  call i32 (ptr, ...) @printf(ptr @format, i32 %tag, i32 %entry, i32 %five, i32 %result, i32 %word, i32 %eight)
  ret i32 0
}
