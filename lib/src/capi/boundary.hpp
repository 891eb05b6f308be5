#pragma once

#include <functional>

#include "cubesvd/base/error.hpp"
#include "cubesvd/base/version.hpp"
#include "cubesvd/cubesvd.h"
#include "cubesvd/data/dataset_builder.hpp"
#include "cubesvd/io/read.hpp"
#include "cubesvd/model/queries.hpp"
#include "cubesvd/store/model_file.hpp"

// NOLINTBEGIN(readability-identifier-naming): the handles have their C names.
struct cubesvd_data : cubesvd::Result<cubesvd::Dataset> {};
struct cubesvd_model : cubesvd::Result<cubesvd::Model> {};
struct cubesvd_answer : cubesvd::Answer {};
struct cubesvd_input {
  [[nodiscard]] cubesvd::Input get() const {
    if (source) return *source;
    if (tensor) return cubesvd::Input(&*tensor);
    if (coordinates) return cubesvd::Input(&*coordinates);
    return {paths, decode_arrow};
  }

  std::vector<std::string> paths;
  std::unique_ptr<cubesvd::BatchSource> source;
  std::optional<cubesvd::Dataset> tensor;
  std::optional<cubesvd::Coordinates> coordinates;
  cubesvd::ArrowDecoder decode_arrow;
};
// NOLINTEND(readability-identifier-naming)

// These helpers keep C++ exceptions from reaching C, and null pointers from reaching C++.
namespace cubesvd::capi {

/// Returns the status for the exception that is being handled, and keeps its message for this
/// thread.
cubesvd_status current_failure() noexcept;

template <class Action>
cubesvd_status guarded(const Action& action) noexcept {
  try {
    action();
    return CUBESVD_OK;
  } catch (...) {
    return current_failure();
  }
}

template <class T>
T* required(T* pointer, const char* name) {
  if (pointer == nullptr) throw InvalidArgument(std::string(name) + " is NULL");
  return pointer;
}

template <class T>
std::span<const T> array(const T* values, Count count, const char* name) {
  return {count == 0 ? values : required(values, name), count};
}

/// Hands out what `produce` returns as a new handle.
template <class Handle, class Produce>
cubesvd_status make(Handle** handle, const Produce& produce) noexcept {
  return guarded([&] {
    *required(handle, "the place for the result") = nullptr;
    *handle = std::make_unique<Handle>(Handle{produce()}).release();
  });
}

/// Vocabularies with the labels 0, 1, … for each mode.
Vocabularies index_labels(size_t order, const uint32_t* shape);
/// Sparse entries labelled by their indices. Without `values`, each value is 1.
Coordinates coordinates_of(size_t order, const uint32_t* shape, size_t count,
                           const uint32_t* indices, const double* values);
/// A dense array labelled by its indices.
Dataset dense_dataset(size_t order, const uint32_t* shape, const double* values);

inline const char* text_at(const std::vector<std::string>& texts, Count number) {
  return number < texts.size() ? texts[number].c_str() : nullptr;
}

}  // namespace cubesvd::capi
