/* llvm/text/words.h: the parts of the grammar that need only a scanner. The reader and the assembler share them. */
#pragma once
#include "llvm/import/constants.h"
#include "llvm/text/scanner.h"

/* numbers.c. `arena` holds the words of a wide number. */
Constant scan_integer_literal(Scanner *scanner, Type type, Arena *arena);
bool float_literal_fits(const Scanner *scanner, Type type);
Constant scan_float_literal(Scanner *scanner, Type type, Arena *arena);
/* Accepts a decimal literal of up to 18 digits. */
bool accept_small_integer(Scanner *scanner, int64_t *value);

/* constants.c. The first takes those of `allowed` that are next. */
unsigned parse_flags(Scanner *scanner, unsigned allowed);
unsigned parse_predicate(Scanner *scanner, Op op);

/* instructions.c. The first takes a comma that is not the one before metadata. */
bool accept_operand_comma(Scanner *scanner);
uint8_t parse_ordering(Scanner *scanner);
uint16_t parse_rmw_operation(Scanner *scanner);

/* signatures.c. The values of attributes are in bitcode's encoding, as far as weft keeps them. */
uint16_t parse_convention(Scanner *scanner);
uint64_t parse_memory_effects(Scanner *scanner);
uint64_t parse_captures(Scanner *scanner);
uint64_t parse_allocation_kind(Scanner *scanner);
uint64_t parse_allocation_size(Scanner *scanner);

/* globals.c. The first returns whether the linkage, as written, makes a variable a declaration. */
bool parse_linkage(Scanner *scanner, Global *global);
TlsModel parse_tls_model(Scanner *scanner);
CodeModel parse_code_model(Scanner *scanner);
UnnamedAddress parse_unnamed_address(Scanner *scanner);
