# Builds the weft libraries and the program, alone or as part of another project. docs/installing.md is the guide.
cmake_minimum_required(VERSION 3.21)
project(weft VERSION 0.1.0 LANGUAGES C DESCRIPTION "A fast vectorizing compiler for LLVM IR and HLSL")

include(cmake/flags.cmake)
include(cmake/generators.cmake)
include(cmake/libraries.cmake)
include(cmake/program.cmake)

if(PROJECT_IS_TOP_LEVEL)
  include(tests/unit_tests.cmake)
  include(tests/ptx/programs.cmake)
  include(tests/shaders/runtime.cmake)
endif()
