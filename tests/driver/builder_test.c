/* The public builder, against the text reader and by running its code. */
#include "../jit/session.h"

#include <stdlib.h>

#define LIST(...) (const uint32_t[]){__VA_ARGS__}, sizeof((uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t)

static Session session;
static WeftBuilder *b;

static int set_up(void **state)
{
    (void)state;
    session = begin_session();
    b = weft_builder_create(session.context, "built");
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    weft_builder_destroy(b);
    end_session(&session);
    return 0;
}

static WeftStatus finish(WeftModule **module)
{
    WeftStatus status = weft_builder_finish(b, module);
    b = weft_builder_create(session.context, "built");
    return status;
}

static void load(void)
{
    WeftModule *module;
    require(&session, finish(&module));
    require(&session, weft_jit_add(session.jit, module, NULL));
    weft_module_destroy(module);
}

static char *printed(WeftModule *module)
{
    const void *bytes;
    size_t size;
    require(&session, weft_module_emit(module, WEFT_LLVM_TEXT, &bytes, &size));
    char *text = strndup(bytes, size);
    weft_module_destroy(module);
    return text;
}

static void assert_same_as(const char *source)
{
    WeftModule *built, *read;
    require(&session, finish(&built));
    require(&session, weft_module_read(session.context, "built", source, strlen(source), &read));
    char *found = printed(built), *expected = printed(read);
    assert_string_equal(strstr(found, "target datalayout"), strstr(expected, "target datalayout"));
    free(found);
    free(expected);
}

static WeftValue begin_function(const char *name, WeftType result, const WeftType *parameters, size_t count)
{
    WeftValue function = weft_add_function(b, name, weft_type_function(b, result, parameters, count, 0));
    weft_set_block(b, weft_add_block(b, function));
    return function;
}

static WeftValue i64(int64_t number)
{
    return weft_const_int(b, WEFT_I64, number);
}

static WeftValue with(const char *keyword, WeftValue value)
{
    return weft_add_keyword(b, value, keyword);
}

static void operators_are_llvms(void **state)
{
    (void)state;
    static const char *const spellings[] = {
        "add",      "sub",      "mul",      "udiv",     "sdiv",     "urem",     "srem",     "shl",      "lshr",
        "ashr",     "and",      "or",       "xor",      "fadd",     "fsub",     "fmul",     "fdiv",     "frem",
        "icmp eq",  "icmp ne",  "icmp ugt", "icmp uge", "icmp ult", "icmp ule", "icmp sgt", "icmp sge", "icmp slt",
        "icmp sle", "fcmp oeq", "fcmp ogt", "fcmp oge", "fcmp olt", "fcmp ole", "fcmp one", "fcmp ord", "fcmp uno",
        "fcmp ueq", "fcmp ugt", "fcmp uge", "fcmp ult", "fcmp ule", "fcmp une"};
    char source[4000], *end = source + sprintf(source, "define void @f(<2 x i8>, <2 x i8>, float, float, ptr) {\n");
    WeftType pair = weft_type_vector(b, WEFT_I8, 2);
    WeftValue f = begin_function("f", WEFT_VOID, LIST(pair, pair, WEFT_FLOAT, WEFT_FLOAT, WEFT_PTR));
    for (WeftOp op = WEFT_ADD; op <= WEFT_FUNE; op++) {
        unsigned first = *spellings[op - WEFT_ADD] == 'f' ? 2 : 0;
        weft_build_binary(b, op, weft_parameter(b, f, first), weft_parameter(b, f, first + 1));
        end += sprintf(end, "%s %s\n", spellings[op - WEFT_ADD], first ? "float %2, %3" : "<2 x i8> %0, %1");
    }
    WeftValue x = weft_parameter(b, f, 0), y = weft_parameter(b, f, 2), p = weft_parameter(b, f, 4);
    with("fast", weft_build_unary(b, WEFT_FNEG, y));
    weft_build_unary(b, WEFT_FREEZE, p);
    with("nuw", weft_build_cast(b, WEFT_TRUNC, x, weft_type_vector(b, weft_type_int(b, 3), 2)));
    with("nneg", weft_build_cast(b, WEFT_ZEXT, x, weft_type_vector(b, WEFT_I16, 2)));
    weft_build_cast(b, WEFT_SEXT, x, weft_type_vector(b, WEFT_I128, 2));
    weft_build_cast(b, WEFT_FPTRUNC, y, WEFT_BFLOAT);
    weft_build_cast(b, WEFT_FPEXT, y, WEFT_FP128);
    weft_build_cast(b, WEFT_FPTOUI, y, WEFT_I32);
    weft_build_cast(b, WEFT_FPTOSI, y, WEFT_I1);
    weft_build_cast(b, WEFT_UITOFP, x, weft_type_vector(b, WEFT_HALF, 2));
    weft_build_cast(b, WEFT_SITOFP, x, weft_type_vector(b, WEFT_DOUBLE, 2));
    weft_build_cast(b, WEFT_PTRTOINT, p, WEFT_I64);
    weft_build_cast(b, WEFT_INTTOPTR, x, weft_type_vector(b, WEFT_PTR, 2));
    weft_build_cast(b, WEFT_BITCAST, x, WEFT_I16);
    weft_build_cast(b, WEFT_ADDRSPACECAST, p, weft_type_pointer(b, 1));
    weft_build_shuffle(b, x, weft_const_poison(b, pair), (const int[]){1, -1, 0}, 3);
    weft_build_insert(b, x, weft_const_int(b, WEFT_I8, 257), i64(1));
    weft_build_extract(b, x, i64(0));
    weft_build_return(b, 0);
    (void)sprintf(end,
                  "fneg fast float %%2\nfreeze ptr %%4\ntrunc nuw <2 x i8> %%0 to <2 x i3>\n"
                  "zext nneg <2 x i8> %%0 to <2 x i16>\nsext <2 x i8> %%0 to <2 x i128>\nfptrunc float %%2 to bfloat\n"
                  "fpext float %%2 to fp128\nfptoui float %%2 to i32\nfptosi float %%2 to i1\n"
                  "uitofp <2 x i8> %%0 to <2 x half>\nsitofp <2 x i8> %%0 to <2 x double>\nptrtoint ptr %%4 to i64\n"
                  "inttoptr <2 x i8> %%0 to <2 x ptr>\nbitcast <2 x i8> %%0 to i16\n"
                  "addrspacecast ptr %%4 to ptr addrspace(1)\n"
                  "shufflevector <2 x i8> %%0, <2 x i8> poison, <3 x i32> <i32 1, i32 poison, i32 0>\n"
                  "insertelement <2 x i8> %%0, i8 1, i64 1\nextractelement <2 x i8> %%0, i64 0\nret void\n}\n");
    assert_same_as(source);
}

static void memory_and_keywords_are_llvms(void **state)
{
    (void)state;
    WeftType record = weft_type_struct(b, LIST(WEFT_I8, weft_type_array(b, WEFT_I64, 3)), 0);
    WeftValue f = begin_function("f", WEFT_I8, LIST(WEFT_PTR, WEFT_I64));
    WeftValue p = with("align 64", with("noalias", with("readonly", weft_parameter(b, f, 0)))),
              n = weft_parameter(b, f, 1);
    with("frame-pointer=all", with("zeroext", with("nounwind", with("weak_odr", with("hidden", f)))));
    WeftValue at = with("inbounds", weft_build_address(b, record, p, LIST(n, weft_const_int(b, WEFT_I32, 1), n)));
    with("acquire", weft_build_load(b, WEFT_I64, at));
    with("invariant.load", weft_build_load(b, WEFT_I32, at));
    with("align 1", with("volatile", weft_build_store(b, n, at)));
    with("monotonic", weft_build_atomic(b, "umax", at, n));
    with("acq_rel", weft_build_cmpxchg(b, at, n, i64(-1)));
    weft_build_fence(b);
    weft_build_alloca(b, WEFT_I16, n);
    WeftValue slot = with("align 32", weft_build_alloca(b, record, 0));
    WeftValue g = weft_add_function(b, "g", weft_type_function(b, WEFT_VOID, LIST(WEFT_PTR, WEFT_I8), 1));
    with("tail",
         weft_build_call(b, 0, g, LIST(slot, weft_const_int(b, WEFT_I8, 2), weft_const_float(b, WEFT_DOUBLE, 0.1))));
    with("byval 32", weft_parameter(b, g, 0));
    with("signext", weft_parameter(b, g, 1));
    WeftValue indirect =
        weft_build_call(b, weft_type_function(b, WEFT_I8, LIST(WEFT_I1), 0), p, LIST(weft_const_int(b, WEFT_I1, 1)));
    with("zeroext", weft_parameter(b, with("fastcc", indirect), 0));
    weft_build_return(
        b, weft_build_extract(b, weft_build_insert(b, weft_const_int(b, record, 0), indirect, i64(0)), i64(0)));
    assert_same_as("define weak_odr hidden zeroext i8 @f(ptr noalias readonly align 64 %0, i64 %1) nounwind "
                   "\"frame-pointer\"=\"all\" {\n"
                   "%3 = alloca {i8, [3 x i64]}, align 32\n"
                   "%4 = getelementptr inbounds {i8, [3 x i64]}, ptr %0, i64 %1, i32 1, i64 %1\n"
                   "load atomic i64, ptr %4 acquire, align 8\nload i32, ptr %4, !invariant.load !{}\n"
                   "store volatile i64 %1, ptr %4, align 1\natomicrmw umax ptr %4, i64 %1 monotonic\n"
                   "cmpxchg ptr %4, i64 %1, i64 -1 acq_rel acquire\nfence seq_cst\nalloca i16, i64 %1\n"
                   "tail call void (ptr, i8, ...) @g(ptr byval([32 x i8]) %3, i8 signext 2, double 0.1)\n"
                   "%10 = call fastcc i8 %0(i1 zeroext true)\n"
                   "%11 = insertvalue {i8, [3 x i64]} zeroinitializer, i8 %10, 0\n"
                   "%12 = extractvalue {i8, [3 x i64]} %11, 0\nret i8 %12\n}\n"
                   "declare void @g(ptr byval([32 x i8]), i8 signext, ...)\n");
}

static void constants_are_llvms(void **state)
{
    (void)state;
    WeftType wide = weft_type_int(b, 200), lanes = weft_type_vector(b, WEFT_I128, 2),
             bytes = weft_type_array(b, WEFT_I8, 3);
    WeftType type =
        weft_type_struct(b, LIST(wide, lanes, bytes, WEFT_PTR, WEFT_PTR, WEFT_FP128, WEFT_X86_FP80, WEFT_HALF), 1);
    WeftValue v = with("section=mine", with("constant", with("align 128", weft_add_variable(b, "v", type))));
    weft_set_initializer(
        b, v,
        weft_const_aggregate(b, type,
                             LIST(weft_const_int(b, wide, -5), weft_const_int(b, lanes, -2),
                                  weft_const_bytes(b, "a\0b", 3), v, weft_const_int(b, WEFT_PTR, 4096),
                                  weft_const_float(b, WEFT_FP128, -1.5), weft_const_float(b, WEFT_X86_FP80, 2),
                                  weft_const_float(b, WEFT_HALF, 0.5))));
    assert_int_equal(weft_add_variable(b, "v", type), v);
    assert_int_equal(weft_type_of(b, v), WEFT_PTR);
    assert_int_equal(weft_type_int(b, 64), WEFT_I64);
    with("thread_local", weft_add_variable(b, "t", WEFT_I32));
    assert_same_as("%T = type <{i200, <2 x i128>, [3 x i8], ptr, ptr, fp128, x86_fp80, half}>\n"
                   "@v = constant %T <{i200 -5, <2 x i128> splat (i128 -2), [3 x i8] c\"a\\00b\", ptr @v,\n"
                   "  ptr inttoptr (i64 4096 to ptr), fp128 0xL0000000000000000BFFF800000000000,\n"
                   "  x86_fp80 0xK40008000000000000000, half 0.5}>, section \"mine\", align 128\n"
                   "@t = external thread_local global i32\n");
}

/* The steps of Collatz's sequence. The blocks are filled last to first, and another function is built in between. */
static void builds_in_any_order(void **state)
{
    (void)state;
    WeftValue f = begin_function("steps", WEFT_I64, LIST(WEFT_I64));
    WeftBlock entry = weft_current_block(b), done = weft_add_block(b, f), step = weft_add_block(b, f),
              test = weft_add_block(b, f);
    weft_set_block(b, test);
    WeftValue n = weft_build_phi(b, WEFT_I64);
    weft_build_switch(b, n, step, (WeftValue[]){i64(0), i64(1)}, (WeftBlock[]){done, done}, 2);
    WeftValue count = weft_build_phi(b, WEFT_I64);
    weft_set_block(b, done);
    weft_build_return(b, count);

    WeftValue next = with("internal", begin_function("next", WEFT_I64, LIST(WEFT_I64))), x = weft_parameter(b, next, 0);
    WeftValue tripled = weft_build_binary(b, WEFT_ADD, weft_build_binary(b, WEFT_MUL, x, i64(3)), i64(1));
    weft_build_return(b, weft_build_select(b, weft_build_cast(b, WEFT_TRUNC, x, WEFT_I1), tripled,
                                           weft_build_binary(b, WEFT_LSHR, x, i64(1))));
    weft_set_block(b, step);
    weft_add_incoming(b, n, weft_build_call(b, 0, next, LIST(n)), step);
    weft_add_incoming(b, count, weft_build_binary(b, WEFT_ADD, count, i64(1)), step);
    weft_build_jump(b, test);
    weft_set_block(b, entry);
    WeftValue absolute =
        weft_add_function(b, "llvm.abs.i64", weft_type_function(b, WEFT_I64, LIST(WEFT_I64, WEFT_I1), 0));
    weft_add_incoming(
        b, n, weft_build_call(b, 0, absolute, LIST(weft_parameter(b, f, 0), weft_const_int(b, WEFT_I1, 0))), entry);
    weft_add_incoming(b, count, i64(0), entry);
    weft_build_jump(b, test);
    with("fastcc", next);
    load();
    assert_int_equal(call(&session, "steps", 27), 111);
    assert_int_equal(call(&session, "steps", -97), 118);
}

static void catches_exceptions(void **state)
{
    (void)state;
    add(&session, "@_ZTIl = external constant ptr\ndeclare ptr @__cxa_allocate_exception(i64)\n"
                  "declare void @__cxa_throw(ptr, ptr, ptr)\ndefine void @throws(i64 %x) {\n"
                  "  %p = call ptr @__cxa_allocate_exception(i64 8)\n  store i64 %x, ptr %p\n"
                  "  call void @__cxa_throw(ptr %p, ptr @_ZTIl, ptr null)\n  unreachable\n}\n");
    WeftValue personality = weft_add_function(b, "__gxx_personality_v0", weft_type_function(b, WEFT_I32, NULL, 0, 1));
    WeftValue callee = weft_add_function(b, "throws", weft_type_function(b, WEFT_VOID, LIST(WEFT_I64), 0));
    for (int catches = 0; catches < 2; catches++) {
        WeftValue f = begin_function(catches ? "catches" : "passes", WEFT_I64, LIST(WEFT_I64));
        WeftBlock normal = weft_add_block(b, f), pad = weft_add_block(b, f);
        weft_set_unwind(b, weft_build_call(b, 0, callee, LIST(weft_parameter(b, f, 0))), normal, pad);
        weft_set_block(b, normal);
        weft_build_unreachable(b);
        weft_set_block(b, pad);
        WeftValue exception =
            weft_build_landing_pad(b, personality, (WeftValue[]){weft_const_int(b, WEFT_PTR, 0)}, catches);
        callee = with("noinline", f);
        if (!catches) {
            weft_build_resume(b, exception);
            continue;
        }
        WeftValue begin = weft_add_function(b, "__cxa_begin_catch", weft_type_function(b, WEFT_PTR, LIST(WEFT_PTR), 0));
        WeftValue thrown =
            weft_build_load(b, WEFT_I64, weft_build_call(b, 0, begin, LIST(weft_build_extract(b, exception, i64(0)))));
        weft_build_call(b, 0, weft_add_function(b, "__cxa_end_catch", weft_type_function(b, WEFT_VOID, NULL, 0, 0)),
                        NULL, 0);
        weft_build_return(b, weft_build_binary(b, WEFT_MUL, thrown, i64(2)));
    }
    load();
    assert_int_equal(call(&session, "catches", 21), 42);
}

static void assert_fault(const char *message)
{
    WeftModule *module;
    assert_fails(&session, finish(&module), message);
    assert_null(module);
}

static void faults_say_where(void **state)
{
    (void)state;
    WeftValue f = begin_function("f", WEFT_I64, LIST(WEFT_I32));
    weft_set_location(b, "query.sql", 7, 1);
    assert_int_equal(weft_build_binary(b, WEFT_ADD, weft_parameter(b, f, 0), i64(1)), 0);
    assert_int_equal(i64(1), 0);
    assert_fault(
        "built: error: weft_build_binary in block 0 of 'f' (query.sql:7): a value has the type 'i64' where 'i32'");

    f = begin_function("f", WEFT_I64, LIST(WEFT_I1));
    WeftBlock side = weft_add_block(b, f), end = weft_add_block(b, f);
    weft_build_branch(b, weft_parameter(b, f, 0), side, end);
    weft_set_block(b, side);
    WeftValue wide = weft_build_cast(b, WEFT_ZEXT, weft_parameter(b, f, 0), WEFT_I64);
    weft_build_jump(b, end);
    weft_set_block(b, end);
    weft_build_return(b, wide);
    assert_fault("weft_build_return in block 2 of 'f': ");

    begin_function("f", WEFT_VOID, NULL, 0);
    assert_fault("weft_add_function of 'f': its block 0 does not end");
    weft_build_unreachable(b);
    assert_fault("weft_set_block must come first");
    with("exact", weft_add_variable(b, "v", WEFT_I8));
    assert_fault("'exact' is not a keyword for what weft_add_variable makes");
    with("algin 4", weft_add_variable(b, "v", WEFT_I8));
    assert_fault("unknown keyword 'algin 4'");
    weft_set_block(b, i64(0));
    assert_fault("is not a block of this builder");
    f = begin_function("f", WEFT_VOID, LIST(WEFT_I8));
    begin_function("g", WEFT_I8, NULL, 0);
    weft_build_return(b, weft_parameter(b, f, 0));
    assert_fault("in block 0 of 'g': an operand belongs to another function");
    assert_int_equal(weft_const_int(NULL, WEFT_I8, 0), 0);
    assert_int_equal(weft_builder_finish(NULL, NULL), WEFT_OUT_OF_MEMORY);
}

static unsigned seed = 1;
static WeftType types[12];
static WeftValue values[32];
static unsigned value_count;

static unsigned below(unsigned limit)
{
    return (unsigned)rand_r(&seed) % limit;
}

static WeftValue build_at_random(void)
{
    static const char *const words[] = {"nsw",      "fast",      "align 4",  "release",     "acquire",
                                        "volatile", "byval 8",   "musttail", "zeroext",     "sret 8",
                                        "noalias",  "unordered", "ghccc",    "nontemporal", "returned"};
    WeftValue three[3];
    for (int i = 0; i < 3; i++)
        three[i] = values[below(value_count)];
    WeftType type = types[below(12)];
    WeftValue x = three[0], y = three[1], z = three[2];
    switch (below(17)) {
    case 0: return weft_build_unary(b, WEFT_FNEG + below(2), x);
    case 1: return weft_build_binary(b, WEFT_ADD + below(WEFT_FUNE - WEFT_ADD + 1), x, x);
    case 2: return weft_build_cast(b, WEFT_TRUNC + below(13), x, type);
    case 3: return weft_build_select(b, x, y, z);
    case 4: return weft_build_extract(b, x, y);
    case 5: return weft_build_insert(b, x, y, z);
    case 6: return weft_build_shuffle(b, x, x, (const int[]){0, 3}, below(3));
    case 7: return weft_build_alloca(b, type, below(2) ? x : 0);
    case 8: return weft_build_address(b, type, below(2) ? values[0] : z, three, below(3));
    case 9: return weft_build_load(b, type, below(2) ? values[0] : x);
    case 10: return weft_build_store(b, x, below(2) ? values[0] : y);
    case 11: return weft_build_atomic(b, below(2) ? "xchg" : "fadd", values[0], x);
    case 12: return weft_build_cmpxchg(b, values[0], x, below(2) ? x : y);
    case 13:
        return weft_build_call(b, weft_type_function(b, type, LIST(weft_type_of(b, x)), 1), values[below(2)], three, 2);
    case 14: return weft_build_phi(b, type);
    case 15: return weft_build_landing_pad(b, values[0], three, below(2));
    default: return with(words[below(sizeof words / sizeof *words)], values[value_count - 1]);
    }
}

static void nonsense_is_refused_or_compiled(void **state)
{
    (void)state;
    unsigned accepted = 0;
    for (int round = 0; round < 4000; round++) {
        WeftType pair = weft_type_struct(b, LIST(WEFT_I32, WEFT_PTR), 0);
        memcpy(types,
               (WeftType[]){WEFT_PTR, WEFT_I1, WEFT_I32, WEFT_I64, WEFT_FLOAT, WEFT_DOUBLE, pair,
                            weft_type_array(b, pair, 2), weft_type_vector(b, WEFT_I32, 2),
                            weft_type_vector(b, WEFT_PTR, 2), weft_type_vector(b, WEFT_I1, 2),
                            weft_type_struct(b, NULL, 0, 0)},
               sizeof types);
        values[0] = begin_function("f", WEFT_VOID, types, 12);
        for (value_count = 1; value_count <= 12; value_count++)
            values[value_count] = weft_parameter(b, values[0], value_count - 1);
        values[value_count++] = i64(1);
        values[value_count++] = weft_const_int(b, types[below(12)], 0);
        for (unsigned left = below(3) + 1; left; left--) {
            WeftValue made = build_at_random();
            values[value_count++] = made;
        }
        weft_build_return(b, 0);
        WeftModule *module;
        const void *bytes;
        size_t size;
        WeftStatus status = finish(&module);
        status = status ? status : weft_module_emit(module, WEFT_OBJECT, &bytes, &size);
        if (status > WEFT_BAD_INPUT)
            fail_msg("round %d: %s", round, weft_error(session.context));
        accepted += !status;
        weft_module_destroy(module);
    }
    assert_in_range(accepted, 400, 3600);
}

int main(void)
{
#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)
    const struct CMUnitTest tests[] = {TEST(operators_are_llvms),
                                       TEST(memory_and_keywords_are_llvms),
                                       TEST(constants_are_llvms),
                                       TEST(builds_in_any_order),
                                       TEST(catches_exceptions),
                                       TEST(faults_say_where),
                                       TEST(nonsense_is_refused_or_compiled)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
