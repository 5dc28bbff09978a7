# A project in C++ alone, with names and a header that weft has too. It includes weft from WEFT_SOURCE, or finds it.
cmake_minimum_required(VERSION 3.21)
project(host CXX)
enable_testing()
add_compile_options(-Werror -Wconversion -Wpedantic)
include_directories(include)

if(WEFT_SOURCE)
  set(before "${CMAKE_BUILD_TYPE}|${CMAKE_CXX_FLAGS}|${CMAKE_C_STANDARD}|${CMAKE_EXPORT_COMPILE_COMMANDS}")
  add_subdirectory(${WEFT_SOURCE} weft)
  if(NOT before STREQUAL "${CMAKE_BUILD_TYPE}|${CMAKE_CXX_FLAGS}|${CMAKE_C_STANDARD}|${CMAKE_EXPORT_COMPILE_COMMANDS}")
    message(FATAL_ERROR "weft has changed its parent's settings")
  endif()
else()
  find_package(weft REQUIRED)
  find_package(weft 0.1 REQUIRED) # As when two dependencies ask for it.
endif()

foreach(kind static shared)
  add_executable(host_${kind} host.cpp)
  target_link_libraries(host_${kind} PRIVATE weft::${kind})
endforeach()
install(TARGETS host_static)

add_custom_target(version ALL COMMAND weft::program --version)
add_dependencies(version weft::program)
