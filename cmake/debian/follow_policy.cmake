# CPack runs this on the installed files, before it packs them. It adds what Debian's policy asks of a .deb.
if(NOT CPACK_GENERATOR STREQUAL DEB)
  return()
endif()
set(share ${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}/share)
set(documents ${share}/doc/weft)

file(REMOVE ${documents}/LICENSE)
file(COPY ${CMAKE_CURRENT_LIST_DIR}/copyright DESTINATION ${documents} NO_SOURCE_PERMISSIONS)
configure_file(${CMAKE_CURRENT_LIST_DIR}/lintian-overrides ${share}/lintian/overrides/weft COPYONLY NO_SOURCE_PERMISSIONS)

string(TIMESTAMP now "%a, %d %b %Y %H:%M:%S +0000" UTC)
file(WRITE ${documents}/changelog "weft (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium

  * Release ${CPACK_PACKAGE_VERSION}. The changes are in the repository's log.

 -- ${CPACK_PACKAGE_CONTACT}  ${now}
")

execute_process(COMMAND gzip -9nf ${documents}/changelog ${share}/man/man1/weft.1 COMMAND_ERROR_IS_FATAL ANY)
file(GLOB links ${share}/man/man1/*.1)
foreach(link ${links})
  file(REMOVE ${link})
  file(CREATE_LINK weft.1.gz ${link}.gz SYMBOLIC)
endforeach()
