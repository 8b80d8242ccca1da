# What `cmake --install` and the packages hold. No installed file contains the prefix, so an
# installation can be moved.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(data "${CMAKE_INSTALL_DATADIR}/gpush")
set(cmake_package "${CMAKE_INSTALL_LIBDIR}/cmake/gpush")

# Dependencies outside the system's folders are still found once installed.
set_target_properties(gpush gpush_module PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS gpush)
install(TARGETS gpush_module EXPORT gpush INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(FILES bindings/gpush.h TYPE INCLUDE)

file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/lua/5.4")
file(CREATE_LINK ../../${library_file} "${PROJECT_BINARY_DIR}/lua/5.4/gpush.so" SYMBOLIC)
install(FILES "${PROJECT_BINARY_DIR}/lua/5.4/gpush.so"
        DESTINATION "${CMAKE_INSTALL_LIBDIR}/lua/5.4")

# A project that asks for 0.1 accepts any later 0.x.
write_basic_package_version_file(gpushConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT gpush NAMESPACE gpush:: FILE gpushTargets.cmake DESTINATION "${cmake_package}")
install(FILES cmake/gpushConfig.cmake "${PROJECT_BINARY_DIR}/gpushConfigVersion.cmake"
        DESTINATION "${cmake_package}")

# scripts/dev is left out, since those scripts work on the source tree.
install(DIRECTORY scripts DESTINATION "${data}" FILES_MATCHING PATTERN *.lua PATTERN *.cu
        PATTERN dev EXCLUDE)
install(DIRECTORY examples DESTINATION "${data}" PATTERN build EXCLUDE PATTERN __pycache__ EXCLUDE)
install(FILES scripts/completion.bash RENAME gpush
        DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")

# The manual keeps the layout of the source tree, so that its relative links work.
install(FILES README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC PATTERN *.1 EXCLUDE)
install(FILES docs/gpush.1 DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
