#pragma once

#include "serving/journal.hpp"

// Compares a trained model with a journal. The model's rows and their times say which writes it
// contains, so its export may be of any age.
namespace cubesvd {

/// The model's taggings that were deleted: a deletion matches them, they were made before it, and
/// they have not been added again. Without times, each counts as made before.
/// @param written when the model's file was written, in Unix seconds.
[[nodiscard]] std::vector<TaggingFilter> deleted_taggings(Journal& journal, const Model& model,
                                                          double written);

struct Reconciliation {
  /// What the journal changes in the model.
  History history;
  /// For `Journal::record_load`, once the model serves.
  LoadedModel model;
  std::vector<StatusChange> changes;
};

[[nodiscard]] Reconciliation reconcile(Journal& journal, const Model& model, double written,
                                       const ServingOptions& options);

}  // namespace cubesvd
