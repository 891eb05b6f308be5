file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(cubesvd-serve ${sources})
cubesvd_compile_options(cubesvd-serve)
target_link_libraries(cubesvd-serve PRIVATE cubesvd::serving cubesvd_app_common cubesvd_app_start Boost::headers Threads::Threads ZLIB::ZLIB)
# Asio uses fences, of which GCC warns under ThreadSanitizer.
target_compile_options(cubesvd-serve PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-tsan>)
cubesvd_install_program(cubesvd-serve)

# The description of the API is compiled in.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS openapi.json)
file(READ openapi.json openapi)
string(CONFIGURE "${openapi}" openapi @ONLY)
file(CONFIGURE OUTPUT openapi.inc CONTENT "R\"json(@openapi@)json\"" @ONLY)
target_include_directories(cubesvd-serve PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
if(CUBESVD_INSTALL)
  install(FILES cubesvd-serve.service DESTINATION lib/systemd/system)
endif()
