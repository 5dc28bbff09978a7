# The weft program, which sees only the public API, and the links that give it its other names.
file(GLOB_RECURSE CLI_SOURCES CONFIGURE_DEPENDS src/cli/*.c)
add_executable(weft ${ON_DEMAND} ${CLI_SOURCES} ${PROGRAM_OBJECT})
add_dependencies(weft weft_static) # Which makes that object.
add_executable(weft::program ALIAS weft)
set_target_properties(weft PROPERTIES EXPORT_NAME program)
target_include_directories(weft PRIVATE include src)
target_link_libraries(weft PRIVATE ${SYSTEM_LIBRARIES})
weft_show_jit_to_gdb(weft)

set(COMPILER_NAMES weft-cc weft-c++)
set(LLVM_NAMES opt llc lli) # These get a folder of their own, so as not to hide LLVM's.

set(folder $<TARGET_FILE_DIR:weft>)
add_custom_command(TARGET weft POST_BUILD COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}/libexec/weft VERBATIM)
foreach(name ${COMPILER_NAMES})
  add_custom_command(TARGET weft POST_BUILD
    COMMAND ${CMAKE_COMMAND} -E create_symlink $<TARGET_FILE_NAME:weft> ${folder}/${name} VERBATIM)
endforeach()
foreach(name ${LLVM_NAMES})
  add_custom_command(TARGET weft POST_BUILD
    COMMAND ${CMAKE_COMMAND} -E create_symlink ../../$<TARGET_FILE_NAME:weft> ${folder}/libexec/weft/${name} VERBATIM)
endforeach()
