#include "common/terminal.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <system_error>
#include <utility>

#include "cubesvd/base/error.hpp"
#include "cubesvd/base/options.hpp"
#include "cubesvd/data/text.hpp"

namespace cubesvd::app {
namespace {

std::atomic<int> pending_signal = 0;
std::atomic<bool> shows_bar = false;

void to_standard_error(std::string_view text) {
  std::ignore = std::fwrite(text.data(), 1, text.size(), stderr);
}

void erase_bar() {
  const bool was_shown = shows_bar.exchange(false);
  if (was_shown) to_standard_error("\r\x1b[K");  // Returns to column 0 and clears the line.
}

// Spells an option as "--id value". A value with a space or a "*" is quoted for the shell.
std::string as_flag(std::string_view id, std::string_view value) {
  const std::string_view quote = value.find_first_of(" *") == std::string_view::npos ? "" : "'";
  if (value.empty()) return fmt::format("--{}", id);
  return fmt::format("--{} {}{}{}", id, quote, value, quote);
}

[[noreturn]] void fail_to_print() {
  throw IoError("cannot write to standard output: " + std::generic_category().message(errno));
}

void to_standard_output(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) fail_to_print();
}

}  // namespace

void print(std::string_view text) {
  static const bool is_terminal = ::isatty(STDOUT_FILENO) == 1;
  erase_bar();
  if (!is_terminal) return to_standard_output(text);
  // The text is escaped line by line, so that the line breaks themselves are kept.
  for (Count end = text.find('\n'); end != std::string_view::npos; end = text.find('\n')) {
    to_standard_output(printable(text.substr(0, end)) + '\n');
    text.remove_prefix(end + 1);
  }
  to_standard_output(printable(text));
}

void flush_output() {
  erase_bar();
  if (std::fflush(stdout) != 0) fail_to_print();
}

std::string with_flags(std::string_view text) { return spell_options(text, as_flag); }

void print_message(std::string_view kind, std::string_view message) noexcept {
  erase_bar();
  to_standard_error(std::string(kind) + ": " + printable(with_flags(message)) + '\n');
}

void show_progress(const Progress& progress) {
  constexpr Count kWidth = 30;
  static const bool is_terminal = ::isatty(STDERR_FILENO) == 1;
  static std::string last_bar;
  if (!is_terminal) return;
  const auto filled = static_cast<Count>(std::clamp(progress.fraction, 0.0, 1.0) * kWidth);
  const std::string bar = fmt::format("\r[{:<{}}] {}\x1b[K", std::string(filled, '#'), kWidth,
                                      printable(progress.stage));
  const bool was_shown = shows_bar.exchange(true);
  if (!was_shown || bar != last_bar) to_standard_error(bar);
  last_bar = bar;
}

DeferredSignals::DeferredSignals() {
  for (Count i = 0; i < kSignals.size(); ++i) {
    previous_[i] = std::signal(kSignals[i], [](int number) { pending_signal = number; });
    // Under nohup, SIGHUP must stay ignored.
    if (previous_[i] == SIG_IGN) std::ignore = std::signal(kSignals[i], SIG_IGN);
  }
}

DeferredSignals::~DeferredSignals() {
  for (Count i = 0; i < kSignals.size(); ++i) std::ignore = std::signal(kSignals[i], previous_[i]);
  if (pending_signal == 0) return;
  erase_bar();
  std::ignore = std::raise(pending_signal);
}

void DeferredSignals::throw_if_pending() {
  if (pending_signal != 0) throw Cancelled();
}

}  // namespace cubesvd::app
