// A Turkish host, whose decimal point is a comma and whose "i" is not the lower case of "I", gets what any other does.
// RUN: mkdir -p %t.d && localedef -i tr_TR -f ISO-8859-9 %t.d/tr_TR
// RUN: %host_cc %s -L%build -lweft -Wl,-rpath,%build -o %t
// RUN: env LOCPATH=%t.d %t | FileCheck %s
// CHECK: the host still writes 1,5
#include <weft/weft.h>

#include <locale.h>
#include <stdio.h>
#include <string.h>

int main(void)
{
    const char *shader = "RWStructuredBuffer<float> results;\n"
                         "[numthreads(1, 1, 1)] void main(uint i : sv_dispatchthreadid) { results[i] = 1.5; }";
    float result = 0;
    if (!setlocale(LC_ALL, "tr_TR"))
        return 2;
    WeftContext *context = weft_context_create();
    WeftModule *module = NULL;
    if (weft_set_option(context, "mtriple", "native") || weft_set_option(context, "profile", "cs_6_0") ||
        weft_module_read(context, "a.hlsl", shader, strlen(shader), &module) ||
        weft_module_bind(module, "u0", &result, sizeof result) || weft_module_dispatch(module, 1, 1, 1))
        (void)fputs(weft_error(context), stderr);
    printf("the host still writes %.1f\n", result);
    weft_module_destroy(module);
    weft_context_destroy(context);
    return 0;
}
