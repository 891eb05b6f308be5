#pragma once

#include <functional>

#include "cubesvd/base/report.hpp"
#include "cubesvd/decomp/decomposition.hpp"

namespace cubesvd {

/// The model with the highest fit among `count` starts. For a CP model, the measure
/// "start_agreement" is the mean agreement of the other starts with the best.
/// @param fit takes the start's number, from 0.
[[nodiscard]] Result<Decomposition> best_of_starts(
    int count, const std::function<Result<Decomposition>(int)>& fit);

/// For progress, such as "CP, start 2 of 5".
[[nodiscard]] std::string start_title(std::string_view method, int number, int count);

}  // namespace cubesvd
