/* A fault in weft itself, provoked by damaging a module behind the verifier's back, comes back as an error. */
#include "../jit/session.h"
#include "driver/api.h"

static const char source[] = "target triple = \"x86_64-linux\"\n"
                             "define internal i32 @callee(i32 %a) {\n  ret i32 %a\n}\n"
                             "define i32 @\"call\\0Aer\"(i32 %a) {\n  %b = xor i32 %a, 1\n"
                             "  %c = call i32 @callee(i32 %b)\n  ret i32 %c\n}";

static WeftModule *read_source(const Session *session)
{
    WeftModule *module;
    require(session, weft_module_read(session->context, "test.ll", source, strlen(source), &module));
    return module;
}

static WeftStatus compile(WeftModule *module)
{
    const void *bytes;
    size_t size;
    WeftStatus status = weft_module_optimize(module);
    status = status ? status : weft_module_emit(module, WEFT_OBJECT, &bytes, &size);
    weft_module_destroy(module);
    return status;
}

static void provoke(void (*damage)(Global **globals), const char *verifies, const char *place)
{
    for (int threads = 1; threads <= 2; threads++) {
        Session session = begin_session();
        require(&session, weft_set_option(session.context, "j", threads == 1 ? "1" : "2"));
        require(&session, weft_set_option(session.context, "passes", "sroa"));
        require(&session, weft_set_option(session.context, "verify-each", verifies));
        WeftModule *module = read_source(&session);
        damage(module->compilation.module->globals.items);
        WeftStatus status = compile(module);

        char expected[200];
        (void)snprintf(expected, sizeof expected, "test.ll: error: a fault in weft itself: %s: ", place);
        assert_fails(&session, status, expected);
        assert_fails(&session, status, "\nweft: note: please report this");
        assert_int_equal(status, WEFT_INTERNAL_ERROR);
        require(&session, compile(read_source(&session)));
        end_session(&session);
    }
}

static void divide_integers_as_floats(Global **globals)
{
    Func *fn = globals[1]->body;
    fn->insts[fn->blocks[ENTRY_BLOCK].first].op = OP_FDIV;
}

static void a_pass_is_blamed_for_what_the_verifier_finds(void **state)
{
    (void)state;
    provoke(divide_integers_as_floats, "true", "in the pass 'sroa', on the function 'call?er'");
}

static void lose_callee(Global **globals)
{
    func_discard(globals[0]);
}

static void a_stage_of_the_whole_module_names_no_function(void **state)
{
    (void)state;
    provoke(lose_callee, "false", "in the pass 'write'");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pass_is_blamed_for_what_the_verifier_finds),
        cmocka_unit_test(a_stage_of_the_whole_module_names_no_function),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
