/* The project's C. */
#include "area.h"

int area(int width, int height)
{
    return width * height;
}
