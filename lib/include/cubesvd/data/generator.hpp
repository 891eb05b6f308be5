#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>

#include "cubesvd/base/context.hpp"

// Synthetic taggings that resemble those of the Artigo picture-tagging game.
namespace cubesvd {

struct GeneratorOptions {
  /// Multiplies Artigo's 1794 users, 23013 pictures, 78016 tags and 1739054 taggings. There are
  /// never fewer than 20 users, 50 pictures, 200 tags and 2000 taggings.
  double scale = 1;
  /// The number of taggings. By default it follows from `scale`.
  std::optional<Count> entries;
  std::uint64_t seed = kDefaultSeed;
};

struct GeneratedTagging {
  /// User, picture and tag.
  std::array<Index, 3> cell;
  /// Unix seconds.
  std::int64_t time;
};

struct GeneratedSize {
  Shape shape;
  Count entries = 0;
};

/// @throws InvalidArgument if the scale or the number of entries is out of range.
[[nodiscard]] GeneratedSize generated_size(const GeneratorOptions& options);

/// Calls `emit` for each tagging, user by user. The taggings are distinct, and every user, picture
/// and tag occurs. Activity and popularity are heavy-tailed, and each picture belongs to a topic
/// that has its own tags.
void generate_taggings(const GeneratorOptions& options,
                       const std::function<void(const GeneratedTagging&)>& emit,
                       const Context& context = {});

/// A readable label for a generated index, such as "seascape-12" or "harbour".
[[nodiscard]] std::string generated_label(Mode mode, Index index);

}  // namespace cubesvd
