#include "recommend/blend/synonyms.hpp"

#include <cmath>

#include "analysis/best_of.hpp"
#include "base/simd.hpp"
#include "cubesvd/linalg/vector.hpp"
#include "decomp/forms/factors.hpp"
#include "decomp/methods/hosvd_start.hpp"
#include "recommend/parts.hpp"
#include "tensor/shape.hpp"

namespace cubesvd {
namespace {

constexpr Index kVectorRank = 64;

void to_unit_length(std::span<double> row) {
  // What is shorter is the solver's error, in a label that shares nothing with the leading vectors.
  constexpr double kLeastLength = 1e-6;
  const double length = norm(row);
  scale(row, length > kLeastLength ? 1 / length : 0);
}

DenseTensor unit_rows(Matrix vectors) {
  for (Count i = 0; i < vectors.rows(); ++i) to_unit_length(vectors.row(i));
  return to_part(vectors);
}

// The profiles of one mode's labels, entry by entry and not yet at unit length.
class ProfileEntries {
 public:
  ProfileEntries(const RowIndex& rows, Mode mode, std::optional<Mode> users)
      : rows_(rows), mode_(mode), contexts_(other_modes(rows.order(), mode)) {
    if (users && contexts_.size() > 1) std::erase(contexts_, *users);
  }

  /// The column at which those of a mode start. Past the last mode, the number of all.
  [[nodiscard]] Count first_column(Mode other) const {
    Count columns = 0;
    for (const Mode context : contexts_) columns += context < other ? rows_.shape()[context] : 0;
    return columns;
  }
  /// Calls `visit(other mode, its label, value)` for each entry above 0.
  template <class Visit>
  void of_label(Index label, const Visit& visit) const {
    for (const Mode other : contexts_) {
      const auto [contexts, counts] = rows_.pairs(mode_, other)[label];
      for (Count k = 0; k < counts.size(); ++k) {
        if (const double value = entry(label, other, contexts[k], counts[k]); value > 0)
          visit(other, contexts[k], value);
      }
    }
  }
  [[nodiscard]] double length(Index label) const {
    double squares = 0;
    of_label(label, [&](Mode, Index, double value) { squares += value * value; });
    return std::sqrt(squares);
  }
  /// Adds each label's product with that of `label` at unit length, and its own squares there.
  void add_products(Index label, std::span<double> products, std::span<double> squares) const {
    const double own_length = length(label);
    of_label(label, [&](Mode other, Index context, double own) {
      const auto [labels, counts] =
          rows_.pairs(other, mode_)[context];  // NOLINT(readability-suspicious-call-argument)
      for (Count k = 0; k < counts.size(); ++k) {
        const double value = entry(labels[k], other, context, counts[k]);
        products[labels[k]] += own / own_length * value;
        squares[labels[k]] += value * value;
      }
    });
  }

 private:
  [[nodiscard]] double entry(Index label, Mode other, Index context, double together) const {
    // Keeps a pair that is only as common as chance, which in tiny data all may be.
    constexpr double kLeastInformation = 1e-3;
    const double information =
        kLeastInformation + std::log(together / rows_.totals(mode_)[label] *
                                     (rows_.total() / rows_.totals(other)[context]));
    return information > 0 ? information * std::sqrt(together) : 0;
  }

  const RowIndex& rows_;
  Mode mode_;
  std::vector<Mode> contexts_;
};

void add_stored_products(const SparseRow& own, const CsrMatrix& by_context,
                         std::span<double> products) {
  for (Count k = 0; k < own.size(); ++k) {
    const SparseRow others(by_context, own.indices[k]);
    for (Count i = 0; i < others.size(); ++i)
      products[others.indices[i]] += own.values[k] * others.values[i];
  }
}

}  // namespace

CsrMatrix label_profiles(const RowIndex& rows, Mode mode, std::optional<Mode> users) {
  const ProfileEntries entries(rows, mode, users);
  Buffer<Count> offsets{0};
  Buffer<Index> indices;
  Buffer<double> values;
  for (Index label = 0; label < rows.shape()[mode]; ++label) {
    entries.of_label(label, [&](Mode other, Index context, double value) {
      indices.push_back(narrow<Index>(entries.first_column(other) + context));
      values.push_back(value);
    });
    to_unit_length(std::span(values).subspan(offsets.back()));
    offsets.push_back(values.size());
  }
  return {entries.first_column(rows.order()), std::move(offsets), std::move(indices),
          std::move(values)};
}

DenseTensor label_vectors(const CsrMatrix& profiles, std::uint64_t seed, const Context& context) {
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
  return unit_rows(
      multiply(profiles, hosvd_start(*make_operator(matrix), options, context).value[1]));
}

DenseTensor updated_vectors(const CsrMatrix& profiles, const DenseTensor& old,
                            const Context& context) {
  constexpr int kSteps = 2;
  // Few old labels would be a poor start, and small data takes no time.
  if (old.shape()[1] < kVectorRank || old.shape()[0] > profiles.rows() ||
      Count{2} * old.shape()[0] < profiles.rows() || profiles.columns() < old.shape()[1])
    return label_vectors(profiles, kDefaultSeed, context);
  Matrix vectors(profiles.rows(), old.shape()[1]);
  std::ranges::copy(old.values(), vectors.values().begin());
  const CsrMatrix by_context = transpose(profiles);
  for (int step = 0; step < kSteps; ++step) {
    for (Count label = 0; label < vectors.rows(); ++label)
      scale(vectors.row(label), static_cast<double>(profiles.indices(label).size()));
    Matrix basis = multiply(by_context, vectors);
    // At equal lengths the columns are well conditioned, which spares a slow factorisation.
    std::vector<double> lengths = column_norms(basis);
    for (double& length : lengths) length = length > 0 ? 1 / length : 0;
    scale_columns(basis, lengths);
    orthonormalize_columns(basis);
    vectors = multiply(profiles, basis);
  }
  return unit_rows(std::move(vectors));
}

Synonyms::Synonyms(Mode mode, std::optional<Mode> users, CsrMatrix profiles,
                   const DenseTensor& vectors)
    : mode_(mode),
      users_(users),
      profiles_(std::move(profiles)),
      by_context_(transpose(profiles_)),
      vectors_(vectors) {
  if (vectors.shape()[0] != profiles_.rows())
    throw InvalidArgument("each label needs a vector for similarity");
}

Ranking Synonyms::nearest(const RowIndex& rows, Index label, Count count) const {
  std::vector products(rows.shape()[mode_], 0.0);
  // Of revised rows there are no stored profiles. Their squares on the shared contexts give a bound
  // on the cosine, so that few need their whole length.
  std::vector squares(rows.is_revised() ? products.size() : 0, 0.0);
  const ProfileEntries revised(rows, mode_, users_);
  if (rows.is_revised()) {
    revised.add_products(label, products, squares);
  } else {
    add_stored_products({profiles_, label}, by_context_, products);
  }
  const auto vector_cosine = [&](Index a, Index b) -> std::optional<double> {
    if (!has_row(vectors_, std::max(a, b))) return std::nullopt;
    return short_dot(row_of(vectors_, a), row_of(vectors_, b));
  };
  BestOf best(count);
  with_widest_simd([&] {
    for (Index other = 0; other < products.size(); ++other) {
      const double half = Usage::confidence_of(rows.witnesses(mode_, other)) / 2;
      const bool is_bound = !squares.empty() && squares[other] > 0;
      double cosine = is_bound ? products[other] / std::sqrt(squares[other]) : products[other];
      // Most labels are too rare to get in whatever their vector is.
      if (other == label || half * (cosine + 1) < best.threshold()) continue;
      // A new label has no vector, and its profile counts twice.
      const auto of_vectors = vector_cosine(label, other);
      if (is_bound && half * (cosine + of_vectors.value_or(cosine)) >= best.threshold())
        cosine = products[other] / revised.length(other);
      const double score = half * (cosine + of_vectors.value_or(cosine));
      if (score > 1e-9) best.offer({other, score});
    }
  });
  return std::move(best).ranking();
}

}  // namespace cubesvd
