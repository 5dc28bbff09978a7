/* Enforces indirect branch tracking by single steps, since few kernels do: after an indirect call or jump without
 * `notrack`, an instruction in the tested library must be endbr64. */
#define _GNU_SOURCE
#include <link.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

static ElfW(Addr) start, size;
static int is_waiting, landings, faults;

static int find_code(struct dl_phdr_info *object, size_t unused, void *inside)
{
    for (const ElfW(Phdr) *part = object->dlpi_phdr; part < object->dlpi_phdr + object->dlpi_phnum; part++) {
        if (part->p_type == PT_LOAD && (ElfW(Addr))inside - object->dlpi_addr - part->p_vaddr < part->p_memsz)
            start = object->dlpi_addr + part->p_vaddr, size = part->p_memsz;
    }
    return 0;
}

static void step(int signal, siginfo_t *info, void *context)
{
    const unsigned char *code = (const unsigned char *)((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
    if (is_waiting && (ElfW(Addr))code - start < size)
        ++*(memcmp(code, "\xf3\x0f\x1e\xfa", 4) ? &faults : &landings);
    code += (*code & 0xf0) == 0x40;
    is_waiting = code[0] == 0xff && ((code[1] & 0x38) == 0x10 || (code[1] & 0x38) == 0x20);
}

int exercise(void);

int main(void)
{
    dl_iterate_phdr(find_code, (void *)exercise);
    sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = step, .sa_flags = SA_SIGINFO}, NULL);
    exercise(); /* So that little is left to bind and set up. */
    __asm__ volatile("pushfq; orq $0x100, (%rsp); popfq");
    int result = exercise();
    __asm__ volatile("pushfq; andq $~0x100, (%rsp); popfq");
    printf("result %d, landings %d, faults %d\n", result, landings, faults);
}
