#pragma once

#include <functional>
#include <string>

#include "rank/scorer.hpp"
#include "rank/signals/pool.hpp"

// A signal is one source of evidence for which label is the answer. docs/architecture.md shows how
// to add one.
namespace cubesvd {

/// Features that are computed together. Saved trees refer to a feature by its name and rely on how
/// it is computed, so a changed feature needs a new name.
struct FeatureSet {
  std::vector<std::string> names;
  std::function<void(const QueryContext&, const Pool&, FeatureColumns)> fill;
};

/// A reason that may speak for an answer. Its weight is how far the answer's log-odds fall when
/// these features are 0.
struct Explanation {
  Reason reason;
  std::vector<std::string> features;
};

/// The value of an answer's feature by its name. It is 0 for one that the ranker does not use.
using FeatureLookup = std::function<float(const std::string&)>;

/// A signal that is ready for the questions about one mode.
struct Signal {
  std::vector<FeatureSet> features;
  /// Optional. It adds candidates to the pool.
  std::function<void(const QueryContext&, Pool&)> propose;
  /// Optional. It gives what may speak for one answer.
  std::function<std::vector<Explanation>(const QueryContext&, Index, const FeatureLookup&)> explain;
};

/// A row of the table of signals.
struct SignalRow {
  std::string_view name;
  Signal (*make)(const RankingSetup&);
  /// The only task that it serves. Nothing if it serves both.
  std::optional<Task> task;
  /// Adds what it needs to `Learned`, unless that is there already. It is optional.
  void (*learn)(const LearningSetup&, Learned&) = nullptr;
  /// Whether a prior cannot do without it.
  bool is_required = false;
};

[[nodiscard]] std::span<const SignalRow> signal_table();
/// The names of all signals that serve the task.
[[nodiscard]] std::vector<std::string> signals_for(Task task);
/// @throws InvalidArgument if there is none.
[[nodiscard]] const SignalRow& signal_named(std::string_view name);

/// The name of a feature that exists once for each given mode, such as "lift:0".
[[nodiscard]] std::string for_mode(std::string_view feature, Mode mode);
[[nodiscard]] std::vector<std::string> for_mode(std::initializer_list<std::string_view> features,
                                                Mode mode);

}  // namespace cubesvd
