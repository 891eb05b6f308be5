# Compiles a target's files as one for each GROUP, which takes those of the rest that match its
# pattern. Most of a compiler's time goes to headers, and to templates that each file would
# instantiate again. Names must then be distinct within a group.
# Usage: cubesvd_unite(TARGET [GROUP PATTERN]...)
function(cubesvd_unite target)
  if(NOT CUBESVD_UNITY)
    return()
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(left ${target} SOURCES)
  set(groups ${ARGN} rest .)
  while(groups)
    list(POP_FRONT groups group pattern)
    set(matching ${left})
    list(FILTER matching INCLUDE REGEX "${pattern}")
    list(FILTER left EXCLUDE REGEX "${pattern}")
    # Clang's analyzer looks into included sources only under this name.
    if(matching)
      set_source_files_properties(${matching} PROPERTIES UNITY_GROUP UnifiedSource_${group})
    endif()
  endwhile()
endfunction()

# Lowers the optimisation of one such group, where the higher level gains nothing in the benchmarks.
function(cubesvd_optimize_group target group level)
  set_source_files_properties(
    ${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.dir/Unity/unity_UnifiedSource_${group}_cxx.cxx
    PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:${level}>)
endfunction()

# For a target of many files. Precompiling costs about as much as three of them save.
function(cubesvd_precompile_headers target)
  if(CUBESVD_UNITY)
    target_precompile_headers(${target} PRIVATE <algorithm> <chrono> <cmath> <filesystem> <functional>
      <map> <memory> <numeric> <optional> <ranges> <span> <stop_token> <string> <variant> <vector>
      <fmt/format.h> <fmt/ranges.h> ${ARGN})
  endif()
endfunction()

# Gives one of our own targets the project's language level, warnings and sanitizers.
function(cubesvd_compile_options target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wold-style-cast
    -Wnon-virtual-dtor -Woverloaded-virtual -Wimplicit-fallthrough
    # Options structs are meant to be initialised in part, by name.
    -Wno-missing-field-initializers
    # GCC 12 raises these falsely, inside std::string and the date library.
    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict -Wno-maybe-uninitialized>
    # Clang says this of each `omp simd` loop that a sanitizer keeps scalar.
    $<$<CXX_COMPILER_ID:Clang>:-Wno-pass-failed>
    $<$<BOOL:${CUBESVD_WERROR}>:-Werror>)
  cubesvd_unite(${target})
  if(CUBESVD_SANITIZE)
    set(sanitizers -fsanitize=${CUBESVD_SANITIZE} -fno-sanitize-recover=all)
    target_compile_options(${target} PRIVATE ${sanitizers} -fno-omit-frame-pointer)
    target_compile_definitions(${target} PRIVATE _GLIBCXX_ASSERTIONS)
    target_link_options(${target} PUBLIC ${sanitizers})
  endif()
endfunction()
