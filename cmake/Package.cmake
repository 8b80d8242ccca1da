# The .deb and the tarball. See scripts/package.sh.

set(CPACK_PACKAGE_CONTACT "Unspecified" CACHE STRING "The Maintainer of the .deb")

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_VERBATIM_VARIABLES ON)
# A source package would take in the build folders; `git archive` makes a better one.
set(CPACK_SOURCE_GENERATOR "")

# The package of a build that cannot use a GPU has another name, so that no one confuses the two.
if(GPUSH_CUDA_ROOT)
  set(variant "")
  set(needs "A GPU needs CUDA Toolkit 12.4 or later and NVIDIA's driver, which are found at run time.")
else()
  set(variant "-host-only")
  set(needs "This build has no CUDA back end, and runs only on the CPU.")
endif()
set(CPACK_PACKAGE_FILE_NAME "gpush${variant}-${PROJECT_VERSION}-${CMAKE_SYSTEM_PROCESSOR}")
string(JOIN "\n" CPACK_PACKAGE_DESCRIPTION
       "Composes buffers, iterators and CUDA primitives in Lua, and times them beside"
       "CUB's. Holds the program, the Lua 5.4 module, the C library, the Python"
       "package and the manual."
       "${needs}")

set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The host back end and nvcc both run a C++ compiler.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "g++ | c++-compiler")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS liblua5.4-dev)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, lua5.4, python3")
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")

include(CPack)
