/* Calls each instance on its samples, and prints each result that differs from the expected one in a bit that counts,
 * or that goes past its end. check.py judges those. targets.py writes `samples`. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { MAX_OPERANDS = 7, MAX_SIZE = 256, GUARD_SIZE = 16, UNTOUCHED = 0xaa };

/* It is followed by all the samples of each operand, then the expected results, then the bits of those that count. */
typedef struct Header {
    uint32_t sample_count, result_size, operand_sizes[MAX_OPERANDS];
} Header;

typedef void Instance(void *result, void *, void *, void *, void *, void *, void *, void *);

extern Instance *const instances[]; /* Ends with null. */
extern const uint8_t samples[];

static _Alignas(MAX_SIZE) uint8_t operands[MAX_OPERANDS][MAX_SIZE], result[2 * MAX_SIZE];

static int result_differs(const uint8_t *expected, const uint8_t *counts, size_t size)
{
    int difference = 0;
    for (size_t i = 0; i < size; i++)
        difference |= (result[i] ^ expected[i]) & counts[i];
    for (size_t i = 0; i < GUARD_SIZE; i++)
        difference |= result[size + i] ^ UNTOUCHED;
    return difference;
}

static void print_result(unsigned instance, unsigned sample, size_t size)
{
    static const char digits[] = "0123456789abcdef";
    static char text[2 * sizeof result];
    for (size_t i = 0; i < size; i++) {
        text[2 * i] = digits[result[i] >> 4];
        text[2 * i + 1] = digits[result[i] & 15];
    }
    text[2 * size] = '\0';
    printf("%u %u %s\n", instance, sample, text);
}

int main(void)
{
    const uint8_t *next = samples;
    for (unsigned instance = 0; instances[instance]; instance++) {
        Header header;
        memcpy(&header, next, sizeof header);
        next += sizeof header;
        const uint8_t *columns[MAX_OPERANDS];
        for (unsigned i = 0; i < MAX_OPERANDS; i++) {
            columns[i] = next;
            next += (size_t)header.sample_count * header.operand_sizes[i];
        }
        size_t size = header.result_size, all_results = header.sample_count * size;
        for (unsigned sample = 0; sample < header.sample_count; sample++) {
            for (unsigned i = 0; i < MAX_OPERANDS && header.operand_sizes[i]; i++)
                memcpy(operands[i], columns[i] + (size_t)sample * header.operand_sizes[i], header.operand_sizes[i]);
            memset(result, UNTOUCHED, size + GUARD_SIZE);
            instances[instance](result, operands[0], operands[1], operands[2], operands[3], operands[4], operands[5],
                                operands[6]);
            if (result_differs(next + sample * size, next + all_results + sample * size, size))
                print_result(instance, sample, size + GUARD_SIZE);
        }
        next += 2 * all_results;
    }
    puts("end");
    return 0;
}
