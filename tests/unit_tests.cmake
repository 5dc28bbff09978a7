# Makes a cmocka program of each tests/**/*_test.c. They are not built by default: ask for the target unit_tests.
find_library(CMOCKA_LIBRARY cmocka)
if(NOT CMOCKA_LIBRARY)
  return()
endif()

enable_testing()
add_custom_target(unit_tests)
file(GLOB_RECURSE UNIT_TEST_SOURCES CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_LIST_DIR}
     ${CMAKE_CURRENT_LIST_DIR}/*_test.c)
foreach(source ${UNIT_TEST_SOURCES})
  string(REGEX REPLACE "\\.c$" "" name ${source})
  string(REPLACE "/" "_" name ${name})
  add_executable(${name} EXCLUDE_FROM_ALL ${CMAKE_CURRENT_LIST_DIR}/${source})
  target_link_libraries(${name} PRIVATE weft_library ${CMOCKA_LIBRARY})
  add_dependencies(unit_tests ${name})
  add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY ${CMAKE_SOURCE_DIR})
endforeach()

file(GLOB FUZZER_SOURCES CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/ir/fuzz/*.c)
target_sources(ir_simplify_test PRIVATE ${FUZZER_SOURCES} tools/rulegen/parse.c)
target_include_directories(ir_simplify_test PRIVATE tools)

target_sources(faults_allocation_test PRIVATE tests/faults/support/heap.c tests/faults/support/jobs.c)
foreach(name malloc calloc strndup free mmap munmap mprotect pthread_create regcomp regfree)
  target_link_options(faults_allocation_test PRIVATE LINKER:--wrap=${name})
endforeach()

# ASan looks for the C++ runtime's throw only at start-up.
foreach(test jit_loader_test driver_builder_test)
  target_link_libraries(${test} PRIVATE -Wl,--no-as-needed -l:libstdc++.so.6)
endforeach()
