#pragma once

#include <array>
#include <string_view>

#include "cubesvd/base/types.hpp"

namespace cubesvd {

struct Topic {
  std::string_view name;
  /// Most used first.
  std::array<std::string_view, 10> words;
};

// clang-format off
/// The first topic's words suit any picture. Tag t belongs to topic t % kTopics.size().
inline constexpr std::array<Topic, 13> kTopics{{
    {"general", {"blue", "red", "dark", "green", "brown", "white", "light", "shadow", "gold", "grey"}},
    {"seascape", {"sea", "ship", "waves", "sail", "harbour", "boat", "storm", "coast", "mast", "beach"}},
    {"portrait", {"face", "woman", "man", "hat", "beard", "collar", "eyes", "dress", "pearls", "wig"}},
    {"landscape", {"trees", "sky", "clouds", "meadow", "river", "hills", "path", "forest", "field", "lake"}},
    {"still-life", {"fruit", "table", "glass", "grapes", "jug", "lemon", "bowl", "bread", "knife", "apple"}},
    {"altarpiece", {"angel", "saint", "halo", "cross", "madonna", "wings", "prayer", "child", "altar", "dove"}},
    {"battle", {"soldiers", "horse", "sword", "flag", "smoke", "armour", "cannon", "helmet", "lance", "drum"}},
    {"townscape", {"houses", "street", "church", "bridge", "tower", "square", "roofs", "canal", "market", "gate"}},
    {"interior", {"room", "window", "chair", "curtain", "mirror", "candle", "floor", "letter", "door", "bed"}},
    {"myth", {"nude", "venus", "nymph", "cupid", "temple", "satyr", "lyre", "laurel", "arrow", "chariot"}},
    {"bouquet", {"flowers", "vase", "roses", "tulips", "leaves", "petals", "butterfly", "poppies", "stem", "lily"}},
    {"winter", {"snow", "ice", "skaters", "frost", "sledge", "village", "crows", "firewood", "mill", "hunters"}},
    {"abstract", {"lines", "circle", "shapes", "triangle", "grid", "stripes", "cubism", "dots", "collage", "spiral"}},
}};
// clang-format on

inline constexpr Index kTopicCount = kTopics.size();

/// Pictures are dealt to the topics in turn, leaving out the general topic 0.
inline Index topic_of_picture(Index picture) { return 1 + picture % (kTopicCount - 1); }

}  // namespace cubesvd
