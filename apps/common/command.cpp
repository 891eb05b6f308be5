#include "common/command.hpp"

#include <fmt/format.h>

#include "common/terminal.hpp"
#include "cubesvd/base/error.hpp"

namespace cubesvd::app {
Call::Call(std::vector<std::string> operands, Values values)
    : Arguments(std::move(values), Source::command_line),
      operands_(std::move(operands)),
      context_(limits()) {
  context_.on_progress = [is_quiet = has("quiet")](const Progress& progress) {
    DeferredSignals::throw_if_pending();
    if (!is_quiet) show_progress(progress);
  };
  std::ignore = seed();
}

Call Call::with_operands_as(const std::string& option) const {
  Call other = *this;
  other.set(option, {operands_.begin() + 1, operands_.end()});
  return other;
}

void Call::refuse_without(const OptionGroup& group, std::string_view needed) const {
  for (const Option& option : group.options) {
    if (has(option.name)) throw InvalidArgument(fmt::format("--{} needs {}", option.name, needed));
  }
}

void Call::notify(std::span<const std::string> notices) const {
  if (has("quiet")) return;
  for (const std::string& notice : notices) print_message("note", notice);
}

}  // namespace cubesvd::app
