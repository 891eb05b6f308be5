#include "common/secrets.hpp"

#include <algorithm>
#include <cctype>
#include <string_view>

#include "cubesvd/data/text.hpp"

namespace cubesvd::app {
namespace {

constexpr auto kNone = std::string_view::npos;

// Where the value of "password=" starts. Connection strings take any case, and spaces around "=".
std::size_t keyed_password_start(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  std::size_t first = kNone;
  for (const std::string_view key : {"password", "passwd", "pwd"}) {
    for (std::size_t at = lower.find(key); at != kNone; at = lower.find(key, at + 1)) {
      const std::size_t sign = lower.find_first_not_of(" \t", at + key.size());
      if (sign != kNone && lower[sign] == '=') first = std::min(first, sign + 1);
    }
  }
  return first;
}

// Where the first password of a URL or a connection string starts.
std::size_t password_start(std::string_view text) {
  const std::size_t scheme = text.find(":/");
  const std::size_t colon = text.find(':', scheme == kNone ? 0 : scheme + 1);
  const bool has_user_part = text.find('@', colon) != kNone;
  return std::min(keyed_password_start(text), has_user_part ? colon + 1 : kNone);
}

}  // namespace

std::string without_passwords(std::string message, std::span<char* const> arguments) {
  // A password is recognised by its first character and by up to this many characters before it.
  constexpr std::size_t kLead = 4;
  constexpr std::string_view kMask = "***";
  for (const std::string_view argument : arguments) {
    const std::size_t start = password_start(argument);
    if (start == kNone) continue;
    // The message may already have its control characters escaped, so compare both in that form.
    const std::string before = printable(argument.substr(0, start));
    const std::size_t lead = std::min(before.size(), kLead);
    const std::string quoted =
        before.substr(before.size() - lead) + printable(argument.substr(start));
    message = printable(message);
    const std::string marker = quoted.substr(0, lead + 1);
    std::size_t at = message.find(marker);
    while (at != kNone) {
      // The quotation may be truncated, so mask as far as the message agrees with the argument.
      const std::size_t length =
          std::ranges::mismatch(quoted, std::string_view(message).substr(at)).in1 - quoted.begin();
      message.replace(at + lead, length - lead, kMask);
      at = message.find(marker, at + lead + kMask.size());
    }
  }
  return message;
}

}  // namespace cubesvd::app
