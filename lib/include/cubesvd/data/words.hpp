#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cubesvd {

/// How free text becomes labels. A model keeps these rules, to treat queries like its input.
struct WordRules {
  /// The name of a Snowball stemmer. English and German also have lists of stop words.
  std::string language = "english";
  /// "camera" and "cameras" are one label.
  bool stems = false;

  bool operator==(const WordRules&) const = default;
};

/// The runs of letters and digits in `text`. An apostrophe between them stays, but not a final 's.
/// "C++" and "C#" keep their signs. Chinese, Japanese, Thai and the like are split by dictionary.
[[nodiscard]] std::vector<std::string_view> split_words(std::string_view text);

/// Snowball's name for a language that is given by its name or its code, such as "de" or "en-GB".
/// @throws InvalidArgument, listing the known languages, if `name` is none of them.
[[nodiscard]] std::string language_named(std::string_view name);

/// The language's stop words, in the form of `word_key`. Empty for a language without a list.
[[nodiscard]] std::vector<std::string> stop_words(std::string_view language);

/// The form in which words are compared: case-folded, with straight apostrophes and no soft
/// hyphens.
[[nodiscard]] std::string word_key(std::string_view word);

/// @throws InvalidArgument if Snowball does not know the language.
[[nodiscard]] std::string stem(std::string_view word, const std::string& language);

}  // namespace cubesvd
