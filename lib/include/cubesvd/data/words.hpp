#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cubesvd {

/// How free text becomes labels. A model keeps this, to treat a query like its input.
struct WordRules {
  /// A Snowball name. English and German have lists of stop words.
  std::string language = "english";
  /// "camera" and "cameras" are one label.
  bool stems = false;

  bool operator==(const WordRules&) const = default;
};

/// The runs of letters and digits in `text`. An apostrophe between them stays, but not a final 's.
/// "C++" and "C#" keep their signs. Chinese, Japanese, Thai and the like are split by dictionary.
[[nodiscard]] std::vector<std::string_view> split_words(std::string_view text);

/// Snowball's name for a language that is given by its name or its code, such as "de" or "en-GB".
/// @throws InvalidArgument, with the languages, if this is not one.
[[nodiscard]] std::string language_named(std::string_view name);

/// Words that say nothing of a topic, as `word_key` gives them. Empty for a language without a
/// list.
[[nodiscard]] std::vector<std::string> stop_words(std::string_view language);

/// Without letter case, and with one kind of apostrophe.
[[nodiscard]] std::string word_key(std::string_view word);

/// @throws InvalidArgument if Snowball does not know the language.
[[nodiscard]] std::string stem(std::string_view word, const std::string& language);

}  // namespace cubesvd
