# What the programs share: the command line, the terminal and output files.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(cubesvd_app_common STATIC ${sources})
cubesvd_compile_options(cubesvd_app_common)
cubesvd_optimize_group(cubesvd_app_common rest -Og)
target_include_directories(cubesvd_app_common PUBLIC ..)
target_link_libraries(cubesvd_app_common
  PUBLIC cubesvd::cubesvd fmt::fmt nlohmann_json::nlohmann_json
  PRIVATE Boost::program_options)
if(TARGET cubesvd::postgres)
  target_link_libraries(cubesvd_app_common PUBLIC cubesvd::postgres)
  target_compile_definitions(cubesvd_app_common PUBLIC CUBESVD_HAS_POSTGRES)
endif()
if(TARGET cubesvd::parquet)
  target_link_libraries(cubesvd_app_common PUBLIC cubesvd::parquet)
  target_compile_definitions(cubesvd_app_common PUBLIC CUBESVD_HAS_PARQUET)
endif()

# What a program does before `main` and in `operator new`. Sanitizers need both places themselves.
add_library(cubesvd_app_start INTERFACE)
if(NOT CUBESVD_SANITIZE)
  add_library(cubesvd_app_start_objects OBJECT start/allocation.cpp start/environment.cpp)
  cubesvd_compile_options(cubesvd_app_start_objects)
  set_target_properties(cubesvd_app_start_objects PROPERTIES UNITY_BUILD OFF)
  target_link_libraries(cubesvd_app_start_objects PRIVATE cubesvd::cubesvd)
  target_sources(cubesvd_app_start INTERFACE $<TARGET_OBJECTS:cubesvd_app_start_objects>)
endif()
