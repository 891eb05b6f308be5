#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cubesvd::fuzz {

/// A reader under test. libFuzzer and the seeded test in CI share these.
struct Target {
  std::string_view name;
  /// Inputs that it accepts.
  std::vector<std::string> (*seeds)();
  /// Throws a cubesvd::Error to refuse the bytes. Anything else that it throws is a fault.
  void (*read)(std::string_view bytes);
};

[[nodiscard]] const std::vector<Target>& targets();

/// Whether the target takes the bytes. It lets a fault's exception through.
bool accepts(const Target& target, std::string_view bytes);

}  // namespace cubesvd::fuzz
