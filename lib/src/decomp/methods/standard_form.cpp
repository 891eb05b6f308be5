#include "decomp/methods/standard_form.hpp"

#include "cubesvd/decomp/hosvd.hpp"
#include "cubesvd/linalg/blas.hpp"
#include "cubesvd/tensor/products.hpp"
#include "decomp/forms/factors.hpp"

namespace cubesvd {

Decomposition in_standard_form(DenseTensor core, std::vector<Matrix> factors, double norm,
                               double fit, const Context& context) {
  const Decomposition inner =
      hosvd(*make_operator(core), {.ranks = core.shape()},
            {.threads = context.threads, .memory_limit = context.memory_limit})
          .value;
  for (Mode mode = 0; mode < core.order(); ++mode) {
    Matrix turn = inner.factor(mode);
    factors[mode] = multiply(factors[mode], turn);
    scale_columns(turn, fix_signs(factors[mode]));
    core = times_matrix(core, mode, transposed(turn), context);
  }
  return {TuckerModel(std::move(core), std::move(factors)), inner.singular_values(), norm, fit};
}

}  // namespace cubesvd
