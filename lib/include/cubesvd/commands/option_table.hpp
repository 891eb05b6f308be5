#pragma once

#include <string>
#include <string_view>
#include <vector>

// Every option of every command is one row of this table. The command line, the service's
// parameters, and Python's signatures and docstrings are all made from it.
namespace cubesvd {

enum class OptionType {
  /// It takes no value. "no-header" is the negation of "header".
  flag,
  integer,
  number,
  text,
  /// One of the words that the value's name lists between "|".
  choice,
  /// One or more texts.
  list,
  /// One whole number for all modes, or one for each.
  sizes,
  /// Sizes, or "auto".
  rank,
  /// An amount of memory, such as 2G.
  bytes,
  /// A label of the data, which a program may give in the label's own type.
  label,
  labels,
  /// COL=TEXT.
  setting,
  path,
  /// A file of words. A program may give the words themselves.
  word_list,
  /// A file of rows. A program may give the rows themselves.
  table,
};

/// What sets an option apart. Combine them with |.
enum OptionTraits : unsigned {
  kRequired = 1U << 0U,
  /// It may be given more than once.
  kRepeats = 1U << 1U,
  /// Its value names columns of the input.
  kNamesColumns = 1U << 2U,
  /// Python does not offer the option.
  kCommandLineOnly = 1U << 3U,
  /// Python's function names it, so that it can be given by position.
  kPositional = 1U << 4U,
  /// The service takes it with every question.
  kServed = 1U << 5U,
};

struct OptionSpec {
  [[nodiscard]] bool has(OptionTraits trait) const { return (traits & trait) != 0; }
  /// The words that the value's name lists. A placeholder in capitals is not one of them.
  [[nodiscard]] std::vector<std::string> choices() const;

  std::string id;
  OptionType type = OptionType::flag;
  /// What stands for the value in help, such as "N" or "sum|mean".
  std::string value_name;
  /// The help text. Other options are mentioned between backticks, as in error messages.
  std::string help;
  /// The default, as the help describes it. It may be empty.
  std::string usual;
  unsigned traits = 0;
};

/// Options that help lists under one heading.
struct OptionSection {
  std::string title;
  std::vector<OptionSpec> options;
};

struct CommandSpec {
  std::string name;
  /// Without the general options.
  std::vector<OptionSection> sections;
};

[[nodiscard]] const std::vector<CommandSpec>& command_specs();
/// @throws InvalidArgument if there is no such command.
[[nodiscard]] const CommandSpec& command_spec(std::string_view name);

/// The options that every command takes.
[[nodiscard]] OptionSection general_section();
/// The options that say how rows are read, or `only` some of them.
[[nodiscard]] OptionSection input_section(const std::vector<std::string_view>& only = {});

}  // namespace cubesvd
