#include "tasks/held_out.hpp"

#include <algorithm>

#include "cubesvd/base/error.hpp"
#include "cubesvd/data/weighting.hpp"
#include "cubesvd/io/read.hpp"
#include "cubesvd/model/live_model.hpp"

namespace cubesvd {

SplitPlan::SplitPlan(std::vector<SplitKind> asked, std::optional<std::string> cut_time,
                     bool has_test)
    : kinds(std::move(asked)), cut(std::move(cut_time)) {
  if (cut && kinds.empty()) kinds = {SplitKind::temporal};
  if (has_test != kinds.empty())
    throw InvalidArgument("give either `test=FILE` or `split=random|temporal|last`");
  if (cut && std::ranges::count(kinds, SplitKind::temporal) == 0)
    throw InvalidArgument("`cut` goes with `split=temporal`");
}

std::string split_name(std::optional<SplitKind> kind) {
  return kind ? name_of(*kind, kSplitNames) : "test file";
}

Report for_each_split(const Dataset& data, const SplitPlan& plan, SplitOptions options,
                      const Context& context, const TakeSplit& take) {
  Report report;
  for (const SplitKind kind : plan.kinds) {
    options.kind = kind;
    options.cut.reset();
    if (plan.cut && kind == SplitKind::temporal) options.cut = read_time(data.schema(), *plan.cut);
    if (data.times().empty() && options.kind == SplitKind::last_post)
      report.notices.emplace_back("there are no times, so each user's last post is one at random");
    if (data.times().empty() && options.kind == SplitKind::last)
      report.notices.emplace_back(
          "there are no times, so each user's last row is one at random; see `time`");
    take(split(data, options, context), kind);
  }
  return report;
}

InputOptions before_splitting(InputOptions reading) {
  reading.weight.reset();
  reading.standardize.reset();
  // A tagging is there or is not, so its repeats must not land on both sides of a split.
  reading.keeps_events = !reading.columns.are_taggings;
  return reading;
}

Result<Split> with_scaled_training(Split split_data, const InputOptions& reading,
                                   const Context& context) {
  Report report;
  if (reading.weight)
    split_data.train = report.take(weighted(std::move(split_data.train), *reading.weight, context));
  if (reading.standardize)
    split_data.train =
        report.take(standardized(std::move(split_data.train), *reading.standardize, context));
  return {std::move(split_data), std::move(report)};
}

Count row_count(const Dataset& data) {
  return data.events() ? data.events()->size() : data.values().size();
}

Result<Dataset> read_held_out(const Input& input, InputOptions reading, const Context& context) {
  reading.top.reset();
  reading.core.reset();
  reading.names.clear();
  return read_dataset(input, before_splitting(std::move(reading)), context);
}

}  // namespace cubesvd
