# The program that times the JIT against Debian's LLVM 22. It is not built by default.
add_executable(jit_latency EXCLUDE_FROM_ALL ${CMAKE_CURRENT_LIST_DIR}/latency.c)
target_include_directories(jit_latency SYSTEM PRIVATE /usr/lib/llvm-22/include)
target_link_directories(jit_latency PRIVATE /usr/lib/llvm-22/lib)
target_link_libraries(jit_latency PRIVATE weft_static LLVM-22 m)
