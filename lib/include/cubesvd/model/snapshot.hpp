#pragma once

#include "cubesvd/model/model.hpp"

namespace cubesvd {

/// How a text names a label.
enum class LabelKind {
  /// An id if there is one like it, and else a display name.
  either,
  id,
  /// A label without a display name is shown by its id, and so goes by that.
  name,
};

/// For each mode.
using LabelKinds = std::array<LabelKind, kMaxOrder>;

/// A model as it was at one moment: a base, and the writes that a LiveModel has not yet merged into
/// it. It never changes, a copy is cheap, and any number of threads may ask it.
class Snapshot {
 public:
  /// It borrows `model`, so that a question takes either.
  Snapshot(const Model& model) : base_(std::shared_ptr<void>(), &model) {}  // NOLINT(*-explicit-*)
  struct Changes;
  explicit Snapshot(std::shared_ptr<const Model> model, std::shared_ptr<const Changes> changes = {})
      : base_(std::move(model)), changes_(std::move(changes)) {}

  [[nodiscard]] const Model& base() const { return *base_; }
  /// With the writes. It is null for a model that was only decomposed.
  [[nodiscard]] const RankingEngine* engine() const;
  [[nodiscard]] Count entries() const;
  /// How many labels each mode has.
  [[nodiscard]] Shape shape() const;
  [[nodiscard]] bool has_label(Mode mode, std::string_view text) const;

  /// The same, but a question's texts name labels in these ways.
  [[nodiscard]] Snapshot reading(const LabelKinds& kinds) const {
    Snapshot other = *this;
    other.kinds_ = kinds;
    return other;
  }

  /// The same for people who may not see the data. A question that would list users, or that asks
  /// for known answers or for reasons, throws Forbidden. No answer depends on the user that it is
  /// for, and none leaves out what the data holds, since the gap would show it.
  [[nodiscard]] Snapshot for_public() const {
    Snapshot other = *this;
    other.is_public_ = true;
    return other;
  }
  [[nodiscard]] bool is_public() const { return is_public_; }

 private:
  friend class LiveLabels;
  friend class Reviser;

  std::shared_ptr<const Model> base_;
  std::shared_ptr<const Changes> changes_;
  LabelKinds kinds_{};
  bool is_public_ = false;
};

}  // namespace cubesvd
