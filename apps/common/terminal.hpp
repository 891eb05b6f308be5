#pragma once

#include <array>
#include <csignal>
#include <string>
#include <string_view>

#include "cubesvd/base/context.hpp"

namespace cubesvd::app {

/// Writes to standard output. If that is a terminal, control characters are escaped.
/// @throws IoError
void print(std::string_view text);
/// @throws IoError
void flush_output();

/// Spells each option that the library mentions in `text` as a flag.
[[nodiscard]] std::string with_flags(std::string_view text);

/// Writes one line, "kind: message", to standard error. Options are spelled as flags.
void print_message(std::string_view kind, std::string_view message) noexcept;

/// Draws a progress bar if standard error is a terminal. Any other output erases the bar.
void show_progress(const Progress& progress);

/// Defers SIGINT, SIGTERM and SIGHUP until its destructor, so that a half-written file can be
/// removed first. Outside such a scope, these signals end the process at once.
class DeferredSignals {
 public:
  DeferredSignals();
  ~DeferredSignals();
  DeferredSignals(const DeferredSignals&) = delete;
  DeferredSignals& operator=(const DeferredSignals&) = delete;

  /// @throws Cancelled if a signal is being held back.
  static void throw_if_pending();

 private:
  static constexpr std::array kSignals{SIGINT, SIGTERM, SIGHUP};
  std::array<void (*)(int), kSignals.size()> previous_{};
};

}  // namespace cubesvd::app
