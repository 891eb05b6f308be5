#pragma once

#include "recommend/blend/row_index.hpp"
#include "recommend/blend/softmax_cp.hpp"

namespace cubesvd {

[[nodiscard]] std::string vectors_name(Mode mode);

/// What was learned for ranking one mode. It borrows the state.
struct EvidenceSources {
  /// @throws InvalidArgument if the state has no such parts, or no decomposition of its shape.
  EvidenceSources(const PredictorState& whole, Mode answer);

  const PredictorState& state;
  SoftmaxCp cp;
  /// For each mode: the vectors for similarity, and the sum of its HO-SVD factor's rows.
  std::vector<const DenseTensor*> vectors;
  std::vector<std::vector<double>> factor_sums;
};

/// For each answer, the sum of its shares of the given labels' rows.
[[nodiscard]] std::vector<double> mixed_shares(const RowIndex& rows, const Prediction& question);
/// The cell of a question, with 0 for its answer. Nothing if a mode is left open.
[[nodiscard]] std::optional<Shape> cell_of(const Prediction& question);

/// What speaks for each answer to one question. Saved trees rely on how the features are computed,
/// so changing one is a change of the model format.
class Evidence {
 public:
  /// It borrows all three. A label of `rows` that the sources lack goes by its counts alone.
  Evidence(const EvidenceSources& sources, const RowIndex& rows, const Prediction& question);

  [[nodiscard]] static Count width(Mode order);
  /// A rough chance of an answer with these features, which it also puts among them.
  static float prior_of(std::span<float> features);

  /// For each answer.
  [[nodiscard]] const std::vector<double>& priors() const { return priors_; }
  [[nodiscard]] const std::vector<double>& cp_chances() const { return cp_; }
  [[nodiscard]] double hosvd_value(Index answer) const;

  /// The allowed answers that some source favours, less those that the data holds.
  [[nodiscard]] std::vector<Index> candidates() const;

  struct Description {
    std::vector<float> features;
    /// What may speak for it, and the features that carry each.
    std::vector<Reason> reasons;
    std::vector<std::vector<Count>> carriers;
  };
  [[nodiscard]] Description describe(Index y, bool with_reasons = false) const;

 private:
  /// The answers that go with one given label.
  struct Company {
    SparseRow counts;
    std::vector<Index> leading;
    std::vector<double> centre;
  };

  /// Sets the features of the row in which a label and the answer have changed places, if they can.
  bool add_mirror(Mode mode, Index label, Index y, std::span<float> features) const;

  const EvidenceSources& sources_;
  const RowIndex& rows_;
  const Prediction& question_;
  std::optional<Shape> cell_;
  std::span<const Index> known_;
  std::vector<Company> companies_;
  std::vector<double> cp_;
  std::vector<double> priors_;
  std::vector<double> direction_;
  double best_cp_ = 0;
};

}  // namespace cubesvd
