#include "recommend/blend/synonyms.hpp"

#include <cmath>

#include "analysis/best_of.hpp"
#include "base/simd.hpp"
#include "cubesvd/linalg/vector.hpp"
#include "decomp/methods/hosvd_start.hpp"
#include "recommend/parts.hpp"
#include "tensor/shape.hpp"

namespace cubesvd {
namespace {

void to_unit_length(std::span<double> row) {
  // What is shorter is the solver's error, in a label that shares nothing with the leading vectors.
  constexpr double kLeastLength = 1e-6;
  const double length = norm(row);
  scale(row, length > kLeastLength ? 1 / length : 0);
}

}  // namespace

CsrMatrix label_profiles(const RowIndex& rows, Mode mode, std::optional<Mode> users) {
  // Keeps a pair that is only as common as chance, which in tiny data all may be.
  constexpr double kLeastInformation = 1e-3;
  std::vector<Mode> contexts = other_modes(rows.order(), mode);
  if (users && contexts.size() > 1) std::erase(contexts, *users);
  Buffer<Count> offsets{0};
  Buffer<Index> indices;
  Buffer<double> values;
  Count columns = 0;
  for (Index label = 0; label < rows.shape()[mode]; ++label) {
    columns = 0;
    for (const Mode other : contexts) {
      const SparseRow pairs(rows.pairs(mode, other), label);
      for (Count k = 0; k < pairs.size(); ++k) {
        const double information =
            kLeastInformation + std::log(pairs.values[k] / rows.totals(mode)[label] *
                                         (rows.total() / rows.totals(other)[pairs.indices[k]]));
        if (!(information > 0)) continue;
        indices.push_back(narrow<Index>(columns + pairs.indices[k]));
        values.push_back(information * std::sqrt(pairs.values[k]));
      }
      columns += rows.shape()[other];
    }
    to_unit_length(std::span(values).subspan(offsets.back()));
    offsets.push_back(values.size());
  }
  return {columns, std::move(offsets), std::move(indices), std::move(values)};
}

DenseTensor label_vectors(const CsrMatrix& profiles, std::uint64_t seed, const Context& context) {
  constexpr Index kVectorRank = 64;
  const Shape shape{narrow<Index>(profiles.rows()), narrow<Index>(profiles.columns())};
  Entries entries(2);
  for (Index label = 0; label < shape[0]; ++label) {
    const SparseRow row(profiles, label);
    // A label with many contexts has more say in which directions are kept.
    const double weight = std::sqrt(static_cast<double>(row.size()));
    for (Count k = 0; k < row.size(); ++k)
      entries.add(std::array{label, row.indices[k]}, weight * row.values[k]);
  }
  const SparseTensor matrix(shape, std::move(entries), context);
  const HosvdOptions options{.ranks = {std::min({kVectorRank, shape[0], shape[1]})}, .seed = seed};
  Matrix vectors =
      multiply(profiles, hosvd_start(*make_operator(matrix), options, context).value[1]);
  for (Count i = 0; i < vectors.rows(); ++i) to_unit_length(vectors.row(i));
  return to_part(vectors);
}

Synonyms::Synonyms(CsrMatrix profiles, const DenseTensor& vectors, const Usage& usage)
    : profiles_(std::move(profiles)),
      by_context_(transpose(profiles_)),
      vectors_(vectors),
      usage_(usage) {
  if (vectors.shape()[0] != profiles_.rows())
    throw InvalidArgument("each label needs a vector for similarity");
}

Ranking Synonyms::nearest(Index label, Count count) const {
  std::vector cosines(profiles_.rows(), 0.0);
  const SparseRow own(profiles_, label);
  for (Count k = 0; k < own.size(); ++k) {
    const SparseRow others(by_context_, own.indices[k]);
    for (Count i = 0; i < others.size(); ++i)
      cosines[others.indices[i]] += own.values[k] * others.values[i];
  }
  BestOf best(count);
  with_widest_simd([&] {
    for (Index other = 0; other < cosines.size(); ++other) {
      const double half = usage_.confidence(other) / 2;
      // Most labels are too rare to get in whatever their vector is.
      if (other == label || half * (cosines[other] + 1) < best.bar()) continue;
      const double score =
          half * (cosines[other] + short_dot(row_of(vectors_, label), row_of(vectors_, other)));
      if (score > 1e-9) best.offer({other, score});
    }
  });
  return std::move(best).ranking();
}

}  // namespace cubesvd
