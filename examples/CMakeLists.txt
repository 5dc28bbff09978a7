# Builds both examples. Each folder is also a project of its own.
cmake_minimum_required(VERSION 3.21)
project(weft_examples C)

add_subdirectory(tiny)
add_subdirectory(filter)
