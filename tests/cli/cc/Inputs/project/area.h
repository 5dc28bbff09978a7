/* The library of the project that build_systems.test builds. */
#pragma once

int area(int width, int height);
