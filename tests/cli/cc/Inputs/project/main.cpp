// The project's C++.
extern "C" {
#include "area.h"
}
#include <stdio.h>

static int checked_area(int width, int height)
{
    if (width < 0)
        throw "negative";
    return area(width, height);
}

int main()
{
    try {
        printf("area %d", checked_area(6, 7));
        checked_area(-1, 7);
    } catch (const char *reason) {
        printf(", caught %s\n", reason);
    }
}
