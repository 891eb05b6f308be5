# A user's project. check.sh copies it out of the source tree, and adds the docs' examples.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES C CXX)

if(CUBESVD_URL)
  include(FetchContent)
  FetchContent_Declare(cubesvd GIT_REPOSITORY ${CUBESVD_URL} GIT_TAG main)
  FetchContent_MakeAvailable(cubesvd)
else()
  # A project that asks for an earlier release is served too.
  find_package(cubesvd 0.1 REQUIRED)
endif()

file(GLOB examples *.c *.cpp)
foreach(example IN LISTS examples)
  cmake_path(GET example STEM name)
  add_executable(${name} ${example})
  target_link_libraries(${name} PRIVATE cubesvd::cubesvd)
endforeach()
