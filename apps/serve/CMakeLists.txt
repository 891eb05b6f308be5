file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(cubesvd-serve ${sources})
cubesvd_compile_options(cubesvd-serve)
target_link_libraries(cubesvd-serve PRIVATE cubesvd_app_common cubesvd_app_start Boost::headers Threads::Threads ZLIB::ZLIB)
# Asio uses fences, of which GCC warns under ThreadSanitizer.
target_compile_options(cubesvd-serve PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-tsan>)
cubesvd_install_program(cubesvd-serve)
