# What `cmake --install` installs. Nothing in it holds the prefix, so the tree can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(STAGING ${PROJECT_BINARY_DIR}/to-install)
file(MAKE_DIRECTORY ${STAGING})

if(CMAKE_STRIP)
  configure_file(cmake/strip.in ${STAGING}/strip @ONLY FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
  set(CMAKE_STRIP ${STAGING}/strip)
endif()

install(TARGETS weft weft_shared weft_static EXPORT weft INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/weft TYPE INCLUDE)
install(TARGETS weft_llvm_c)

function(weft_install_links target destination)
  foreach(name ${ARGN})
    file(CREATE_LINK ${target} ${STAGING}/${name} SYMBOLIC)
    install(FILES ${STAGING}/${name} DESTINATION ${destination})
  endforeach()
endfunction()

file(RELATIVE_PATH program ${CMAKE_INSTALL_FULL_LIBEXECDIR}/weft ${CMAKE_INSTALL_FULL_BINDIR}/weft)
weft_install_links(weft ${CMAKE_INSTALL_BINDIR} ${COMPILER_NAMES})
weft_install_links(${program} ${CMAKE_INSTALL_LIBEXECDIR}/weft ${LLVM_NAMES})

# For CMake. A later release never breaks what was written for an earlier one.
write_basic_package_version_file(${STAGING}/weft-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT weft NAMESPACE weft:: FILE weft-targets.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/weft)
install(FILES cmake/weft-config.cmake ${STAGING}/weft-config-version.cmake
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/weft)

# For pkg-config. A folder that was given as an absolute path stays one.
if(IS_ABSOLUTE ${CMAKE_INSTALL_LIBDIR})
  set(PC_PREFIX ${CMAKE_INSTALL_PREFIX})
else()
  string(REGEX REPLACE "[^/]+" ".." way_up ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
  set(PC_PREFIX \${pcfiledir}/${way_up})
endif()
set(prefix \${prefix})
cmake_path(APPEND prefix ${CMAKE_INSTALL_LIBDIR} OUTPUT_VARIABLE PC_LIBDIR)
cmake_path(APPEND prefix ${CMAKE_INSTALL_INCLUDEDIR} OUTPUT_VARIABLE PC_INCLUDEDIR)
list(TRANSFORM SYSTEM_LIBRARIES PREPEND -l OUTPUT_VARIABLE PC_SYSTEM_LIBRARIES)
list(JOIN PC_SYSTEM_LIBRARIES " " PC_SYSTEM_LIBRARIES)
configure_file(cmake/weft.pc.in ${STAGING}/weft.pc @ONLY)
install(FILES ${STAGING}/weft.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# The manuals and the examples. CMAKE_INSTALL_DOCDIR may be named for a parent project.
set(documents ${CMAKE_INSTALL_DATAROOTDIR}/doc/weft)
if(PROJECT_IS_TOP_LEVEL)
  set(documents ${CMAKE_INSTALL_DOCDIR})
endif()
configure_file(docs/weft.1.in ${STAGING}/weft.1 @ONLY)
install(FILES ${STAGING}/weft.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
list(TRANSFORM COMPILER_NAMES APPEND .1 OUTPUT_VARIABLE pages)
weft_install_links(weft.1 ${CMAKE_INSTALL_MANDIR}/man1 ${pages})
install(FILES README.md LICENSE DESTINATION ${documents})
install(DIRECTORY docs examples DESTINATION ${documents} PATTERN "*.in" EXCLUDE PATTERN "build*" EXCLUDE)
