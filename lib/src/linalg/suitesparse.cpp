#define NCOMPLEX
#include <cs.h>

#include <algorithm>
#include <memory>

#include "cubesvd/base/checked.hpp"
#include "cubesvd/linalg/csr_matrix.hpp"

// CXSparse stores compressed columns, so it sees each of our matrices as its transpose.
namespace cubesvd {
namespace {

using CsMatrix = std::unique_ptr<cs_dl, decltype(&cs_dl_spfree)>;

CsMatrix own(cs_dl* matrix) {
  if (matrix == nullptr) throw std::bad_alloc();
  return {matrix, &cs_dl_spfree};
}

CsMatrix to_cs(const CsrMatrix& a) {
  CsMatrix result = own(cs_dl_spalloc(narrow<Index>(a.columns()), narrow<Index>(a.rows()),
                                      narrow<cs_long_t>(a.entries()), 1, 0));
  std::ranges::copy(a.offsets(), result->p);
  std::ranges::copy(a.indices(), result->i);
  std::ranges::copy(a.values(), result->x);
  return result;
}

CsrMatrix from_cs(const cs_dl& a) {
  const cs_long_t entries = a.p[a.n];
  return {static_cast<Count>(a.m), Buffer<Count>(a.p, a.p + a.n + 1),
          Buffer<Index>(a.i, a.i + entries), Buffer<double>(a.x, a.x + entries)};
}

CsMatrix cs_transposed(const CsMatrix& a) { return own(cs_dl_transpose(a.get(), 1)); }

}  // namespace

CsrMatrix transpose(const CsrMatrix& a) { return from_cs(*cs_transposed(to_cs(a))); }

CsrMatrix multiply(const CsrMatrix& a, const CsrMatrix& b) {
  if (a.columns() != b.rows()) throw InvalidArgument("the matrices' inner sizes differ");
  CsMatrix product = own(cs_dl_multiply(to_cs(b).get(), to_cs(a).get()));
  // The product leaves each row's column indices unsorted. Transposing twice sorts them.
  product = cs_transposed(product);
  product = cs_transposed(product);
  return from_cs(*product);
}

}  // namespace cubesvd
