#include "cubesvd/data/words.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <libstemmer.h>
#include <unicode/locid.h>

#include <algorithm>
#include <map>
#include <memory>

#include "cubesvd/base/checked.hpp"
#include "cubesvd/data/text.hpp"
#include "data/code_points.hpp"
#include "data/word_segmenter.hpp"

namespace cubesvd {
namespace {

constexpr std::string_view kCurlyApostrophe = "’";

// Articles, pronouns, prepositions, conjunctions, auxiliaries, and a few empty adverbs.
constexpr std::string_view kEnglish =
    "a an the this that these those each every either neither some any no all both such other "
    "another i me my mine myself we us our ours ourselves you your yours yourself he him his "
    "himself she her hers herself it its itself they them their theirs themselves who whom whose "
    "which what when where why how about above across after against along among around as at "
    "before behind below between beyond by down during for from in into of off on onto out over "
    "per since through to toward towards under until up upon via with within without and or but "
    "nor so yet if because although though while whether than then unless am is are was were be "
    "been being have has had having do does did doing will would shall should can cannot could may "
    "might must not also just only very too more most here there again now i'm i've i'd i'll "
    "we're we've you're you've they're they've isn't aren't wasn't weren't don't doesn't didn't "
    "hasn't haven't won't wouldn't can't couldn't shouldn't";

constexpr std::string_view kGerman =
    "der die das des dem den ein eine einer eines einem einen kein keine keiner keines keinem "
    "keinen dieser diese dieses diesem diesen jener jene jenes jeder jede jedes jedem jeden alle "
    "allen aller alles ich mich mir du dich dir er ihn ihm sie ihr ihnen es wir uns euch man sich "
    "mein meine meiner meinem meinen dein deine sein seine seiner seines seinem seinen ihre ihrer "
    "ihres ihrem ihren unser unsere euer eure wer was wo wann wie warum welcher welche welches "
    "dessen deren ab an am ans auf aus bei beim bis durch für gegen hinter in im ins mit nach "
    "neben ohne seit über um unter von vom vor während wegen zu zum zur zwischen und oder aber "
    "denn sondern doch dass weil wenn ob als obwohl damit sowie bin bist ist sind seid war waren "
    "gewesen habe hast hat haben hatte hatten werde wird werden wurde wurden worden würde kann "
    "können konnte muss müssen soll sollen will wollen nicht auch nur noch schon sehr so da dann "
    "dort hier nun mehr wieder";

bool is_word_character(utf8proc_int32_t point) {
  constexpr utf8proc_int32_t kSoftHyphen = 0xAD;
  const utf8proc_category_t category = utf8proc_category(std::max(point, 0));
  // The categories from LU to NO are all letters, marks and numbers.
  return (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NO) ||
         point == kSoftHyphen;
}

bool starts_word(std::string_view text) {
  return !text.empty() && is_word_character(take_code_point(text).value);
}

// Whether the word goes on after a character that is not a letter.
bool continues_word(CodePoint mark, std::string_view rest) {
  // Persian and the Indic scripts have zero-width joiners inside words.
  const bool is_joiner = mark.value == 0x200C || mark.value == 0x200D;
  return (is_joiner || mark.bytes == "'" || mark.bytes == kCurlyApostrophe) && starts_word(rest);
}

// The length of the signs in "C++" and "C#", without which both would be "C".
Count sign_length(std::string_view word, std::string_view rest) {
  if (is_finite_number(word)) return 0;
  if (rest.starts_with("++")) return 2;
  return word.size() == 1 && rest.starts_with('#') && !starts_word(rest.substr(1)) ? 1 : 0;
}

std::string_view without_possessive(std::string_view word) {
  for (const std::string_view ending : {"'s", "'S", "’s", "’S"}) {
    if (word.ends_with(ending)) return word.substr(0, word.size() - ending.size());
  }
  return word;
}

}  // namespace

std::vector<std::string_view> split_words(std::string_view text) {
  std::vector<std::string_view> words;
  WordSegmenter segmenter;
  while (!text.empty()) {
    const std::string_view from_start = text;
    Count length = 0;
    while (!text.empty()) {
      const CodePoint point = take_code_point(text);
      if (!is_word_character(point.value) && !(length > 0 && continues_word(point, text))) break;
      length += point.bytes.size();
    }
    if (length == 0) continue;
    const std::string_view run = from_start.substr(0, length);
    if (lacks_spaces(run)) {
      segmenter.split(run, words);
    } else {
      words.push_back(without_possessive(
          from_start.substr(0, length + sign_length(run, from_start.substr(length)))));
    }
  }
  return words;
}

std::string language_named(std::string_view name) {
  std::vector<std::string_view> names;
  for (const char** known = sb_stemmer_list(); *known != nullptr; ++known)
    names.emplace_back(*known);
  std::string typed = fold_case(printable(name));
  if (std::ranges::count(names, typed) > 0) return typed;
  // ICU knows the ISO 639 codes, but not the alternative codes that library catalogues use for some
  // languages.
  const std::map<std::string_view, std::string_view> others{
      {"ger", "german"}, {"fre", "french"}, {"dut", "dutch"}, {"nb", "norwegian"}};
  if (others.contains(typed)) return std::string(others.at(typed));
  icu::UnicodeString english;
  std::string spelled;
  icu::Locale(typed.c_str())
      .getDisplayLanguage(icu::Locale::getEnglish(), english)
      .toLower(icu::Locale::getRoot())
      .toUTF8String(spelled);
  if (std::ranges::count(names, spelled) > 0) return spelled;
  throw InvalidArgument(fmt::format("there is no language {}; the languages are {}",
                                    in_quotes(name), fmt::join(names, ", ")));
}

std::vector<std::string> stop_words(std::string_view language) {
  std::vector<std::string> words;
  // "porter" is an older stemmer for English.
  std::string_view list;
  if (language == "english" || language == "porter") list = kEnglish;
  if (language == "german") list = kGerman;
  for (const std::string_view word : split_words(list)) words.push_back(word_key(word));
  return words;
}

std::string word_key(std::string_view word) {
  std::string key = fold_case(word);
  // Straighten curly apostrophes, and remove soft hyphens.
  for (const auto& [from, to] : {std::pair(kCurlyApostrophe, "'"), {"\u00ad", ""}}) {
    std::string replaced;
    Count done = 0;
    for (Count at = key.find(from); at != std::string::npos; at = key.find(from, done)) {
      replaced.append(key, done, at - done).append(to);
      done = at + from.size();
    }
    if (done > 0) key = replaced.append(key, done);
  }
  return key;
}

std::string stem(std::string_view word, const std::string& language) {
  // A stemmer has state, so each call creates its own. That makes this function thread-safe.
  const std::unique_ptr<sb_stemmer, decltype(&sb_stemmer_delete)> stemmer(
      sb_stemmer_new(language.c_str(), nullptr), &sb_stemmer_delete);
  if (!stemmer)
    throw InvalidArgument(fmt::format("there is no stemmer for {}", in_quotes(language)));
  const std::string key = word_key(word);
  const sb_symbol* root = sb_stemmer_stem(stemmer.get(), as_utf8(key), narrow<int>(key.size()));
  if (root == nullptr) throw std::bad_alloc();
  return {root, root + sb_stemmer_length(stemmer.get())};
}

}  // namespace cubesvd
