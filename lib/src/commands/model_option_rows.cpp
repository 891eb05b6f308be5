#include "commands/option_rows.hpp"
#include "cubesvd/model/queries.hpp"
#include "cubesvd/tasks/show.hpp"

namespace cubesvd {
namespace {

OptionSpec changed_model_option() {
  return {"output", OptionType::path,
          "MODEL",  "where to save the result; it may be the same file",
          "",       kRequired | kCommandLineOnly};
}

OptionSection show_section() {
  using enum OptionType;
  const ShowOptions usual;
  return {
      "Options",
      {{"count", integer, "N", "labels per component",
        fmt::format("{}, or {} in a page", usual.labels, ShowOptions::kLabelsInPage)},
       {"html", path, "FILE", "write a page with curves, bars and the core", "", kCommandLineOnly},
       {"lines", list, "MODE,...", "draw these modes as lines",
        "times, and numbers along which the factor is smooth"},
       {"components", integer, "N", "components per mode",
        fmt::format("{}, or all in JSON", usual.components)}}};
}

OptionSection similar_section() {
  using enum OptionType;
  return {"Options",
          {{"mode", text, "M", "the label's mode, by name or number", "", kRequired},
           {"pairs", flag, "", "list the likeliest synonyms"},
           {"cosine", flag, "", "use the plain cosine of the factor rows"},
           {"count", integer, "N", "how many", fmt::to_string(kUsualMatches)}}};
}

OptionSection query_section() {
  using enum OptionType;
  return {"Options",
          {{"mode", text, "M", "the mode of the labels given", "", kRequired},
           {"for", text, "M2", "the mode to search", "in a matrix, the other one"},
           {"count", integer, "N", "how many", fmt::to_string(kUsualMatches)}}};
}

OptionSection recommend_section() {
  using enum OptionType;
  return {
      "Options",
      {{"user", label, "U", "who is tagging", "", kPositional},
       {"item", label, "I", "what is tagged", "", kPositional},
       {"given", labels, "TAG,...", "the tags that the post has already", "", kRepeats},
       {"count", integer, "N", "how many", fmt::to_string(kUsualAnswers)},
       {"batch", table, "FILE",
        "a question in each row, under the names of the modes; a column 'given' holds tags between "
        "|"},
       {"fold-in", table, "FILE", "first add these rows, such as a new user's", "",
        kCommandLineOnly},
       {"tag", label, "T",
        "rank items for this tag and perhaps `user`, or users for this tag and `item`"},
       {"for", text, "MODE", "the mode to rank"},
       {"at", labels, "LABEL,?,...", "a label per mode, * for any, and ? for the mode to rank"},
       {"prefix", text, "TEXT", "only the labels that start so, in any letter case", "", kServed},
       {"exclude", labels, "LABEL,...", "leave these out", "", kRepeats | kServed},
       {"keep-known", flag, "", "list the answers that the data holds already, first", "", kServed},
       {"explain", flag, "", "give each result's main reasons", "", kServed}}};
}

OptionSection reconstruct_section() {
  using enum OptionType;
  return {
      "Options",
      {{"at", labels, "LABEL,...", "one label per mode, or : for all of that mode", "",
        kPositional},
       {"batch", table, "FILE", "a table whose header names the modes; each row gets a value"},
       {"model-scale", flag, "", "leave the values weighted and standardised"},
       {"output", path, "FILE", "write a NumPy array, or labelled rows if the name ends in .csv",
        "", kCommandLineOnly}}};
}

OptionSection batch_input_section() {
  OptionSection section = input_section({"columns", "query", "encoding", "delimiter", "header",
                                         "no-header", "quoting", "no-quoting"});
  section.title = "Input of a batch";
  return section;
}

OptionSection forget_section() {
  using enum OptionType;
  return {"Options",
          {{"mode", text, "M", "the labels' mode, by name or number", "", kRequired},
           {"by", choice, "id|name", "what the labels are",
            "ids, and one that is only a display name is an error"},
           {"keep-orphans", flag, "",
            "for a decomposition that does not record who had which label: go on, though labels "
            "that only these users had stay"},
           changed_model_option()}};
}

OptionSection export_section() {
  using enum OptionType;
  return {"Options",
          {{"mode", text, "M", "only this mode's factor"},
           {"to", choice, "csv|npy", "the format", "csv, unless the name ends in .npy"},
           {"output", path, "PATH",
            "a .csv or .npy file, or a folder for each factor, the core and the singular values",
            "standard output", kPositional}}};
}

}  // namespace

std::vector<CommandSpec> model_command_specs() {
  return {{"show", {show_section()}},
          {"similar", {similar_section()}},
          {"query", {query_section()}},
          {"recommend", {recommend_section(), input_section()}},
          {"reconstruct", {reconstruct_section(), batch_input_section()}},
          {"fold-in",
           {{"Options", {changed_model_option()}},
            {"Input, only where it differs from the model's own", input_section().options}}},
          {"forget", {forget_section()}},
          {"export", {export_section()}}};
}

}  // namespace cubesvd
