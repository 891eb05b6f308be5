#pragma once

#include "cubesvd/model/snapshot.hpp"

// Takes labels and their rows out of a model. A label that is left without a row goes too, with its
// name and its factor rows. Nothing is trained again, so the trees and the other labels' factor
// rows keep what they learned from those rows.
namespace cubesvd {

struct ForgetOptions {
  /// Labels are read as display names only with `LabelKind::name`. With `either`, a text that is a
  /// display name but not an id is refused.
  LabelKind kind = LabelKind::either;
  /// For a decomposition without Owners: removes users even though labels that only those users had
  /// may stay in the model.
  bool keeps_orphans = false;
};

/// Returns the model without these labels of `mode`. Notices say what was removed and which labels
/// are unknown.
/// @throws UnknownLabel if the model has none of the labels.
/// @throws InvalidArgument for what `options` do not allow.
/// @throws DataError if nothing would be left.
[[nodiscard]] Result<Model> forget(const Model& model, const ModeRef& mode,
                                   const std::vector<std::string>& labels,
                                   const Context& context = {}, const ForgetOptions& options = {});

/// All taggings of a user, or only those of one item, of one tag, or of both. Each is an id.
struct TaggingFilter {
  std::string user;
  /// Empty for any.
  std::string item;
  std::string tag;
};

/// Removes the taggings that match any filter, and returns their number. No index is built. After
/// an exception, `model` must not be used.
/// @throws InvalidArgument unless the model was trained on taggings.
/// @throws DataError if nothing would be left.
Count forget(Model& model, std::span<const TaggingFilter> filters, const Context& context = {});

}  // namespace cubesvd
