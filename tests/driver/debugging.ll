; Printing, timing and bisecting.
target triple = "x86_64-unknown-linux-gnu"

; RUN: %weft %s -o %t.o -print-before=mem2reg -print-after=sroa,allocate -filter-print-funcs=first 2>&1 | \
; RUN:   FileCheck %s --check-prefix=PRINT --implicit-check-not=second
; PRINT: IR Dump Before sroa on first
; PRINT: alloca
; PRINT: IR Dump After sroa on first
; PRINT-NOT: alloca
; PRINT: IR Dump After allocate on first

; RUN: %weft opt -O2 -disable-output -print-changed %s 2>&1 | FileCheck %s --check-prefix=CHANGED --implicit-check-not=dse
; CHANGED: IR Dump After sroa on first
; RUN: %weft opt -O2 -disable-output -print-after-all %s 2>&1 | grep 'IR Dump After dse on first' | count 1

; RUN: %weft %s -o %t.o -time-passes 2>&1 | FileCheck %s --check-prefix=TIME
; TIME: CPU ms % runs changed stage
; TIME: {{[0-9]+\.[0-9] +[0-9]+}} 1 0 read
; TIME: 2 0 allocate
; TIME: 100 total

; RUN: %weft opt -S -O2 -function-bisect-limit=1 %s -o %t.ll 2>&1 | FileCheck %s --check-prefix=FUNCTIONS
; FUNCTIONS: bisect: function 1 is first
; FUNCTIONS: bisect: 2 functions in all
; RUN: FileCheck %s --check-prefix=HALF < %t.ll
; RUN: %weft opt -S -passes=sroa,simplify -opt-bisect-limit=1 %s -o %t.ll 2>&1 | FileCheck %s --check-prefix=PASSES
; PASSES: bisect: pass 1 is sroa in first
; PASSES: bisect: 4 passes in all
; RUN: FileCheck %s --check-prefix=HALF < %t.ll
; HALF-NOT: alloca
; HALF: @second
; HALF: alloca

; RUN: %weft opt -S -passes=sroa,simplify -rule-bisect-limit=1 %s -o %t.ll 2>&1 | FileCheck %s --check-prefix=RULES
; RULES: bisect: rule 1 is {{[a-z-]+}} in first
; RUN: test $(grep -c udiv %t.ll) = 1
; RUN: %weft opt -S -passes=sroa,simplify -count-rules %s 2> %t.counts | not grep udiv
; RUN: awk '$1 == 2 { print $2 }' %t.counts > %t.rule
; RUN: %weft opt -S -passes=sroa,simplify -disable-rules=$(cat %t.rule) %s | grep udiv | count 2
; RUN: %weft opt -S -passes=sroa -disable-passes=sroa %s | grep alloca | count 2

define i32 @first(i32 %x) {
  %slot = alloca i32
  store i32 %x, ptr %slot
  %loaded = load i32, ptr %slot
  %r = udiv i32 %loaded, 8
  ret i32 %r
}

define i32 @second(i32 %x) {
  %slot = alloca i32
  store i32 %x, ptr %slot
  %loaded = load i32, ptr %slot
  %r = udiv i32 %loaded, 16
  ret i32 %r
}
