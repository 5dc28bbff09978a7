/* Makes the calls that a module of random IR lists, and prints what each leaves in its buffer, in hexadecimal. */
#include <stdio.h>
#include <string.h>

enum { OUTPUT_SIZE = 1024, UNWRITTEN = 0xAA };

typedef struct Call {
    void (*function)(const void *in, void *out);
    const void *in;
} Call;

extern const Call calls[];

int main(void)
{
    static _Alignas(128) unsigned char out[OUTPUT_SIZE];
    static char line[2 * OUTPUT_SIZE + 1];
    for (const Call *call = calls; call->function; call++) {
        memset(out, UNWRITTEN, sizeof out);
        call->function(call->in, out);
        size_t size = sizeof out;
        while (size && out[size - 1] == UNWRITTEN)
            size--;
        for (size_t i = 0; i < size; i++) {
            line[2 * i] = "0123456789abcdef"[out[i] >> 4];
            line[2 * i + 1] = "0123456789abcdef"[out[i] & 15];
        }
        line[2 * size] = '\n';
        if (!fwrite(line, 2 * size + 1, 1, stdout))
            return 1;
    }
    return 0;
}
