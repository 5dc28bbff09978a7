#!/bin/bash
# Builds a program from the inline assembly of Debian's headers, with weft and with clang, and compares what the two
# print: alone, and under valgrind, which must recognize its requests.
set -euo pipefail
[[ $(uname -m) == x86_64 ]] || { echo "skipped: these headers are for x86-64"; exit 0; }
work=$(dirname "$WEFT")/adoption/assembly_headers
mkdir -p "$work"
observe() {
  "$1"
  valgrind -q --tool=none "$1"
  readelf -n "$1" | grep -E 'Provider|Name:'
}
clang-22 -w -O2 tests/adoption/Inputs/assembly_headers.c -o "$work/reference"
observe "$work/reference" >"$work/expected"
grep -qx '1 42' "$work/expected"
for level in 0 2; do
  "$WEFT" cc -w -O$level tests/adoption/Inputs/assembly_headers.c -o "$work/program"
  observe "$work/program" | diff "$work/expected" -
done
