/* object/debug/types.c: the entries of types, with their members and template parameters. */
#include "object/debug/writer.h"

enum { PASS_BY_REFERENCE = 4, PASS_BY_VALUE = 5, VIRTUALITY_VIRTUAL = 1, LONGEST_ALIAS_CHAIN = 64 };

static unsigned tag_of(const DebugNode *node)
{
    return (unsigned)debug_number(node, FIELD_TAG);
}

static bool has_flag(const DebugNode *node, uint32_t flag)
{
    return debug_number(node, FIELD_FLAGS) & flag;
}

/* Constants. */

/* Looks through typedefs, qualifiers and enums. */
static unsigned encoding_of(const DebugNode *type)
{
    for (unsigned i = 0; i < LONGEST_ALIAS_CHAIN && type && type->kind != DEBUG_BASIC_TYPE; i++)
        type = tag_of(type) == DW_TAG_pointer_type ? NULL : debug_node(type, FIELD_TYPE);
    return (unsigned)debug_number(type, FIELD_ENCODING);
}

void add_typed_constant(Unit *unit, unsigned name, uint64_t bits, unsigned width, const DebugNode *type)
{
    unsigned encoding = encoding_of(type);
    bool is_signed = (encoding == DW_ATE_signed || encoding == DW_ATE_signed_char) && width && width <= 64;
    if (encoding != DW_ATE_float || width <= 64)
        put_constant(unit, name, is_signed ? (uint64_t)sign_extend(bits, width) : bits, is_signed);
}

static void add_constant_node(Unit *unit, unsigned name, const DebugNode *constant, const DebugNode *type)
{
    if (debug_kind(constant) == DEBUG_CONSTANT)
        add_typed_constant(unit, name, debug_number(constant, FIELD_NUMBER),
                           type_width((Type)debug_number(constant, FIELD_SCALAR_TYPE)), type);
}

/* What many entries have. */

void add_common_flags(Unit *unit, const DebugNode *node)
{
    uint64_t flags = debug_number(node, FIELD_FLAGS);
    if (!flags)
        return;
    if (flags & DIFlagPublic) /* DWARF counts from public to private. */
        put_number(unit, DW_AT_accessibility, 4 - (flags & DIFlagPublic));
    put_flag(unit, DW_AT_artificial, flags & DIFlagArtificial);
    put_flag(unit, DW_AT_explicit, flags & DIFlagExplicit);
    put_flag(unit, DW_AT_reference, flags & DIFlagLValueReference);
    put_flag(unit, DW_AT_rvalue_reference, flags & DIFlagRValueReference);
    put_flag(unit, DW_AT_noreturn, flags & DIFlagNoReturn);
}

static void add_name_and_type(Unit *unit, const DebugNode *node)
{
    put_text(unit, DW_AT_name, debug_text(node, FIELD_NAME));
    put_type(unit, tag_of(node) == DW_TAG_friend ? DW_AT_friend : DW_AT_type, debug_node(node, FIELD_TYPE));
    put_source_line(unit, node);
    put_nonzero(unit, DW_AT_alignment, debug_number(node, FIELD_ALIGNMENT) / 8);
    add_common_flags(unit, node);
}

/* Templates. */

static Entry *describe_template_parameter(Unit *unit, Entry *parent, const DebugNode *parameter)
{
    DebugKind kind = debug_kind(parameter);
    if (kind != DEBUG_TYPE_PARAMETER && kind != DEBUG_VALUE_PARAMETER)
        return NULL;
    Entry *entry = entry_begin_child(unit, parent,
                                     kind == DEBUG_TYPE_PARAMETER ? DW_TAG_template_type_parameter : tag_of(parameter));
    const DebugNode *value = debug_node(parameter, FIELD_VALUE);
    add_name_and_type(unit, parameter);
    put_flag(unit, DW_AT_default_value, debug_number(parameter, FIELD_IS_DEFAULT) && unit->writer->version >= 5);
    add_constant_node(unit, DW_AT_const_value, value, debug_node(parameter, FIELD_TYPE));
    if (debug_kind(value) == DEBUG_TEXT)
        put_text(unit, DW_AT_GNU_template_name, debug_text(value, FIELD_NAME));
    entry_end(unit);
    return entry;
}

void describe_template_parameters(Unit *unit, Entry *entry, const DebugNode *node)
{
    const DebugNode *parameters = debug_list(node, FIELD_TEMPLATE_PARAMETERS);
    for (uint32_t i = 0; i < parameters->count; i++) {
        Entry *parameter = describe_template_parameter(unit, entry, parameters->values[i].node);
        const DebugNode *pack = debug_list(parameters->values[i].node, FIELD_VALUE);
        for (uint32_t k = 0; parameter && k < pack->count; k++)
            describe_template_parameter(unit, parameter, pack->values[k].node);
    }
}

/* Members. */

/* Its offset is in the table of virtual functions, so many bytes before the address in the object. */
static void add_virtual_base_location(Unit *unit, uint64_t offset)
{
    buffer_append(&unit->expression, (uint8_t[]){DW_OP_dup, DW_OP_deref, DW_OP_constu}, 3);
    dwarf_unsigned(&unit->expression, offset);
    buffer_append(&unit->expression, (uint8_t[]){DW_OP_minus, DW_OP_deref, DW_OP_plus}, 3);
    put_expression(unit, DW_AT_data_member_location);
    put_number(unit, DW_AT_virtuality, VIRTUALITY_VIRTUAL);
}

static Entry *describe_member(Unit *unit, Entry *parent, const DebugNode *member)
{
    Entry *entry = entry_begin_child(unit, parent, tag_of(member));
    uint64_t offset = debug_number(member, FIELD_OFFSET);
    add_name_and_type(unit, member);
    if (tag_of(member) == DW_TAG_inheritance && has_flag(member, DIFlagVirtual)) {
        add_virtual_base_location(unit, offset);
    } else if (has_flag(member, DIFlagBitField)) {
        put_number(unit, DW_AT_bit_size, debug_number(member, FIELD_SIZE));
        put_number(unit, DW_AT_data_bit_offset, offset);
    } else if (tag_of(member) != DW_TAG_friend) {
        put_number(unit, DW_AT_data_member_location, offset / 8);
    }
    entry_end(unit);
    return entry;
}

static bool is_plain_member(const DebugNode *node)
{
    unsigned tag = debug_kind(node) == DEBUG_DERIVED_TYPE ? tag_of(node) : 0;
    return tag == DW_TAG_inheritance || tag == DW_TAG_friend ||
           (tag == DW_TAG_member && !has_flag(node, DIFlagStaticMember));
}

/* An enum of Rust: each member is a variant, chosen by its value of the discriminant, or by default if it has none. */
static void describe_variants(Unit *unit, Entry *parent, const DebugNode *part)
{
    Entry *entry = entry_new(unit);
    entry_adopt(parent, entry);
    const DebugNode *discriminant = debug_node(part, FIELD_DISCRIMINANT), *members = debug_list(part, FIELD_ELEMENTS);
    const Entry *chooser = is_plain_member(discriminant) ? describe_member(unit, entry, discriminant) : NULL;
    entry_begin(unit, entry, DW_TAG_variant_part);
    put_reference(unit, DW_AT_discr, chooser);
    entry_end(unit);
    for (uint32_t i = 0; i < members->count; i++) {
        const DebugNode *member = members->values[i].node;
        if (!is_plain_member(member))
            continue;
        Entry *variant = entry_begin_child(unit, entry, DW_TAG_variant);
        add_constant_node(unit, DW_AT_discr_value, debug_node(member, FIELD_VALUE),
                          debug_node(discriminant, FIELD_TYPE));
        entry_end(unit);
        describe_member(unit, variant, member);
    }
}

static void add_bound(Unit *unit, unsigned name, const DebugNode *bound)
{
    if (debug_kind(bound) == DEBUG_CONSTANT) {
        uint64_t number = debug_number(bound, FIELD_NUMBER);
        if (name != DW_AT_count || number != UINT64_MAX) /* That stands for an unknown length. */
            put_constant(unit, name, number, name != DW_AT_count);
    } else if (debug_kind(bound) == DEBUG_EXPRESSION) {
        translate_expression(unit, bound);
        put_expression(unit, name);
    } else if (bound) {
        const Entry *variable = address_in(int_map_get(&unit->variables, (uintptr_t)bound));
        put_reference(unit, name, variable == unit->root ? NULL : variable);
    }
}

static void describe_element(Unit *unit, Entry *parent, const DebugNode *element)
{
    if (is_plain_member(element)) {
        describe_member(unit, parent, element);
    } else if (tag_of(element) == DW_TAG_variant_part) {
        describe_variants(unit, parent, element);
    } else if (debug_kind(element) == DEBUG_ENUMERATOR) {
        entry_begin_child(unit, parent, DW_TAG_enumerator);
        put_text(unit, DW_AT_name, debug_text(element, FIELD_NAME));
        put_constant(unit, DW_AT_const_value, debug_number(element, FIELD_NUMBER),
                     !debug_number(element, FIELD_IS_UNSIGNED));
        entry_end(unit);
    } else if (debug_kind(element) == DEBUG_SUBRANGE) {
        entry_begin_child(unit, parent, DW_TAG_subrange_type);
        if (debug_number(debug_node(element, FIELD_LOWER_BOUND), FIELD_NUMBER))
            add_bound(unit, DW_AT_lower_bound, debug_node(element, FIELD_LOWER_BOUND));
        add_bound(unit, DW_AT_count, debug_node(element, FIELD_COUNT));
        add_bound(unit, DW_AT_upper_bound, debug_node(element, FIELD_UPPER_BOUND));
        entry_end(unit);
    } else {
        Entry *entry = entry_for(unit, element); /* A method or a static member, to which others may refer. */
        if (entry && !entry->parent && parent_for(unit, element) == parent)
            entry_adopt(parent, entry);
    }
}

/* Types. */

static void add_composite_attributes(Unit *unit, const DebugNode *type)
{
    bool is_declaration = has_flag(type, DIFlagFwdDecl);
    uint64_t size = debug_number(type, FIELD_SIZE) / 8;
    put_flag(unit, DW_AT_declaration, is_declaration);
    if (tag_of(type) == DW_TAG_array_type ? has_flag(type, DIFlagVector) && size : !is_declaration)
        put_number(unit, DW_AT_byte_size, size);
    put_flag(unit, DW_AT_GNU_vector, has_flag(type, DIFlagVector));
    put_flag(unit, DW_AT_enum_class, has_flag(type, DIFlagEnumClass));
    put_flag(unit, DW_AT_export_symbols, has_flag(type, DIFlagExportSymbols));
    put_type(unit, DW_AT_containing_type, debug_node(type, FIELD_CONTAINING_TYPE));
    if (has_flag(type, DIFlagTypePassByValue | DIFlagTypePassByReference))
        put_number(unit, DW_AT_calling_convention,
                   has_flag(type, DIFlagTypePassByValue) ? PASS_BY_VALUE : PASS_BY_REFERENCE);
}

static void add_derived_attributes(Unit *unit, const DebugNode *type)
{
    const DebugNode *value = debug_node(type, FIELD_VALUE);
    if (tag_of(type) == DW_TAG_ptr_to_member_type)
        put_type(unit, DW_AT_containing_type, value);
    if (has_flag(type, DIFlagStaticMember)) {
        put_flag(unit, DW_AT_external, true);
        put_flag(unit, DW_AT_declaration, true);
        add_constant_node(unit, DW_AT_const_value, value, debug_node(type, FIELD_TYPE));
    }
}

void describe_parameter_types(Unit *unit, Entry *entry, const DebugNode *type, bool only_ellipsis)
{
    const DebugNode *types = debug_list(type, FIELD_ELEMENTS);
    for (uint32_t i = 1; i < types->count; i++) {
        const DebugNode *parameter = types->values[i].node;
        if (parameter ? only_ellipsis : i + 1 < types->count)
            continue;
        entry_begin_child(unit, entry, parameter ? DW_TAG_formal_parameter : DW_TAG_unspecified_parameters);
        put_type(unit, DW_AT_type, parameter);
        put_flag(unit, DW_AT_artificial, has_flag(parameter, DIFlagArtificial));
        entry_end(unit);
    }
}

static void describe_subroutine_type(Unit *unit, Entry *entry, const DebugNode *type)
{
    const DebugNode *types = debug_list(type, FIELD_ELEMENTS);
    entry_begin(unit, entry, DW_TAG_subroutine_type);
    put_type(unit, DW_AT_type, types->count ? types->values[0].node : NULL);
    put_flag(unit, DW_AT_prototyped, types->count != 2 || types->values[1].node);
    put_nonzero(unit, DW_AT_calling_convention, debug_number(type, FIELD_CONVENTION));
    add_common_flags(unit, type);
    entry_end(unit);
    describe_parameter_types(unit, entry, type, false);
}

void describe_type_node(Unit *unit, Entry *entry, const DebugNode *type)
{
    if (type->kind == DEBUG_SUBROUTINE_TYPE) {
        describe_subroutine_type(unit, entry, type);
        return;
    }
    entry_begin(unit, entry, tag_of(type));
    add_name_and_type(unit, type);
    if (type->kind == DEBUG_COMPOSITE_TYPE) {
        add_composite_attributes(unit, type);
    } else if (type->kind == DEBUG_DERIVED_TYPE) {
        add_derived_attributes(unit, type);
    } else if (tag_of(type) != DW_TAG_unspecified_type) {
        put_number(unit, DW_AT_encoding, debug_number(type, FIELD_ENCODING));
        put_number(unit, DW_AT_byte_size, (debug_number(type, FIELD_SIZE) + 7) / 8);
    }
    entry_end(unit);
    describe_template_parameters(unit, entry, type);
    const DebugNode *elements = debug_list(type, FIELD_ELEMENTS);
    for (uint32_t i = 0; i < elements->count; i++)
        describe_element(unit, entry, elements->values[i].node);
}
