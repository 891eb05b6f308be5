#include "cubesvd/base/options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "cubesvd/base/error.hpp"

namespace cubesvd {
namespace {

bool is_option_id(std::string_view text) {
  return !text.empty() &&
         text.find_first_not_of("abcdefghijklmnopqrstuvwxyz-") == std::string_view::npos;
}

std::vector<std::string_view> method_names(std::span<const MethodInfo> methods) {
  std::vector<std::string_view> names(methods.size());
  std::ranges::transform(methods, names.begin(), &MethodInfo::name);
  return names;
}

}  // namespace

std::string spell_options(std::string_view message, const OptionSpelling& spelling) {
  std::string spelled;
  for (Count open = message.find('`'); open != std::string_view::npos; open = message.find('`')) {
    const Count close = message.find('`', open + 1);
    if (close == std::string_view::npos) break;
    const std::string_view mention = message.substr(open + 1, close - open - 1);
    const std::string_view id = mention.substr(0, mention.find('='));
    if (is_option_id(id)) {
      spelled += message.substr(0, open);
      spelled += spelling(id, mention.substr(std::min(id.size() + 1, mention.size())));
      message.remove_prefix(close + 1);
    } else {
      // This is not an option. The second backtick is kept in `message`, since it may open one.
      spelled += message.substr(0, close);
      message.remove_prefix(close);
    }
  }
  spelled += message;
  return spelled;
}

bool MethodInfo::accepts(std::string_view option) const {
  return std::ranges::count(options, option) > 0;
}

Count find_method(std::span<const MethodInfo> methods, std::string_view name) {
  const auto found = std::ranges::find(methods, name, &MethodInfo::name);
  if (found != methods.end()) return found - methods.begin();
  throw InvalidArgument(
      fmt::format("`method` must be one of {}", fmt::join(method_names(methods), ", ")));
}

void require_accepted(const Settings& given, std::span<const MethodInfo> chosen,
                      std::span<const MethodInfo> all) {
  for (const auto& [id, value] : given) {
    const auto* word = std::get_if<std::string>(&value);
    const std::string option = word == nullptr ? id : id + '=' + *word;
    const auto accepts = [&](const MethodInfo& method) { return method.accepts(option); };
    if (id == "seed" || std::ranges::any_of(chosen, accepts)) continue;

    std::string advice;
    for (const MethodInfo& method : all) {
      if (accepts(method))
        advice += fmt::format("{} `method={}`", advice.empty() ? ", or use" : " or", method.name);
    }
    throw InvalidArgument(fmt::format("{} cannot take `{}`; leave it out{}",
                                      fmt::join(method_names(chosen), " and "), option, advice));
  }
}

}  // namespace cubesvd
