#pragma once

#include <memory>
#include <typeindex>
#include <vector>

namespace cubesvd {

/// Holds one value of each type, so that signals which need the same work for one question do it
/// once. It is for one thread.
class Memo {
 public:
  /// The value of type T. If there is none yet, it is made from `arguments`.
  template <class T, class... Arguments>
  [[nodiscard]] const T& once(const Arguments&... arguments) const {
    for (const auto& [type, value] : values_) {
      if (type == typeid(T)) return *static_cast<const T*>(value.get());
    }
    const auto value = std::make_shared<const T>(arguments...);
    values_.emplace_back(typeid(T), value);
    return *value;
  }

 private:
  mutable std::vector<std::pair<std::type_index, std::shared_ptr<const void>>> values_;
};

}  // namespace cubesvd
