# What find_package(weft) reads. It gives weft::weft, which is weft::shared; weft::static; and weft::program.
include("${CMAKE_CURRENT_LIST_DIR}/weft-targets.cmake")
if(NOT TARGET weft::weft)
  add_library(weft::weft INTERFACE IMPORTED)
  set_target_properties(weft::weft PROPERTIES INTERFACE_LINK_LIBRARIES weft::shared)
endif()
