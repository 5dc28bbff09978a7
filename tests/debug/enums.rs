// At -O0 gdb shows Rust's enums, slices and arguments that come by reference, from DWARF 4.
// REQUIRES: host-x86-64
// RUN: rustc -g -C panic=abort -C codegen-units=1 --crate-type=lib --emit=llvm-bc=%t.bc,llvm-ir=%t.ll %s
// RUN: %weft -O0 -relocation-model=pic %t.bc -o %t.o && llvm-dwarfdump --verify --quiet %t.o
// RUN: %weft -O0 -relocation-model=pic %t.ll -o %t.text.o && cmp %t.o %t.text.o
// RUN: %link %t.o -o %t && %S/Inputs/debug %s %t | FileCheck %s
// RUN: %weft opt -S %t.bc | opt -passes=verify -disable-output 2>&1 | count 0
#![no_std]

pub enum Figure {
    Dot,
    Circle(f32),
    Frame { width: u8, height: i64 },
}

#[repr(i8)]
pub enum Signed {
    Low(u8) = -100,
    High = 100,
}

pub struct Large {
    first: u64,
    rest: [u16; 12],
}

fn stop<T>(_: &T) {}

fn by_reference(large: Large, figure: Figure) -> u64 {
    let first = large.first;
    stop(&first);
    stop(&figure);
    first ^ large.rest[1] as u64
}

#[no_mangle]
pub extern "C" fn main() -> i32 {
    let figures = (Figure::Dot, Figure::Circle(1.5));
    let signed = (Signed::Low(3), Signed::High);
    let letter = 'w';
    let niches = (None::<char>, Some(letter));
    let text = "weft";
    stop(&(&figures, &signed, &niches, text));
    by_reference(Large { first: 9, rest: [9; 12] }, Figure::Frame { width: 2, height: -3 }) as i32
}

// GDB: break enums.rs:44
// GDB: continue
// GDB: info locals
// CHECK: text = "weft"
// CHECK: niches = (core::option::Option<char>::None, core::option::Option<char>::Some(119 'w'))
// CHECK: signed = (enums::Signed::Low(3), enums::Signed::High)
// CHECK: figures = (enums::Figure::Dot, enums::Figure::Circle(1.5))
// GDB: break enums::by_reference
// GDB: continue
// GDB: info args
// CHECK: large = enums::Large {first: 9, rest: [9 <repeats 12 times>]}
// CHECK: figure = enums::Figure::Frame{width: 2, height: -3}
// GDB: next
// GDB: step
// GDB: up
// GDB: info args
// CHECK: large = enums::Large {first: 9, rest: [9 <repeats 12 times>]}
// CHECK: figure = enums::Figure::Frame{width: 2, height: -3}
