# Which back ends are built. Leaves BACKENDS and OMITTED_BACKENDS, as the names of folders in src/backends.
set(ALL_BACKENDS x86 aarch64 hexagon nvptx dxil)
set(WEFT_BACKENDS all CACHE STRING "all, or a list of: host;${ALL_BACKENDS}")

string(TOLOWER "${WEFT_BACKENDS}" BACKENDS)
string(REPLACE "," ";" BACKENDS "${BACKENDS}")
string(REGEX REPLACE "^(x86_64|amd64)$" x86 host "${CMAKE_SYSTEM_PROCESSOR}")
string(REGEX REPLACE "^arm64$" aarch64 host "${host}")
list(TRANSFORM BACKENDS REPLACE "^host$" "${host}")
if("all" IN_LIST BACKENDS)
  list(REMOVE_ITEM BACKENDS all)
  list(APPEND BACKENDS ${ALL_BACKENDS})
endif()
list(REMOVE_DUPLICATES BACKENDS)

set(unknown ${BACKENDS})
list(REMOVE_ITEM unknown ${ALL_BACKENDS})
if(NOT "${unknown}" STREQUAL "" OR NOT BACKENDS)
  message(FATAL_ERROR "weft has no back end '${unknown}'. WEFT_BACKENDS is all, or a list of: host;${ALL_BACKENDS}")
endif()
set(OMITTED_BACKENDS ${ALL_BACKENDS})
list(REMOVE_ITEM OMITTED_BACKENDS ${BACKENDS})

# Takes the files of the omitted back ends out of a list of paths from the top of the repository.
function(weft_drop_omitted_backends paths)
  foreach(backend ${OMITTED_BACKENDS})
    list(FILTER ${paths} EXCLUDE REGEX "^src/backends/${backend}/")
  endforeach()
  set(${paths} ${${paths}} PARENT_SCOPE)
endfunction()

# Only the files that name back ends are told, so that another choice rebuilds little.
if(OMITTED_BACKENDS)
  string(TOUPPER "${OMITTED_BACKENDS}" definitions)
  list(TRANSFORM definitions PREPEND WEFT_WITHOUT_)
  list(JOIN BACKENDS " " names)
  set_property(SOURCE src/driver/backends.c src/driver/directx.c APPEND PROPERTY
               COMPILE_DEFINITIONS ${definitions} WEFT_ONLY_BACKENDS="${names}")
endif()
