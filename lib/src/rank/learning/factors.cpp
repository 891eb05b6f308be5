#include "rank/learning/factors.hpp"

#include <cmath>

#include "cubesvd/base/error.hpp"
#include "cubesvd/decomp/decompose.hpp"

namespace cubesvd {
namespace {

// 32, or less above order 3, so that the core of a Tucker model grows no larger.
Index default_rank(Mode order) {
  constexpr double kRankAtOrder3 = 32;
  constexpr double kRoundingError = 1e-9;
  const double exponent = std::min(1.0, 3 / static_cast<double>(order));
  return static_cast<Index>(std::pow(kRankAtOrder3, exponent) + kRoundingError);
}

}  // namespace

std::shared_ptr<const Decomposition> default_hosvd(const SparseTensor& x, const Shape& ranks,
                                                   std::uint64_t seed, const Context& context) {
  const HosvdOptions options{.ranks = ranks.empty() ? Shape{default_rank(x.order())} : ranks,
                             .seed = seed};
  return std::make_shared<const Decomposition>(hosvd(*make_operator(x), options, context).value);
}

Result<Decomposition> factors_to_score_by(const SparseTensor& x, std::string_view method,
                                          const Shape& ranks, std::uint64_t seed,
                                          const Context& context) {
  const Method& row = method_named(method);
  DecomposeOptions options{.method = std::string(method), .ranks = ranks, .seed = seed};
  if (ranks.empty()) {
    // The default is cut to the shape here, since the user did not ask for it and needs no notice.
    for (const Index size : x.shape())
      options.ranks.push_back(std::min(size, default_rank(x.order())));
    if (row.form == Form::cp) options.ranks = {std::ranges::max(options.ranks)};
  }
  // Ranking needs the order of the largest values, and not their last digits.
  if (row.info.accepts("tolerance")) options.stopping.tolerance = 1e-4;
  if (row.info.accepts("iterations")) options.stopping.max_sweeps = 100;
  if (row.info.accepts("restarts")) options.restarts = 1;
  Result<Decomposition> result = decompose(*make_operator(x), options, context);
  // Training has no such option, so that advice could not be followed.
  std::erase_if(result.report.notices, [](const std::string& notice) {
    return notice.find("`iterations`") != std::string::npos;
  });
  return result;
}

const Decomposition& decomposition_of(const RankingSetup& setup) {
  const auto& decomposition = setup.learned.decomposition;
  if (!decomposition || decomposition->shape() != setup.index.shape())
    throw InvalidArgument("this method needs a decomposition of the rows' shape");
  return *decomposition;
}

}  // namespace cubesvd
