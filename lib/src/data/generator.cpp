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

// Draws a rank r below `size`, with a probability roughly proportional to 1 / (r + offset).
Index heavy_tailed(Random& random, Count size, double offset = 1) {
  const double rank = offset * std::pow(1 + static_cast<double>(size) / offset, random.uniform());
  return static_cast<Index>(std::min(static_cast<Count>(rank - offset), size - 1));
}

// A heavy-tailed draw from the indices first, first + step, first + 2 step, ... below `size`.
Index heavy_tailed_in_class(Random& random, Index size, Index first, Index step, double offset) {
  return first + step * heavy_tailed(random, (size - first + step - 1) / step, offset);
}

// Makes sure that every index occurs. The indices that the random draws miss are forced in, spread
// evenly over the rows.
class Coverage {
 public:
  explicit Coverage(Index size) : seen_(size, false) {}

  void mark(Index index) { seen_[index] = true; }

  // The highest (and so least likely) unused index, if it must be used now to stay on schedule.
  std::optional<Index> overdue(Count rows_left, Count rows) {
    while (covered_tail_ < seen_.size() && seen_[seen_.size() - 1 - covered_tail_]) ++covered_tail_;
    const Count uncovered = seen_.size() - covered_tail_;
    const double allowed = static_cast<double>(rows_left - 1) *
                           (static_cast<double>(seen_.size()) / static_cast<double>(rows));
    if (static_cast<double>(uncovered) <= allowed) return std::nullopt;
    return static_cast<Index>(uncovered - 1);
  }

 private:
  std::vector<bool> seen_;
  // How many of the highest indices are all known to have been seen.
  Count covered_tail_ = 0;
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
    used_pairs_.clear();
    tags_left_in_post_ = 0;
  }

  const GeneratedTagging& next() {
    constexpr int kTriesBeforeAnyTag = 20;
    constexpr int kTriesPerPost = 4;
    auto& [user, picture, tag] = tagging_.cell;
    const auto new_picture = pictures_.overdue(rows_left_, size_.entries);
    const auto new_tag = tags_.overdue(rows_left_, size_.entries);
    if (new_picture || tags_left_in_post_ == 0) start_post(new_picture);
    // Draw until the pair of picture and tag is new for this user.
    for (int tries = 1;; ++tries) {
      tag = new_tag ? *new_tag : draw_tag();
      if (tries > kTriesBeforeAnyTag) tag = static_cast<Index>(random_.below(size_.shape[2]));
      const bool is_new = used_pairs_.insert(Count{picture} << 32U | tag).second;
      if (is_new) break;
      if (tries % kTriesPerPost == 0) start_post({});
    }
    pictures_.mark(picture);
    tags_.mark(tag);
    --tags_left_in_post_;
    --rows_left_;
    return tagging_;
  }

 private:
  void start_post(std::optional<Index> picture) {
    constexpr Index kPictureTopics = kTopicCount - 1;
    constexpr double kFavouriteTopicChance = 0.4;
    constexpr double kPictureRankOffset = 30;
    constexpr std::int64_t kShortestPauseSeconds = 60;
    constexpr Count kPauseSpreadSeconds = 600;
    constexpr Count kMostTagsPerPost = 8;
    const auto topic = random_.uniform() < kFavouriteTopicChance
                           ? favourite_topic_
                           : static_cast<Index>(random_.below(kPictureTopics));
    tagging_.cell[1] = picture ? *picture
                               : heavy_tailed_in_class(random_, size_.shape[1], topic,
                                                       kPictureTopics, kPictureRankOffset);
    tagging_.time +=
        kShortestPauseSeconds + static_cast<std::int64_t>(random_.below(kPauseSpreadSeconds));
    tags_left_in_post_ = 1 + random_.below(kMostTagsPerPost);
  }

  Index draw_tag() {
    constexpr Index kGeneralTopic = 0;
    constexpr Count kTagsPerList = 32;
    // A tag has one of four sources. These are the cumulative probabilities of the first three.
    constexpr double kUpToPictureList = 0.5;
    constexpr double kUpToUserList = 0.65;
    constexpr double kUpToPictureTopic = 0.9;
    const auto [user, picture, last_tag] = tagging_.cell;
    const auto from_topic = [&](Random random, Index topic) {
      return heavy_tailed_in_class(random, size_.shape[2], topic, kTopicCount, 1);
    };
    // Each picture has a fixed list of tags for what it shows, and each user a list of favourite
    // tags. No list is stored: each item is a random stream of the seed, which always gives the
    // same tag.
    const auto item_of_list = [&](Count list) {
      return Random(seed_, 1 + list * kTagsPerList + heavy_tailed(random_, kTagsPerList, 2));
    };
    const Count picture_list = Count{2} * picture;
    const Count user_list = Count{2} * user + 1;
    const double source = random_.uniform();
    if (source < kUpToPictureList)
      return from_topic(item_of_list(picture_list), topic_of_picture(picture));
    if (source < kUpToUserList) return from_topic(item_of_list(user_list), kGeneralTopic);
    const Index topic = source < kUpToPictureTopic ? topic_of_picture(picture) : kGeneralTopic;
    return from_topic(Random(random_.next()), topic);
  }

  GeneratedSize size_;
  std::uint64_t seed_;
  Random random_;
  Coverage pictures_;
  Coverage tags_;
  Count rows_left_;
  GeneratedTagging tagging_{};
  Index favourite_topic_ = 0;
  Count tags_left_in_post_ = 0;
  // The current user's taggings so far, as picture << 32 | tag.
  std::unordered_set<Count> used_pairs_;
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
  // Artigo's numbers of users, pictures, tags and taggings, each with a lower bound.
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
    // Each user gets one row, plus a share of the other rows that is roughly proportional to 1 /
    // (rank + 10). `share` is the cumulative share of all users up to this one.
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
