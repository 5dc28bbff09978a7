# The target test_programs: all that the tests run, other than what is installed. It is not built by default.
include(${CMAKE_CURRENT_LIST_DIR}/unit_tests.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/ptx/programs.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/shaders/runtime.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/readers/programs.cmake)
add_subdirectory(examples EXCLUDE_FROM_ALL)

add_executable(compile_instances EXCLUDE_FROM_ALL ${CMAKE_CURRENT_LIST_DIR}/selection/compile_instances.c)
target_link_libraries(compile_instances PRIVATE weft_library)

add_custom_target(test_programs)
add_dependencies(test_programs compile_instances ptx_interpreter ptx_gpu_runner dxil_runtime replay_readers tiny filter)
if(TARGET unit_tests)
  add_executable(llvm_c_client EXCLUDE_FROM_ALL ${CMAKE_CURRENT_LIST_DIR}/llvm-c/Inputs/client.c)
  target_include_directories(llvm_c_client SYSTEM PRIVATE /usr/lib/llvm-22/include)
  target_link_libraries(llvm_c_client PRIVATE weft_llvm_c ${SYSTEM_LIBRARIES} ${CMOCKA_LIBRARY})
  add_dependencies(test_programs unit_tests llvm_c_client)
endif()
