#include "common/command.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/terminal.hpp"
#include "cubesvd/base/error.hpp"

namespace cubesvd::app {
namespace {

Option as_command_line_option(const OptionSpec& spec) {
  const std::map<std::string, std::string> letters{
      {"count", "n"}, {"output", "o"}, {"quiet", "q"}, {"help", "h"}};
  Option option{spec.id, spec.value_name, spec.help, spec.has(kRepeats)};
  // A long list of choices would push the column of help far to the right.
  constexpr Count kLongestValueName = 24;
  if (spec.value_name.size() > kLongestValueName) {
    option.value_name = "VALUE";
    option.help = spec.value_name + ": " + spec.help;
  }
  if (letters.contains(spec.id)) option.name += "," + letters.at(spec.id);
  if (!spec.usual.empty())
    option.help += fmt::format("{}(default: {})", spec.help.ends_with('\n') ? "" : " ", spec.usual);
  option.help = with_flags(option.help);
  return option;
}

}  // namespace

OptionGroup option_group(const OptionSection& section) {
  OptionGroup group{section.title};
  std::ranges::transform(section.options, std::back_inserter(group.options),
                         as_command_line_option);
  return group;
}

std::vector<OptionGroup> option_groups(std::string_view command) {
  std::vector<OptionGroup> groups;
  std::ranges::transform(command_spec(command).sections, std::back_inserter(groups), option_group);
  return groups;
}

Call::Call(std::vector<std::string> operands, Values values)
    : Arguments(std::move(values), Source::command_line),
      operands_(std::move(operands)),
      context_(limits()) {
  context_.on_progress = [is_quiet = has("quiet")](const Progress& progress) {
    DeferredSignals::throw_if_pending();
    if (!is_quiet) show_progress(progress);
  };
  // Rejects a malformed seed now, even if the command never uses it.
  std::ignore = seed();
}

Call Call::with_operands_as(const std::string& option) const {
  Call other = *this;
  other.set(option, {operands_.begin() + 1, operands_.end()});
  return other;
}

void Call::refuse_without(const OptionSection& section, std::string_view needed) const {
  for (const OptionSpec& option : section.options) {
    if (has(option.id)) throw InvalidArgument(fmt::format("--{} needs {}", option.id, needed));
  }
}

void Call::notify(std::span<const std::string> notices) const {
  if (has("quiet")) return;
  for (const std::string& notice : notices) print_message("note", notice);
}

}  // namespace cubesvd::app
