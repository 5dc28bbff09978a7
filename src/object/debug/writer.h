/* object/debug/writer.h: what the parts of the DWARF writer share. Everything lives in the object's arena. */
#pragma once
#include "ir/debug.h"
#include "object/debug/debug.h"
#include "object/dwarf.h"

/* clang-format off */
enum {
    DW_AT_location = 0x02, DW_AT_name = 0x03, DW_AT_byte_size = 0x0b, DW_AT_bit_size = 0x0d, DW_AT_stmt_list = 0x10,
    DW_AT_low_pc = 0x11, DW_AT_high_pc = 0x12, DW_AT_language = 0x13, DW_AT_discr = 0x15, DW_AT_discr_value = 0x16,
    DW_AT_import = 0x18, DW_AT_comp_dir = 0x1b, DW_AT_const_value = 0x1c, DW_AT_containing_type = 0x1d,
    DW_AT_default_value = 0x1e, DW_AT_inline = 0x20, DW_AT_lower_bound = 0x22, DW_AT_producer = 0x25,
    DW_AT_prototyped = 0x27, DW_AT_upper_bound = 0x2f, DW_AT_abstract_origin = 0x31, DW_AT_accessibility = 0x32,
    DW_AT_artificial = 0x34, DW_AT_calling_convention = 0x36, DW_AT_count = 0x37, DW_AT_data_member_location = 0x38,
    DW_AT_decl_file = 0x3a, DW_AT_decl_line = 0x3b, DW_AT_declaration = 0x3c, DW_AT_encoding = 0x3e,
    DW_AT_external = 0x3f, DW_AT_frame_base = 0x40, DW_AT_friend = 0x41, DW_AT_specification = 0x47, DW_AT_type = 0x49,
    DW_AT_virtuality = 0x4c, DW_AT_vtable_elem_location = 0x4d, DW_AT_ranges = 0x55, DW_AT_call_column = 0x57,
    DW_AT_call_file = 0x58, DW_AT_call_line = 0x59, DW_AT_explicit = 0x63, DW_AT_object_pointer = 0x64,
    DW_AT_main_subprogram = 0x6a, DW_AT_data_bit_offset = 0x6b, DW_AT_enum_class = 0x6d, DW_AT_linkage_name = 0x6e,
    DW_AT_reference = 0x77, DW_AT_rvalue_reference = 0x78, DW_AT_noreturn = 0x87, DW_AT_alignment = 0x88,
    DW_AT_export_symbols = 0x89, DW_AT_deleted = 0x8a, DW_AT_GNU_vector = 0x2107, DW_AT_GNU_template_name = 0x2110,
};
enum {
    DW_FORM_addr = 0x01, DW_FORM_data2 = 0x05, DW_FORM_data4 = 0x06, DW_FORM_string = 0x08, DW_FORM_block = 0x09,
    DW_FORM_data1 = 0x0b, DW_FORM_sdata = 0x0d, DW_FORM_strp = 0x0e, DW_FORM_udata = 0x0f, DW_FORM_ref4 = 0x13,
    DW_FORM_sec_offset = 0x17, DW_FORM_exprloc = 0x18, DW_FORM_flag_present = 0x19, DW_FORM_data16 = 0x1e,
};
enum {
    DW_OP_addr = 0x03, DW_OP_const4u = 0x0c, DW_OP_const8u = 0x0e, DW_OP_reg0 = 0x50, DW_OP_breg0 = 0x70,
    DW_OP_fbreg = 0x91, DW_OP_piece = 0x93, DW_OP_form_tls_address = 0x9b, DW_OP_call_frame_cfa = 0x9c,
};
/* clang-format on */

/* A debugging information entry. Its attributes are a slice of Unit.attributes. */
typedef struct Entry {
    struct Entry *parent, *first_child, *last_child, *next;
    uint32_t start, end, first_reference, end_reference;
    uint32_t shape;  /* Numbers its tag with the names and forms of its attributes. */
    uint32_t offset; /* In its unit, once that is written. */
    bool is_described;
} Entry;

/* Bytes of a stream that hold target + addend - minus; or, if there is no target, the offset of an entry. */
typedef struct Reference {
    uint32_t offset;
    uint8_t size;
    bool is_thread_offset;
    Symbol *target;
    union {
        Symbol *minus;
        const Entry *entry;
    };
    int64_t addend;
} Reference;

/* The contents of a section, which unlike an Object's can be patched in text too. */
typedef struct Stream {
    Buffer bytes;
    VECTOR(Reference) references;
    Symbol *start;
} Stream;

typedef struct FileTable {
    VECTOR(const DebugNode *) files; /* The first is the unit's own. Nothing names it as 0, which valgrind misreads. */
    IntMap numbers;
    StringMap numbers_by_path;
} FileTable;

typedef struct Function {
    const DescribedCode *code;
    const DebugNode *subprogram;
    Symbol *start;
    Symbol **labels; /* In text: by row, for each boundary. */
    struct Scope *scopes;
} Function;

/* What a unit does with a subprogram. */
enum { IS_COMPILED = 1, IS_ABSTRACT = 2 /* Inlined, or compiled twice. */, HAS_DECLARATIONS = 4 };

typedef struct Unit {
    DebugWriter *writer;
    Arena *arena;
    const DebugNode *node;
    VECTOR(Function) functions;
    FileTable *files;
    Entry *root;
    IntMap entries, usage;            /* Both by node. */
    IntMap variables;                 /* From a local variable to its entry, or to `root` if it has several. */
    VECTOR(const DebugNode *) queued; /* Nodes whose entries are still empty. */
    /* Of the entry being described. */
    Entry *entry;
    Stream attributes;
    Buffer shape, expression;
} Unit;

struct DebugWriter {
    ModuleObject *output;
    Object *object;
    const DebugInfo *info;
    unsigned version, pointer_size;
    DebugScopes scopes;
    VECTOR(Unit *) units;
    IntMap units_by_node;
    IntMap globals;       /* From a variable's node to its DebugGlobal, whose global is null if none holds it. */
    FileTable text_files; /* An assembler makes one table for all units. */
    bool is_statement;    /* What the last .loc said. */
    Stream info_stream, abbreviations, lines, ranges, locations, address_ranges, strings;
    IntMap string_places; /* One more than the offset; in text, the symbol. */
    VECTOR(struct StringLabel) string_labels;
    StringMap shapes;
    VECTOR(struct Shape) shape_list;
    uint32_t abbreviation_count;
};

/* For maps that hold addresses. */
static inline void *address_in(uint64_t number)
{
    return (void *)(uintptr_t)number; /* NOLINT(performance-no-int-to-ptr) */
}

/* streams.c */
void stream_reference(Stream *stream, unsigned size, Symbol *target, Symbol *minus, int64_t addend);
/* Of a row of a function, and from one row to another. */
void stream_address(const DebugWriter *writer, Stream *stream, const Function *function, uint32_t row);
void stream_distance(Stream *stream, unsigned size, const Function *function, uint32_t first_row, uint32_t end_row);
/* Writes four bytes, and later the size of all that follows them. */
size_t stream_begin_length(Stream *stream);
void stream_end_length(Stream *stream, size_t offset);
/* The offset of an interned string in .debug_str. */
void stream_string_offset(DebugWriter *writer, Stream *stream, const char *text);
/* Lists of ranges or of locations, by the stream. The first gives the offset of a new one. */
uint32_t range_list_begin(DebugWriter *writer, Stream *stream);
void range_list_add(DebugWriter *writer, Stream *stream, const Function *function, uint32_t first_row, uint32_t end_row,
                    bool continues_function);
void range_list_end(const DebugWriter *writer, Stream *stream);
void streams_create(DebugWriter *writer);
void streams_write(DebugWriter *writer);

/* lines.c */
uint32_t file_number(Unit *unit, const DebugNode *file);
/* The file that a location's line is in. */
const DebugNode *location_file(DebugWriter *writer, const Location *location);
void write_text_with_lines(Unit *unit, Function *function, const uint8_t *text);
/* After all else of the unit that names a file. For an object only. */
void write_line_table(Unit *unit);

/* entries.c. Attributes go to the entry that was last begun, until it is ended. */
Entry *entry_new(Unit *unit);
void entry_adopt(Entry *parent, Entry *child);
void entry_begin(Unit *unit, Entry *entry, unsigned tag);
/* Makes, adopts and begins one. */
Entry *entry_begin_child(Unit *unit, Entry *parent, unsigned tag);
void entry_end(Unit *unit);
/* Returns where the caller writes the value. */
Stream *put_attribute(Unit *unit, unsigned name, unsigned form);
void put_number(Unit *unit, unsigned name, uint64_t number);
void put_constant(Unit *unit, unsigned name, uint64_t number, bool is_signed);
void put_section_offset(Unit *unit, unsigned name, const Stream *section, size_t offset);
/* Takes Unit.expression, and leaves it empty. */
void put_expression(Unit *unit, unsigned name);
/* These add nothing for 0, false or null. */
void put_nonzero(Unit *unit, unsigned name, uint64_t number);
void put_flag(Unit *unit, unsigned name, bool is_set);
void put_text(Unit *unit, unsigned name, const char *text);
void put_reference(Unit *unit, unsigned name, const Entry *entry);
void write_unit_entries(Unit *unit);

/* nodes.c */
/* The one entry of a node that others may refer to, described later; null for a node of another kind. */
Entry *entry_for(Unit *unit, const DebugNode *node);
void describe_queued_nodes(Unit *unit);
void put_type(Unit *unit, unsigned name, const DebugNode *type);
void put_source_line(Unit *unit, const DebugNode *node);
/* Where the entry of a node goes. */
Entry *parent_for(Unit *unit, const DebugNode *node);
/* Begins and ends nothing. */
void add_subprogram_attributes(Unit *unit, const DebugNode *subprogram);
void add_local_attributes(Unit *unit, const DebugNode *local);
unsigned local_tag(const DebugNode *local);
/* The children that follow its named parameters, or stand in for them. */
void describe_signature(Unit *unit, Entry *entry, const DebugNode *subprogram, bool has_named_parameters);

/* types.c */
void describe_type_node(Unit *unit, Entry *entry, const DebugNode *type);
void describe_parameter_types(Unit *unit, Entry *entry, const DebugNode *type, bool only_ellipsis);
void describe_template_parameters(Unit *unit, Entry *entry, const DebugNode *node);
void add_typed_constant(Unit *unit, unsigned name, uint64_t bits, unsigned width, const DebugNode *type);
/* The attributes for those of FIELD_FLAGS that mean the same on any node. */
void add_common_flags(Unit *unit, const DebugNode *node);

/* places.c. These add to the entry at hand. */
/* Appends to Unit.expression, but for a fragment. */
void translate_expression(Unit *unit, const DebugNode *expression);
void add_global_location(Unit *unit, const DebugNode *variable);
/* -1 if no variable is in the frame. */
int frame_register(const Function *function);
/* From all declarations of one variable in one scope. May reorder them. */
void add_local_location(Unit *unit, const Function *function, int frame, const PlacedDeclaration **declarations,
                        uint32_t count);

/* scopes.c. The first comes for all of a unit's functions before the second does for any. */
void find_scopes(Unit *unit, Function *function);
void describe_function(Unit *unit, const Function *function);
