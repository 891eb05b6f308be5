#include "cubesvd/base/checked.hpp"
#include "recommend/methods.hpp"

namespace cubesvd {
namespace {

constexpr int kSteps = 10;
constexpr double kDamping = 0.7;

// Nodes are the users, then the items, then the tags. Each tagging adds 1 to its three edges,
// which makes the adjacency matrix NᵀN less its diagonal, where N marks each tagging's nodes.
CsrMatrix co_occurrences(const SparseTensor& x) {
  const Shape& shape = x.shape();
  const auto nodes = narrow<Index>(Count{shape[kUser]} + shape[kItem] + shape[kTag]);
  Buffer<Count> offsets{0};
  Buffer<Index> indices;
  for (Count i = 0; i < x.size(); ++i) {
    indices.insert(indices.end(), {x.coordinates(kUser)[i], shape[kUser] + x.coordinates(kItem)[i],
                                   shape[kUser] + shape[kItem] + x.coordinates(kTag)[i]});
    offsets.push_back(indices.size());
  }
  const CsrMatrix marks(nodes, std::move(offsets), std::move(indices),
                        Buffer<double>(3 * x.size(), 1.0));
  return multiply(transpose(marks), marks);
}

// Hotho, Jäschke, Schmitz and Stumme (2006).
class FolkRank final : public Scorer {
 public:
  explicit FolkRank(const Taggings& taggings)
      : shape_(taggings.shape()),
        graph_(co_occurrences(taggings.tensor())),
        own_(graph_.rows(), 0.0) {
    for (Index node = 0; node < graph_.rows(); ++node) {
      for (Count k = 0; const Index other : graph_.indices(node)) {
        if (other == node) own_[node] = graph_.values(node)[k];
        ++k;
      }
    }
    baseline_ = spread(std::vector(graph_.rows(), 1.0));
  }

  void score(const Query& query, TopTags& top) const override {
    if (!query.user && !query.item) return;
    std::vector preference(graph_.rows(), 1.0);
    if (query.user) preference[*query.user] += shape_[kUser];
    if (query.item) preference[shape_[kUser] + *query.item] += shape_[kItem];
    const std::vector<double> weights = spread(std::move(preference));
    const Index first = shape_[kUser] + shape_[kItem];
    for (Index tag = 0; tag < shape_[kTag]; ++tag)
      top.offer(tag, weights[first + tag] - baseline_[first + tag]);
  }

 private:
  [[nodiscard]] std::vector<double> spread(std::vector<double> preference) const {
    double sum = 0;
    for (const double weight : preference) sum += weight;
    for (double& weight : preference) weight /= sum;
    std::vector<double> weights = preference;
    std::vector<double> per_edge(weights.size());
    for (int step = 0; step < kSteps; ++step) {
      // A node's degree is twice its taggings.
      for (Count node = 0; node < weights.size(); ++node)
        per_edge[node] = own_[node] == 0 ? 0 : weights[node] / (2 * own_[node]);
      for (Count node = 0; node < weights.size(); ++node) {
        const auto edges = graph_.values(node);
        double inflow = -own_[node] * per_edge[node];
        for (Count k = 0; const Index other : graph_.indices(node))
          inflow += edges[k++] * per_edge[other];
        weights[node] = kDamping * inflow + (1 - kDamping) * preference[node];
      }
    }
    return weights;
  }

  Shape shape_;
  CsrMatrix graph_;
  /// The diagonal of `graph_`: each node's taggings.
  std::vector<double> own_;
  std::vector<double> baseline_;
};

}  // namespace

ScorerPointer folkrank_scorer(const RecommenderState& state) {
  return std::make_unique<FolkRank>(*state.taggings);
}

}  // namespace cubesvd
