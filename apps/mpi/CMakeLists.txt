add_executable(cubesvd-mpi main.cpp)
cubesvd_compile_options(cubesvd-mpi)
target_link_libraries(cubesvd-mpi PRIVATE cubesvd_app_common cubesvd_app_start cubesvd::mpi)
cubesvd_install_program(cubesvd-mpi)
