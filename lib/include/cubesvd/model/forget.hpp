#pragma once

#include "cubesvd/model/snapshot.hpp"

// Takes labels and their rows out of a model. A label that is left without a row goes too, with its
// name and its factor rows. Nothing is trained again, so the trees and the other labels' factor
// rows keep what they learned from those rows.
namespace cubesvd {

struct ForgetOptions {
  /// A label is a display name only if this says so. If it leaves that open, one that is a name and
  /// no id is refused.
  LabelKind kind = LabelKind::either;
  /// For a decomposition that does not know its Owners: take out users though labels that only they
  /// had may stay.
  bool keeps_orphans = false;
};

/// The model without these labels of `mode`. A notice tells what went, and names unknown labels.
/// @throws UnknownLabel if it has none of them.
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

/// Takes out the taggings that match any filter, and returns their number. It builds no index. If
/// it throws, `model` is not to be used.
/// @throws InvalidArgument unless it was trained on taggings.
/// @throws DataError if nothing would be left.
Count forget(Model& model, std::span<const TaggingFilter> filters, const Context& context = {});

}  // namespace cubesvd
