#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cubesvd/base/options.hpp"
#include "cubesvd/data/dataset.hpp"

namespace cubesvd {

/// Which rows are held out.
enum class SplitKind {
  /// A tenth of the rows, at random.
  random,
  /// The newest tenth of the rows.
  temporal,
  /// The latest post of each user who has two or more.
  last_post,
  /// Each user's rows of the latest time, if the user has earlier ones. In taggings, the last post.
  last,
};

inline constexpr std::array<std::string_view, 4> kSplitNames{"random", "temporal", "last-post",
                                                             "last"};

struct RecommenderOptions {
  /// One of `recommender_methods()`.
  std::string method = "auto";
  /// For the methods that have factors: one rank for all modes, or one each. If empty, 32.
  std::vector<Index> ranks;
  /// For `auto`: signals to do without, from `signal_names()`, to measure what they are worth.
  std::vector<std::string> without;
  std::uint64_t seed = kDefaultSeed;
  /// Whether to choose the ranks on a split of the training data, and how to make that split.
  bool searches_rank = false;
  std::optional<SplitKind> validation;
  /// The modes to predict, of a table of any order. If empty, the data is taggings.
  std::vector<std::string> predicted;
  /// With `predicted`: rows that differ only in this mode come together, like the tags of a post,
  /// and are held out together. "none" names no mode. By default it is one of tags, words or lists.
  std::optional<std::string> together;
  /// For `auto`: rows for the trees to learn from, in place of rows that training hides. The model
  /// does not hold them.
  std::shared_ptr<const Dataset> validation_rows;
};

/// Every method that ranks labels. Each decomposition method is one too.
[[nodiscard]] std::span<const MethodInfo> recommender_methods();

/// @throws InvalidArgument, with the names, if this is not one.
[[nodiscard]] const MethodInfo& recommender_named(std::string_view name);

/// The methods that suggest tags, and the methods that predict a column of any table.
[[nodiscard]] std::vector<std::string> recommender_names();
[[nodiscard]] std::vector<std::string> predictor_names();

/// The signals that `auto` can do without, when it suggests tags or when it predicts a column.
[[nodiscard]] std::vector<std::string> signal_names(bool predicts_column = false);

/// The decomposition method whose factors a method scores by. It is empty if there is none.
/// @throws InvalidArgument if the method is unknown.
[[nodiscard]] std::string_view decomposition_for(std::string_view method);

/// The options that are set, as a model records them.
[[nodiscard]] Settings settings_of(const RecommenderOptions& options);

/// `options` for one of several methods, without the options that this method does not accept.
[[nodiscard]] RecommenderOptions accepted_by(const MethodInfo& method, RecommenderOptions options);

/// @throws InvalidArgument if an option is wrong, or none of `methods` accepts it.
void require_valid(const RecommenderOptions& options, std::span<const MethodInfo> methods);

/// The same for training with `options.method`. Every method takes ranks there, since a model
/// without factors of its own gets an HO-SVD. Call it first to fail before the data is read.
void require_valid(const RecommenderOptions& options);

}  // namespace cubesvd
