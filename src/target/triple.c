/* target/triple.c: questions about a target triple, whose parts may be missing or carry versions. */
#include "target/triple.h"

#include "target/features.h"

#include <string.h>

bool triple_mentions(const char *triple, const char *words)
{
    for (size_t length; *words; words += length + (words[length] == ' ')) {
        length = strcspn(words, " ");
        for (const char *at = triple; *at; at++) {
            if (!strncmp(at, words, length))
                return true;
        }
    }
    return false;
}

bool triple_is_elf_for(const char *triple, const char *architectures)
{
    return names_include(architectures, triple, strcspn(triple, "-")) &&
           !triple_mentions(triple, "windows win32 mingw cygwin uefi coff apple darwin macos ios macho");
}

bool triple_is_for_directx(const char *triple)
{
    size_t length = strcspn(triple, "-");
    return (length == 4 && !strncmp(triple, "dxil", 4)) ||
           (length > 7 && !strncmp(triple, "dxilv1.", 7) && strspn(triple + 7, "0123456789") == length - 7);
}
