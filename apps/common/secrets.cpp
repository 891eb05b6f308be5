#include "common/secrets.hpp"

#include <algorithm>
#include <string_view>

namespace cubesvd::app {
namespace {

constexpr auto kNone = std::string_view::npos;

// Where the first password of a URL or a connection string starts.
std::size_t password_start(std::string_view text) {
  constexpr std::string_view kKey = "password=";
  const std::size_t key = text.find(kKey);
  const std::size_t scheme = text.find(":/");
  const std::size_t colon = text.find(':', scheme == kNone ? 0 : scheme + 1);
  const bool has_user_part = text.find('@', colon) != kNone;
  return std::min(key == kNone ? kNone : key + kKey.size(), has_user_part ? colon + 1 : kNone);
}

}  // namespace

std::string without_passwords(std::string message, std::span<char* const> arguments) {
  constexpr std::size_t kLead = 4;
  for (const std::string_view argument : arguments) {
    const std::size_t start = password_start(argument);
    if (start == kNone) continue;
    const std::size_t lead = std::min(start, kLead);
    const std::string_view quoted = argument.substr(start - lead);
    for (std::size_t at = 0; (at = message.find(quoted.substr(0, lead + 1), at)) != kNone;
         at += lead + 3) {
      const std::size_t length =
          std::ranges::mismatch(quoted, std::string_view(message).substr(at)).in1 - quoted.begin();
      message.replace(at + lead, length - lead, "***");
    }
  }
  return message;
}

}  // namespace cubesvd::app
