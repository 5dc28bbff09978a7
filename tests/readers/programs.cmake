# The harnesses for the readers: replay_readers in any build, and fuzz_readers where WEFT_FUZZ_READERS is on.
option(WEFT_FUZZ_READERS "Instrument the library for libFuzzer, ASan and UBSan; needs clang" OFF)
if(WEFT_FUZZ_READERS)
  # ASan and the hardware already stop what the three omitted checks would, and these are the costly ones.
  set(CHECKS -fsanitize=address,undefined -fno-sanitize=null,object-size,alignment -fsanitize-recover=all
      -fsanitize-address-use-after-return=never -fno-omit-frame-pointer)
  # The mutators know the formats, so tracing comparisons would only cost executions.
  target_compile_options(weft_library PRIVATE ${CHECKS} -fsanitize-coverage=inline-8bit-counters,pc-table)
  target_compile_definitions(weft_library PUBLIC WEFT_GUARDED_ARENAS)
endif()

set(HERE ${CMAKE_CURRENT_LIST_DIR}/fuzz)
set(HARNESS_SOURCES ${HERE}/cases.c ${HERE}/harness.c ${HERE}/wrap_assembly.c)
add_executable(replay_readers EXCLUDE_FROM_ALL ${HERE}/replay.c ${HARNESS_SOURCES})
target_link_libraries(replay_readers PRIVATE weft_library)

# Other builds compile these too, for their warnings and for clang-tidy.
add_library(reader_mutators OBJECT EXCLUDE_FROM_ALL ${HERE}/mutate_text.c ${HERE}/mutate_bitcode.c)
target_link_libraries(reader_mutators PUBLIC weft_library)
if(WEFT_FUZZ_READERS)
  add_executable(fuzz_readers ${HERE}/fuzzer.c ${HARNESS_SOURCES})
  target_link_libraries(fuzz_readers PRIVATE reader_mutators)
  target_link_options(fuzz_readers PRIVATE -fsanitize=fuzzer,address,undefined -fuse-ld=lld)
  target_link_options(replay_readers PRIVATE -fsanitize=address,undefined -fuse-ld=lld)
endif()
