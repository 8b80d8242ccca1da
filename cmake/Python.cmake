# The Python package: bindings/python/gpush, and the bridge as a library within it. The folder
# "python" of the build folder holds a package that works from there.

# Debian's folder for packages that serve every Python 3.
set(GPUSH_PYTHON_DIR lib/python3/dist-packages CACHE STRING
    "Where under the prefix the Python package is installed")

file(GLOB bridge_sources CONFIGURE_DEPENDS bindings/python/*.c)
file(GLOB package_files CONFIGURE_DEPENDS LIST_DIRECTORIES false bindings/python/gpush/*)

# Adds libbridge.so, the package's C part, in `folder`. Other arguments go to add_library.
function(gpush_add_bridge target folder)
  add_library(${target} MODULE ${ARGN} ${bridge_sources})
  target_link_libraries(${target} PRIVATE gpush_module PkgConfig::LUA)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME bridge LIBRARY_OUTPUT_DIRECTORY ${folder})
endfunction()

gpush_add_bridge(gpush_python python/gpush)
# CPack warns of a library that has no versioned name.
target_link_options(gpush_python PRIVATE LINKER:-soname,libgpush-python.so.0)
# Copies and not links, since the package finds the bridge beside its own real file.
foreach(file IN LISTS package_files)
  get_filename_component(name "${file}" NAME)
  add_custom_command(OUTPUT python/gpush/${name} DEPENDS "${file}" VERBATIM
                     COMMAND ${CMAKE_COMMAND} -E copy "${file}" python/gpush/${name})
  target_sources(gpush_python PRIVATE "${PROJECT_BINARY_DIR}/python/gpush/${name}")
endforeach()

get_filename_component(package "${GPUSH_PYTHON_DIR}/gpush" ABSOLUTE
                       BASE_DIR "${CMAKE_INSTALL_PREFIX}")
get_filename_component(libraries "${CMAKE_INSTALL_LIBDIR}" ABSOLUTE
                       BASE_DIR "${CMAKE_INSTALL_PREFIX}")
file(RELATIVE_PATH libraries "${package}" "${libraries}")
set_target_properties(gpush_python PROPERTIES INSTALL_RPATH "$ORIGIN/${libraries}"
                                              INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS gpush_python DESTINATION "${GPUSH_PYTHON_DIR}/gpush")
install(FILES ${package_files} DESTINATION "${GPUSH_PYTHON_DIR}/gpush")

# Python writes its caches into the package, and dpkg would leave them behind.
file(CONFIGURE OUTPUT generated/prerm @ONLY CONTENT [[
#!/bin/sh
set -e
rm -rf "/usr/@GPUSH_PYTHON_DIR@/gpush/__pycache__"
]])
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA "${PROJECT_BINARY_DIR}/generated/prerm")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
