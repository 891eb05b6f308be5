# Compiles each module as one file, since most of the time goes to headers and to the templates that
# each file would instantiate again. Names must then be distinct within a module.
function(cubesvd_unite_folders target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(RELATIVE_PATH source OUTPUT_VARIABLE relative)
    string(REGEX MATCH "^(src/)?([a-z]*)/" matched "${relative}")
    set(folder "${CMAKE_MATCH_2}")
    # Clang's analyzer looks into included sources only under this name.
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP UnifiedSource_${folder})
  endforeach()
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
  if(CUBESVD_UNITY)
    cubesvd_unite_folders(${target})
  endif()
  if(CUBESVD_SANITIZE)
    set(sanitizers -fsanitize=${CUBESVD_SANITIZE} -fno-sanitize-recover=all)
    target_compile_options(${target} PRIVATE ${sanitizers} -fno-omit-frame-pointer)
    target_compile_definitions(${target} PRIVATE _GLIBCXX_ASSERTIONS)
    target_link_options(${target} PUBLIC ${sanitizers})
  endif()
endfunction()
