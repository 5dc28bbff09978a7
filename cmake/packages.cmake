# The .deb and the tarball that CPack makes of what install.cmake installs.
set(WEFT_MAINTAINER "weft maintainers <maintainers@weft.invalid>" CACHE STRING "Whom the .deb names as its maintainer")

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_VENDOR weft)
set(CPACK_PACKAGE_CONTACT ${WEFT_MAINTAINER})
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_PACKAGE_FILE_NAME weft-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "fast vectorizing compiler for LLVM IR and HLSL")
set(CPACK_PACKAGE_DESCRIPTION [[
weft does the job of LLVM's opt and llc in a small C library with a JIT.
It writes code for x86-64, AArch64, Hexagon, NVIDIA's GPUs and Direct3D 12.

This package has the program, the static and shared libraries, their header,
and examples. Compiling C or C++ with weft-cc needs clang as the front end.]])
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_IGNORE_FILES "^${PROJECT_SOURCE_DIR}/build[^/]*/" "/\\.git/" "/__pycache__/" "/\\.mypy_cache/")

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "clang-22 | clang-21 | clang-20 | clang-19 | clang, binutils")
if(CMAKE_CROSSCOMPILING)
  # dpkg-shlibdeps knows only the host's libraries.
  string(REPLACE aarch64 arm64 CPACK_DEBIAN_PACKAGE_ARCHITECTURE ${CMAKE_SYSTEM_PROCESSOR})
  string(REPLACE x86_64 amd64 CPACK_DEBIAN_PACKAGE_ARCHITECTURE ${CPACK_DEBIAN_PACKAGE_ARCHITECTURE})
  set(CPACK_DEBIAN_PACKAGE_DEPENDS libc6)
else()
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
endif()
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/debian/follow_policy.cmake)
set(CPACK_POST_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/debian/repack.cmake)
set(CPACK_DEBIAN_COMPRESSION_TYPE none) # Until then.
include(CPack)
