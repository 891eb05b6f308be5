#include "common/program.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/program_options.hpp>
#include <cstdlib>
#include <exception>
#include <sstream>

#include "common/secrets.hpp"
#include "common/terminal.hpp"
#include "cubesvd/base/error.hpp"
#include "cubesvd/base/limits.hpp"
#include "cubesvd/base/version.hpp"
#include "cubesvd/data/text.hpp"
#include "cubesvd/linalg/blas.hpp"

namespace cubesvd::app {
namespace {

namespace po = boost::program_options;

constexpr unsigned kHelpWidth = 100;
constexpr int kStatusFailed = 1;
constexpr int kStatusWrongCall = 2;

po::options_description describe(const Command& command) {
  std::vector<OptionGroup> groups = command.groups;
  groups.push_back(option_group(general_section()));
  po::options_description all(kHelpWidth);
  for (const OptionGroup& group : groups) {
    po::options_description part(group.title, kHelpWidth);
    for (const auto& [name, value_name, help, repeats] : group.options) {
      if (value_name.empty()) {
        part.add_options()(name.c_str(), help.c_str());
      } else if (repeats) {
        part.add_options()(name.c_str(),
                           po::value<std::vector<std::string>>()->value_name(value_name),
                           help.c_str());
      } else {
        part.add_options()(name.c_str(), po::value<std::string>()->value_name(value_name),
                           help.c_str());
      }
    }
    all.add(part);
  }
  return all;
}

Call parse(const po::options_description& options, const std::vector<std::string>& words) {
  // An abbreviation in a script would break when an option is added.
  constexpr int kNoGuessing =
      po::command_line_style::unix_style ^ po::command_line_style::allow_guessing;
  std::vector<std::string> operands;
  Call::Values values;
  try {
    const po::parsed_options parsed =
        po::command_line_parser(words).options(options).style(kNoGuessing).run();
    // Storing validates the options, for example against repeats. The stored values are not used.
    po::variables_map checked;
    po::store(parsed, checked);
    for (const po::option& option : parsed.options) {
      const bool is_operand = option.position_key >= 0;
      auto& into = is_operand ? operands : values[option.string_key];
      into.insert(into.end(), option.value.begin(), option.value.end());
    }
  } catch (const po::error& error) {
    throw InvalidArgument(error.what());
  }
  return {std::move(operands), std::move(values)};
}

void run_command(const std::string& title, const Command& command,
                 const std::vector<std::string>& words) {
  const po::options_description options = describe(command);
  const Call call = parse(options, words);
  if (call.has("help")) {
    std::ostringstream help;
    help << "usage: " << title << ' ' << command.usage << "\n\n"
         << command.summary << ".\n"
         << options << "\nExamples:\n";
    for (const std::string& example : command.examples)
      help << "  " << title << ' ' << example << '\n';
    return print(help.str());
  }
  const Count count = call.operands().size();
  if (count > command.most_operands) {
    throw InvalidArgument(fmt::format("{} is one argument too many; usage: {} {}",
                                      in_quotes(call.operands()[command.most_operands]), title,
                                      command.usage));
  }
  if (count < command.least_operands) {
    throw InvalidArgument(
        fmt::format("an argument is missing; usage: {} {}", title, command.usage));
  }
  // The program itself needs some memory, so a lower limit is enforced by the estimates alone.
  constexpr Count kLeastCap = Count{64} << 20U;
  cap_resident_memory(std::max(call.context().memory_budget(), kLeastCap));
  command.run(call);
}

void print_overview(const Program& program) {
  print(fmt::format("usage: {} COMMAND [ARGUMENTS]\n\n{}.\n\n", program.name, program.summary));
  for (const Command& command : program.commands)
    print(fmt::format("  {:<13}{}\n", command.name, command.summary));
  print(fmt::format("\n`{} COMMAND --help` gives its options and examples.\n", program.name));
}

void dispatch(const Program& program, std::vector<std::string> words) {
  if (words == std::vector<std::string>{"--version"}) {
    return print(fmt::format("{} {}\n{}\n", program.name, version(), blas_description()));
  }
  if (program.commands[0].name.empty())
    return run_command(program.name, program.commands[0], words);
  if (words.empty())
    throw InvalidArgument(fmt::format("a command is missing; see {} --help", program.name));
  if (words[0] == "--help" || words[0] == "-h" || words[0] == "help") {
    if (words.size() == 1) return print_overview(program);
    words = {words[1], "--help"};
  }
  const auto command = std::ranges::find(program.commands, words[0], &Command::name);
  if (command == program.commands.end()) {
    throw InvalidArgument(
        fmt::format("there is no command {}; see {} --help", in_quotes(words[0]), program.name));
  }
  run_command(program.name + ' ' + command->name, *command, {words.begin() + 1, words.end()});
}

// Some destructors allocate, such as that of a JSON tree. If the memory cap refuses them, the
// exception ends in std::terminate. This handler turns that into an error message and status 1.
[[noreturn]] void on_terminate() noexcept {
  try {
    if (const auto escaped = std::current_exception()) std::rethrow_exception(escaped);
  } catch (const std::exception& error) {
    print_message("error", error.what());
    if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr) std::_Exit(kStatusFailed);
  }
  std::abort();
}

}  // namespace

int run_program(const Program& program, std::span<char* const> arguments) noexcept {
  std::set_terminate(on_terminate);
  const auto end_with = [&](int status, const char* error) {
    const Ending ending = program.agree ? program.agree(status) : Ending{status};
    if (status != 0 && ending.prints_error)
      print_message("error", without_passwords(error, arguments));
    return ending.status;
  };
  try {
    dispatch(program, {arguments.begin() + 1, arguments.end()});
    flush_output();
  } catch (const InvalidArgument& error) {
    return end_with(kStatusWrongCall, error.what());
  } catch (const OverMemoryCap& error) {
    return end_with(kStatusFailed, error.what());
  } catch (const std::bad_alloc&) {
    return end_with(kStatusFailed, "out of memory");
  } catch (const std::exception& error) {
    return end_with(kStatusFailed, error.what());
  }
  return end_with(0, "");
}

}  // namespace cubesvd::app
