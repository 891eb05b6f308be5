#include "cubesvd/base/checked.hpp"
#include "rank/methods.hpp"

// FolkRank (Hotho, Jäschke, Schmitz and Stumme 2006): a tag's personalised PageRank in the graph of
// users, items and tags, less its PageRank without any preference. It does not follow writes.
namespace cubesvd {
namespace {

// The nodes are the users, then the items, then the tags. Each tagging adds 1 to its three edges.
// So if N marks each tagging's nodes, the adjacency matrix is NᵀN without its diagonal.
CsrMatrix tagging_graph(const SparseTensor& x) {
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

class FolkRank final : public Scorer {
 public:
  explicit FolkRank(const SparseTensor& taggings)
      : shape_(taggings.shape()), graph_(tagging_graph(taggings)) {
    diagonal_.reserve(graph_.rows());
    for (Index node = 0; node < graph_.rows(); ++node)
      diagonal_.push_back(SparseRow(graph_, node).at(node));
    without_preference_ = page_rank(std::vector(graph_.rows(), 1.0));
  }

  void score(const QueryContext& context, TopAnswers& top) const override {
    const auto user = trained_label(context.query, kUser, shape_);
    const auto item = trained_label(context.query, kItem, shape_);
    if (!user && !item) return;
    std::vector preference(graph_.rows(), 1.0);
    if (user) preference[*user] += shape_[kUser];
    if (item) preference[shape_[kUser] + *item] += shape_[kItem];
    const std::vector<double> weights = page_rank(std::move(preference));
    const Index first_tag = shape_[kUser] + shape_[kItem];
    for (Index tag = 0; tag < shape_[kTag]; ++tag)
      top.offer(tag, weights[first_tag + tag] - without_preference_[first_tag + tag]);
  }

 private:
  [[nodiscard]] std::vector<double> page_rank(std::vector<double> preference) const {
    constexpr int kSteps = 10;
    constexpr double kDamping = 0.7;
    double sum = 0;
    for (const double weight : preference) sum += weight;
    for (double& weight : preference) weight /= sum;
    std::vector<double> weights = preference;
    std::vector<double> per_edge(weights.size());
    for (int step = 0; step < kSteps; ++step) {
      // A node's degree is twice its number of taggings.
      for (Count node = 0; node < weights.size(); ++node)
        per_edge[node] = diagonal_[node] == 0 ? 0 : weights[node] / (2 * diagonal_[node]);
      for (Index node = 0; node < weights.size(); ++node) {
        const SparseRow edges(graph_, node);
        double inflow = -diagonal_[node] * per_edge[node];
        for (Count k = 0; k < edges.size(); ++k)
          inflow += edges.values[k] * per_edge[edges.indices[k]];
        weights[node] = kDamping * inflow + (1 - kDamping) * preference[node];
      }
    }
    return weights;
  }

  Shape shape_;
  CsrMatrix graph_;
  /// Of `graph_`: each node's number of taggings.
  std::vector<double> diagonal_;
  std::vector<double> without_preference_;
};

}  // namespace

ScorerPointer folkrank_scorer(const RankingSetup& setup) {
  return std::make_unique<FolkRank>(*setup.index.rows().cells);
}

}  // namespace cubesvd
