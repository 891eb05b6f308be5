#include "cubesvd/decomp/decompose.hpp"
#include "decomp/methods/cp_method.hpp"
#include "decomp/methods/tucker_methods.hpp"

namespace cubesvd {
namespace {

const std::vector<Method>& method_table() {
  static const std::vector<Method> table{
      {{"hosvd",
        "the truncated higher-order SVD",
        {"rank", "energy", "solver=lanczos", "solver=lapack"}},
       Form::tucker,
       &kLeastSquares,
       fit_hosvd},
      {{"hooi",
        "Tucker-ALS, which improves the HO-SVD's fit",
        {"rank", "energy", "solver=lanczos", "solver=lapack", "tolerance", "iterations",
         "missing=ignore"}},
       Form::tucker,
       &kLeastSquares,
       fit_hooi},
      {{"cp",
        "PARAFAC, a sum of rank-one components",
        {"rank", "tolerance", "iterations", "nonnegative", "restarts", "missing=ignore"}},
       Form::cp,
       &kLeastSquares,
       fit_cp,
       assess_cp},
  };
  return table;
}

}  // namespace

std::span<const MethodInfo> decomposition_methods() {
  static const std::vector<MethodInfo> all = infos_of(method_table());
  return all;
}

const Method& method_named(std::string_view name) {
  return method_table()[find_method(decomposition_methods(), name)];
}

}  // namespace cubesvd
