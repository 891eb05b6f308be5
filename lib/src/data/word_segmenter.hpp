#pragma once

#include <unicode/ubrk.h>

#include <string_view>
#include <vector>

namespace cubesvd {

/// Whether `text` has a letter of a script that puts no spaces between words.
[[nodiscard]] bool lacks_spaces(std::string_view text);

/// Splits text without spaces into words, by ICU's dictionaries. They are loaded on first use.
class WordSegmenter {
 public:
  /// Appends the words of `text`, which has only letters and digits.
  void split(std::string_view text, std::vector<std::string_view>& words);

 private:
  icu::LocalUBreakIteratorPointer breaks_;
};

}  // namespace cubesvd
