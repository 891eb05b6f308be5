#pragma once

#include <typeindex>

#include "rank/index/table_index.hpp"

namespace cubesvd {

/// The indexes that signals derive from a TableIndex, one of each type. Signals that ask for the
/// same type share it. A copy is cheap.
///
/// Such a type is made from a `const TableIndex&`, is cheap to copy, and follows a write with
/// `apply(revision, index_before, index_after)`.
class DerivedIndexes {
 public:
  /// Builds the index unless it is there.
  template <class T>
  void add(const TableIndex& index) {
    if (indexes_.contains(typeid(T))) return;
    indexes_[typeid(T)] = {std::make_shared<const T>(index), revised_copy<T>};
  }
  /// The type must have been added.
  template <class T>
  [[nodiscard]] const T& get() const {
    return *static_cast<const T*>(indexes_.at(typeid(T)).value.get());
  }

  void apply(const Revision& revision, const TableIndex& before, const TableIndex& after) {
    for (auto& [type, index] : indexes_)
      index.value = index.revise(index.value.get(), revision, before, after);
  }

 private:
  template <class T>
  static std::shared_ptr<const void> revised_copy(const void* old, const Revision& revision,
                                                  const TableIndex& before,
                                                  const TableIndex& after) {
    const auto copy = std::make_shared<T>(*static_cast<const T*>(old));
    copy->apply(revision, before, after);
    return copy;
  }

  struct AnyIndex {
    std::shared_ptr<const void> value;
    std::shared_ptr<const void> (*revise)(const void*, const Revision&, const TableIndex&,
                                          const TableIndex&) = nullptr;
  };

  std::map<std::type_index, AnyIndex> indexes_;
};

}  // namespace cubesvd
