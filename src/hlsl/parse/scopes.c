/* hlsl/parse/scopes.c: declares names and looks them up. */
#include "hlsl/parse/parser.h"

#include "base/nearest.h"

enum { LONGEST_GUESS = 48 };

Scope *hlsl_new_scope(Parser *parser, ScopeKind kind, Scope *outer)
{
    Scope *scope = arena_allocate(parser->arena, sizeof *scope);
    *scope = (Scope){.kind = (uint8_t)kind, .number = ++parser->scope_count, .outer = outer};
    return scope;
}

static uint64_t key_of(const Scope *scope, const Name *name)
{
    return (uint64_t)scope->number << 32 | name->number;
}

Symbol *hlsl_symbol_in(const Parser *parser, const Scope *scope, const Name *name)
{
    return scope->symbol_count ? (Symbol *)(uintptr_t)int_map_get(&parser->symbols, key_of(scope, name)) : NULL;
}

/* With `candidates`, goes on to add all overloads. A derived struct hides those of its base. */
static const Symbol *search(Parser *parser, Scope *scope, const Name *name, Candidates *candidates)
{
    if (scope->search == parser->search_count)
        return NULL;
    scope->search = parser->search_count;
    const Symbol *found = hlsl_symbol_in(parser, scope, name);
    for (const Symbol *symbol = found; candidates && symbol_is_callable(symbol); symbol = symbol->overload)
        VECTOR_PUSH(parser->arena, *candidates, symbol);
    for (uint32_t i = 0; i < scope->used.count && (!found || (candidates && scope->kind != SCOPE_TYPE)); i++) {
        descend(parser->unit, parser->token->position);
        const Symbol *inherited = search(parser, scope->used.items[i], name, candidates);
        found = found ? found : inherited;
        ascend(parser->unit);
    }
    return found;
}

const Symbol *hlsl_find_member(Parser *parser, Scope *scope, const Name *name)
{
    parser->search_count++;
    return search(parser, scope, name, NULL);
}

const Symbol *hlsl_find(Parser *parser, Scope *scope, const Name *name)
{
    const Symbol *found = NULL;
    parser->search_count++;
    for (; scope && !found && name->is_declared; scope = scope->outer)
        found = search(parser, scope, name, NULL);
    return found;
}

void hlsl_add_candidates(Parser *parser, Scope *scope, const Name *name, bool goes_outward, Candidates *candidates)
{
    Candidates found = {0};
    parser->search_count++;
    while (scope && name->is_declared && !search(parser, scope, name, &found) && goes_outward)
        scope = scope->outer;
    if (!candidates->count) {
        *candidates = found;
        return;
    }
    for (uint32_t i = 0, old_count = candidates->count; i < found.count; i++) {
        uint32_t k = 0;
        while (k < old_count && candidates->items[k] != found.items[i])
            k++;
        if (k == old_count)
            VECTOR_PUSH(parser->arena, *candidates, found.items[i]);
    }
}

static bool may_follow(const Parser *parser, const Symbol *old, const Symbol *symbol, const Scope *scope)
{
    if (old->kind == SYMBOL_TYPE)
        return symbol->kind == SYMBOL_TYPE ? is_same_type(old->type, symbol->type) : old->type->scope != NULL;
    /* Before 2021 the variable of a `for` outlives it, and DXC lets the next loop declare it again. */
    if (old->kind == SYMBOL_VARIABLE && symbol->kind == SYMBOL_VARIABLE && scope->kind == SCOPE_BLOCK)
        return parser->unit->options->version < HLSL_2021 && old->is_of_loop;
    return symbol_is_callable(old) && symbol_is_callable(symbol);
}

Symbol *hlsl_declare_symbol(Parser *parser, Scope *scope, Name *name, Symbol symbol)
{
    Symbol *old = hlsl_symbol_in(parser, scope, name);
    if (old && !may_follow(parser, old, &symbol, scope)) {
        hlsl_error(parser->unit, symbol.position, "redefinition of '%s'", name->text);
        hlsl_note(parser->unit, old->position, "the previous definition is here");
    }
    symbol.overload = symbol_is_callable(old) ? old : NULL;
    Symbol *kept = arena_copy(parser->arena, &symbol, sizeof symbol);
    *int_map_slot(parser->arena, &parser->symbols, key_of(scope, name)) = (uintptr_t)kept;
    scope->symbol_count++;
    if (!name->is_declared)
        VECTOR_PUSH(parser->arena, parser->declared_names, name);
    name->is_declared = true;
    return kept;
}

DataType *hlsl_struct_of(const Scope *scope)
{
    while (scope->kind == SCOPE_TEMPLATE)
        scope = scope->outer;
    return scope->kind == SCOPE_TYPE && scope->type->form == FORM_STRUCT ? scope->type : NULL;
}

static const Name *guess_name(Parser *parser, const Name *name, Scope *within)
{
    const Name *best = NULL;
    uint32_t limit = name->length <= LONGEST_GUESS && !parser->unit->is_quiet ? (name->length + 1) / 3 + 1 : 0;
    for (uint32_t i = 0; i < parser->declared_names.count && limit; i++) {
        const Name *other = parser->declared_names.items[i];
        uint32_t distance = other->length <= LONGEST_GUESS
                                ? (uint32_t)spelling_distance(name->text, name->length, other->text, other->length)
                                : limit;
        if (distance < limit &&
            (within ? hlsl_find_member(parser, within, other) : hlsl_find(parser, parser->here.scope, other))) {
            best = other;
            limit = distance;
        }
    }
    return best;
}

void hlsl_reject_unknown(Parser *parser, const Token *token, const Name *name, Scope *within, const char *what)
{
    Unit *unit = parser->unit;
    if (name->is_broken)
        hlsl_abandon(unit);
    if (!within)
        hlsl_reject_if_unsupported(unit, name, token->position);
    const Name *guess = guess_name(parser, name, within);
    const char *hint = guess ? arena_format(parser->arena, "; did you mean '%s'?", guess->text) : "";
    if (within)
        hlsl_reject(unit, token->position, "no member named '%s' in %s%s", name->text,
                    within->type ? arena_format(parser->arena, "'%s'", within->type->name) : "this namespace", hint);
    hlsl_reject(unit, token->position, "%s '%s'%s", what, name->text, hint);
}

Name *hlsl_parse_simple_name(Parser *parser)
{
    if (!is_at(parser, TOKEN_OPERATOR))
        return hlsl_expect(parser, TOKEN_IDENTIFIER)->name;
    hlsl_require_version(parser, HLSL_2021, "operator overloads");
    const Token *token = ++parser->token;
    TokenKind kind = token->flags & STARTS_SHIFT ? TOKEN_SHIFT_RIGHT : token->kind;
    bool is_pair = kind == TOKEN_OPEN_PARENTHESIS || kind == TOKEN_OPEN_BRACKET;
    if (!is_pair && (kind < TOKEN_NOT || kind >= FIRST_KEYWORD))
        hlsl_reject(parser->unit, token->position, "'operator %s' cannot be overloaded in HLSL", token_text(token));
    parser->token += 1 + (kind != token->kind);
    if (is_pair)
        hlsl_expect_closing(parser, token);
    return name_of(parser->unit, arena_format(parser->arena, "operator%s%s", hlsl_token_infos[kind].spelling,
                                              is_pair ? hlsl_token_infos[kind + 1].spelling : ""));
}

/* Within its own instance, a template's name needs no arguments. */
static const Symbol *parse_instance(Parser *parser, Template *template, const Token *token)
{
    for (const Scope *scope = parser->here.scope; scope && !is_at(parser, TOKEN_LESS); scope = scope->outer) {
        if (scope->instance && scope->instance->template == template)
            return &scope->instance->symbol;
    }
    TemplateArguments arguments =
        is_at(parser, TOKEN_LESS) ? hlsl_parse_template_arguments(parser) : (TemplateArguments){0};
    const Instance *instance = hlsl_instantiate(parser, template, arguments, token->position);
    if (!instance) {
        hlsl_error(parser->unit, token->position,
                   arguments.count ? "these arguments do not fit the template '%s'"
                                   : "the template '%s' needs arguments",
                   token->name->text);
        hlsl_note(parser->unit, template->position, "it is declared here");
    }
    if (!instance || instance->has_failed)
        hlsl_abandon(parser->unit);
    return &instance->symbol;
}

static void parse_name_part(Parser *parser, QualifiedName *name)
{
    name->token = parser->token;
    name->name = hlsl_parse_simple_name(parser);
    name->symbol = name->qualifier ? hlsl_find_member(parser, name->qualifier, name->name)
                                   : hlsl_find(parser, parser->here.scope, name->name);
    if (name->symbol && name->symbol->kind == SYMBOL_TEMPLATE)
        name->symbol = parse_instance(parser, name->symbol->template, name->token);
    if (name->symbol)
        name->type = name->symbol->kind == SYMBOL_TYPE ? name->symbol->type : NULL;
    else
        name->type =
            !name->qualifier || name->qualifier == parser->global ? hlsl_parse_builtin_type(parser, name->token) : NULL;
}

QualifiedName hlsl_parse_name(Parser *parser)
{
    const Token *start = parser->token;
    if (parser->last_name.start == start && parser->last_name.scope == parser->here.scope) {
        parser->token = parser->last_name.end;
        return parser->last_name.name;
    }
    QualifiedName name = {.qualifier = accept(parser, TOKEN_SCOPE) ? parser->global : NULL};
    for (parse_name_part(parser, &name); is_at(parser, TOKEN_SCOPE); parse_name_part(parser, &name)) {
        if (!name.symbol && !name.type)
            hlsl_reject_unknown(parser, name.token, name.name, name.qualifier, "unknown namespace or type");
        Scope *scope = name.type ? name.type->scope : name.symbol->kind == SYMBOL_NAMESPACE ? name.symbol->scope : NULL;
        if (!scope && name.type && parser->token->flags & FOLLOWS_SPACE)
            break;
        if (!scope)
            hlsl_reject(parser->unit, name.token->position, "'%s' is not a namespace, a struct or an enum",
                        name.name->text);
        name.qualifier = scope;
        parser->token++;
        accept(parser, TOKEN_TEMPLATE);
    }
    parser->last_name.start = start;
    parser->last_name.end = parser->token;
    parser->last_name.scope = parser->here.scope;
    parser->last_name.name = name;
    return name;
}
