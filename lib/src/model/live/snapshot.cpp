#include "cubesvd/data/text.hpp"
#include "model/live/live_labels.hpp"

namespace cubesvd {

const RankingEngine* Snapshot::engine() const {
  if (changes_) return &changes_->engine;
  return base_->engine ? &*base_->engine : nullptr;
}

Count Snapshot::entries() const {
  if (!changes_) return base_->entries;
  const TableIndex& index = changes_->engine.index();
  return base_->entries + index.size() - index.rows().cells->size();
}

Shape Snapshot::shape() const { return changes_ ? changes_->sizes : shape_of(base_->modes); }

bool Snapshot::has_label(Mode mode, std::string_view text) const {
  return LiveLabels(*this, mode).find(text).has_value();
}

Index LiveLabels::size() const {
  return changes_ != nullptr ? changes_->engine.index().shape()[mode_] : base_.size();
}

const std::string& LiveLabels::label(Index i) const {
  const std::string* added =
      changes_ != nullptr ? changes_->added.at(mode_).by_index.find(i) : nullptr;
  return added != nullptr ? *added : base_.label(i);
}

std::optional<Index> LiveLabels::find_label(std::string_view id) const {
  const auto known = if_present(base_.find_label(id));
  if (known || changes_ == nullptr || !is_utf8(id)) return known;
  const Index* added = changes_->added.at(mode_).by_key.find(base_.spec().key(id));
  return added != nullptr ? if_present(*added) : std::nullopt;
}

std::optional<Index> LiveLabels::find(std::string_view text) const {
  const auto by_id = find_label(text);
  if (kind_ == LabelKind::id || (by_id && kind_ == LabelKind::either)) return by_id;
  if (const auto named = if_present(base_.find_name(text))) return named;
  // A label without a display name goes by its id.
  return by_id && shown(*by_id) == label(*by_id) ? by_id : std::nullopt;
}

std::vector<Index> LiveLabels::find_all(std::string_view text) const {
  if (const auto index = find(text)) return {*index};
  if (kind_ == LabelKind::id) return {};
  std::vector<Index> namesakes = base_.sharing_name(text);
  std::erase_if(namesakes, [&](Index i) { return is_gone(i); });
  return namesakes;
}

std::string LiveLabels::describe_unknown(std::string_view text, bool suggests) const {
  return base_.describe_unknown(text, suggests, [&](Index i) { return !is_gone(i); });
}

std::optional<std::string> LiveLabels::describe_doubt(std::string_view text) const {
  const bool are_both_here = kind_ == LabelKind::either && if_present(base_.find_label(text)) &&
                             if_present(base_.find_name(text, false));
  return are_both_here ? base_.describe_doubt(text) : std::nullopt;
}

std::vector<bool> LiveLabels::starting_with(std::string_view prefix) const {
  std::vector<bool> matches = base_.starting_with(prefix);
  const std::string start = folded_prefix(prefix);
  for (Index i = base_.size(); i < size(); ++i)
    matches.push_back(fold_case(label(i)).starts_with(start));
  return matches;
}

}  // namespace cubesvd
