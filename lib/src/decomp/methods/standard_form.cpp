#include "decomp/methods/standard_form.hpp"

#include "cubesvd/decomp/hosvd.hpp"
#include "cubesvd/linalg/blas.hpp"
#include "cubesvd/tensor/products.hpp"
#include "decomp/forms/factors.hpp"

namespace cubesvd {

Decomposition in_standard_form(DenseTensor core, std::vector<Matrix> factors, double norm,
                               double fit, const Context& context) {
  const Decomposition core_hosvd =
      hosvd(*make_operator(core), {.ranks = core.shape()},
            {.threads = context.threads, .memory_limit = context.memory_limit})
          .value;
  for (Mode mode = 0; mode < core.order(); ++mode) {
    Matrix rotation = core_hosvd.factor(mode);
    factors[mode] = multiply(factors[mode], rotation);
    const std::vector<double> signs = fix_signs(factors[mode]);
    scale_columns(rotation, signs);
    core = times_matrix(core, mode, transposed(rotation), context);
  }
  return {TuckerModel(std::move(core), std::move(factors)), core_hosvd.singular_values(), norm,
          fit};
}

}  // namespace cubesvd
