#include "cubesvd/data/words.hpp"

#include <fmt/format.h>
#include <libstemmer.h>

#include <memory>

#include "cubesvd/base/checked.hpp"
#include "cubesvd/data/text.hpp"
#include "data/code_points.hpp"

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
  return (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NO) ||
         point == kSoftHyphen;
}

bool starts_word(std::string_view text) {
  return !text.empty() && is_word_character(take_code_point(text).value);
}

// Whether the word goes on after a character that is not a letter.
bool joins(CodePoint mark, std::string_view rest) {
  if (mark.bytes != "'" && mark.bytes != kCurlyApostrophe) return false;
  return starts_word(rest);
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
  while (!text.empty()) {
    const std::string_view onwards = text;
    Count length = 0;
    while (!text.empty()) {
      const CodePoint point = take_code_point(text);
      if (!is_word_character(point.value) && !(length > 0 && joins(point, text))) break;
      length += point.bytes.size();
    }
    if (length > 0) words.push_back(without_possessive(onwards.substr(0, length)));
  }
  return words;
}

std::vector<std::string> stop_words(std::string_view language) {
  std::vector<std::string> words;
  const std::string_view list = language == "english"  ? kEnglish
                                : language == "german" ? kGerman
                                                       : "";
  for (const std::string_view word : split_words(list)) words.push_back(word_key(word));
  return words;
}

std::string word_key(std::string_view word) {
  std::string key = fold_case(word);
  for (const auto& [from, to] : {std::pair(kCurlyApostrophe, "'"), {"\u00ad", ""}}) {
    std::string replaced;
    Count done = 0;
    for (Count at = 0; (at = key.find(from, done)) != std::string::npos; done = at + from.size())
      replaced.append(key, done, at - done).append(to);
    if (done > 0) key = replaced.append(key, done);
  }
  return key;
}

std::string stem(std::string_view word, const std::string& language) {
  // A stemmer has state, so each call has its own, and any number of threads may ask.
  const std::unique_ptr<sb_stemmer, decltype(&sb_stemmer_delete)> stemmer(
      sb_stemmer_new(language.c_str(), nullptr), &sb_stemmer_delete);
  if (!stemmer) {
    std::vector<std::string_view> names;
    for (const char** name = sb_stemmer_list(); *name != nullptr; ++name) names.emplace_back(*name);
    throw InvalidArgument(fmt::format("there is no language {}; the languages are {}",
                                      in_quotes(language), fmt::join(names, ", ")));
  }
  const std::string key = word_key(word);
  const sb_symbol* root = sb_stemmer_stem(stemmer.get(), as_utf8(key), narrow<int>(key.size()));
  if (root == nullptr) throw std::bad_alloc();
  return {root, root + sb_stemmer_length(stemmer.get())};
}

}  // namespace cubesvd
