# Compiles each target's instruction table to C.
foreach(target x86 aarch64 hexagon)
  weft_add_generator(${target}_tablegen ${CMAKE_CURRENT_LIST_DIR}/${target}.c ${CMAKE_CURRENT_LIST_DIR}/reader.c)
  file(GLOB tables CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/backends/${target}/*.table)
  set(outputs ${GENERATED}/${target}_opcodes.h ${GENERATED}/${target}_rows.c)
  add_custom_command(OUTPUT ${outputs} COMMAND ${GENERATOR} ${outputs} ${tables} DEPENDS ${GENERATOR} ${tables} VERBATIM)
  list(APPEND GENERATED_SOURCES ${outputs})
endforeach()

# And the timing file of each AArch64 CPU.
weft_add_generator(timings_tablegen ${CMAKE_CURRENT_LIST_DIR}/timings.c ${CMAKE_CURRENT_LIST_DIR}/reader.c)
file(GLOB timings CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/backends/aarch64/cpus/*.timings)
set(outputs ${GENERATED}/aarch64_timing_classes.h ${GENERATED}/aarch64_timings.c)
add_custom_command(OUTPUT ${outputs} COMMAND ${GENERATOR} ${outputs} ${timings} DEPENDS ${GENERATOR} ${timings} VERBATIM)
list(APPEND GENERATED_SOURCES ${outputs})
