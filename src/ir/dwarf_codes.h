/* ir/dwarf_codes.h: the numbers of DWARF 5 that LLVM's metadata holds, and the bits of LLVM's own flags. They are
 * lists, since the text reader needs the names too. */
#pragma once

/* clang-format off */
#define DWARF_TAGS(X)                                                                                                  \
    X(member, 0x0d) X(pointer_type, 0x0f) X(typedef, 0x16) X(const_type, 0x26) X(structure_type, 0x13)                 \
    X(reference_type, 0x10) X(imported_declaration, 0x08) X(rvalue_reference_type, 0x42) X(class_type, 0x02)           \
    X(array_type, 0x01) X(inheritance, 0x1c) X(variable, 0x34) X(union_type, 0x17) X(enumeration_type, 0x04)           \
    X(variant_part, 0x33) X(restrict_type, 0x37) X(volatile_type, 0x35) X(atomic_type, 0x47) X(immutable_type, 0x4b)   \
    X(ptr_to_member_type, 0x1f) X(friend, 0x2a) X(base_type, 0x24) X(unspecified_type, 0x3b) X(imported_module, 0x3a)  \
    X(template_type_parameter, 0x2f) X(template_value_parameter, 0x30) X(GNU_template_template_param, 0x4106)          \
    X(GNU_template_parameter_pack, 0x4107) X(template_alias, 0x43) X(formal_parameter, 0x05) X(label, 0x0a)            \
    X(lexical_block, 0x0b) X(compile_unit, 0x11) X(subroutine_type, 0x15) X(unspecified_parameters, 0x18)              \
    X(variant, 0x19) X(inlined_subroutine, 0x1d) X(module, 0x1e) X(subrange_type, 0x21) X(enumerator, 0x28)            \
    X(subprogram, 0x2e) X(namespace, 0x39)

#define DWARF_ENCODINGS(X)                                                                                             \
    X(address, 0x01) X(boolean, 0x02) X(complex_float, 0x03) X(float, 0x04) X(signed, 0x05) X(signed_char, 0x06)       \
    X(unsigned, 0x07) X(unsigned_char, 0x08) X(imaginary_float, 0x09) X(signed_fixed, 0x0d) X(unsigned_fixed, 0x0e)    \
    X(decimal_float, 0x0f) X(UTF, 0x10) X(UCS, 0x11) X(ASCII, 0x12) X(lo_user, 0x80)

#define DWARF_LANGUAGES(X)                                                                                             \
    X(C89, 0x01) X(C, 0x02) X(Ada83, 0x03) X(C_plus_plus, 0x04) X(Cobol74, 0x05) X(Cobol85, 0x06) X(Fortran77, 0x07)   \
    X(Fortran90, 0x08) X(Pascal83, 0x09) X(Modula2, 0x0a) X(Java, 0x0b) X(C99, 0x0c) X(Ada95, 0x0d) X(Fortran95, 0x0e) \
    X(PLI, 0x0f) X(ObjC, 0x10) X(ObjC_plus_plus, 0x11) X(UPC, 0x12) X(D, 0x13) X(Python, 0x14) X(OpenCL, 0x15)         \
    X(Go, 0x16) X(Modula3, 0x17) X(Haskell, 0x18) X(C_plus_plus_03, 0x19) X(C_plus_plus_11, 0x1a) X(OCaml, 0x1b)       \
    X(Rust, 0x1c) X(C11, 0x1d) X(Swift, 0x1e) X(Julia, 0x1f) X(Dylan, 0x20) X(C_plus_plus_14, 0x21) X(Fortran03, 0x22) \
    X(Fortran08, 0x23) X(RenderScript, 0x24) X(BLISS, 0x25) X(Kotlin, 0x26) X(Zig, 0x27) X(Crystal, 0x28)              \
    X(C_plus_plus_17, 0x2a) X(C_plus_plus_20, 0x2b) X(C17, 0x2c) X(Fortran18, 0x2d) X(HIP, 0x30) X(HLSL, 0x36)         \
    X(Mips_Assembler, 0x8001)

#define DWARF_CONVENTIONS(X)                                                                                           \
    X(normal, 0x01) X(program, 0x02) X(nocall, 0x03) X(LLVM_X86_64SysV, 0xc2) X(LLVM_PreserveMost, 0xc9)               \
    X(LLVM_PreserveAll, 0xca) X(LLVM_PreserveNone, 0xcd)

/* Each with the number of its operands. DW_OP_lit0 to DW_OP_lit31 are not listed. */
#define DWARF_OPERATORS(X)                                                                                             \
    X(deref, 0x06, 0) X(constu, 0x10, 1) X(consts, 0x11, 1) X(dup, 0x12, 0) X(over, 0x14, 0) X(swap, 0x16, 0)          \
    X(xderef, 0x18, 0) X(and, 0x1a, 0) X(div, 0x1b, 0) X(minus, 0x1c, 0) X(mod, 0x1d, 0) X(mul, 0x1e, 0)               \
    X(not, 0x20, 0) X(or, 0x21, 0) X(plus, 0x22, 0) X(plus_uconst, 0x23, 1) X(shl, 0x24, 0) X(shr, 0x25, 0)            \
    X(shra, 0x26, 0) X(xor, 0x27, 0) X(bregx, 0x92, 2) X(deref_size, 0x94, 1) X(stack_value, 0x9f, 0)                  \
    X(LLVM_fragment, 0x1000, 2)

#define LLVM_DEBUG_FLAGS(X)                                                                                            \
    X(Artificial, 1 << 6) X(ObjectPointer, 1 << 10) X(Prototyped, 1 << 8) X(Private, 1) X(Protected, 2) X(Public, 3)   \
    X(FwdDecl, 1 << 2) X(Virtual, 1 << 5) X(Explicit, 1 << 7) X(Vector, 1 << 11) X(StaticMember, 1 << 12)              \
    X(LValueReference, 1 << 13) X(RValueReference, 1 << 14) X(ExportSymbols, 1 << 15) X(BitField, 1 << 19)             \
    X(NoReturn, 1 << 20) X(TypePassByValue, 1 << 22) X(TypePassByReference, 1 << 23) X(EnumClass, 1 << 24)             \
    X(Thunk, 1 << 25) X(NonTrivial, 1 << 26) X(AllCallsDescribed, 1 << 29)

#define LLVM_SUBPROGRAM_FLAGS(X)                                                                                       \
    X(Definition, 1 << 3) X(Optimized, 1 << 4) X(LocalToUnit, 1 << 2) X(Virtual, 1 << 0) X(PureVirtual, 1 << 1)        \
    X(MainSubprogram, 1 << 8) X(Deleted, 1 << 9)

#define DEFINE_TAG(name, number) DW_TAG_##name = (number),
#define DEFINE_ENCODING(name, number) DW_ATE_##name = (number),
#define DEFINE_LANGUAGE(name, number) DW_LANG_##name = (number),
#define DEFINE_OPERATOR(name, number, operand_count) DW_OP_##name = (number),
#define DEFINE_FLAG(name, number) DIFlag##name = (number),
#define DEFINE_SUBPROGRAM_FLAG(name, number) DISPFlag##name = (number),
enum { DWARF_TAGS(DEFINE_TAG) };
enum { DWARF_ENCODINGS(DEFINE_ENCODING) };
enum { DWARF_LANGUAGES(DEFINE_LANGUAGE) };
enum { DWARF_OPERATORS(DEFINE_OPERATOR) DW_OP_lit0 = 0x30, DW_OP_lit31 = 0x4f };
enum { LLVM_DEBUG_FLAGS(DEFINE_FLAG) };
enum { LLVM_SUBPROGRAM_FLAGS(DEFINE_SUBPROGRAM_FLAG) };
#undef DEFINE_TAG
#undef DEFINE_ENCODING
#undef DEFINE_LANGUAGE
#undef DEFINE_OPERATOR
#undef DEFINE_FLAG
#undef DEFINE_SUBPROGRAM_FLAG
/* clang-format on */
