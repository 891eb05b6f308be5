# The installed package: CMake config, pkg-config file and Debian package.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# Links `target` to dependencies. Users of an installed static library get the files themselves,
# so they need to find nothing.
function(cubesvd_link_dependencies target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "TARGETS;FILES")
  target_link_libraries(${target} PRIVATE
    "$<BUILD_INTERFACE:${arg_TARGETS}>" "$<INSTALL_INTERFACE:${arg_FILES}>")
endfunction()

function(cubesvd_install_library target name)
  add_library(cubesvd::${name} ALIAS ${target})
  # Until 1.0, a minor release may change the binary interface.
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
    VISIBILITY_INLINES_HIDDEN ON INSTALL_RPATH "$ORIGIN" INSTALL_RPATH_USE_LINK_PATH ON)
  target_compile_options(${target} PRIVATE -fno-semantic-interposition)
  if(CUBESVD_INSTALL)
    install(TARGETS ${target} EXPORT cubesvd INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  endif()
endfunction()

function(cubesvd_install_program target)
  file(RELATIVE_PATH to_libraries "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
  set_target_properties(${target} PROPERTIES
    INSTALL_RPATH "$ORIGIN/${to_libraries}" INSTALL_RPATH_USE_LINK_PATH ON)
  if(CUBESVD_INSTALL)
    install(TARGETS ${target})
  endif()
endfunction()

function(cubesvd_install_package)
  set(made ${PROJECT_BINARY_DIR}/package)
  set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/cubesvd)
  install(DIRECTORY lib/include/ TYPE INCLUDE)
  install(DIRECTORY docs TYPE DOC)
  install(FILES README.md CHANGELOG.md TYPE DOC)
  install(EXPORT cubesvd NAMESPACE cubesvd:: FILE cubesvdConfig.cmake DESTINATION ${config_folder})
  write_basic_package_version_file(${made}/cubesvdConfigVersion.cmake COMPATIBILITY SameMajorVersion)
  install(FILES ${made}/cubesvdConfigVersion.cmake DESTINATION ${config_folder})

  # Paths are relative to the file, so the package can be moved.
  file(RELATIVE_PATH to_headers "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
  set(static_libraries "")
  if(NOT BUILD_SHARED_LIBS)
    cmake_path(GET openblas_LIBRARY PARENT_PATH openblas_folder)
    list(JOIN CUBESVD_LIBRARY_FILES " " static_libraries)
    string(APPEND static_libraries " -Wl,-rpath,${openblas_folder} -lstdc++ -lm")
  endif()
  configure_file(cmake/cubesvd.pc.in ${made}/cubesvd.pc @ONLY)
  install(FILES ${made}/cubesvd.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The cubesvd project")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION science)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  # Any OpenBLAS would meet the need that dpkg finds, but only this one gets on with our threads.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libopenblas0-openmp, tzdata")
  include(CPack)
endfunction()
