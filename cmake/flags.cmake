# The compiler's flags. All of this holds for weft's folder only, not for a project that includes it.
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_C_FLAGS_CHECKED "-O1 -g1") # Assertions on, quick to build.

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, Checked (with assertions) or Debug" FORCE)
  endif()
else()
  # The build type is the parent's. Having chosen none, it would not want a slow compiler.
  add_compile_options("$<$<CONFIG:>:-O2;-DNDEBUG>")
  set(CMAKE_UNITY_BUILD OFF) # Static names repeat from file to file.
endif()

add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes)
add_compile_definitions(_XOPEN_SOURCE=700)
find_package(Threads REQUIRED)
