; The functions that get a stack protector are those that get one from llc, for each kind and size of buffer.
; DEFINE: %{list} = awk '/^[a-z_]*:/ { name = $1 } /__stack_chk_fail/ { print name }'
; DEFINE: %{compare} = llc -O0 %t.ll -o - | %{list} > %t.expected && %weft llc -O0 %t.ll -o - | %{list} | tee %t.found | diff %t.expected -
; RUN: cp %s %t.ll && %{compare} && FileCheck %s --check-prefixes=CHECK,STRONG < %t.found
; RUN: sed s/sspstrong/ssp/ %s > %t.ll && %{compare} && FileCheck %s --implicit-check-not=: < %t.found
; RUN: sed 's/sspstrong/ssp "stack-protector-buffer-size"="4"/' %s > %t.ll && %{compare} && grep few_bytes %t.found
; RUN: sed s/sspstrong/sspreq/ %s > %t.ll && %{compare} && grep plain %t.found
target triple = "x86_64-linux-gnu"
declare void @use(ptr)
declare void @throw() noreturn

define i32 @plain() #0 {
  %pair = alloca { i32, i32 }
  %second = getelementptr i8, ptr %pair, i64 4
  store i32 1, ptr %second
  %value = load i32, ptr %second
  ret i32 %value
}
; CHECK: bytes:
define void @bytes() #0 {
  %buffer = alloca [8 x i8]
  call void @use(ptr %buffer)
  ret void
}
; STRONG: few_bytes:
define void @few_bytes() #0 {
  %buffer = alloca [4 x i8]
  call void @use(ptr %buffer)
  ret void
}
; STRONG: words:
define void @words() #0 {
  %buffer = alloca [8 x i32]
  call void @use(ptr %buffer)
  ret void
}
; CHECK: nested:
define void @nested() #0 {
  %record = alloca { i32, { i8, [16 x i8] } }
  store i32 0, ptr %record
  ret void
}
; STRONG: address_taken:
define void @address_taken() #0 {
  %number = alloca i64
  call void @use(ptr %number)
  ret void
}
; STRONG: past_the_end:
define void @past_the_end() #0 {
  %number = alloca i32
  store volatile i64 0, ptr %number
  ret void
}
; CHECK: dynamic:
define void @dynamic(i64 %count) #0 {
  %buffer = alloca i32, i64 %count
  call void @use(ptr %buffer)
  ret void
}
; CHECK: throws:
define void @throws() #0 {
  %buffer = alloca [8 x i8]
  call void @use(ptr %buffer)
  call void @throw()
  unreachable
}
attributes #0 = { sspstrong }
