file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
list(FILTER sources EXCLUDE REGEX "/src/(postgres|mpi)/[^/]+$")
add_library(cubesvd ${sources})
add_library(cubesvd::cubesvd ALIAS cubesvd)
cubesvd_compile_options(cubesvd)
target_include_directories(cubesvd PUBLIC include PRIVATE src)
set_source_files_properties(src/base/version.cpp PROPERTIES
  COMPILE_DEFINITIONS CUBESVD_VERSION="${PROJECT_VERSION}")
# OpenBLAS comes first, so that LAPACKE and Eigen bind to it and not to another BLAS.
target_link_libraries(cubesvd PRIVATE
  third_party::openblas third_party::lapacke third_party::cxsparse third_party::spectra
  third_party::stemmer third_party::utf8proc third_party::xgboost third_party::zip
  Eigen3::Eigen OpenMP::OpenMP_CXX ZLIB::ZLIB fmt::fmt nlohmann_json::nlohmann_json)

if(TARGET PostgreSQL::PostgreSQL)
  add_library(cubesvd_postgres src/postgres/postgres.cpp)
  add_library(cubesvd::postgres ALIAS cubesvd_postgres)
  cubesvd_compile_options(cubesvd_postgres)
  target_include_directories(cubesvd_postgres PRIVATE src)
  target_link_libraries(cubesvd_postgres PUBLIC cubesvd PRIVATE PostgreSQL::PostgreSQL fmt::fmt)
endif()
