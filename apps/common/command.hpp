#pragma once

#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cubesvd/base/context.hpp"
#include "cubesvd/base/report.hpp"
#include "cubesvd/commands/arguments.hpp"
#include "cubesvd/commands/option_table.hpp"

namespace cubesvd::app {

/// An option as the parser of the command line takes it.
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

/// A section of the library's option table, as flags.
[[nodiscard]] OptionGroup option_group(const OptionSection& section);
/// All options of one of the library's commands, except the general ones.
[[nodiscard]] std::vector<OptionGroup> option_groups(std::string_view command);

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

/// A parsed command line.
class Call : public Arguments {
 public:
  Call(std::vector<std::string> operands, Values values);

  [[nodiscard]] const std::vector<std::string>& operands() const { return operands_; }
  /// The same call, in which the operands after the first are the values of `option`.
  [[nodiscard]] Call with_operands_as(const std::string& option) const;

  /// Throws if an option of `section` is given, because it would have no effect without `needed`.
  void refuse_without(const OptionSection& section, std::string_view needed) const;

  [[nodiscard]] const Context& context() const { return context_; }
  /// Tells the user, on standard error, unless `--quiet` is given.
  void notify(std::span<const std::string> notices) const;
  void notify(const std::string& notice) const { notify({&notice, 1}); }

  /// Prints a result's notices, and returns its value.
  template <class T>
  T take(Result<T> result) const {
    notify(result.report.notices);
    return std::move(result.value);
  }

 private:
  std::vector<std::string> operands_;
  Context context_;
};

}  // namespace cubesvd::app
