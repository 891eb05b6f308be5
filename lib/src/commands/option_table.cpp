#include <algorithm>
#include <cctype>
#include <sstream>

#include "commands/option_rows.hpp"
#include "cubesvd/base/context.hpp"
#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"

namespace cubesvd {

std::vector<std::string> OptionSpec::choices() const {
  std::vector<std::string> words;
  std::istringstream names(value_name);
  for (std::string word; std::getline(names, word, '|');) {
    if (std::islower(static_cast<unsigned char>(word[0])) != 0) words.push_back(word);
  }
  return words;
}

const std::vector<CommandSpec>& command_specs() {
  static const std::vector<CommandSpec> all = [] {
    std::vector<CommandSpec> specs = data_command_specs();
    std::ranges::move(model_command_specs(), std::back_inserter(specs));
    return specs;
  }();
  return all;
}

const CommandSpec& command_spec(std::string_view name) {
  const auto found = std::ranges::find(command_specs(), name, &CommandSpec::name);
  if (found == command_specs().end())
    throw InvalidArgument("there is no command " + in_quotes(name));
  return *found;
}

OptionSection general_section() {
  using enum OptionType;
  return {"General",
          {{"json", flag, "", "print one JSON object", "", kCommandLineOnly},
           {"threads", integer, "N", "threads to use", "all cores that are allowed"},
           {"seed", integer, "N", "seed of all random choices", fmt::to_string(kDefaultSeed)},
           {"memory", bytes, "SIZE", "refuse a job that needs more, such as 2G",
            "80% of what is allowed"},
           {"quiet", flag, "", "no progress and no notices"},
           {"help", flag, "", "show this help", "", kCommandLineOnly}}};
}

OptionSection input_section(const std::vector<std::string_view>& only) {
  using enum OptionType;
  std::vector<OptionSpec> options{
      {"columns", list, "A,B,...", "the modes, by header name or number",
       "user, item and tag, or a model's own", kNamesColumns},
      {"value", list, "V,...",
       "the column of values, or several as one more mode; '*' or 'temp_*' takes all columns of "
       "numbers that match",
       "a cell holds its number of rows, and a tagging is 1", kNamesColumns},
      {"aggregate", choice, "sum|mean", "how rows of one cell are combined",
       "mean with `missing=ignore`, else sum"},
      {"missing", choice, "zero|ignore",
       "read an empty or NaN value as 0, or fit only the cells that have a value",
       "it is an error"},
      {"list", setting, "COL=SEP", "the field holds several labels; SEP may be json", "",
       kRepeats | kNamesColumns},
      {"words", list, "COL", "the field is text, and each word is a label", "",
       kRepeats | kNamesColumns},
      {"language", text, "NAME", "the language of the words, by name or code", "english"},
      {"stem", flag, "", "take the forms of a word as one label"},
      {"stop-words", word_list, "FILE|none", "the words to leave out", "those of the language"},
      {"names", setting, "COL=FILE",
       "a table of labels and their display names, or for a tensor file a name on each line", "",
       kRepeats},
      {"time", text, "T", "the column of timestamps", "in taggings, a column whose name says so",
       kNamesColumns},
      {"no-time", flag, "", "read no timestamps"},
      {"time-format", text, "F", "seconds, milliseconds, or a pattern such as %d/%m/%Y",
       "auto, for Unix times or ISO 8601"},
      {"time-zone", text, "NAME",
       "the zone of the bins and of times that name none, such as Europe/Berlin",
       "that of the times, or UTC"},
      {"bin", setting, "[COL=]UNIT,...",
       "make times a mode for each unit: hour, day, week, month, year, hour-of-day, weekday or "
       "month-of-year",
       "", kRepeats | kNamesColumns},
      {"top", integer, "N", "keep each mode's N most frequent labels"},
      {"core", integer, "P", "keep the users, items and tags that are in P posts or more"},
      {"weight", choice, "binary|log|tfidf", "rescale the values"},
      {"standardize", text, "MODE", "give each slice of this mode the mean 0 and the variance 1"},
      {"keep-case", flag, "", "tell tags and words apart by letter case"},
      {"query", text, "SQL", "the rows to read, if INPUT is a postgresql:// URL", "",
       kCommandLineOnly},
      {"format", text, "NAME", "table, tns, sptensor, mtx, npy, or documents for a folder",
       "by the file's name and start"},
      {"encoding", setting, "[COL=]NAME",
       "the text's encoding, such as latin1; with COL, only that of its file of names",
       "UTF-8, or what a byte order mark says", kRepeats},
      {"delimiter", text, "S",
       "what stands between fields, such as tab or ::", "what the first lines show"},
      {"decimal", choice, "point|comma", "the decimal mark, where the numbers leave it open"},
      {"header", flag, "", "the first row names the columns"},
      {"no-header", flag, "", "the first row is data"},
      {"quoting", flag, "", "a quoted field may span lines that look like rows"},
      {"no-quoting", flag, "", "quotes are ordinary characters"}};
  if (!only.empty())
    std::erase_if(options, [&](const OptionSpec& option) {
      return std::ranges::count(only, option.id) == 0;
    });
  return {"Input", std::move(options)};
}

}  // namespace cubesvd
