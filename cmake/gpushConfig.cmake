# find_package(gpush) gives the target gpush::gpush: gpush.h, its library, and Lua 5.4.
# A host with a Lua of its own names it first, in LUA_INCLUDE_DIR and LUA_LIBRARY.

if(TARGET gpush::gpush)
  return()
endif()

include(CMakeFindDependencyMacro)
find_dependency(Lua 5.4 EXACT)

include("${CMAKE_CURRENT_LIST_DIR}/gpushTargets.cmake")
set_property(TARGET gpush::gpush APPEND PROPERTY INTERFACE_INCLUDE_DIRECTORIES "${LUA_INCLUDE_DIR}")
set_property(TARGET gpush::gpush APPEND PROPERTY INTERFACE_LINK_LIBRARIES ${LUA_LIBRARIES})
