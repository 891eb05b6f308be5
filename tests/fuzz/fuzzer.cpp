// The libFuzzer entry points. CUBESVD_FUZZ_TARGET names the target.
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <stdexcept>

#include "targets.hpp"

namespace {

const cubesvd::fuzz::Target& chosen_target() {
  const char* name = std::getenv("CUBESVD_FUZZ_TARGET");
  const auto& all = cubesvd::fuzz::targets();
  const auto found =
      std::ranges::find(all, name == nullptr ? "" : name, &cubesvd::fuzz::Target::name);
  if (found == all.end())
    throw std::invalid_argument(
        "set CUBESVD_FUZZ_TARGET to table, records, folder, coordinates, npy or model");
  return *found;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer chose these names.
extern "C" std::size_t LLVMFuzzerMutate(char* data, std::size_t size, std::size_t most);

// Now and then it starts over from a seed, so that no corpus has to be kept.
extern "C" std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t most,
                                               unsigned draw) {
  constexpr unsigned kEvery = 50;
  static const std::vector<std::string> seeds = chosen_target().seeds();
  return draw % kEvery == 0 ? seeds[draw / kEvery % seeds.size()].copy(data, most)
                            : LLVMFuzzerMutate(data, size, most);
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  cubesvd::fuzz::accepts(chosen_target(), {data, size});
  return 0;
}
// NOLINTEND(readability-identifier-naming)
