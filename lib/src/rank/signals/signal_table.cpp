#include <fmt/format.h>

#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"
#include "cubesvd/rank/options.hpp"
#include "rank/signals/signal.hpp"

namespace cubesvd {

// Each of these is defined in the file of its name.
// NOLINTBEGIN(readability-redundant-declaration): only a unity build has seen them already.
SignalRow post_counts_signal();
SignalRow recency_signal();
SignalRow similar_items_signal();
SignalRow similar_users_signal();
SignalRow habits_signal();
SignalRow related_tags_signal();
SignalRow given_tags_signal();
SignalRow softmax_cp_signal();
SignalRow hosvd_signal();
SignalRow counts_signal();
SignalRow neighbours_signal();
SignalRow mirror_signal();
// NOLINTEND(readability-redundant-declaration)

std::span<const SignalRow> signal_table() {
  static const std::vector<SignalRow> table{
      post_counts_signal(), recency_signal(),      similar_items_signal(), similar_users_signal(),
      habits_signal(),      related_tags_signal(), given_tags_signal(),    softmax_cp_signal(),
      hosvd_signal(),       counts_signal(),       neighbours_signal(),    mirror_signal(),
  };
  return table;
}

const SignalRow& signal_named(std::string_view name) {
  const auto found = std::ranges::find(signal_table(), name, &SignalRow::name);
  if (found == signal_table().end())
    throw InvalidArgument(fmt::format("this release has no signal {}", in_quotes(name)));
  return *found;
}

std::vector<std::string> signals_for(Task task) {
  std::vector<std::string> names;
  for (const SignalRow& signal : signal_table()) {
    if (signal.task.value_or(task) == task) names.emplace_back(signal.name);
  }
  return names;
}

std::vector<std::string> signal_names(bool predicts_column) {
  std::vector<std::string> names = signals_for(predicts_column ? Task::column : Task::post_tags);
  std::erase_if(names, [](const std::string& name) { return signal_named(name).is_required; });
  return names;
}

std::string for_mode(std::string_view feature, Mode mode) {
  return fmt::format("{}:{}", feature, mode);
}

std::vector<std::string> for_mode(std::initializer_list<std::string_view> features, Mode mode) {
  std::vector<std::string> names;
  names.reserve(features.size());
  for (const std::string_view feature : features) names.push_back(for_mode(feature, mode));
  return names;
}

}  // namespace cubesvd
