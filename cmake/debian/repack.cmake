# CPack runs this on the finished packages. It mends two things in a .deb for which CPack has no setting: the size
# counts each link as a copy of its target, and ldconfig is run by scripts where Debian wants a trigger.
if(NOT CPACK_GENERATOR STREQUAL DEB)
  return()
endif()
set(tree ${CPACK_TOPLEVEL_DIRECTORY}/repacked)
execute_process(COMMAND dpkg-deb --raw-extract ${CPACK_PACKAGE_FILES} ${tree} COMMAND_ERROR_IS_FATAL ANY)

execute_process(COMMAND du -sk --apparent-size ${tree} OUTPUT_VARIABLE usage COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCH "^[0-9]+" kibibytes "${usage}")
file(READ ${tree}/DEBIAN/control control)
string(REGEX REPLACE "Installed-Size: [0-9]+" "Installed-Size: ${kibibytes}" control "${control}")
file(WRITE ${tree}/DEBIAN/control "${control}")

file(REMOVE ${tree}/DEBIAN/postinst ${tree}/DEBIAN/postrm)
file(WRITE ${tree}/DEBIAN/triggers "activate-noawait ldconfig\n")
file(WRITE ${tree}/DEBIAN/shlibs "libweft 0 weft (>= ${CPACK_PACKAGE_VERSION})\n") # CPack would warn of libweft-llvm-c.

execute_process(COMMAND chmod -R u=rwX,go=rX ${tree} COMMAND_ERROR_IS_FATAL ANY) # Whatever the umask.
execute_process(COMMAND dpkg-deb --root-owner-group -Zgzip -z6 --build ${tree} ${CPACK_PACKAGE_FILES}
                OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
