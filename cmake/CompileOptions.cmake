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
    $<$<BOOL:${CUBESVD_WERROR}>:-Werror>)
  if(CUBESVD_SANITIZE)
    set(sanitizers -fsanitize=${CUBESVD_SANITIZE} -fno-sanitize-recover=all)
    target_compile_options(${target} PRIVATE ${sanitizers} -fno-omit-frame-pointer)
    target_compile_definitions(${target} PRIVATE _GLIBCXX_ASSERTIONS)
    target_link_options(${target} PUBLIC ${sanitizers})
  endif()
endfunction()
