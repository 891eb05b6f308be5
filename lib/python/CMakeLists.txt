# The package is Python over the C API, with the library beside its modules.
if(SKBUILD)
  # A wheel cannot hold the links of a versioned library.
  set_property(TARGET cubesvd PROPERTY VERSION)
  set_property(TARGET cubesvd PROPERTY SOVERSION)
  install(TARGETS cubesvd LIBRARY DESTINATION cubesvd)
  return()
endif()

# In a build tree, this folder can go on PYTHONPATH.
file(GLOB modules CONFIGURE_DEPENDS cubesvd/*)
list(FILTER modules INCLUDE REGEX "\\.(py|typed)$")
set(package ${CMAKE_CURRENT_BINARY_DIR}/cubesvd)
add_custom_target(cubesvd_python ALL
  COMMAND ${CMAKE_COMMAND} -E make_directory ${package}
  COMMAND ${CMAKE_COMMAND} -E copy_if_different ${modules} ${package}
  COMMAND ${CMAKE_COMMAND} -E create_symlink $<TARGET_FILE:cubesvd> ${package}/libcubesvd.so)
