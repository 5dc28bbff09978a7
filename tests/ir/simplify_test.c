/* Runs random expressions before and after simplification. The result may only become less poisonous, and must keep its
 * value. WEFT_FUZZ_SCALE multiplies the number of cases, and changes the seed. */
#include "fuzz/instances.h"
#include "ir/builder.h"
#include "ir/verify.h"
#include "opt/passes.h"

#include <glob.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

enum {
    INSTANCES_PER_RULE = 24,
    ATTEMPTS_PER_INSTANCE = 400,
    MAX_ATTEMPTS = 400000,
    INPUTS = 40,
    MAX_SWEEPS = 8,
    MAX_FIRINGS = 120
};

Folder rules_simplify;

typedef struct Fuzzer {
    Arena arena, scratch;
    GraphCache graph;
    RuleVector rules, shapes;
    unsigned scale;
    Random random;
    Module *module;
    Func fn;
    const Rule *rule;
    bool allows_all_rules, has_fired;
    unsigned firings, instances;
    /* The function as it was. */
    const Inst *old;
    Value old_first, old_return;
    uint32_t old_count;
} Fuzzer;

static bool count_firing(void *context, const Func *fn, const char *rule)
{
    Fuzzer *fuzzer = context;
    (void)fn;
    if (!fuzzer->allows_all_rules && (fuzzer->firings || strcmp(rule, fuzzer->rule->name) != 0))
        return false;
    if (++fuzzer->firings > MAX_FIRINGS)
        fail_internal("'%s' keeps firing", rule);
    fuzzer->has_fired |= strcmp(rule, fuzzer->rule->name) == 0;
    return true;
}

static void print_code(const Inst *insts, Value first)
{
    for (Value v = first; v; v = insts[v].next) {
        const Inst *inst = &insts[v];
        print_error("  %%%u = %s %s flags:%x %ux%u", v, op_infos[inst->op].name,
                    op_infos[inst->op].typing == TYPING_COMPARE ? predicate_name(inst->detail) : "", inst->flags,
                    type_lanes(inst->type), lane_width(inst->type));
        for (uint32_t i = 0; i < inst->count; i++) {
            const Inst *operand = &insts[inst->args[i]];
            if (operand->op == OP_CONST)
                print_error(" #%llx", (unsigned long long)operand->bits);
            else
                print_error(" %%%u", inst->args[i]);
        }
        print_error("\n");
    }
    print_error("\n");
}

static bool refines(Datum before, Datum after, Type type, unsigned flags)
{
    if (before.is_poison || after.is_poison)
        return before.is_poison;
    if (before.bits == after.bits || !type_is_float(type))
        return before.bits == after.bits;
    double old = float_of(type, before.bits), new = float_of(type, after.bits);
    if (flags & (FLAG_REASSOC | FLAG_ARCP) && (fabs(old - new) <= 1e-4 * (fabs(old) + 1) || !(fabs(old) < 1e6)))
        return true;
    return (isnan(old) && isnan(new)) || (flags & FLAG_NSZ && old == new);
}

static unsigned all_flags(const Fuzzer *fuzzer)
{
    unsigned flags = 0;
    for (Value v = fuzzer->old_first; v; v = fuzzer->old[v].next)
        flags |= fuzzer->old[v].flags;
    return flags;
}

/* Reassociation is judged only on small numbers, whose sums and products are close to exact. */
static bool has_wild_float(const Fuzzer *fuzzer)
{
    for (Value v = 1; v < fuzzer->old_count; v++) {
        const Inst *inst = &fuzzer->old[v];
        if (inst->op == OP_CONST && type_is_float(inst->type) && !(fabs(float_of(inst->type, inst->bits)) < 100))
            return true;
    }
    return false;
}

static void compare_versions(Fuzzer *fuzzer)
{
    const Func *fn = &fuzzer->fn;
    Datum *before = NEW_ARRAY(&fuzzer->scratch, Datum, fuzzer->old_count),
          *after = NEW_ARRAY(&fuzzer->scratch, Datum, fn->inst_count);
    unsigned flags = all_flags(fuzzer);
    bool is_loose = flags & (FLAG_REASSOC | FLAG_ARCP);
    for (unsigned input = 0; input < INPUTS && !(flags & FLAG_REASSOC && has_wild_float(fuzzer)); input++) {
        for (Value v = 1; v < fuzzer->old_count; v++) {
            const Inst *inst = &fuzzer->old[v];
            if (inst->op == OP_CONST && !random_below(&fuzzer->random, 2))
                fuzzer->random.recent[v % COUNT_OF(fuzzer->random.recent)] = inst->bits;
        }
        for (Value v = 1; v < fuzzer->old_count; v++) {
            const Inst *inst = &fuzzer->old[v];
            if (inst->op != OP_LOAD)
                continue;
            before[v].bits = random_lane(&fuzzer->random, inst->type, is_loose);
            before[v].is_poison = !(inst->access->facts & ACCESS_NOUNDEF) && !random_below(&fuzzer->random, 10);
            after[v] = before[v];
        }
        if (!interpret(fuzzer->old, fuzzer->old_first, before))
            continue;
        bool is_defined = interpret(fn->insts, fn->blocks[ENTRY_BLOCK].first, after);
        Value end = fuzzer->old_return;
        if (is_defined && refines(before[end], after[end], fn->signature->result.type, flags))
            continue;
        for (Value v = fuzzer->old_first; v; v = fuzzer->old[v].next)
            print_error("%%%u = %llx%s, ", v, (unsigned long long)before[v].bits, before[v].is_poison ? " poison" : "");
        fail_internal("the result becomes %llx%s", (unsigned long long)after[end].bits,
                      !is_defined            ? ", after undefined behaviour"
                      : after[end].is_poison ? ", poison"
                                             : "");
    }
}

/* Returns the root, or 0. */
static Value begin_instance(Fuzzer *fuzzer, const RuleVector *nested)
{
    Func *fn = &fuzzer->fn;
    Type pointer = TYPE_PTR;
    func_release(fn);
    func_initialize(fn, fuzzer->module, fuzzer->module->globals.items[0], fuzzer->module->globals.items[0]->signature);
    arena_release(&fuzzer->scratch, (ArenaMark){0});
    fuzzer->firings = 0;
    Value root = build_instance(fn, &fuzzer->random, fuzzer->rule, nested);
    if (!root)
        return 0;
    fn->signature = signature_simple(fuzzer->module, func_type(fn, root), &pointer, 1, 0);
    fuzzer->old = arena_copy(&fuzzer->scratch, fn->insts, fn->inst_count * sizeof(Inst));
    fuzzer->old_count = fn->inst_count;
    fuzzer->old_first = fn->blocks[ENTRY_BLOCK].first;
    fuzzer->old_return = block_terminator(fn, ENTRY_BLOCK);
    return root;
}

static void try_rule_alone(void *argument)
{
    Fuzzer *fuzzer = argument;
    unsigned wanted = INSTANCES_PER_RULE * fuzzer->scale;
    for (unsigned attempt = 0; fuzzer->instances < wanted &&
                               attempt < (fuzzer->instances ? wanted * ATTEMPTS_PER_INSTANCE / 4 : MAX_ATTEMPTS);
         attempt++) {
        Value root = begin_instance(fuzzer, NULL);
        if (!root)
            continue;
        Builder builder = builder_before(&fuzzer->fn, root);
        builder.fold = NULL;
        Value result = rules_simplify(&builder, root);
        if (!result)
            continue;
        fuzzer->instances++;
        func_replace(&fuzzer->fn, root, result);
        verify_function(&fuzzer->fn, VERIFY_THOROUGH, &fuzzer->scratch);
        compare_versions(fuzzer);
    }
    if (!fuzzer->instances)
        fail_internal("no instance makes it fire");
}

static void simplify_instances(Fuzzer *fuzzer, unsigned count, const RuleVector *nested)
{
    PassContext context = {
        .target = &(Target){.register_bits = 64}, .scratch = &fuzzer->scratch, .graph = &fuzzer->graph};
    for (unsigned attempt = 0; attempt < count * fuzzer->scale; attempt++) {
        if (!begin_instance(fuzzer, nested) || all_flags(fuzzer) & (FLAG_NSZ | FLAG_ARCP | FLAG_REASSOC))
            continue;
        for (unsigned sweep = 0; simplify(&fuzzer->fn, &context); sweep++) {
            if (sweep == MAX_SWEEPS)
                fail_internal("simplifying does not settle");
        }
        verify_function(&fuzzer->fn, VERIFY_THOROUGH, &fuzzer->scratch);
        compare_versions(fuzzer);
    }
}

static void try_rule_among_others(void *argument)
{
    Fuzzer *fuzzer = argument;
    simplify_instances(fuzzer, 40, &fuzzer->rules);
}

/* An earlier rule, a fold in C or the canonical form of an operand may leave it nothing to do. */
static void reach_rule_among_others(void *argument)
{
    Fuzzer *fuzzer = argument;
    PassContext context = {
        .target = &(Target){.register_bits = 64}, .scratch = &fuzzer->scratch, .graph = &fuzzer->graph};
    fuzzer->has_fired = false;
    for (unsigned attempt = 0; !fuzzer->has_fired; attempt++) {
        if (attempt == MAX_ATTEMPTS)
            fail_internal("it never fires among the other rules");
        Value root = begin_instance(fuzzer, NULL);
        if (!root)
            continue;
        /* Some rules are only for the values that have another use. */
        Func *fn = &fuzzer->fn;
        Value shared = func_operand(fn, root, (uint32_t)random_below(&fuzzer->random, fn->insts[root].count));
        Builder builder = builder_before(fn, fuzzer->old_return);
        builder.fold = NULL;
        if (attempt % 2)
            build_store(&builder, constant_zero(fn, TYPE_PTR), shared, 0, NULL);
        simplify(fn, &context);
    }
}

static void try_shape(void *argument)
{
    Fuzzer *fuzzer = argument;
    simplify_instances(fuzzer, 800, NULL);
    simplify_instances(fuzzer, 200, &fuzzer->shapes);
}

static void try_each(Fuzzer *fuzzer, const RuleVector *rules, void (*trial)(void *))
{
    unsigned failures = 0;
    fuzzer->allows_all_rules = trial != try_rule_alone;
    for (uint32_t i = 0; i < rules->count; i++) {
        Failure failure;
        fuzzer->rule = rules->items[i];
        fuzzer->random = (Random){.state = hash_bytes(fuzzer->rule->name, strlen(fuzzer->rule->name)) + fuzzer->scale};
        fuzzer->instances = 0;
        if (run_trapped(trial, fuzzer, &failure))
            continue;
        print_error("%s:%d: %s: %s\n", fuzzer->rule->file, fuzzer->rule->line, fuzzer->rule->name, failure.message);
        if (failures++ < 8 && (fuzzer->instances || fuzzer->allows_all_rules)) {
            print_code(fuzzer->old, fuzzer->old_first);
            print_code(fuzzer->fn.insts, fuzzer->fn.blocks[ENTRY_BLOCK].first);
        }
    }
    assert_int_not_equal(rules->count, 0);
    assert_int_equal(failures, 0);
}

static void each_rule_is_right_alone(void **state)
{
    Fuzzer *fuzzer = *state;
    try_each(fuzzer, &fuzzer->rules, try_rule_alone);
}

static void rules_are_right_together_and_settle(void **state)
{
    Fuzzer *fuzzer = *state;
    try_each(fuzzer, &fuzzer->rules, try_rule_among_others);
}

static void no_rule_is_hidden_by_others(void **state)
{
    Fuzzer *fuzzer = *state;
    try_each(fuzzer, &fuzzer->rules, reach_rule_among_others);
}

static void folds_in_c_are_right(void **state)
{
    Fuzzer *fuzzer = *state;
    try_each(fuzzer, &fuzzer->shapes, try_shape);
}

static int set_up(void **state)
{
    static Fuzzer fuzzer;
    const char *scale = getenv("WEFT_FUZZ_SCALE");
    fuzzer.scale = scale ? (unsigned)strtoul(scale, NULL, 10) : 1;
    glob_t files;
    if (glob("src/ir/rules/*.rules", 0, NULL, &files))
        return 1;
    for (size_t i = 0; i < files.gl_pathc; i++)
        parse_rule_file(&fuzzer.arena, arena_format(&fuzzer.arena, "%s", files.gl_pathv[i]), &fuzzer.rules);
    globfree(&files);
    parse_rule_file(&fuzzer.arena, "tests/ir/fuzz/shapes.rules", &fuzzer.shapes);
    fuzzer.module = module_create();
    fuzzer.module->rule_gate = count_firing;
    fuzzer.module->rule_gate_context = &fuzzer;
    module_declare_function(fuzzer.module, "instance",
                            signature_simple(fuzzer.module, TYPE_VOID, (Type[]){TYPE_PTR}, 1, 0));
    *state = &fuzzer;
    return 0;
}

static int tear_down(void **state)
{
    Fuzzer *fuzzer = *state;
    func_release(&fuzzer->fn);
    module_destroy(fuzzer->module);
    arena_free(&fuzzer->scratch);
    arena_free(&fuzzer->graph.arena);
    arena_free(&fuzzer->arena);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_rule_is_right_alone), cmocka_unit_test(rules_are_right_together_and_settle),
        cmocka_unit_test(no_rule_is_hidden_by_others), cmocka_unit_test(folds_in_c_are_right)};
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
