#include "cubesvd/base/error.hpp"
#include "cubesvd/linalg/vector.hpp"
#include "decomp/forms/factors.hpp"
#include "rank/learning/factors.hpp"
#include "rank/methods.hpp"
#include "rank/signals/signal.hpp"

// The value that the HO-SVD of the rows has in the answer's cell, and that value over the length of
// the cell's fiber. An open mode is summed over.
namespace cubesvd {
namespace {

class HosvdValues {
 public:
  explicit HosvdValues(const Decomposition& hosvd) : hosvd_(&hosvd), shape_(hosvd.shape()) {
    for (const Matrix& factor : hosvd.factors()) factor_sums_.push_back(column_sums(factor));
  }

  void operator()(const QueryContext& context, const Pool& pool, FeatureColumns columns) const {
    std::vector<std::span<const double>> rows(factor_sums_.begin(), factor_sums_.end());
    for (const Mode mode : context.other_modes) {
      if (const auto label = trained_label(context.query, mode, shape_))
        rows[mode] = hosvd_->factor(mode).row(*label);
    }
    const std::vector<double> direction = hosvd_->direction(context.query.mode, rows);
    const double fiber_length = norm(direction) + 1e-9;

    const auto [value, value_of_fiber] = columns.first<2>();
    const Matrix& answers = hosvd_->factor(context.query.mode);
    for (Count slot = 0; slot < pool.size(); ++slot) {
      if (pool.label(slot) >= answers.rows()) continue;
      const double in_cell = dot(answers.row(pool.label(slot)), direction);
      value.set(slot, in_cell);
      value_of_fiber.set(slot, in_cell / fiber_length);
    }
  }

 private:
  const Decomposition* hosvd_;
  Shape shape_;
  /// For each mode, the sum of its factor's rows.
  std::vector<std::vector<double>> factor_sums_;
};

Signal make_hosvd_signal(const RankingSetup& setup) {
  return {{{{"hosvd_value", "hosvd_value_of_fiber"}, HosvdValues(decomposition_of(setup))}}};
}

void learn_hosvd(const LearningSetup& setup, Learned& learned) {
  if (!learned.decomposition)
    learned.decomposition =
        default_hosvd(*setup.index.rows().cells, setup.ranks, setup.seed, setup.context);
}

}  // namespace

SignalRow hosvd_signal() { return {"hosvd", make_hosvd_signal, Task::column, learn_hosvd}; }

}  // namespace cubesvd
