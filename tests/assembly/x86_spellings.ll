; What other front ends write: Microsoft's style, where "$$" stands for nothing, and Rust's clobbers as unused outputs.
; RUN: %check_run %s -S

@format = private constant [10 x i8] c"%d %d %d\0A\00"
@numbers = internal global [2 x i32] [i32 5, i32 7]
declare i32 @printf(ptr, ...)

define i32 @main() {
  %cell = alloca [2 x i32]
  call void asm sideeffect inteldialect "mov dword ptr $$4 $0, $$30\0A\09mov eax, dword ptr $$4 $1\0A\09add dword ptr $$4 $0, eax ${:comment} a sum", "=*m,*m,~{eax},~{flags}"(ptr elementtype([2 x i32]) %cell, ptr elementtype([2 x i32]) @numbers)
  %upper = getelementptr i32, ptr %cell, i64 1
  %sum = load i32, ptr %upper
  %all = call {i32, i32, i32, float, float} asm sideeffect alignstack inteldialect "lea ${0:k}, [${5:q} + ${6:c}]\0Ajmp ${:private}next${:uid}\0Aud2\0A${:private}next${:uid}:", "=&r,={cx},={dx},={xmm0},={xmm15},{cx},i,~{xmm16},~{k0},~{k1},~{mm0},~{st},~{st(1)},~{tmm0},~{memory}"(i32 %sum, i64 3)
  %first = extractvalue {i32, i32, i32, float, float} %all, 0
  %second = call i32 asm "movl ${1:c}(%rip), $0", "=r,i"(i64 add (i64 ptrtoint (ptr @numbers to i64), i64 4))
  call i32 (ptr, ...) @printf(ptr @format, i32 %sum, i32 %first, i32 %second)
  ret i32 0
}
