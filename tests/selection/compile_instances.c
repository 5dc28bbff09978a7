/* compile_instances INPUT OUTPUT [OPTION=VALUE...]: does what `weft llc` does, with two differences.
 *
 * It prints the function and the rule for each firing. And a call of `weft.NAME.TYPES` becomes the operation NAME of
 * ops.def, since only the vectorizer makes those that LLVM cannot spell. */
#include "driver/api.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

static bool print_firing(void *context, const Func *fn, const char *rule)
{
    (void)context;
    printf("%s %s\n", fn->global->name, rule);
    return true;
}

static uint16_t operation_called(const Func *fn, Value v)
{
    static const char prefix[] = "weft.";
    const Global *callee = func_op(fn, v) == OP_CALL ? func_callee(fn, v) : NULL;
    if (!callee || strncmp(callee->name, prefix, strlen(prefix)) != 0)
        return 0;
    const char *name = callee->name + strlen(prefix);
    size_t length = strcspn(name, ".");
    for (unsigned op = 1; op < OP_COUNT; op++) {
        if (strlen(op_infos[op].name) == length && strncasecmp(op_infos[op].name, name, length) == 0)
            return (uint16_t)op;
    }
    return 0;
}

static void make_own_operations(Func *fn)
{
    for (Value v = 1; v < fn->inst_count; v++) {
        uint16_t op = operation_called(fn, v);
        if (!op)
            continue;
        Inst shape = {.op = op, .type = func_type(fn, v), .count = (uint32_t)op_infos[op].operand_count};
        if (op_has(op, TRAIT_ACCESS))
            shape.access = &plain_access;
        Value operands[INLINE_OPERANDS] = {0};
        for (uint32_t i = 0; i < shape.count; i++)
            operands[i] = func_operand(fn, v, i + 1);
        func_rewrite(fn, v, &shape, operands);
    }
}

static void require(bool succeeded, const char *message)
{
    if (!succeeded) {
        fprintf(stderr, "%s\n", message);
        exit(EXIT_FAILURE);
    }
}

static void require_ok(const WeftContext *context, WeftStatus status)
{
    require(status == WEFT_OK, weft_error(context));
}

int main(int count, char **arguments)
{
    require(count >= 3, "usage: compile_instances INPUT OUTPUT [OPTION=VALUE...]");
    WeftContext *context = weft_context_create();
    for (int i = 3; i < count; i++) {
        char *value = strchr(arguments[i], '=');
        require(value, "an option needs a value");
        *value++ = '\0';
        require_ok(context, weft_set_option(context, arguments[i], value));
    }

    char *text = NULL;
    size_t size = 0;
    FILE *file = fopen(arguments[1], "r");
    ssize_t length = file ? getdelim(&text, &size, '\0', file) : -1;
    require(length >= 0 && !fclose(file), "cannot read the input");
    WeftModule *handle;
    require_ok(context, weft_module_read(context, arguments[1], text, (size_t)length, &handle));

    Module *module = api_unspent(handle)->module;
    module->rule_gate = print_firing;
    for (uint32_t i = 0; i < module->globals.count; i++) {
        if (module->globals.items[i]->body)
            make_own_operations(module->globals.items[i]->body);
    }
    const void *code;
    require_ok(context, weft_module_emit(handle, WEFT_OBJECT, &code, &size));
    file = fopen(arguments[2], "w");
    require(file && fwrite(code, 1, size, file) == size && !fclose(file), "cannot write the output");

    weft_module_destroy(handle);
    weft_context_destroy(context);
    free(text);
    return 0;
}
