#pragma once

#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cubesvd/base/context.hpp"
#include "cubesvd/base/report.hpp"

namespace cubesvd::app {

struct Option {
  /// The long name, and perhaps a letter after a comma, as in "output,o".
  std::string name;
  /// Empty for a flag.
  std::string value_name;
  std::string help;
  bool repeats = false;
};

struct OptionGroup {
  std::string title;
  std::vector<Option> options;
};

class Call;

struct Command {
  static constexpr Count kAny = std::numeric_limits<Count>::max();

  std::string name;
  /// What follows the name in the usage line.
  std::string usage;
  std::string summary;
  Count least_operands = 1;
  Count most_operands = 1;
  std::vector<OptionGroup> groups;
  std::vector<std::string> examples;
  std::function<void(const Call&)> run;
};

/// The position of `text` among `names`.
/// @throws InvalidArgument, naming `option`, if it is not there.
[[nodiscard]] Count to_choice(std::string_view option, std::string_view text,
                              std::span<const std::string_view> names);

/// A parsed command line. Each getter throws InvalidArgument if the value is of the wrong form.
class Call {
 public:
  using Values = std::map<std::string, std::vector<std::string>, std::less<>>;

  Call(std::vector<std::string> operands, Values values);

  [[nodiscard]] const std::vector<std::string>& operands() const { return operands_; }
  [[nodiscard]] bool has(std::string_view option) const { return values_.contains(option); }
  [[nodiscard]] std::optional<std::string> text(std::string_view option) const;
  [[nodiscard]] std::string required(std::string_view option) const;
  /// Each use of an option that repeats.
  [[nodiscard]] std::vector<std::string> texts(std::string_view option) const;
  /// The items of a list with commas, which may be quoted as in CSV.
  [[nodiscard]] std::vector<std::string> list(std::string_view option) const;
  [[nodiscard]] std::optional<double> number(std::string_view option) const;
  [[nodiscard]] std::optional<Count> integer(std::string_view option, Count least = 1,
                                             Count most = std::numeric_limits<Index>::max()) const;
  /// A list of integers from 1 up.
  [[nodiscard]] Shape sizes(std::string_view option) const;
  /// The value of an enum, by the `names` that stand beside it.
  template <class Enum>
  [[nodiscard]] std::optional<Enum> choice(std::string_view option,
                                           std::span<const std::string_view> names) const {
    const auto given = text(option);
    return given ? std::optional(static_cast<Enum>(to_choice(option, *given, names)))
                 : std::nullopt;
  }

  /// Throws if an option of `group` is given, which would have no effect without `needed`.
  void refuse_without(const OptionGroup& group, std::string_view needed) const;

  /// Throws if both are given.
  void require_apart(std::string_view one, std::string_view other) const;

  [[nodiscard]] std::uint64_t seed() const;
  [[nodiscard]] const Context& context() const { return context_; }
  /// Tells the user, on standard error, unless `--quiet` is given.
  void notify(std::span<const std::string> notices) const;
  void notify(const std::string& notice) const { notify({&notice, 1}); }

  /// Tells a result's notices, and returns its value.
  template <class T>
  T take(Result<T> result) const {
    notify(result.report.notices);
    return std::move(result.value);
  }

 private:
  std::vector<std::string> operands_;
  Values values_;
  Context context_;
};

}  // namespace cubesvd::app
