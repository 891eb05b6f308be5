#include "cubesvd/data/generator.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "cubesvd/base/error.hpp"
#include "cubesvd/base/random.hpp"
#include "data/generator_topics.hpp"

namespace cubesvd {
namespace {

constexpr double kMaxScale = 10'000;
constexpr std::int64_t kFirstTime = 1'199'145'600;  // 2008-01-01
constexpr Count kThreeYears = Count{3} * 365 * 86'400;

// Rank r of `size`, with a chance near 1 / (r + offset).
Index heavy_tailed(Random& random, Count size, double offset = 1) {
  const double rank = offset * std::pow(1 + static_cast<double>(size) / offset, random.uniform());
  return static_cast<Index>(std::min(static_cast<Count>(rank - offset), size - 1));
}

// One of the indices below `size` that leave `first` when divided by `step`.
Index heavy_tailed_in_class(Random& random, Index size, Index first, Index step, double offset) {
  return first + step * heavy_tailed(random, (size - first + step - 1) / step, offset);
}

// Brings in the indices that chance has left out, spread evenly over the rows.
class Coverage {
 public:
  explicit Coverage(Index size) : seen_(size, false) {}

  void mark(Index index) { seen_[index] = true; }

  // The rarest unused index, if the rows that are left call for one now.
  std::optional<Index> overdue(Count rows_left, Count rows) {
    while (settled_ < seen_.size() && seen_[seen_.size() - 1 - settled_]) ++settled_;
    const Count open = seen_.size() - settled_;
    const double allowed = static_cast<double>(rows_left - 1) *
                           (static_cast<double>(seen_.size()) / static_cast<double>(rows));
    if (static_cast<double>(open) <= allowed) return std::nullopt;
    return static_cast<Index>(open - 1);
  }

 private:
  std::vector<bool> seen_;
  Count settled_ = 0;
};

class Generator {
 public:
  Generator(const GeneratedSize& size, std::uint64_t seed)
      : size_(size),
        seed_(seed),
        random_(seed),
        pictures_(size.shape[1]),
        tags_(size.shape[2]),
        rows_left_(size.entries) {}

  [[nodiscard]] Count rows_left() const { return rows_left_; }

  void start_user(Index user) {
    tagging_ = {{user, 0, 0}, kFirstTime + static_cast<std::int64_t>(random_.below(kThreeYears))};
    favourite_topic_ = static_cast<Index>(random_.below(kTopicCount - 1));
    given_.clear();
    post_left_ = 0;
  }

  const GeneratedTagging& next() {
    constexpr int kTriesBeforeAnyTag = 20;
    auto& [user, picture, tag] = tagging_.cell;
    const auto new_picture = pictures_.overdue(rows_left_, size_.entries);
    const auto new_tag = tags_.overdue(rows_left_, size_.entries);
    if (new_picture || post_left_ == 0) start_post(new_picture);
    for (int tries = 1;; ++tries) {
      tag = new_tag ? *new_tag : draw_tag();
      if (tries > kTriesBeforeAnyTag) tag = static_cast<Index>(random_.below(size_.shape[2]));
      if (given_.insert(Count{picture} << 32U | tag).second) break;
      if (tries % 4 == 0) start_post({});
    }
    pictures_.mark(picture);
    tags_.mark(tag);
    --post_left_;
    --rows_left_;
    return tagging_;
  }

 private:
  void start_post(std::optional<Index> picture) {
    constexpr Index kStep = kTopicCount - 1;
    const auto topic =
        random_.uniform() < 0.4 ? favourite_topic_ : static_cast<Index>(random_.below(kStep));
    tagging_.cell[1] =
        picture ? *picture : heavy_tailed_in_class(random_, size_.shape[1], topic, kStep, 30);
    tagging_.time += 60 + static_cast<std::int64_t>(random_.below(600));
    post_left_ = 1 + random_.below(8);
  }

  Index draw_tag() {
    const auto [user, picture, last_tag] = tagging_.cell;
    const auto from_topic = [&](Random random, Index topic) {
      return heavy_tailed_in_class(random, size_.shape[2], topic, kTopicCount, 1);
    };
    // A stream of the seed stands for a fixed list: what a picture shows, what a user likes to say.
    const auto listed = [&](Count owner) {
      return Random(seed_, 1 + owner * 32 + heavy_tailed(random_, 32, 2));
    };
    const double source = random_.uniform();
    if (source < 0.5) return from_topic(listed(Count{2} * picture), topic_of_picture(picture));
    if (source < 0.65) return from_topic(listed(Count{2} * user + 1), 0);
    return from_topic(Random(random_.next()), source < 0.9 ? topic_of_picture(picture) : 0);
  }

  GeneratedSize size_;
  std::uint64_t seed_;
  Random random_;
  Coverage pictures_;
  Coverage tags_;
  Count rows_left_;
  GeneratedTagging tagging_{};
  Index favourite_topic_ = 0;
  Count post_left_ = 0;
  std::unordered_set<Count> given_;
};

}  // namespace

GeneratedSize generated_size(const GeneratorOptions& options) {
  if (!(options.scale > 0 && options.scale <= kMaxScale)) {
    throw InvalidArgument(
        fmt::format("the scale must be above 0 and at most {}, not {}", kMaxScale, options.scale));
  }
  const auto scaled = [&](double size, double least) {
    return static_cast<Count>(std::max(std::round(size * options.scale), least));
  };
  const Shape shape{static_cast<Index>(scaled(1794, 20)), static_cast<Index>(scaled(23013, 50)),
                    static_cast<Index>(scaled(78016, 200))};
  const Count entries = options.entries.value_or(scaled(1'739'054, 2000));
  const Count most = Count{shape[1]} * shape[2] / 2;
  if (entries < shape[2] || entries > most) {
    throw InvalidArgument(fmt::format("at this scale there can be {} to {} entries, not {}",
                                      shape[2], most, entries));
  }
  return {shape, entries};
}

void generate_taggings(const GeneratorOptions& options,
                       const std::function<void(const GeneratedTagging&)>& emit,
                       const Context& context) {
  const GeneratedSize size = generated_size(options);
  const Index users = size.shape[0];
  Generator generator(size, options.seed);
  for (Index user = 0; user < users; ++user) {
    // Each user has one row, and a share of the rest near 1 / (rank + 10).
    const double share = std::log1p((user + 1) / 10.0) / std::log1p(users / 10.0);
    const auto spread = static_cast<Count>(share * static_cast<double>(size.entries - users));
    const Count left_after = user + 1 == users ? 0 : size.entries - (user + 1) - spread;
    generator.start_user(user);
    while (generator.rows_left() > left_after) emit(generator.next());
    context.checkpoint("generating", share);
  }
}

std::string generated_label(Mode mode, Index index) {
  if (mode == 0) return fmt::format("user-{}", index + 1);
  if (mode == 1) {
    return fmt::format("{}-{}", kTopics[topic_of_picture(index)].name,
                       index / (kTopicCount - 1) + 1);
  }
  const auto& words = kTopics[index % kTopicCount].words;
  const Count rank = index / kTopicCount;
  if (rank < words.size()) return std::string(words[rank]);
  return fmt::format("{}-{}", words[rank % words.size()], rank / words.size() + 1);
}

}  // namespace cubesvd
