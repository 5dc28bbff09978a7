; A big aggregate that is only cleared or copied is a block operation, so its size does not matter.
; RUN: %weft opt -passes=split-aggregates -S %s | FileCheck %s
; RUN: %check_run %s

@bytes = global [5008 x i8] zeroinitializer
@format = constant [10 x i8] c"%d %d %d\0A\00"
declare i32 @printf(ptr, ...)

; CHECK-LABEL: @copy(
; CHECK: call void @llvm.memmove{{.*}}(ptr{{.*}} %to, ptr{{.*}} %from, i64 5000,
define void @copy(ptr %to, ptr %from) noinline {
  %all = load [5000 x i8], ptr %from
  store [5000 x i8] %all, ptr %to
  ret void
}

; CHECK-LABEL: @clear(
; CHECK: call void @llvm.memset{{.*}}(ptr{{.*}} %to, i8 0, i64 5000,
define void @clear(ptr %to) noinline {
  store [2500 x i16] zeroinitializer, ptr %to, align 1
  ret void
}

; CHECK-LABEL: @copy_after_write(
; CHECK: load [520 x i64]
define void @copy_after_write(ptr %to, ptr %from) noinline {
  %all = load [520 x i64], ptr %from, align 1
  store i8 9, ptr %from
  store [520 x i64] %all, ptr %to, align 1
  ret void
}

define void @show() noinline {
  %a = load i32, ptr @bytes, align 1
  %b = load i32, ptr getelementptr (i8, ptr @bytes, i64 4), align 1
  %c = load i32, ptr getelementptr (i8, ptr @bytes, i64 4998), align 1
  call i32 (ptr, ...) @printf(ptr @format, i32 %a, i32 %b, i32 %c)
  ret void
}

define i32 @main() {
  store i32 67305985, ptr @bytes, align 1
  store i32 84281096, ptr getelementptr (i8, ptr @bytes, i64 4997), align 1
  call void @copy(ptr getelementptr (i8, ptr @bytes, i64 1), ptr @bytes)
  call void @show()
  call void @copy_after_write(ptr getelementptr (i8, ptr @bytes, i64 3), ptr @bytes)
  call void @show()
  call void @clear(ptr @bytes)
  call void @show()
  ret i32 0
}
