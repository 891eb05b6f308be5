#include "rank/synonyms.hpp"

#include <cmath>

#include "base/simd.hpp"
#include "cubesvd/analysis/usage.hpp"
#include "cubesvd/linalg/vector.hpp"
#include "decomp/forms/factors.hpp"
#include "decomp/methods/hosvd_start.hpp"
#include "rank/parts.hpp"
#include "tensor/shape.hpp"

namespace cubesvd {
namespace {

constexpr Index kVectorRank = 64;

std::string vectors_part(Mode mode) { return "similarity" + std::to_string(mode); }

void to_unit_length(std::span<double> row) {
  // A shorter row is only the solver's error, in a label that the leading vectors say nothing of.
  constexpr double kLeastLength = 1e-6;
  const double length = norm(row);
  scale(row, length > kLeastLength ? 1 / length : 0);
}

// Computes the entries of one mode's profiles from the counts, before they are scaled to length 1.
class PpmiEntries {
 public:
  PpmiEntries(const TableIndex& index, Mode mode)
      : index_(index), mode_(mode), context_modes_(other_modes(index.order(), mode)) {
    // Whoever uses one spelling uses no other, so users are contexts only if nothing else is.
    const std::optional<Mode> users = index.roles().users;
    if (users && context_modes_.size() > 1) std::erase(context_modes_, *users);
  }

  /// The contexts of all modes are numbered in a row. This is the number of the first of a mode, or
  /// past the last mode the number of all.
  [[nodiscard]] Count first_column(Mode context_mode) const {
    Count columns = 0;
    for (const Mode mode : context_modes_) {
      if (mode < context_mode) columns += index_.shape()[mode];
    }
    return columns;
  }
  /// Calls `visit(context's mode, context, value)` for each of the label's entries above 0.
  template <class Visit>
  void visit_entries(Index label, const Visit& visit) const {
    for (const Mode context_mode : context_modes_) {
      const auto [contexts, counts] = index_.pairs(mode_, context_mode)[label];
      for (Count k = 0; k < counts.size(); ++k) {
        if (const double value = entry(label, context_mode, contexts[k], counts[k]); value > 0)
          visit(context_mode, contexts[k], value);
      }
    }
  }
  [[nodiscard]] double length(Index label) const {
    double squares = 0;
    visit_entries(label, [&](Mode, Index, double value) { squares += value * value; });
    return std::sqrt(squares);
  }
  /// Adds to each label's product its dot product with the profile of `label`, and to its squares
  /// those of its entries in the contexts that the two share.
  void add_products(Index label, std::span<double> products, std::span<double> squares) const {
    const double own_length = length(label);
    visit_entries(label, [&](Mode context_mode, Index context, double own_value) {
      const auto [labels, counts] = index_.pairs(context_mode, mode_)[context];
      for (Count k = 0; k < counts.size(); ++k) {
        const double value = entry(labels[k], context_mode, context, counts[k]);
        products[labels[k]] += own_value / own_length * value;
        squares[labels[k]] += value * value;
      }
    });
  }

 private:
  [[nodiscard]] double entry(Index label, Mode context_mode, Index context, double together) const {
    // This keeps a pair that is just as common as chance, as all pairs of a tiny table may be.
    constexpr double kLeastInformation = 1e-3;
    const double times_chance = together / index_.totals(mode_)[label] *
                                (index_.total() / index_.totals(context_mode)[context]);
    const double information = kLeastInformation + std::log(times_chance);
    return information > 0 ? information * std::sqrt(together) : 0;
  }

  const TableIndex& index_;
  Mode mode_;
  std::vector<Mode> context_modes_;
};

CsrMatrix label_profiles(const TableIndex& index, Mode mode) {
  const PpmiEntries entries(index, mode);
  Buffer<Count> offsets{0};
  Buffer<Index> indices;
  Buffer<double> values;
  for (Index label = 0; label < index.shape()[mode]; ++label) {
    entries.visit_entries(label, [&](Mode context_mode, Index context, double value) {
      indices.push_back(narrow<Index>(entries.first_column(context_mode) + context));
      values.push_back(value);
    });
    to_unit_length(std::span(values).subspan(offsets.back()));
    offsets.push_back(values.size());
  }
  return {entries.first_column(index.order()), std::move(offsets), std::move(indices),
          std::move(values)};
}

Matrix vectors_by_svd(const CsrMatrix& profiles, std::uint64_t seed, const Context& context) {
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
  return multiply(profiles, hosvd_start(*make_operator(matrix), options, context).value[1]);
}

// Few earlier labels would be a poor start, and the SVD of a small table takes no time.
bool is_good_start(const DenseTensor& earlier, const CsrMatrix& profiles) {
  const Count labels = earlier.shape()[0];
  const Count rank = earlier.shape()[1];
  return rank >= kVectorRank && rank <= profiles.columns() && labels <= profiles.rows() &&
         2 * labels >= profiles.rows();
}

// Two steps of subspace iteration from the vectors of the earlier labels. That takes a tenth of the
// time of the SVD.
Matrix vectors_from_earlier(const CsrMatrix& profiles, const DenseTensor& earlier) {
  constexpr int kSteps = 2;
  Matrix vectors(profiles.rows(), earlier.shape()[1]);
  std::ranges::copy(earlier.values(), vectors.values().begin());
  const CsrMatrix by_context = transpose(profiles);
  for (int step = 0; step < kSteps; ++step) {
    for (Count label = 0; label < vectors.rows(); ++label)
      scale(vectors.row(label), static_cast<double>(profiles.indices(label).size()));
    Matrix basis = multiply(by_context, vectors);
    // At equal lengths the columns are well conditioned, which spares a slow factorisation.
    std::vector<double> inverse_lengths = column_norms(basis);
    for (double& length : inverse_lengths) length = length > 0 ? 1 / length : 0;
    scale_columns(basis, inverse_lengths);
    orthonormalize_columns(basis);
    vectors = multiply(profiles, basis);
  }
  return vectors;
}

}  // namespace

void learn_label_vectors(const LearningSetup& setup, Learned& learned) {
  for (Mode mode = 0; mode < setup.index.order(); ++mode) {
    const std::string name = vectors_part(mode);
    if (learned.parts.contains(name)) continue;
    const CsrMatrix profiles = label_profiles(setup.index, mode);
    const bool starts_from_earlier =
        setup.earlier.contains(name) && is_good_start(matrix_part(setup.earlier, name), profiles);
    Matrix vectors = starts_from_earlier
                         ? vectors_from_earlier(profiles, matrix_part(setup.earlier, name))
                         : vectors_by_svd(profiles, setup.seed, setup.context);
    for (Count label = 0; label < vectors.rows(); ++label) to_unit_length(vectors.row(label));
    learned.parts[name] = to_part(vectors, mode);
  }
}

const DenseTensor& label_vectors_of(const Parts& parts, Mode mode) {
  return matrix_part(parts, vectors_part(mode));
}

Synonyms::Synonyms(const TableIndex& index, Mode mode, const Parts& parts)
    : mode_(mode),
      profiles_(label_profiles(index, mode)),
      by_context_(transpose(profiles_)),
      vectors_(label_vectors_of(parts, mode)) {
  if (vectors_.shape()[0] != profiles_.rows())
    throw InvalidArgument("each label needs a vector for similarity");
}

namespace {

// Adds the dot product of `profile` with each label's profile. `by_context` holds those as columns.
void add_row_products(const SparseRow& profile, const CsrMatrix& by_context,
                      std::span<double> products) {
  for (Count k = 0; k < profile.size(); ++k) {
    const SparseRow others(by_context, profile.indices[k]);
    for (Count i = 0; i < others.size(); ++i)
      products[others.indices[i]] += profile.values[k] * others.values[i];
  }
}

}  // namespace

Ranking Synonyms::nearest(const TableIndex& index, Index label, Count count) const {
  std::vector products(index.shape()[mode_], 0.0);
  // After a write the stored profiles are out of date, so the entries come from the counts. A
  // label's length on the shared contexts then gives an upper bound on its cosine, and only the few
  // labels that could get in need their whole length.
  const PpmiEntries revised(index, mode_);
  std::vector<double> shared_squares;
  if (index.is_revised()) {
    shared_squares.resize(products.size());
    revised.add_products(label, products, shared_squares);
  } else {
    add_row_products(SparseRow(profiles_, label), by_context_, products);
  }

  const std::vector<double> user_counts = index.user_counts(mode_);
  BestOf best(count);
  with_widest_simd([&] {
    for (Index other = 0; other < products.size(); ++other) {
      const double weight = Usage::confidence_of(user_counts[other]) / 2;
      const bool is_upper_bound = !shared_squares.empty() && shared_squares[other] > 0;
      double cosine =
          is_upper_bound ? products[other] / std::sqrt(shared_squares[other]) : products[other];
      // Most labels are too rare to get in, whatever their vector is.
      if (other == label || weight * (cosine + 1) < best.threshold()) continue;

      // A new label has no vector, so the cosine of the profiles counts twice.
      std::optional<double> vector_cosine;
      if (has_row(vectors_, std::max(label, other)))
        vector_cosine = short_dot(row_of(vectors_, label), row_of(vectors_, other));
      if (is_upper_bound && weight * (cosine + vector_cosine.value_or(cosine)) >= best.threshold())
        cosine = products[other] / revised.length(other);
      const double score = weight * (cosine + vector_cosine.value_or(cosine));
      if (score > 1e-9) best.offer({other, score});
    }
  });
  return std::move(best).ranking();
}

}  // namespace cubesvd
