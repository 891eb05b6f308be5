#pragma once

#include <concepts>
#include <string>
#include <string_view>
#include <variant>

#include "cubesvd/data/vocabulary.hpp"

namespace cubesvd {

/// A mode as a caller gives it: by its position from 0, or by a text that `find_mode` takes.
class ModeRef {
 public:
  // NOLINTBEGIN(google-explicit-constructor): it stands in for either kind of argument.
  ModeRef(std::integral auto position) : which_(static_cast<Mode>(position)) {}
  ModeRef(std::string name) : which_(std::move(name)) {}
  ModeRef(std::string_view name) : which_(std::string(name)) {}
  ModeRef(const char* name) : which_(std::string(name)) {}
  // NOLINTEND(google-explicit-constructor)

  /// The position of this mode among `modes`.
  /// @throws InvalidArgument if there is no such mode.
  [[nodiscard]] Mode in(const Vocabularies& modes) const;

  /// The position as it was given, for a tensor without labels.
  /// @throws InvalidArgument if the mode was given by name.
  [[nodiscard]] Mode position() const;

  /// Null if it is a position.
  [[nodiscard]] const std::string* name() const { return std::get_if<std::string>(&which_); }

 private:
  std::variant<Mode, std::string> which_;
};

}  // namespace cubesvd
