add_subdirectory(common)
add_subdirectory(cubesvd)
add_subdirectory(bench)
