#include "recommend/learning/softmax.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/parallel.hpp"
#include "base/simd.hpp"
#include "cubesvd/base/random.hpp"
#include "cubesvd/linalg/blas.hpp"
#include "cubesvd/linalg/vector.hpp"
#include "tensor/shape.hpp"

namespace cubesvd {
namespace {

constexpr Count kBatchSize = 256;
// The work is cut into this many parts whatever the number of threads, so sums keep their order.
constexpr Count kBatchParts = 8;
constexpr Count kMostAnswersInFull = 400;
constexpr Count kEvenSamples = 128;

// eˣ for x <= 0, to three digits where it matters. Unlike std::exp, it is vectorised.
inline double rough_exp(double x) {
  const double small = x / 256;
  double power = 1 + small * (1 + small * (0.5 + small / 6));
  power = x > -30 ? power : 0;
  for (int squaring = 0; squaring < 8; ++squaring) power *= power;
  return power;
}

class SoftmaxTrainer {
 public:
  SoftmaxTrainer(const SparseTensor& x, Mode answer, ContextRule rule, std::span<Matrix> tables,
                 const Shape& fixed, const SoftmaxSettings& settings)
      : x_(x),
        answer_(answer),
        given_(other_modes(x.order(), answer)),
        rule_(rule),
        tables_(tables),
        fixed_(fixed),
        settings_(settings),
        random_(settings.seed, 1),
        popularity_(x.shape()[answer], 0.0),
        places_(popularity_.size(), kAbsent),
        contexts_(kBatchSize, tables[answer].columns()),
        of_contexts_(contexts_) {
    for (const Matrix& table : tables) squares_.emplace_back(table.values().size(), 1e-8F);
    for (const Mode mode : given_) of_rows_.emplace_back(kBatchSize, tables[mode].columns());
    for (Count entry = 0; entry < x.size(); ++entry) {
      bool is_new = false;
      for (Mode mode = 0; mode < x.order(); ++mode)
        is_new = is_new || x.coordinates(mode)[entry] >= fixed[mode];
      if (is_new) order_.push_back(entry);
    }
    for (const Count entry : order_) {
      popularity_[x.coordinates(answer)[entry]] += 1 / static_cast<double>(order_.size());
      mean_value_ += x.values()[entry] / static_cast<double>(order_.size());
    }
  }

  void run(const Context& context) {
    constexpr double kLeastPasses = 1;
    const auto size = static_cast<double>(order_.size());
    const auto compared =
        static_cast<double>(is_sampled() ? kBatchSize + kEvenSamples : popularity_.size());
    const double passes =
        std::clamp(settings_.most_scores / (compared * size), kLeastPasses, settings_.passes);
    const auto total = static_cast<Count>(passes * size);
    for (Count done = 0; done < total; done += batch_.size()) {
      const double share = static_cast<double>(done) / static_cast<double>(total);
      context.checkpoint("learning to rank", share);
      if (done % order_.size() == 0) {
        for (Count i = 1; i < order_.size(); ++i)
          std::swap(order_[i], order_[random_.below(i + 1)]);
      }
      const auto left = std::span(order_).subspan(done % order_.size());
      draw(left.first(std::min(left.size(), kBatchSize)));
      // The last steps are short, which averages out the noise of the batches.
      rate_ = settings_.rate * std::min(1.0, 3 * (1 - share));
      for_each_part(kBatchParts,
                    [&](Count part) { find_gradients(piece(batch_.size(), part, kBatchParts)); });
      for_each_part(kBatchParts, [&](Count part) {
        move_answers(piece(sample_.size(), part, kBatchParts));
        move_given(part);
      });
    }
  }

 private:
  static constexpr Index kAbsent = ~Index{0};

  struct Example {
    std::array<Index, kMaxOrder> cell;
    double weight;
  };

  [[nodiscard]] bool is_sampled() const { return popularity_.size() > kMostAnswersInFull; }

  // The answers to compare are the batch's own, which favour the popular, and some drawn evenly.
  void draw(std::span<const Count> entries) {
    constexpr double kMostWeight = 10;
    batch_.resize(entries.size());
    for (Count i = 0; const Count entry : entries) {
      Example& example = batch_[i++];
      x_.entries().read_cell(entry, example.cell);
      example.weight = std::min(x_.values()[entry] / mean_value_, kMostWeight);
      for (const Mode mode : given_) {
        if (random_.uniform() < settings_.dropout) example.cell[mode] = x_.shape()[mode];
      }
    }
    for (const Index label : sample_) places_[label] = kAbsent;
    sample_.clear();
    const auto take = [&](Count label) {
      if (places_[label] != kAbsent) return;
      places_[label] = static_cast<Index>(sample_.size());
      sample_.push_back(static_cast<Index>(label));
    };
    for (Count i = 0; i < (is_sampled() ? kEvenSamples : places_.size()); ++i)
      take(is_sampled() ? random_.below(places_.size()) : i);
    for (const Example& example : batch_) take(example.cell[answer_]);

    answers_.resize(sample_.size() * contexts_.columns());
    uses_.assign(sample_.size(), 0.0);
    for (const Example& example : batch_) uses_[places_[example.cell[answer_]]] += example.weight;
    stands_for_.assign(sample_.size(), 1.0);
    for (Count k = 0; k < sample_.size(); ++k) {
      std::ranges::copy(tables_[answer_].row(sample_[k]), &answers_[k * contexts_.columns()]);
      // Dividing by the chance to be drawn makes the sample stand for all answers.
      if (is_sampled())
        stands_for_[k] =
            -1 / std::expm1(-static_cast<double>(batch_.size()) * popularity_[sample_[k]] -
                            kEvenSamples / static_cast<double>(places_.size()));
    }
    errors_.resize(sample_.size() * batch_.size());
  }

  [[nodiscard]] std::vector<std::span<const double>> rows_of(const Example& example) const {
    std::vector<std::span<const double>> rows;
    rows.reserve(given_.size());
    for (const Mode mode : given_) rows.emplace_back(tables_[mode].row(example.cell[mode]));
    return rows;
  }

  // Turns an example's scores into the loss's gradient with respect to them.
  void to_errors(std::span<double> scores, const Example& example) const {
    const Index right = places_[example.cell[answer_]];
    const double top = std::ranges::max(scores);
    for (Count k = 0; k < scores.size(); ++k)
      scores[k] = rough_exp(scores[k] - top) * stands_for_[k];
    scores[right] /= stands_for_[right];
    scale(scores, example.weight / std::reduce(scores.begin(), scores.end()));
    scores[right] -= example.weight;
  }

  void find_gradients(Range range) {
    if (range.size() == 0) return;
    const Count width = contexts_.columns();
    for (Count i = range.begin; i < range.end; ++i)
      rule_.combine(rows_of(batch_[i]), contexts_.row(i));
    const MatrixView answers(answers_.data(), sample_.size(), width);
    const auto errors =
        std::span(errors_).subspan(range.begin * sample_.size(), range.size() * sample_.size());
    multiply_into(errors, {contexts_.row(range.begin).data(), range.size(), width},
                  transposed(answers));
    with_widest_simd([&] {
      for (Count i = 0; i < range.size(); ++i)
        to_errors(errors.subspan(i * sample_.size(), sample_.size()), batch_[range.begin + i]);
    });
    multiply_into(of_contexts_.values().subspan(range.begin * width, range.size() * width),
                  {errors.data(), range.size(), sample_.size()}, answers);
    for (Count i = range.begin; i < range.end; ++i) {
      const auto rows = rows_of(batch_[i]);
      for (Count which = 0; which < rows.size(); ++which)
        rule_.split_gradient(rows, which, of_contexts_.row(i), of_rows_[which].row(i));
    }
  }

  void move_answers(Range range) {
    if (range.size() == 0) return;
    Matrix errors = Matrix::uninitialized(batch_.size(), range.size());
    for (Count i = 0; i < batch_.size(); ++i)
      std::copy_n(&errors_[i * sample_.size() + range.begin], range.size(), errors.row(i).begin());
    const Matrix gradients = multiply(
        transposed(errors), {contexts_.values().data(), batch_.size(), contexts_.columns()});
    for (Count k = range.begin; k < range.end; ++k)
      move(answer_, sample_[k], gradients.row(k - range.begin), uses_[k]);
  }

  void move_given(Count part) {
    for (Count which = 0; which < given_.size(); ++which) {
      for (Count i = 0; i < batch_.size(); ++i) {
        const Index label = batch_[i].cell[given_[which]];
        if (label % kBatchParts == part)
          move(given_[which], label, of_rows_[which].row(i), batch_[i].weight);
      }
    }
  }

  void move(Mode mode, Index label, std::span<const double> gradient, double uses) {
    if (label < fixed_[mode] || (fixed_[mode] > 0 && label == x_.shape()[mode])) return;
    with_widest_simd([row = tables_[mode].row(label), gradient,
                      squares = &squares_[mode][label * gradient.size()],
                      square = uses * settings_.square_penalty,
                      cube = uses * settings_.cube_penalty, rate = rate_] {
      for (Count j = 0; j < row.size(); ++j) {
        const auto slope =
            static_cast<float>(gradient[j] + row[j] * (square + cube * std::abs(row[j])));
        squares[j] += slope * slope;
        row[j] -= rate * (slope / std::sqrt(squares[j]));
      }
    });
  }

  const SparseTensor& x_;
  Mode answer_;
  std::vector<Mode> given_;
  ContextRule rule_;
  std::span<Matrix> tables_;
  const Shape& fixed_;
  SoftmaxSettings settings_;
  Random random_;
  std::vector<Count> order_;
  std::vector<double> popularity_;
  double mean_value_ = 0;
  double rate_ = 0;
  /// Adagrad's sums of squared gradients, for each table.
  std::vector<std::vector<float>> squares_;

  std::vector<Example> batch_;
  /// The answers that this batch compares, and each label's place among them.
  std::vector<Index> sample_;
  std::vector<Index> places_;
  /// For each of those: its row, how many answers it stands for, and how often it is right.
  std::vector<double> answers_;
  std::vector<double> stands_for_;
  std::vector<double> uses_;
  /// A row for each example: its context, and the gradients for its scores, context and labels.
  Matrix contexts_;
  std::vector<double> errors_;
  Matrix of_contexts_;
  std::vector<Matrix> of_rows_;
};

}  // namespace

void train_softmax(const SparseTensor& x, Mode answer, ContextRule rule, std::span<Matrix> tables,
                   const Shape& fixed, const SoftmaxSettings& settings, const Context& context) {
  const ThreadScope threads(context);
  SoftmaxTrainer(x, answer, rule, tables, fixed, settings).run(context);
}

}  // namespace cubesvd
