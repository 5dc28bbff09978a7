# Runs the generators in tools/. Leaves GENERATED, the folder that they write to, and GENERATED_SOURCES.
set(GENERATED ${PROJECT_BINARY_DIR}/generated)
set(GENERATED_SOURCES "")
file(MAKE_DIRECTORY ${GENERATED})

# weft_add_generator(NAME SOURCE...) builds a program that runs during the build. It leaves in GENERATOR what a custom
# command must run and depend on.
function(weft_add_generator name)
  if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
    add_executable(weft_${name} EXCLUDE_FROM_ALL ${ARGN})
    set_target_properties(weft_${name} PROPERTIES OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    target_include_directories(weft_${name} PRIVATE src)
    set(GENERATOR weft_${name} PARENT_SCOPE)
    return()
  endif()

  find_program(WEFT_HOST_C_COMPILER NAMES cc gcc clang NO_CMAKE_FIND_ROOT_PATH REQUIRED
               DOC "Compiles the generators in a cross build")
  file(GLOB headers tools/*/*.h src/base/*.h src/ir/*.h src/ir/*.def)
  set(program ${PROJECT_BINARY_DIR}/${name})
  add_custom_command(OUTPUT ${program}
    COMMAND ${WEFT_HOST_C_COMPILER} -std=c11 -O1 -D_XOPEN_SOURCE=700 -Isrc ${ARGN} -o ${program}
    DEPENDS ${ARGN} ${headers} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} VERBATIM)
  set(GENERATOR ${program} PARENT_SCOPE)
endfunction()

include(tools/rulegen/generate.cmake)
include(tools/tablegen/generate.cmake)
