file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
list(FILTER sources EXCLUDE REGEX "/src/(postgres|parquet|mpi|serving)/[^/]+$")
add_library(cubesvd ${sources})
cubesvd_compile_options(cubesvd)
cubesvd_install_library(cubesvd cubesvd)
target_include_directories(cubesvd
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> PRIVATE src)
# The date library then reads English names of months, whatever the host's locale is.
target_compile_definitions(cubesvd PRIVATE CUBESVD_VERSION="${PROJECT_VERSION}" ONLY_C_LOCALE=1)
cubesvd_precompile_headers(cubesvd)
# The JSON library is slow to compile, so all of its users are in one group.
cubesvd_unite(cubesvd
  tasks "/src/(eval|model|store|tasks|reports|commands|capi)/[a-z_/]+\\.cpp$|/(boosting|list_cell)\\.cpp$"
  input "/src/(data|io)/[a-z_/]+\\.cpp$"
  ranking "/src/(analysis|rank)/[a-z_/]+\\.cpp$")
cubesvd_optimize_group(cubesvd tasks -O1)
cubesvd_optimize_group(cubesvd input -O2)
# This lets the loops of gradient training be vectorised, and changes no value.
target_compile_options(cubesvd PRIVATE -fno-math-errno -fno-trapping-math)
set_source_files_properties(src/spectral/lanczos.cpp src/io/tables/json_fields.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# OpenBLAS comes first, so that LAPACKE and Eigen bind to it and not to another BLAS.
cubesvd_link_dependencies(cubesvd FILES ${CUBESVD_LIBRARY_FILES} TARGETS
  third_party::openblas third_party::lapacke third_party::cxsparse third_party::spectra
  third_party::stemmer third_party::utf8proc third_party::icu third_party::cctz third_party::date
  third_party::xgboost third_party::zip third_party::bzip2 third_party::lzma third_party::zstd
  third_party::simdjson ${CUBESVD_ICONV}
  Eigen3::Eigen OpenMP::OpenMP_CXX ZLIB::ZLIB fmt::fmt nlohmann_json::nlohmann_json)

# An optional library, cubesvd::<module>, from one module's folder.
function(cubesvd_add_module module)
  file(GLOB sources CONFIGURE_DEPENDS src/${module}/*.cpp)
  add_library(cubesvd_${module} ${sources})
  cubesvd_compile_options(cubesvd_${module})
  cubesvd_install_library(cubesvd_${module} ${module})
  target_include_directories(cubesvd_${module} PRIVATE src)
  target_link_libraries(cubesvd_${module} PUBLIC cubesvd)
  cubesvd_link_dependencies(cubesvd_${module} ${ARGN})
endfunction()

if(CUBESVD_SERVING OR CUBESVD_BUILD_APPS)
  cubesvd_add_module(serving TARGETS third_party::sqlite third_party::crypto fmt::fmt
    FILES ${sqlite_LIBRARY} ${crypto_LIBRARY})
endif()
if(CUBESVD_HAS_POSTGRES)
  cubesvd_add_module(postgres TARGETS PostgreSQL::PostgreSQL fmt::fmt third_party::cctz
    FILES ${PostgreSQL_LIBRARY_RELEASE})
endif()
if(CUBESVD_HAS_MPI)
  cubesvd_add_module(mpi TARGETS MPI::MPI_CXX fmt::fmt third_party::cctz FILES ${MPI_CXX_LIBRARIES})
endif()
if(CUBESVD_HAS_PARQUET)
  cubesvd_add_module(parquet TARGETS Parquet::parquet_shared Arrow::arrow_shared fmt::fmt)
endif()
if(PROJECT_IS_TOP_LEVEL AND NOT CUBESVD_SANITIZE)
  add_subdirectory(python)
endif()
