#include "rank/learning/softmax_cp.hpp"

#include "rank/signals/signal.hpp"

// The answer's chance under a CP model that was trained to rank.
namespace cubesvd {
namespace {

std::vector<Explanation> explain_tensor_models(const QueryContext& /*context*/, Index /*answer*/,
                                               const FeatureLookup& /*value_of*/) {
  return {{{"it fits the patterns that the tensor models found"},
           {"cp_chance", "cp_chance_of_best", "hosvd_value", "hosvd_value_of_fiber"}}};
}

Signal make_softmax_cp(const RankingSetup& setup) {
  const auto fill = [cp = SoftmaxCp(setup)](const QueryContext& context, const Pool& pool,
                                            FeatureColumns columns) {
    const auto [chance, chance_of_best] = columns.first<2>();
    const auto& chances = context.once<CpChances>(cp, context);
    for (Count slot = 0; slot < pool.size(); ++slot) {
      chance.set(slot, chances.of_label[pool.label(slot)]);
      chance_of_best.set(slot, chances.of_label[pool.label(slot)] / chances.greatest);
    }
  };
  return {.features = {{{"cp_chance", "cp_chance_of_best"}, fill}},
          .explain = explain_tensor_models};
}

}  // namespace

SignalRow softmax_cp_signal() {
  return {.name = "softmax-cp",
          .make = make_softmax_cp,
          .task = Task::column,
          .learn = learn_softmax_cp,
          .is_required = true};
}

}  // namespace cubesvd
