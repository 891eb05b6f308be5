#include <algorithm>

#include "commands/job.hpp"
#include "cubesvd/data/text.hpp"

namespace cubesvd {

Outcome run_command(std::string_view name, const Arguments& arguments, const Operands& operands,
                    const Context& context) {
  const std::map<std::string_view, Outcome (*)(const Job&)> commands{
      {"info", run_info},           {"decompose", run_decompose},
      {"train", run_train},         {"fold-in", run_fold_in},
      {"track", run_track},         {"outliers", run_outliers},
      {"cluster", run_cluster},     {"evaluate", run_evaluate},
      {"convert", run_convert},     {"generate", run_generate},
      {"show", run_show},           {"labels", run_labels},
      {"similar", run_similar},     {"query", run_query},
      {"recommend", run_recommend}, {"reconstruct", run_reconstruct},
      {"export", run_export},       {"forget", run_forget}};
  const auto found = commands.find(name);
  if (found == commands.end()) throw InvalidArgument("there is no command " + in_quotes(name));
  // Every command accepts a seed. Reading it here keeps `finish` from rejecting it as unused.
  std::ignore = arguments.seed();
  // Inputs that are read alike, such as training and test rows, may give the same notice.
  std::set<std::string> told;
  Operands without_repeats = operands;
  without_repeats.notify = [&](std::span<const std::string> notices) {
    for (const std::string& notice : notices) {
      if (told.insert(notice).second) operands.notify({&notice, 1});
    }
  };
  Outcome outcome = found->second({arguments, without_repeats, context});
  outcome.sources = option_sources(arguments);
  if (const Model* model = operands.model) {
    outcome.sources.add(model->schema.sources);
    outcome.label_types = [model](const Sink& sink) {
      sink(json_of_label_types(model->modes, model->schema));
    };
  }
  if (operands.input) outcome.sources.add(operands.input->sources());
  for (const auto& [option, table] : operands.tables) outcome.sources.add(table.sources());
  for (const NamesFile& table : operands.names) outcome.sources.add(table.input().sources());
  return outcome;
}

}  // namespace cubesvd
