# Child processes, a running service and its client, which the tests use too.
add_library(cubesvd_harness STATIC
  harness/http_client.cpp harness/process.cpp harness/running_service.cpp)
cubesvd_compile_options(cubesvd_harness)
target_link_libraries(cubesvd_harness PUBLIC cubesvd_app_common)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(cubesvd-bench ${sources})
cubesvd_compile_options(cubesvd-bench)
target_link_libraries(cubesvd-bench PRIVATE cubesvd_harness)
add_dependencies(cubesvd-bench cubesvd_cli)
