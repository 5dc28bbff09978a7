/* object/text_names.c: the names that need quotes in assembly text, and those that no quotes protect. */
#include "object/text_names.h"

#include <strings.h>

#define STAND_IN_PREFIX "weft.escaped."

static bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

static bool is_plain(char letter)
{
    return ((letter | 0x20) >= 'a' && (letter | 0x20) <= 'z') || is_digit(letter) || letter == '_' || letter == '.';
}

static bool is_bare_name(const char *name, bool has_prefix)
{
    if (!has_prefix && (is_digit(name[*name == '.']) || *name == '$'))
        return false;
    while (is_plain(*name) || *name == '$')
        name++;
    return !*name;
}

static bool starts_with_any(const char *name, const char *const *prefixes,
                            int (*compare)(const char *, const char *, size_t))
{
    while (*prefixes && compare(name, *prefixes, strlen(*prefixes)) != 0)
        prefixes++;
    return *prefixes;
}

/* GNU as has no escapes for these that work in an operand. */
static const char *quoting_obstacle(const char *name)
{
    return strpbrk(name, "\n\r\"\\") ? "a name with a line break, a quote or a backslash" : NULL;
}

static const char *obstacle_after_dot(const char *name)
{
    static const char *const own_labels[] = {".L.",     ".Lblock",  ".Lexceptions", ".Llocal.", ".Lpool", ".Lrow",
                                             ".Lslot.", ".Lstart.", ".Lstring",     ".Ltable",  NULL};
    static const char *const operators[] = {".sizeof.", ".startof.", NULL};
    if (!name[1])
        return "the name '.', which stands for the current address";
    if (!strcmp(name, ".text") || !strcmp(name, ".data") || !strcmp(name, ".bss"))
        return "a symbol with the name of a section";
    if (starts_with_any(name, own_labels, strncmp))
        return "a name that starts as weft's own labels do";
    return starts_with_any(name, operators, strncasecmp) ? "a name that starts as an operator does" : NULL;
}

/* What GNU as would take the name for, in quotes or not; or null. */
static const char *obstacle(const char *name, bool has_prefix, bool is_bare)
{
    static const char *const suffixes[] = {"dtpoff", "got",  "indntpoff", "ntpoff", "plt",
                                           "secrel", "size", "tls",       "tpoff",  NULL};
    if (!is_bare && quoting_obstacle(name))
        return quoting_obstacle(name);
    for (const char *at = name; !is_bare && (at = strchr(at, '@')); at++) {
        if (starts_with_any(at + 1, suffixes, strncasecmp))
            return "a name in which '@' seems to start a relocation";
    }
    if (has_prefix)
        return NULL;
    if (*name == '%')
        return "a name with a leading '%', as a register has";
    if (!is_bare && strpbrk(name, "\1\2"))
        return "a name with a byte that marks a numbered label";
    return *name == '.' ? obstacle_after_dot(name) : NULL;
}

static void refuse_if(const char *what, Position position)
{
    if (what)
        fail_at(position, "assembly text cannot hold %s", what);
}

static void write_name(Buffer *out, const char *prefix, const char *name, bool is_bare)
{
    buffer_text(out, is_bare ? "" : "\"");
    buffer_text(out, prefix ? prefix : "");
    buffer_text(out, name);
    buffer_text(out, is_bare ? "" : "\"");
}

void text_name(Buffer *out, const char *prefix, const char *name, Position position)
{
    bool is_bare = is_bare_name(name, prefix);
    refuse_if(obstacle(name, prefix, is_bare), position);
    write_name(out, prefix, name, is_bare);
}

void text_require_section_name(const char *name, Position position)
{
    refuse_if(quoting_obstacle(name), position);
}

void text_section_name(Buffer *out, const char *name)
{
    text_require_section_name(name, 0);
    write_name(out, NULL, name, is_bare_name(name, false));
}

bool text_hides_suffix(const char *name)
{
    return strpbrk(name, "@,;");
}

void text_require_room_for_suffix(const char *name, Position position)
{
    if (text_hides_suffix(name))
        refuse_if("a name with '@', ',' or ';' that is thread-local or reached through the GOT", position);
}

const char *text_name_of_global(Arena *arena, const Global *global)
{
    const char *name = global->name;
    bool has_prefix = global->linkage == LINKAGE_PRIVATE;
    bool is_taken = *name == *STAND_IN_PREFIX && !strncmp(name, STAND_IN_PREFIX, strlen(STAND_IN_PREFIX));
    if (!global_is_local(global)) {
        refuse_if(is_taken ? "a name that starts with '" STAND_IN_PREFIX "'" : NULL, global->position);
        return name;
    }
    if (!is_taken && !obstacle(name, has_prefix, is_bare_name(name, has_prefix)) &&
        !(global->tls_model && text_hides_suffix(name)))
        return name;
    Buffer text = {.arena = arena};
    buffer_text(&text, STAND_IN_PREFIX);
    for (; *name; name++)
        buffer_format(&text, is_plain(*name) ? "%c" : "$%02x", (uint8_t)*name);
    buffer_byte(&text, 0);
    return (const char *)text.bytes;
}

void text_check_names(const Object *object, bool has_inline_assembly)
{
    StringMap sections = {0};
    for (uint32_t i = 0; i < object->sections.count; i++) {
        const char *name = object->sections.items[i]->traits.name;
        string_map_slot(object->arena, &sections, name, strlen(name));
    }
    for (uint32_t i = 0; i < object->symbols.count; i++) {
        const Symbol *symbol = object->symbols.items[i];
        if (symbol->prefix || !(symbol->is_defined || symbol->is_used))
            continue;
        if (string_map_find(&sections, symbol->name, strlen(symbol->name)))
            refuse_if("a symbol with the name of a section", symbol->position);
        bool is_own_label = symbol->is_defined ? symbol->binding == STB_LOCAL : has_inline_assembly;
        if (!is_own_label && !strncmp(symbol->name, ".L", 2))
            refuse_if("a global name that starts with '.L'", symbol->position);
    }
}
