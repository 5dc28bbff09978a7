# Builds the weft libraries and the program, alone or as part of another project. docs/installing.md is the guide.
cmake_minimum_required(VERSION 3.21)
project(weft VERSION 0.1.0 LANGUAGES C DESCRIPTION "A fast vectorizing compiler for LLVM IR and HLSL")

option(WEFT_INSTALL "Give weft rules for `cmake --install`" ${PROJECT_IS_TOP_LEVEL})
set(ON_DEMAND "") # For the targets that a parent project need not wait for, unless it uses them.
if(NOT PROJECT_IS_TOP_LEVEL AND NOT WEFT_INSTALL)
  set(ON_DEMAND EXCLUDE_FROM_ALL)
endif()

include(cmake/flags.cmake)
include(cmake/backends.cmake)
include(cmake/generators.cmake)
include(cmake/libraries.cmake)
include(cmake/program.cmake)
if(WEFT_INSTALL)
  include(cmake/install.cmake)
endif()

if(PROJECT_IS_TOP_LEVEL)
  if(WEFT_INSTALL)
    include(cmake/packages.cmake)
  endif()
  include(tests/programs.cmake)
  include(bench/jit/program.cmake)
endif()
