#include "rank/methods.hpp"

// The baseline `repeat`: what the data holds already, such as a customer's own top products.
namespace cubesvd {
namespace {

class RepeatScorer final : public Scorer {
 public:
  void score(const QueryContext& context, TopAnswers& top) const override {
    if (!context.cell) return;
    Shape cell = *context.cell;
    for (const Index answer : context.known) {
      cell[context.query.mode] = answer;
      top.offer(answer, context.index.value(cell));
    }
  }
};

}  // namespace

ScorerPointer repeat_scorer(const RankingSetup& /*setup*/) {
  return std::make_unique<RepeatScorer>();
}

}  // namespace cubesvd
