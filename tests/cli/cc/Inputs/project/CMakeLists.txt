cmake_minimum_required(VERSION 3.16)
project(area C CXX)
message(STATUS "pointers: ${CMAKE_SIZEOF_VOID_P}; libraries: ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES}; "
               "headers: ${CMAKE_C_IMPLICIT_INCLUDE_DIRECTORIES}")
add_library(area SHARED area.c)
add_executable(program main.cpp)
target_precompile_headers(program PRIVATE <stdio.h>)
target_link_libraries(program area)
