# The package is Python over the C API, with the library beside its modules. That copy holds its own
# hidden OpenBLAS: NumPy may have loaded another under the same name, and mixing the two crashes.
cmake_path(GET openblas_LIBRARY PARENT_PATH openblas_folder)
find_library(openblas_ARCHIVE libopenblas.a HINTS ${openblas_folder})
find_library(lapacke_ARCHIVE liblapacke.a)
find_library(gfortran_LIBRARY libgfortran.so.5)
if(NOT openblas_ARCHIVE OR NOT lapacke_ARCHIVE OR NOT gfortran_LIBRARY)
  if(SKBUILD)
    message(FATAL_ERROR "The Python package needs libopenblas.a, liblapacke.a and libgfortran")
  endif()
  return()
endif()

set(others ${CUBESVD_LIBRARY_FILES})
list(REMOVE_ITEM others ${openblas_LIBRARY} ${lapacke_LIBRARY})
set(package ${CMAKE_CURRENT_BINARY_DIR}/cubesvd)
add_library(cubesvd_python MODULE $<TARGET_OBJECTS:cubesvd>)
set_target_properties(cubesvd_python PROPERTIES OUTPUT_NAME cubesvd LINKER_LANGUAGE CXX
  LIBRARY_OUTPUT_DIRECTORY ${package} INSTALL_RPATH_USE_LINK_PATH ON)
target_link_libraries(cubesvd_python PRIVATE
  ${lapacke_ARCHIVE} ${openblas_ARCHIVE} ${gfortran_LIBRARY} ${others})
target_link_options(cubesvd_python PRIVATE LINKER:--exclude-libs,ALL LINKER:--no-undefined)

# The keywords of each call, with their types and their help, come from the option table.
add_executable(cubesvd_write_options write_options.cpp)
cubesvd_compile_options(cubesvd_write_options)
set_target_properties(cubesvd_write_options PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(cubesvd_write_options PRIVATE cubesvd fmt::fmt)
add_custom_command(OUTPUT ${package}/options.py
  COMMAND cubesvd_write_options ${package}/options.py DEPENDS cubesvd_write_options cubesvd)
add_custom_target(cubesvd_python_options DEPENDS ${package}/options.py)
add_dependencies(cubesvd_python cubesvd_python_options)

if(SKBUILD)
  install(TARGETS cubesvd_python LIBRARY DESTINATION cubesvd)
  install(FILES ${package}/options.py DESTINATION cubesvd)
endif()

# In a build tree, this folder can then go on PYTHONPATH.
file(GLOB modules CONFIGURE_DEPENDS cubesvd/*.py cubesvd/py.typed)
foreach(module IN LISTS modules)
  cmake_path(GET module FILENAME name)
  configure_file(${module} ${package}/${name} COPYONLY)
endforeach()
