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
  add_compile_options(-w) # It may have made errors of warnings that weft does not heed.
  set_property(DIRECTORY PROPERTY INCLUDE_DIRECTORIES "") # Its headers must not hide ours.
  set(CMAKE_UNITY_BUILD OFF) # Static names repeat from file to file.
endif()

# Constants are folded with the host's arithmetic, which must stay exact whatever flags come from outside. clang
# would also fuse that of prices, where gcc does not.
if(NOT PROJECT_IS_TOP_LEVEL OR CMAKE_C_FLAGS MATCHES "fast|math" OR CMAKE_C_COMPILER_ID MATCHES "Clang")
  add_compile_options(-fno-fast-math -ffp-contract=off)
endif()

add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes)
add_compile_definitions(_XOPEN_SOURCE=700)
