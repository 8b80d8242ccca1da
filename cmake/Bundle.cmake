# The install component "bundle": a folder that runs wherever it is copied. See scripts/bundle.sh.

set(in_bundle COMPONENT bundle EXCLUDE_FROM_ALL)

# Installs a program or module in `folder`, with an RPATH to the bundle's libraries.
function(gpush_bundle_target target folder)
  file(RELATIVE_PATH libraries "/bundle/${folder}" /bundle/lib)
  # The RPATH is set at link time. CMake would otherwise pad it with empty entries, which the loader
  # reads as the current folder.
  set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH "$ORIGIN/${libraries}")
  set_target_properties(${target} PROPERTIES BUILD_WITH_INSTALL_RPATH ON
                                             INSTALL_RPATH_USE_LINK_PATH ON)
  # Unlike the newer RUNPATH, an RPATH also applies to the libraries' own dependencies, such as
  # Readline's tinfo.
  target_link_options(${target} PRIVATE LINKER:--disable-new-dtags)
  install(TARGETS ${target} DESTINATION ${folder} ${in_bundle})
endfunction()

# A second copy of the program, since the packaged copy must have no RPATH.
gpush_add_program(bundle_gpush EXCLUDE_FROM_ALL)
set_target_properties(bundle_gpush PROPERTIES OUTPUT_NAME gpush RUNTIME_OUTPUT_DIRECTORY for-bundle)
gpush_bundle_target(bundle_gpush .)

install(TARGETS gpush_module LIBRARY DESTINATION lib NAMELINK_SKIP ${in_bundle})
install(CODE "file(INSTALL TYPE FILE FILES \"\${CMAKE_INSTALL_PREFIX}/lib/${library_file}\"
                   DESTINATION \"\${CMAKE_INSTALL_PREFIX}\" RENAME gpush.so)" ${in_bundle})

gpush_add_bridge(bundle_python for-bundle EXCLUDE_FROM_ALL)
gpush_bundle_target(bundle_python python/gpush)
install(FILES ${package_files} DESTINATION python/gpush ${in_bundle})

get_directory_property(test_programs DIRECTORY tests DEFINITION bundled_programs)
foreach(target IN LISTS test_programs)
  get_target_property(folder ${target} RUNTIME_OUTPUT_DIRECTORY)
  gpush_bundle_target(${target} tests/${folder})
endforeach()
get_directory_property(hosts DIRECTORY tests/embed DEFINITION bundled_hosts)
foreach(target IN LISTS hosts)
  # These are not relinked for the bundle, so this entry finds the library in the build folder.
  set_target_properties(${target} PROPERTIES INSTALL_RPATH "$ORIGIN/../..")
  gpush_bundle_target(${target} tests/embed)
endforeach()

install(FILES README.md DESTINATION . ${in_bundle})
install(DIRECTORY docs examples scripts tests DESTINATION . ${in_bundle}
        REGEX "/tests/simt$|/tests/.*\\.[ch]$|/tests/bundle$|/CMakeLists\\.txt$" EXCLUDE
        REGEX "/scripts/(dev/)?[^/]*\\.sh$" EXCLUDE
        PATTERN __pycache__ EXCLUDE)

get_filename_component(stock_lua "${GPUSH_LUA}" REALPATH)
install(PROGRAMS "${stock_lua}" DESTINATION lib RENAME lua5.4 ${in_bundle})
install(PROGRAMS tests/bundle/lua5.4 tests/bundle/run-tests DESTINATION . ${in_bundle})

# Copies the libraries that the programs link, except glibc's. CUDA's are opened at run time.
install(CODE "set(programs \"${stock_lua}\" \"$<TARGET_FILE:gpush>\"
                           \"$<TARGET_FILE:shell_repl_test>\")" ${in_bundle})
install(CODE [[
  file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${programs} RESOLVED_DEPENDENCIES_VAR libraries
       PRE_EXCLUDE_REGEXES "^ld-" "^lib(c|m|dl|rt|util|pthread)\\.so")
  # Plain files, since links do not survive every way of copying a folder.
  foreach(library IN LISTS libraries)
    get_filename_component(name "${library}" NAME)
    get_filename_component(file "${library}" REALPATH)
    file(INSTALL TYPE FILE FILES "${file}" DESTINATION "${CMAKE_INSTALL_PREFIX}/lib" RENAME ${name})
  endforeach()
]] ${in_bundle})
