add_subdirectory(common)
add_subdirectory(cubesvd)
add_subdirectory(serve)
add_subdirectory(bench)
