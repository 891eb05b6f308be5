#include "rank/ranker.hpp"

#include <fmt/format.h>

#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"
#include "rank/methods.hpp"
#include "rank/parts.hpp"

namespace cubesvd {
namespace {

std::unique_ptr<const Prior> make_prior(const std::string& name, const RankingSetup& setup) {
  const Task task = task_of(setup.index.roles(), setup.mode);
  if (name != prior_for(task))
    throw InvalidArgument(fmt::format("this release has no prior {} for a mode", in_quotes(name)));
  return task == Task::post_tags ? post_prior() : column_prior(setup);
}

Signal make_signal(const std::string& name, const RankingSetup& setup) {
  const SignalRow& row = signal_named(name);
  const Task task = task_of(setup.index.roles(), setup.mode);
  if (row.task.value_or(task) != task)
    throw InvalidArgument(fmt::format("the signal {} cannot rank this mode", name));
  return row.make(setup);
}

}  // namespace

Ranker::Ranker(const RankerLayout& layout, const RankingSetup& setup)
    : features_(layout.features), prior_(make_prior(layout.prior, setup)) {
  for (const std::string& name : layout.signals) signals_.push_back(make_signal(name, setup));
  if (!layout.trees.empty())
    forest_ = Forest(matrix_part(setup.learned.parts, layout.trees), features_.size());

  all_features_ = plan_for(features_);
  prior_position_ = position_of(kPriorFeature);
  prior_rank_position_ = position_of(kPriorRankFeature);
  if (!prior_position_) throw InvalidArgument("a ranker's features must include its prior");
  for (Count k = 0; k < features_.size(); ++k) {
    const bool is_known = all_features_.columns[k] || k == prior_position_ ||
                          k == prior_rank_position_ || features_[k] == kUnusedFeature;
    if (!is_known)
      throw InvalidArgument(fmt::format("this release has no feature {}", in_quotes(features_[k])));
  }

  // An input of the prior that `without` left out of the ranker is not computed, and stays 0.
  std::vector<std::string> inputs = prior_->inputs();
  for (std::string& input : inputs) {
    prior_input_positions_.push_back(position_of(input));
    if (!prior_input_positions_.back()) input = kUnusedFeature;
  }
  prior_inputs_ = plan_for(inputs);
}

RankerLayout Ranker::new_layout(const RankingSetup& setup, std::span<const std::string> without) {
  const Task task = task_of(setup.index.roles(), setup.mode);
  RankerLayout layout{"auto", prior_for(task), signals_for(task)};
  layout.features = make_prior(layout.prior, setup)->outputs();
  for (const std::string& name : layout.signals) {
    if (std::ranges::count(without, name) > 0) continue;
    for (const FeatureSet& set : make_signal(name, setup).features)
      std::ranges::copy(set.names, std::back_inserter(layout.features));
  }
  return layout;
}

Ranker::Plan Ranker::plan_for(std::span<const std::string> names) const {
  Plan plan{.columns = std::vector<std::optional<Count>>(names.size())};
  for (const Signal& signal : signals_) {
    for (const FeatureSet& set : signal.features) {
      bool is_needed = false;
      for (Count k = 0; k < names.size(); ++k) {
        const auto found = std::ranges::find(set.names, names[k]);
        if (found == set.names.end()) continue;
        plan.columns[k] = plan.column_count + (found - set.names.begin());
        is_needed = true;
      }
      if (!is_needed) continue;
      plan.sets.push_back(&set);
      plan.column_count += set.names.size();
    }
  }
  return plan;
}

std::vector<float> Ranker::Plan::compute(const QueryContext& context, const Pool& pool) const {
  const Count slots = pool.size();
  std::vector<float> by_column(column_count * slots, 0.0F);
  std::span<float> unfilled = by_column;
  for (const FeatureSet* set : sets) {
    set->fill(context, pool, {unfilled, slots});
    unfilled = unfilled.subspan(set->names.size() * slots);
  }
  const Count width = columns.size();
  std::vector<float> by_slot(slots * width, 0.0F);
  for (Count k = 0; k < width; ++k) {
    const std::optional<Count> column = columns[k];
    if (!column) continue;
    for (Count slot = 0; slot < slots; ++slot)
      by_slot[slot * width + k] = by_column[*column * slots + slot];
  }
  return by_slot;
}

std::optional<Count> Ranker::position_of(const std::string& feature) const {
  const auto found = std::ranges::find(features_, feature);
  if (found == features_.end()) return std::nullopt;
  return found - features_.begin();
}

float Ranker::update_prior(std::span<float> features) const {
  std::vector<float> inputs;
  inputs.reserve(prior_input_positions_.size());
  for (const std::optional<Count> position : prior_input_positions_)
    inputs.push_back(position ? features[*position] : 0);
  const float chance = prior_->chance(inputs);
  features[prior_position_.value_or(0)] = chance;
  return chance;
}

Shortlist Ranker::shortlist(const QueryContext& context, Count wanted) const {
  Pool proposed;
  for (const Signal& signal : signals_) {
    if (signal.propose) signal.propose(context, proposed);
  }
  const auto chances_of = [&](const Pool& pool) {
    const std::vector<float> inputs = prior_inputs_.compute(context, pool);
    const Count width = prior_inputs_.columns.size();
    std::vector<float> chances(pool.size());
    for (Count slot = 0; slot < pool.size(); ++slot)
      chances[slot] = prior_->chance(std::span(inputs).subspan(slot * width, width));
    return chances;
  };
  return prior_->shortlist(context, proposed, wanted, chances_of);
}

FeatureRows Ranker::describe(const QueryContext& context, const Shortlist& listed) const {
  Pool pool;
  for (const Candidate& candidate : listed) pool.add(candidate.label);
  std::vector<float> values = all_features_.compute(context, pool);
  FeatureRows rows;
  rows.values.reserve(values.size());
  for (Count slot = 0; slot < listed.size(); ++slot) {
    const auto features = std::span(values).subspan(slot * features_.size(), features_.size());
    if (prior_rank_position_) features[*prior_rank_position_] = listed[slot].prior_rank;
    const float prior = update_prior(features);
    rows.add(features, prior);
  }
  return rows;
}

void Ranker::score(const QueryContext& context, TopAnswers& top) const {
  const Prior::Route route = prior_->route(context, !forest_.empty());
  // The answers that no scorer offers are listed by popularity.
  if (route == Prior::Route::popularity) return;
  if (route == Prior::Route::counting) return counting_scorer().score(context, top);

  const Shortlist listed = shortlist(context, std::max(kLeastShortlist, top.count()));
  const std::vector<double> chances = forest_.chances(describe(context, listed));
  for (Count i = 0; i < listed.size(); ++i) top.offer(listed[i].label, chances[i]);
  prior_->offer_others(context, listed, chances.empty() ? 1 : std::ranges::min(chances), top);
}

std::vector<Reason> Ranker::explain(const QueryContext& context, Index answer) const {
  if (prior_->route(context, !forest_.empty()) == Prior::Route::counting)
    return counting_scorer().explain(context, answer);

  Query for_answer = context.query;
  for_answer.allowed.assign(context.index.shape()[for_answer.mode], false);
  for_answer.allowed[answer] = true;
  const QueryContext own(context.index, context.derived, for_answer);
  const FeatureRows described = describe(own, shortlist(own, 1));
  if (described.size() == 0) return {};
  const std::span<const float> features = described.row(0);
  const FeatureLookup value_of = [&](const std::string& name) {
    const auto position = position_of(name);
    return position ? features[*position] : 0.0F;
  };

  // Row 0 is the answer as it is. Each further row lacks the features of one reason.
  FeatureRows variants = described;
  std::vector<Reason> reasons;
  for (const Signal& signal : signals_) {
    if (!signal.explain) continue;
    for (const Explanation& explanation : signal.explain(own, answer, value_of)) {
      std::vector<float> without(features.begin(), features.end());
      for (const std::string& name : explanation.features) {
        if (const auto position = position_of(name)) without[*position] = 0;
      }
      const float prior = update_prior(without);
      variants.add(without, prior);
      reasons.push_back(explanation.reason);
    }
  }
  const std::vector<double> log_odds = forest_.log_odds(variants);
  for (Count i = 0; i < reasons.size(); ++i) reasons[i].weight = log_odds[0] - log_odds[i + 1];
  return main_reasons(std::move(reasons));
}

void learn_signals(std::span<const std::string> signals, const LearningSetup& setup,
                   Learned& learned) {
  for (const std::string& name : signals) {
    if (const auto learn = signal_named(name).learn) learn(setup, learned);
  }
}

}  // namespace cubesvd
