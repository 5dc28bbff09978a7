# libweft, static and shared, and libweft-llvm-c. Every source is compiled once.
file(GLOB_RECURSE LIBRARY_SOURCES CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} src/*.c)
list(FILTER LIBRARY_SOURCES EXCLUDE REGEX "^src/(cli|llvm-c)/")
weft_drop_omitted_backends(LIBRARY_SOURCES)
set(SYSTEM_LIBRARIES pthread m ${CMAKE_DL_LIBS})

# All the code, with its internal names still global. Only the unit tests link against it.
add_library(weft_library STATIC EXCLUDE_FROM_ALL ${LIBRARY_SOURCES} ${GENERATED_SOURCES})
set_target_properties(weft_library PROPERTIES
  OUTPUT_NAME weft-internal POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
target_compile_options(weft_library PRIVATE -fno-lto) # The next step needs machine code.
target_include_directories(weft_library PUBLIC include src ${GENERATED})
target_link_libraries(weft_library PUBLIC ${SYSTEM_LIBRARIES})
set_property(SOURCE src/driver/api.c APPEND PROPERTY COMPILE_DEFINITIONS WEFT_VERSION_TEXT="${PROJECT_VERSION}")

# An archive cannot hide the names that its members share. So they are linked into one object, in which all but the
# API's can be made local. Names that a compiler adds, as for a sanitizer, must stay shared with the host.
# The program's copy has one name more, with which it reports a crash.
set(SEALED_OBJECT ${PROJECT_BINARY_DIR}/weft$<CONFIG>.o)
set(PROGRAM_OBJECT ${PROJECT_BINARY_DIR}/weft-program$<CONFIG>.o)
add_custom_command(OUTPUT ${SEALED_OBJECT} ${PROGRAM_OBJECT}
  COMMAND ${CMAKE_LINKER} -r --whole-archive $<TARGET_FILE:weft_library> -o ${PROGRAM_OBJECT}
  COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=weft_* --keep-global-symbol=__*
          --keep-global-symbol=activity_describe --localize-symbol=__jit_debug_* ${PROGRAM_OBJECT}
  COMMAND ${CMAKE_OBJCOPY} --localize-symbol=activity_describe ${PROGRAM_OBJECT} ${SEALED_OBJECT}
  DEPENDS weft_library VERBATIM)

# gdb 15 overlooks the JIT's list of code if its symbol is local. This changes only the table that debuggers read.
function(weft_show_jit_to_gdb target)
  add_custom_command(TARGET ${target} POST_BUILD
    COMMAND ${CMAKE_OBJCOPY} --globalize-symbol=__jit_debug_descriptor $<TARGET_FILE:${target}> VERBATIM)
endfunction()

add_library(weft_static STATIC ${SEALED_OBJECT})
add_library(weft_shared SHARED ${ON_DEMAND} ${SEALED_OBJECT})
add_dependencies(weft_shared weft_static) # Or a parallel make would seal the object twice at once.
foreach(kind static shared)
  add_library(weft::${kind} ALIAS weft_${kind})
  set_target_properties(weft_${kind} PROPERTIES OUTPUT_NAME weft EXPORT_NAME ${kind} LINKER_LANGUAGE C)
  target_include_directories(weft_${kind} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_link_libraries(weft_${kind} PRIVATE ${SYSTEM_LIBRARIES})
endforeach()
set_target_properties(weft_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
target_link_options(weft_shared PRIVATE LINKER:--version-script=${CMAKE_CURRENT_LIST_DIR}/weft.map)
weft_show_jit_to_gdb(weft_shared)

# A project that includes weft does not install it, so by default its programs carry weft inside them.
if(BUILD_SHARED_LIBS)
  add_library(weft::weft ALIAS weft_shared)
else()
  add_library(weft::weft ALIAS weft_static)
endif()

# It holds its own copy of weft, so that the one file works wherever it is put.
file(GLOB_RECURSE LLVM_C_SOURCES CONFIGURE_DEPENDS src/llvm-c/*.c)
add_library(weft_llvm_c SHARED ${ON_DEMAND} ${LLVM_C_SOURCES})
set_target_properties(weft_llvm_c PROPERTIES OUTPUT_NAME weft-llvm-c C_VISIBILITY_PRESET default)
target_include_directories(weft_llvm_c PRIVATE src)
target_link_libraries(weft_llvm_c PRIVATE weft_static)
target_link_options(weft_llvm_c PRIVATE LINKER:--version-script=${CMAKE_CURRENT_LIST_DIR}/llvm-c.map)
weft_show_jit_to_gdb(weft_llvm_c)
