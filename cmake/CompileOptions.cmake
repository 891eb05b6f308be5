# Compiles each module as one file. The linter and the sanitizer builds spend most of their time
# on headers, so this keeps CI short. Names must then be distinct within a module.
function(cubesvd_unite_folders target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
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

# Gives one of our own targets the project's language level, warnings and sanitizers.
function(cubesvd_compile_options target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wold-style-cast
    -Wnon-virtual-dtor -Woverloaded-virtual -Wimplicit-fallthrough
    # Options structs are meant to be initialised in part, by name.
    -Wno-missing-field-initializers
    # GCC 12 raises this inside std::string, falsely.
    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>
    # Clang says this of each `omp simd` loop that a sanitizer keeps scalar.
    $<$<CXX_COMPILER_ID:Clang>:-Wno-pass-failed>
    $<$<BOOL:${CUBESVD_WERROR}>:-Werror>)
  if(CMAKE_UNITY_BUILD)
    cubesvd_unite_folders(${target})
  endif()
  if(CUBESVD_SANITIZE)
    set(sanitizers -fsanitize=${CUBESVD_SANITIZE} -fno-sanitize-recover=all)
    target_compile_options(${target} PRIVATE ${sanitizers} -fno-omit-frame-pointer)
    target_compile_definitions(${target} PRIVATE _GLIBCXX_ASSERTIONS)
    target_link_options(${target} PUBLIC ${sanitizers})
  endif()
endfunction()
