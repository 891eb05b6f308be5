#include "decomp/methods/starts.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cubesvd/decomp/cp_diagnosis.hpp"

namespace cubesvd {

Result<Decomposition> best_of_starts(int count,
                                     const std::function<Result<Decomposition>(int)>& fit) {
  if (count < 1) throw InvalidArgument("there must be at least one start");
  std::vector<Result<Decomposition>> results;
  results.reserve(count);
  for (int number = 0; number < count; ++number) results.push_back(fit(number));
  const auto best = std::ranges::max_element(
      results, {}, [](const Result<Decomposition>& result) { return result.value.fit(); });
  if (count > 1 && best->value.form() == Form::cp) {
    double& mean = best->report.measures.start_agreement.emplace(0);
    for (const Result<Decomposition>& other : results) {
      if (&other != &*best) mean += agreement(best->value.cp(), other.value.cp()) / (count - 1);
    }
  }
  return std::move(*best);
}

std::string start_title(std::string_view method, int number, int count) {
  return number == 0 ? std::string(method)
                     : fmt::format("{}, start {} of {}", method, number + 1, count);
}

}  // namespace cubesvd
