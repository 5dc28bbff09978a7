; Metadata of the wrong kind or in a cycle is dropped, and the rest is kept. Bad syntax is an error with its place.
; RUN: for level in -O0 -O2; do %weft $level %s -o %t.o && %weft $level -S %s -o %t.s && \
; RUN:   %weft opt $level -S %s -o %t.ll && llvm-dwarfdump %t.o | FileCheck %s || exit 1; done
; CHECK-DAG: DW_AT_name ("f")
; CHECK-DAG: DW_AT_name ("knot")

; RUN: %weft -O0 %s -o - | llvm-dwarfdump --name=odd --name=twice --name=good - | FileCheck %s --check-prefix=PLACES
; PLACES: DW_AT_name ("odd")
; PLACES-NOT: DW_AT_location
; PLACES: DW_AT_name ("twice")
; PLACES-NOT: DW_AT_location
; PLACES: DW_AT_name ("good")
; PLACES: DW_AT_location (DW_OP_fbreg

; RUN: sed 's/isDefinition: true/isDefinition: 7/' %s > %t.ll && not %weft %t.ll -o %t.o 2>&1 | FileCheck %s --check-prefix=SYNTAX
; SYNTAX: .ll:{{[0-9]+}}:{{[0-9]+}}: error: expected 'true' or 'false'

; Whatever each reference is made to name, weft ends without a crash.
; RUN: %python %S/Inputs/rewire.py %weft %s %t.ll

target triple = "x86_64-unknown-linux-gnu"

@g = global i32 0, !dbg !20, !dbg !1

define internal void @inner(ptr %p) alwaysinline !dbg !30 {
    #dbg_declare(ptr %p, !31, !DIExpression(DW_OP_LLVM_fragment, 8, 8), !32)
  store volatile i32 1, ptr %p, !dbg !32
  ret void, !dbg !32
}

define void @f() !dbg !3 {
  %a = alloca i32
  %b = alloca i32
    #dbg_declare(ptr %a, !10, !DIExpression(DW_OP_LLVM_tag_offset, 1), !7)
    #dbg_declare(ptr %a, !11, !DIExpression(), !7)
    #dbg_declare(ptr %b, !11, !DIExpression(), !7)
    #dbg_declare(ptr %b, !12, !DIExpression(), !7)
    #dbg_declare(ptr %nowhere, !1, !DIExpression(DW_OP_plus_uconst), !7)
    #dbg_label(!24, !7)
  store volatile i32 0, ptr %a, !dbg !8
  store volatile i32 0, ptr %b, !dbg !9
  call void @inner(ptr %a), !dbg !7
  ret void, !dbg !7
}

!llvm.dbg.cu = !{!0, !1}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_Unheard_of, file: !1, emissionKind: FullDebug, globals: !{!20, null, !3}, enums: !1, imports: !{!23})
!1 = !DIFile(filename: "a.c", directory: "/", checksumkind: CSK_MD5, checksum: "short")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", scope: !1, file: !1, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !{!10, !3})
!4 = !DISubroutineType(types: !{!13, null, !1})
!5 = distinct !DILexicalBlock(scope: !6, file: !1)
!6 = distinct !DILexicalBlockFile(scope: !5, file: !1, discriminator: 0)
!7 = !DILocation(line: 4294967295, column: 99999, scope: !3)
!8 = !DILocation(line: 3, scope: !5)
!9 = distinct !DILocation(line: 4, scope: !3, inlinedAt: !9)
!10 = !DILocalVariable(name: "odd", scope: !3, type: !1)
!11 = !DILocalVariable(name: "twice", scope: !3, type: !13)
!12 = !DILocalVariable(name: "good", scope: !3, type: !16)
!13 = !DIDerivedType(tag: DW_TAG_typedef, name: "knot", scope: !13, baseType: !13)
!14 = !DICompositeType(tag: DW_TAG_variant_part, scope: !15, elements: !{!14, !17, !15}, discriminator: !17)
!15 = !DICompositeType(tag: DW_TAG_structure_type, scope: !14, elements: !{!14, !15, !3, !18}, templateParams: !{!19}, identifier: "s")
!16 = !DICompositeType(tag: DW_TAG_array_type, baseType: !15, elements: !{!DISubrange(count: !10, upperBound: !22)})
!17 = !DIDerivedType(tag: DW_TAG_member, baseType: !13, extraData: i8 -1)
!18 = !DIEnumerator(name: "wide", value: 340282366920938463463374607431768211455, isUnsigned: true)
!19 = !DITemplateValueParameter(tag: DW_TAG_GNU_template_parameter_pack, value: !{!19})
!20 = !DIGlobalVariableExpression(var: !21, expr: !22)
!21 = distinct !DIGlobalVariable(name: "g", scope: !5, type: !15, isLocal: false, isDefinition: true, declaration: !17)
!22 = !DIExpression(DW_OP_constu, 2)
!23 = !DIImportedEntity(tag: DW_TAG_imported_module, scope: !23, entity: !23)
!24 = !DILabel(scope: !3, name: "here", file: !1, line: 2)
!30 = distinct !DISubprogram(name: "inner", scope: !15, file: !1, spFlags: DISPFlagDefinition, unit: !0, declaration: !30)
!31 = !DILocalVariable(name: "p", arg: 1, scope: !30)
!32 = !DILocation(line: 9, scope: !30)
