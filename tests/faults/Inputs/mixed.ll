; A little of everything, for any target: a loop, a table, inlining, library calls and debug information.
@numbers = global [8 x i32] [i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8]
@pointer = global ptr @numbers

define internal i32 @twice(i32 %x) {
  %y = shl i32 %x, 1
  ret i32 %y
}

define i32 @choose(i32 %x) {
entry:
  switch i32 %x, label %done [ i32 0, label %a  i32 1, label %b  i32 2, label %c  i32 3, label %d ]
a:
  br label %done
b:
  br label %done
c:
  br label %done
d:
  br label %done
done:
  %y = phi i32 [ 0, %entry ], [ 17, %a ], [ 3, %b ], [ 99, %c ], [ 40, %d ]
  ret i32 %y
}

define void @scale(ptr noalias %to, ptr %from, i32 %count) !dbg !3 {
entry:
  %slot = alloca i32
    #dbg_declare(ptr %slot, !5, !DIExpression(), !7)
  store i32 0, ptr %slot
  br label %loop
loop:
  %i = load i32, ptr %slot
  %source = getelementptr inbounds i32, ptr %from, i32 %i
  %x = load i32, ptr %source, !dbg !7
  %y = call i32 @twice(i32 %x), !dbg !7
  %target = getelementptr inbounds i32, ptr %to, i32 %i
  store i32 %y, ptr %target
  %next = add nsw i32 %i, 1
  store i32 %next, ptr %slot
  %more = icmp slt i32 %next, %count
  br i1 %more, label %loop, label %done
done:
  ret void
}

define i64 @copy(ptr %to, i64 %size, i64 %divisor) {
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr @numbers, i64 %size, i1 false)
  %quotient = udiv i64 %size, %divisor
  ret i64 %quotient
}

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "mixed.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "scale", file: !1, line: 1, type: !4, unit: !0, spFlags: DISPFlagDefinition)
!4 = !DISubroutineType(types: !{null})
!5 = !DILocalVariable(name: "i", scope: !3, file: !1, line: 2, type: !6)
!6 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!7 = !DILocation(line: 2, column: 3, scope: !3)
