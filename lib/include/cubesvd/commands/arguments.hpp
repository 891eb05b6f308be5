#pragma once

#include <limits>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cubesvd/base/context.hpp"

namespace cubesvd {

/// The position of `text` among `names`.
/// @throws InvalidArgument, naming `option`, if it is not there.
[[nodiscard]] Count to_choice(std::string_view option, std::string_view text,
                              std::span<const std::string_view> names);

/// A command's options by their ids, as a front end received them. Each getter throws
/// InvalidArgument if the value is of the wrong form.
class Arguments {
 public:
  using Values = std::map<std::string, std::vector<std::string>, std::less<>>;

  enum class Source {
    /// The parser has checked the ids. A value may be a list with commas, quoted as in CSV.
    command_line,
    /// Each value is one item, and `finish` checks the ids.
    program,
  };

  Arguments(Values values, Source source) : values_(std::move(values)), source_(source) {}

  [[nodiscard]] bool has(std::string_view option) const;
  [[nodiscard]] std::optional<std::string> text(std::string_view option) const;
  [[nodiscard]] std::string required(std::string_view option) const;
  /// One value for each time that the option was given.
  [[nodiscard]] std::vector<std::string> texts(std::string_view option) const;
  /// The items of a list.
  [[nodiscard]] std::vector<std::string> list(std::string_view option) const;
  [[nodiscard]] std::optional<double> number(std::string_view option) const;
  [[nodiscard]] std::optional<Count> integer(std::string_view option, Count least = 1,
                                             Count most = std::numeric_limits<Index>::max()) const;
  /// A list of integers from 1 up.
  [[nodiscard]] Shape sizes(std::string_view option) const;
  /// The position of the value among `names`, cast to `Enum`. With two names, `Enum` may be bool.
  template <class Enum>
  [[nodiscard]] std::optional<Enum> choice(std::string_view option,
                                           std::span<const std::string_view> names) const {
    const auto given = text(option);
    return given ? std::optional(static_cast<Enum>(to_choice(option, *given, names)))
                 : std::nullopt;
  }

  /// Throws if both are given.
  void require_apart(std::string_view one, std::string_view other) const;
  /// Throws if an option was given that no getter has asked for.
  void finish() const;

  [[nodiscard]] std::uint64_t seed() const;
  /// A context with the limits of the options "threads" and "memory".
  [[nodiscard]] Context limits() const;

 protected:
  void set(const std::string& option, std::vector<std::string> values) {
    values_[option] = std::move(values);
  }

 private:
  Values values_;
  Source source_;
  mutable std::set<std::string, std::less<>> asked_;
};

}  // namespace cubesvd
