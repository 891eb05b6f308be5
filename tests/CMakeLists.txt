file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(cubesvd_test_support OBJECT ${support})
cubesvd_compile_options(cubesvd_test_support)
set_source_files_properties(support/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(cubesvd_test_support PUBLIC .)
target_compile_definitions(cubesvd_test_support PUBLIC CUBESVD_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(cubesvd_test_support
  PUBLIC cubesvd_harness Boost::unit_test_framework OpenMP::OpenMP_CXX)
# Optimising tests fully would double the time of a build.
target_compile_options(cubesvd_test_support PUBLIC $<$<CONFIG:Release>:-Og>)

# One program, and one CTest test for the suite in each file, which is named after the file.
file(GLOB suites CONFIGURE_DEPENDS */*_test.cpp)
if(CUBESVD_SANITIZE STREQUAL "thread")
  # ThreadSanitizer cannot see into OpenMP. The service does without it by default, and these tests
  # give the program one thread.
  list(FILTER suites INCLUDE REGEX "/concurrent/[^/]+$")
else()
  set(fuzz_targets fuzz/targets.cpp)
endif()
add_executable(cubesvd-tests ${suites} ${fuzz_targets})
cubesvd_compile_options(cubesvd-tests)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  cmake_path(GET folder FILENAME module)
  list(APPEND groups ${module} "/${module}/[a-z_]+\\.cpp$")
endforeach()
cubesvd_unite(cubesvd-tests ${groups})
target_link_libraries(cubesvd-tests
  PRIVATE cubesvd_test_support cubesvd::serving third_party::openblas third_party::zip)
# The trees and the softmax have no public interface, so their tests use the private headers.
target_include_directories(cubesvd-tests PRIVATE ${PROJECT_SOURCE_DIR}/lib/src)
cubesvd_precompile_headers(cubesvd-tests <boost/test/unit_test.hpp> <nlohmann/json.hpp>)
if(CUBESVD_UNITY)
  # GCC takes an included source for a header, where a private fixture would be a fault.
  target_compile_options(cubesvd-tests PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
endif()
set(is_sanitized 1)
if(NOT CUBESVD_SANITIZE)
  set(is_sanitized 0)
endif()
target_compile_definitions(cubesvd-tests PRIVATE CUBESVD_IS_SANITIZED=${is_sanitized})
add_dependencies(cubesvd-tests cubesvd_cli cubesvd-serve)
foreach(suite IN LISTS suites)
  string(REGEX MATCH "([^/]+)/([^/]+)_test\\.cpp$" matched "${suite}")
  set(name ${CMAKE_MATCH_1}/${CMAKE_MATCH_2})
  add_test(NAME ${name} COMMAND cubesvd-tests --run_test=${CMAKE_MATCH_2}_test)
  set_tests_properties(${name} PROPERTIES LABELS ${CMAKE_MATCH_1} SKIP_RETURN_CODE 77 TIMEOUT 900)
endforeach()

if(NOT CUBESVD_SANITIZE STREQUAL "thread")
  # The other tests run the widest kernels that the CPU has.
  foreach(level baseline avx2)
    add_test(NAME simd/${level} COMMAND cubesvd-tests
      --run_test=simd_test,kernels_test,als_kernels_test,storage_test,poisson_test,methods_test)
    set_tests_properties(simd/${level} PROPERTIES LABELS simd SKIP_RETURN_CODE 77 TIMEOUT 900
      ENVIRONMENT CUBESVD_SIMD=${level})
  endforeach()

  add_executable(cubesvd-c-test capi/from_c.c)
  set_target_properties(cubesvd-c-test PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
  target_compile_options(cubesvd-c-test PRIVATE -Wall -Wextra -Wpedantic -Werror)
  target_link_libraries(cubesvd-c-test PRIVATE cubesvd::cubesvd m)
  add_test(NAME capi/from_c COMMAND cubesvd-c-test)
endif()

if(NOT CUBESVD_SANITIZE)
  add_executable(cubesvd-cap-test start/memory_cap.cpp)
  cubesvd_compile_options(cubesvd-cap-test)
  target_link_libraries(cubesvd-cap-test PRIVATE cubesvd_app_start cubesvd::cubesvd)
  add_test(NAME start/memory_cap COMMAND cubesvd-cap-test)
endif()

if(TARGET cubesvd_python)
  set(CUBESVD_TEST_PYTHON /usr/bin/python3 CACHE FILEPATH "A Python with NumPy, pandas and pytest")
  add_test(NAME python/package
    COMMAND ${CUBESVD_TEST_PYTHON} -B -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/python)
  set_tests_properties(python/package PROPERTIES LABELS python TIMEOUT 900 ENVIRONMENT
    "PYTHONPATH=${PROJECT_BINARY_DIR}/lib/python;CUBESVD_PROGRAM=$<TARGET_FILE:cubesvd_cli>;CUBESVD_HAS_PARQUET=$<$<TARGET_EXISTS:cubesvd_parquet>:1>")
endif()

if(CUBESVD_INSTALL AND NOT CUBESVD_SANITIZE)
  foreach(kind package deb fetch)
    add_test(NAME install/${kind} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install/check.sh
      ${kind} ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
    set_tests_properties(install/${kind} PROPERTIES LABELS install SKIP_RETURN_CODE 77 TIMEOUT 900)
  endforeach()
endif()

# Only the fuzz preset links it; other builds compile it, for the compiler and the linter.
add_library(cubesvd_fuzz_entry OBJECT fuzz/fuzzer.cpp)
cubesvd_compile_options(cubesvd_fuzz_entry)
if(CUBESVD_FUZZ)
  add_executable(cubesvd-fuzz fuzz/targets.cpp ../apps/bench/harness/process.cpp)
  cubesvd_compile_options(cubesvd-fuzz)
  target_include_directories(cubesvd-fuzz PRIVATE ../apps)
  target_link_libraries(cubesvd-fuzz PRIVATE cubesvd_fuzz_entry cubesvd third_party::zip -fsanitize=fuzzer)
endif()

add_test(NAME layering
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -P ${PROJECT_SOURCE_DIR}/cmake/CheckLayering.cmake)
