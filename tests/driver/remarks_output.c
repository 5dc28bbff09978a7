// RUN: rm -rf %t && mkdir %t && cd %t && cp %s "it's, {a}: é.c"
// RUN: clang --target=x86_64-linux-gnu -O2 -gline-tables-only -Xclang -disable-llvm-passes -emit-llvm -c it*.c -o in.bc
// RUN: %weft in.bc -force-vector-width=4 -force-vector-interleave=2 -pass-remarks-output=in.opt.yaml 2>&1 | count 0
// RUN: FileCheck %s --strict-whitespace --match-full-lines < in.opt.yaml

// Threads change nothing, in the file or on the terminal.
// RUN: for j in 1 4; do \
// RUN:   %weft opt -O2 -j$j in.bc -disable-output -pass-remarks-output $j.yaml -pass-remarks-analysis=. 2> $j.txt; \
// RUN: done
// RUN: cmp 1.yaml 4.yaml && cmp 1.txt 4.txt && grep -q 'not vectorized' 1.txt

// LLVM's tools read it, and the names come back as they were.
// RUN: llvm-remarkutil yaml2bitstream in.opt.yaml -o in.bitstream
// RUN: llvm-remarkutil count --parser=bitstream --count-by=arg --args=VectorizationFactor --group-by=total \
// RUN:     in.bitstream | FileCheck %s --check-prefix=TOTAL
// TOTAL: Total,20
// RUN: /usr/bin/python3 /usr/lib/llvm-22/share/opt-viewer/opt-viewer.py -j1 --demangler=cat -n -o html in.opt.yaml
// RUN: cat html/it*.c.html | FileCheck %s --check-prefix=PAGE
// PAGE: vectorized loop (vectorization width: {{4}}, interleaved count: 2)
// RUN: /usr/bin/python3 %S/Inputs/remark_names.py in.opt.yaml | FileCheck %s --check-prefix=NAMES
// NAMES: 'plain' "it's, {a}: \xe9.c"
// NAMES: 'null' "it's, {a}: \xe9.c"
// NAMES: 'a: #b\n--- !Missed "c\\"\t' "it's, {a}: \xe9.c"
// NAMES: '{Key=%s} \u2028'
// NAMES: '12' "it's, {a}: \xe9.c"
// RUN: %weft opt -O2 %S/Inputs/remark_bytes.ll -disable-output -pass-remarks-output=bytes.yaml
// RUN: /usr/bin/python3 %S/Inputs/remark_names.py bytes.yaml | FileCheck %s --check-prefix=BYTES
// BYTES: '\xff\xc3(\xed\xa0\x80\U0001f600' None

// A filter selects passes. A failed run leaves an older file, and a file that cannot be written fails the run.
// RUN: %weft in.bc -pass-remarks-output=none.yaml -pass-remarks-format=yaml -pass-remarks-filter=inline
// RUN: test -f none.yaml && test ! -s none.yaml
// RUN: echo 'define void @f(<vscale x 1 x i8> %%a) { ret void }' > bad.ll
// RUN: not %weft bad.ll -pass-remarks-output=1.yaml && cmp 1.yaml 4.yaml
// RUN: not %weft in.bc -o new.o -pass-remarks-output=no/folder.yaml 2>&1 | FileCheck %s --check-prefix=UNWRITABLE
// RUN: test ! -e new.o
// UNWRITABLE: no/folder.yaml: error: cannot write the output
// RUN: not %weft in.bc -pass-remarks-format=bitstream 2>&1 | FileCheck %s --check-prefix=FORMAT
// FORMAT: error: -pass-remarks-format is supported only as yaml, not 'bitstream'

//      CHECK:--- !Passed
// CHECK-NEXT:Pass:            loop-vectorize
// CHECK-NEXT:Name:            Vectorized
// CHECK-NEXT:DebugLoc:        { File: 'it''s, {a}: é.c', Line: [[#@LINE+11]], Column: {{[0-9]+}} }
// CHECK-NEXT:Function:        plain
// CHECK-NEXT:Args:
// CHECK-NEXT:  - String:          'vectorized loop (vectorization width: '
// CHECK-NEXT:  - VectorizationFactor: '4'
// CHECK-NEXT:  - String:          ', interleaved count: '
// CHECK-NEXT:  - InterleaveCount: '2'
// CHECK-NEXT:  - String:          ')'
// CHECK-NEXT:...
void plain(int *a, int n)
{
    for (int i = 0; i < n; i++)
        a[i]++;
}

#define NAMED(function, name)                                                                                          \
    void function(int *a, int n) __asm__(name);                                                                        \
    void function(int *a, int n)                                                                                       \
    {                                                                                                                  \
        plain(a, n);                                                                                                   \
    }

NAMED(keyword, "null")
NAMED(syntax, "a: #b\n--- !Missed \"c\\\"\t")
NAMED(format, "{Key=%s} \u2028")
NAMED(number, "12")

//      CHECK:--- !Analysis
// CHECK-NEXT:Pass:            loop-vectorize
//      CHECK:Function:        refused
//      CHECK:  - Callee:          elsewhere
//      CHECK:--- !Missed
void elsewhere(void);
void refused(int n)
{
    for (int i = 0; i < n; i++)
        elsewhere();
}
