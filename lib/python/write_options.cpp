// Writes the Python package's options.py from the option table. The build runs it.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <fstream>

#include "cubesvd/commands/option_table.hpp"

namespace cubesvd {
namespace {

constexpr std::string_view kPreamble =
    R"("""The keywords of each call. The build writes this file from the library's option table."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, Literal, Required, TypedDict

from ._keywords import Names, Option, Path, Rank

OPTIONS: dict[str, list[Option]] = {}
)";

std::string python_string(std::string_view text) {
  std::string literal = "\"";
  for (const char c : text) {
    if (c == '\n') {
      literal += "\\n";
      continue;
    }
    if (c == '"' || c == '\\') literal += '\\';
    literal += c;
  }
  return literal + '"';
}

std::string python_strings(std::vector<std::string> texts) {
  std::ranges::transform(texts, texts.begin(), python_string);
  return fmt::format("[{}]", fmt::join(texts, ", "));
}

std::string_view python_bool(bool value) { return value ? "True" : "False"; }

std::string keyword_of(const OptionSpec& option) {
  if (option.id == "count") return "n";
  if (option.id == "for") return "target";
  std::string keyword = option.id;
  std::ranges::replace(keyword, '-', '_');
  return keyword;
}

// "fold-in" has the class FoldInKeywords.
std::string class_of(std::string_view command) {
  std::string name;
  bool starts_word = true;
  for (const char c : command) {
    if (c != '-') name += starts_word ? static_cast<char>(std::toupper(c)) : c;
    starts_word = c == '-';
  }
  return name + "Keywords";
}

// The option's `kind` in _keywords.py, and the type annotation of its values.
std::pair<std::string, std::string> python_type(const OptionSpec& option) {
  switch (option.type) {
    case OptionType::flag:
      return {"flag", "bool"};
    case OptionType::integer:
      return {"value", "int"};
    case OptionType::number:
      return {"value", "float"};
    case OptionType::text:
      return {"value", "str"};
    case OptionType::choice:
      return {"value", "Literal" + python_strings(option.choices())};
    case OptionType::list:
      return {"value", "Names"};
    case OptionType::sizes:
      return {"value", "int | Sequence[int]"};
    case OptionType::rank:
      return {"value", "Rank"};
    case OptionType::bytes:
      return {"value", "int | str"};
    case OptionType::label:
    case OptionType::labels:
      return {"value", "Any"};
    case OptionType::setting:
      return {"value", "Names | Mapping[str, Any]"};
    case OptionType::path:
      return {"value", "Path"};
    case OptionType::word_list:
      return {"words", "Path | Collection[str]"};
    case OptionType::table:
      return {"table", "Any"};
  }
  return {};
}

std::vector<OptionSpec> options_in_python(const CommandSpec& command) {
  std::vector<OptionSpec> options;
  for (const OptionSection& section : command.sections)
    std::ranges::copy(section.options, std::back_inserter(options));
  if (std::ranges::count(options, "missing", &OptionSpec::id) > 0)
    options.push_back(
        {"mask", OptionType::labels, "", "for a NumPy array: True for each cell that has a value"});
  std::ranges::copy(general_section().options, std::back_inserter(options));
  std::erase_if(options, [](const OptionSpec& option) { return option.has(kCommandLineOnly); });
  return options;
}

// The Python source of a command's TypedDict of keywords, and of its entry in OPTIONS.
std::string source_of(const CommandSpec& command) {
  const std::vector<OptionSpec> options = options_in_python(command);
  std::string fields;
  std::string rows;
  for (const OptionSpec& option : options) {
    // Python writes header=False for "no-header".
    if (option.id.starts_with("no-")) continue;
    const bool has_negation = std::ranges::count(options, "no-" + option.id, &OptionSpec::id) > 0;
    auto [kind, annotation] = python_type(option);
    if (has_negation && option.type != OptionType::flag) annotation += " | Literal[False]";
    if (!option.has(kPositional)) {
      const std::string field_type =
          option.has(kRequired) ? "Required[" + annotation + "]" : annotation + " | None";
      fields += fmt::format("    {}: {}\n", keyword_of(option), field_type);
    }
    rows += fmt::format("    Option({}, {}, {}, {}, {}, {}, {}, {}, {}, {}),\n",
                        python_string(keyword_of(option)), python_string(option.id),
                        python_string(kind), python_string(annotation), python_string(option.help),
                        python_string(option.usual), python_strings(option.choices()),
                        python_bool(option.has(kRequired)), python_bool(option.has(kNamesColumns)),
                        python_bool(has_negation));
  }
  return fmt::format("\n\nclass {}(TypedDict, total=False):\n{}\n\nOPTIONS[{}] = [\n{}]\n",
                     class_of(command.name), fields, python_string(command.name), rows);
}

}  // namespace
}  // namespace cubesvd

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  std::ofstream file(argv[1]);
  file << cubesvd::kPreamble;
  for (const cubesvd::CommandSpec& command : cubesvd::command_specs())
    file << cubesvd::source_of(command);
  file.close();
  return file ? 0 : 1;
}
