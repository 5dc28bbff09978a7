/* kernels_main.c: calls the functions of kernels.ispc, and prints digests of their results. */
#include <stdint.h>
#include <stdio.h>

enum { WIDTH = 67, HEIGHT = 31, COUNT = 1003 };

void escape_times(int *counts, int width, int height);
float waves(float *out, const int *order, int count);
int64_t select_odd(int *out, const int *in, int count);

int main(void)
{
    static int counts[WIDTH * HEIGHT], odd[COUNT + 64];
    static float heights[COUNT];
    escape_times(counts, WIDTH, HEIGHT);
    float greatest = waves(heights, counts, COUNT);
    long long selection = select_odd(odd, counts, COUNT);
    uint32_t digest = 0;
    double sum = 0;
    for (int i = 0; i < COUNT; i++) {
        digest = digest * 31 + (uint32_t)(counts[2 * i] + 64 * odd[i]);
        sum += heights[i];
    }
    printf("%08x %.1f %.3f %lld\n", digest, sum, greatest, selection);
    return 0;
}
