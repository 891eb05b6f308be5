#include "rank/learning/softmax.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/parallel.hpp"
#include "base/simd.hpp"
#include "cubesvd/base/error.hpp"
#include "cubesvd/base/random.hpp"
#include "cubesvd/linalg/blas.hpp"
#include "cubesvd/linalg/vector.hpp"
#include "rank/learning/shuffle.hpp"
#include "tensor/shape.hpp"

namespace cubesvd {
namespace {

constexpr Count kBatchSize = 256;
// The work is cut into this many parts whatever the number of threads, so sums keep their order.
constexpr Count kBatchParts = 8;
// With more answers than this, each minibatch compares only a sample of them.
constexpr Count kMostAnswersInFull = 400;
constexpr Count kUniformSamples = 128;

// eˣ for x <= 0, to three digits where it matters. Unlike std::exp, the compiler can vectorise it.
// It takes the Taylor series of e^(x/256), and squares that eight times.
inline double rough_exp(double x) {
  const double small = x / 256;
  double power = 1 + small * (1 + small * (0.5 + small / 6));
  power = x > -30 ? power : 0;
  for (int squaring = 0; squaring < 8; ++squaring) power *= power;
  return power;
}

// One minibatch at a time: its examples, the answers that they are compared with, and the
// gradients.
class Minibatch {
 public:
  /// @param entries all that will be learned.
  Minibatch(const SparseTensor& x, std::span<const Count> entries, Mode answer, QueryRule rule,
            std::span<const Matrix> embeddings)
      : x_(x),
        answer_(answer),
        given_modes_(other_modes(x.order(), answer)),
        rule_(rule),
        embeddings_(embeddings),
        answer_shares_(x.shape()[answer], 0.0),
        places_in_sample_(answer_shares_.size(), kNotSampled),
        queries_(kBatchSize, embeddings[answer].columns()),
        query_gradients_(queries_) {
    for (const Mode mode : given_modes_)
      row_gradients_.emplace_back(kBatchSize, embeddings[mode].columns());
    for (const Count entry : entries) {
      answer_shares_[x.coordinates(answer)[entry]] += 1 / static_cast<double>(entries.size());
      mean_value_ += x.values()[entry] / static_cast<double>(entries.size());
    }
  }

  [[nodiscard]] Count answers_compared() const {
    return is_sampled() ? kBatchSize + kUniformSamples : answer_shares_.size();
  }

  // Calls `take(mode, label, gradient, weight)` for each row that the entries touch, where `weight`
  // is that of the examples which have the label. Calls for different rows may run at once.
  template <class Take>
  void find_gradients(std::span<const Count> entries, double dropout, Random& random,
                      const Take& take) {
    read_examples(entries, dropout, random);
    sample_answers(random);
    for_each_part(kBatchParts,
                  [&](Count part) { backpropagate(piece(examples_.size(), part, kBatchParts)); });
    for_each_part(kBatchParts, [&](Count part) {
      hand_over_answers(piece(sample_.size(), part, kBatchParts), take);
      hand_over_given_labels(part, take);
    });
  }

 private:
  static constexpr Index kNotSampled = ~Index{0};

  struct Example {
    std::array<Index, kMaxOrder> cell;
    double weight;
  };

  [[nodiscard]] bool is_sampled() const { return answer_shares_.size() > kMostAnswersInFull; }

  void read_examples(std::span<const Count> entries, double dropout, Random& random) {
    constexpr double kMostWeight = 10;
    examples_.resize(entries.size());
    for (Count i = 0; i < entries.size(); ++i) {
      Example& example = examples_[i];
      x_.entries().read_cell(entries[i], example.cell);
      example.weight = std::min(x_.values()[entries[i]] / mean_value_, kMostWeight);
      for (const Mode mode : given_modes_) {
        // The index past the last label is the row for an open mode.
        if (random.uniform() < dropout) example.cell[mode] = x_.shape()[mode];
      }
    }
  }

  void add_to_sample(Count label) {
    if (places_in_sample_[label] != kNotSampled) return;
    places_in_sample_[label] = static_cast<Index>(sample_.size());
    sample_.push_back(static_cast<Index>(label));
  }

  // The sample is the minibatch's own answers, which favour the popular, and some drawn uniformly.
  void sample_answers(Random& random) {
    const Count labels = answer_shares_.size();
    for (const Index label : sample_) places_in_sample_[label] = kNotSampled;
    sample_.clear();
    if (is_sampled()) {
      for (Count i = 0; i < kUniformSamples; ++i) add_to_sample(random.below(labels));
    } else {
      for (Count label = 0; label < labels; ++label) add_to_sample(label);
    }
    for (const Example& example : examples_) add_to_sample(example.cell[answer_]);

    weights_as_answer_.assign(sample_.size(), 0.0);
    for (const Example& example : examples_)
      weights_as_answer_[places_in_sample_[example.cell[answer_]]] += example.weight;
    sampled_rows_.resize(sample_.size() * queries_.columns());
    importance_weights_.assign(sample_.size(), 1.0);
    for (Count k = 0; k < sample_.size(); ++k) {
      std::ranges::copy(embeddings_[answer_].row(sample_[k]),
                        &sampled_rows_[k * queries_.columns()]);
      if (!is_sampled()) continue;
      // Dividing by the chance to be in the sample makes the sample stand for all answers.
      const double expected_draws =
          static_cast<double>(examples_.size()) * answer_shares_[sample_[k]] +
          kUniformSamples / static_cast<double>(labels);
      importance_weights_[k] = -1 / std::expm1(-expected_draws);
    }
    score_gradients_.resize(sample_.size() * examples_.size());
  }

  [[nodiscard]] std::vector<std::span<const double>> rows_of(const Example& example) const {
    std::vector<std::span<const double>> rows;
    rows.reserve(given_modes_.size());
    for (const Mode mode : given_modes_)
      rows.emplace_back(embeddings_[mode].row(example.cell[mode]));
    return rows;
  }

  // Replaces an example's scores by the loss's gradient for them: the softmax, less 1 for the right
  // answer. That one is always in the sample, so it takes no importance weight.
  void to_gradient(std::span<double> scores, const Example& example) const {
    const Index right = places_in_sample_[example.cell[answer_]];
    const double greatest = std::ranges::max(scores);
    for (Count k = 0; k < scores.size(); ++k)
      scores[k] = rough_exp(scores[k] - greatest) * importance_weights_[k];
    scores[right] /= importance_weights_[right];
    scale(scores, example.weight / std::reduce(scores.begin(), scores.end()));
    scores[right] -= example.weight;
  }

  void backpropagate(Range range) {
    if (range.size() == 0) return;
    const Count width = queries_.columns();
    for (Count i = range.begin; i < range.end; ++i)
      rule_.combine(rows_of(examples_[i]), queries_.row(i));
    const MatrixView answers(sampled_rows_.data(), sample_.size(), width);
    const auto scores = std::span(score_gradients_)
                            .subspan(range.begin * sample_.size(), range.size() * sample_.size());
    multiply_into(scores, {queries_.row(range.begin).data(), range.size(), width},
                  transposed(answers));
    with_widest_simd([&] {
      for (Count i = 0; i < range.size(); ++i)
        to_gradient(scores.subspan(i * sample_.size(), sample_.size()), examples_[range.begin + i]);
    });
    multiply_into(query_gradients_.values().subspan(range.begin * width, range.size() * width),
                  {scores.data(), range.size(), sample_.size()}, answers);
    for (Count i = range.begin; i < range.end; ++i) {
      const auto rows = rows_of(examples_[i]);
      for (Count which = 0; which < rows.size(); ++which)
        rule_.backpropagate(rows, which, query_gradients_.row(i), row_gradients_[which].row(i));
    }
  }

  template <class Take>
  void hand_over_answers(Range range, const Take& take) const {
    if (range.size() == 0) return;
    Matrix own_columns = Matrix::uninitialized(examples_.size(), range.size());
    for (Count i = 0; i < examples_.size(); ++i)
      std::copy_n(&score_gradients_[i * sample_.size() + range.begin], range.size(),
                  own_columns.row(i).begin());
    const Matrix gradients = multiply(
        transposed(own_columns), {queries_.values().data(), examples_.size(), queries_.columns()});
    for (Count k = range.begin; k < range.end; ++k)
      take(answer_, sample_[k], gradients.row(k - range.begin), weights_as_answer_[k]);
  }

  // Each label belongs to one part, so no two threads touch one row.
  template <class Take>
  void hand_over_given_labels(Count part, const Take& take) const {
    for (Count which = 0; which < given_modes_.size(); ++which) {
      const Mode mode = given_modes_[which];
      for (Count i = 0; i < examples_.size(); ++i) {
        const Index label = examples_[i].cell[mode];
        if (label % kBatchParts == part)
          take(mode, label, row_gradients_[which].row(i), examples_[i].weight);
      }
    }
  }

  const SparseTensor& x_;
  Mode answer_;
  std::vector<Mode> given_modes_;
  QueryRule rule_;
  std::span<const Matrix> embeddings_;
  /// Each answer's share of the entries that are learned, and the mean value of those.
  std::vector<double> answer_shares_;
  double mean_value_ = 0;

  std::vector<Example> examples_;
  std::vector<Index> sample_;
  /// For each label of the answers' mode.
  std::vector<Index> places_in_sample_;
  // These have a row or a number for each answer of the sample.
  std::vector<double> sampled_rows_;
  std::vector<double> importance_weights_;
  std::vector<double> weights_as_answer_;
  // These have a row for each example.
  Matrix queries_;
  std::vector<double> score_gradients_;
  Matrix query_gradients_;
  /// For each given mode.
  std::vector<Matrix> row_gradients_;
};

// One step of Adagrad on a row, with the gradients of the penalties added.
void adagrad_step(std::span<double> row, std::span<const double> gradient,
                  std::span<float> squared_sums, double square_penalty, double cube_penalty,
                  double rate) {
  with_widest_simd([=] {
    for (Count j = 0; j < row.size(); ++j) {
      const auto slope = static_cast<float>(
          gradient[j] + row[j] * (square_penalty + cube_penalty * std::abs(row[j])));
      squared_sums[j] += slope * slope;
      row[j] -= rate * (slope / std::sqrt(squared_sums[j]));
    }
  });
}

std::vector<Count> entries_past(const SparseTensor& x, const Shape& fixed_rows) {
  std::vector<Count> entries;
  for (Count entry = 0; entry < x.size(); ++entry) {
    bool is_new = false;
    for (Mode mode = 0; mode < x.order(); ++mode)
      is_new = is_new || x.coordinates(mode)[entry] >= fixed_rows[mode];
    if (is_new) entries.push_back(entry);
  }
  return entries;
}

}  // namespace

void train_softmax(const SparseTensor& x, Mode answer, QueryRule rule, std::span<Matrix> embeddings,
                   const Shape& fixed_rows, const SoftmaxSettings& settings,
                   const Context& context) {
  const ThreadScope threads(context);
  std::vector<Count> entries = entries_past(x, fixed_rows);
  if (entries.empty()) return;
  Minibatch minibatch(x, entries, answer, rule, embeddings);
  std::vector<std::vector<float>> squared_sums;
  squared_sums.reserve(embeddings.size());
  for (const Matrix& rows : embeddings) squared_sums.emplace_back(rows.values().size(), 1e-8F);

  double rate = 0;
  const auto update_row = [&](Mode mode, Index label, std::span<const double> gradient,
                              double weight) {
    const bool is_open_row = label == x.shape()[mode];
    if (label < fixed_rows[mode] || (is_open_row && fixed_rows[mode] > 0)) return;
    adagrad_step(embeddings[mode].row(label), gradient,
                 std::span(squared_sums[mode]).subspan(label * gradient.size(), gradient.size()),
                 weight * settings.square_penalty, weight * settings.cube_penalty, rate);
  };

  const auto size = static_cast<double>(entries.size());
  const double scores_per_pass = static_cast<double>(minibatch.answers_compared()) * size;
  const double passes = std::clamp(settings.most_scores / scores_per_pass, 1.0, settings.passes);
  const auto total = static_cast<Count>(passes * size);
  Random random(settings.seed, 1);
  for (Count done = 0; done < total;) {
    const double progress = static_cast<double>(done) / static_cast<double>(total);
    context.checkpoint("learning to rank", progress);
    const Count position = done % entries.size();
    if (position == 0) shuffle(std::span(entries), random);
    // The rate falls to 0 over the last third, which averages out the noise of the minibatches.
    rate = settings.rate * std::min(1.0, 3 * (1 - progress));
    const Count count = std::min(entries.size() - position, kBatchSize);
    minibatch.find_gradients(std::span(entries).subspan(position, count), settings.dropout, random,
                             update_row);
    done += count;
  }
}

std::vector<Matrix> softmax_gradients(const SparseTensor& x, Mode answer, QueryRule rule,
                                      std::span<Matrix> embeddings) {
  if (x.size() > kBatchSize) throw InvalidArgument("the entries must fit in one minibatch");
  std::vector<Matrix> gradients;
  gradients.reserve(embeddings.size());
  for (const Matrix& rows : embeddings) gradients.emplace_back(rows.rows(), rows.columns());
  const std::vector<Count> entries = entries_past(x, Shape(x.order(), 0));
  Random random(kDefaultSeed);
  Minibatch(x, entries, answer, rule, embeddings)
      .find_gradients(entries, 0, random,
                      [&](Mode mode, Index label, std::span<const double> gradient, double) {
                        add_scaled(gradients[mode].row(label), 1, gradient);
                      });
  return gradients;
}

}  // namespace cubesvd
