# Keeps of `llvm-objdump -sr` the sections that a program loads.
/file format/d
/^$/d
/^Contents of section\|^RELOCATION RECORDS/h
G
/\n.*\(\.debug_\|\.rela\.\|\.symtab\|\.strtab\|\.group\)/d
