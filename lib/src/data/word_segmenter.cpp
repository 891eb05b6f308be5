#include "data/word_segmenter.hpp"

#include <unicode/uchar.h>
#include <unicode/utext.h>

#include <string>

#include "cubesvd/base/error.hpp"
#include "data/code_points.hpp"

namespace cubesvd {

bool lacks_spaces(std::string_view text) {
  // No script before Thai in Unicode is written without spaces.
  constexpr int kFirstThai = 0x0E00;
  while (!text.empty()) {
    const int point = take_code_point(text).value;
    if (point < kFirstThai) continue;
    const int kind = u_getIntPropertyValue(point, UCHAR_LINE_BREAK);
    if (kind == U_LB_IDEOGRAPHIC || kind == U_LB_COMPLEX_CONTEXT) return true;
  }
  return false;
}

void WordSegmenter::split(std::string_view text, std::vector<std::string_view>& words) {
  UErrorCode status = U_ZERO_ERROR;
  if (breaks_.isNull() != 0) breaks_.adoptInstead(ubrk_open(UBRK_WORD, "", nullptr, 0, &status));
  const icu::LocalUTextPointer view(
      utext_openUTF8(nullptr, text.data(), std::ssize(text), &status));
  if (U_SUCCESS(status) != 0) ubrk_setUText(breaks_.getAlias(), view.getAlias(), &status);
  if (U_FAILURE(status) != 0)
    throw Error(std::string("ICU cannot split words: ") + u_errorName(status));
  int begin = 0;
  for (int end = ubrk_next(breaks_.getAlias()); end != UBRK_DONE;
       end = ubrk_next(breaks_.getAlias())) {
    if (end > begin) words.push_back(text.substr(begin, end - begin));
    begin = end;
  }
}

}  // namespace cubesvd
