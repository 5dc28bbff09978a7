# Builds rulegen, and compiles each folder named `rules` to one C file.
file(GLOB_RECURSE RULEGEN_SOURCES CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.c)
weft_add_generator(rulegen ${RULEGEN_SOURCES}
  src/base/arena.c src/base/buffer.c src/base/failure.c src/base/vector.c src/ir/op.c)

file(GLOB_RECURSE RULE_FILES CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} src/*.rules)
weft_drop_omitted_backends(RULE_FILES)
list(TRANSFORM RULE_FILES REPLACE "/[^/]*$" "" OUTPUT_VARIABLE RULE_FOLDERS)
list(REMOVE_DUPLICATES RULE_FOLDERS)
foreach(folder ${RULE_FOLDERS})
  set(files ${RULE_FILES})
  list(FILTER files INCLUDE REGEX "^${folder}/")
  string(MAKE_C_IDENTIFIER ${folder} name)
  add_custom_command(OUTPUT ${GENERATED}/${name}.c
    COMMAND ${GENERATOR} ${GENERATED}/${name}.c ${files}
    DEPENDS ${GENERATOR} ${files}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} VERBATIM)
  list(APPEND GENERATED_SOURCES ${GENERATED}/${name}.c)
endforeach()
