#pragma once

#include <functional>
#include <memory>
#include <span>
#include <type_traits>

#include "cubesvd/linalg/matrix.hpp"
#include "cubesvd/tensor/dense_tensor.hpp"

// The products that alternating least squares repeats. A kernel holds a tensor's entries laid out
// for them, and borrows the tensor. Each call throws InvalidArgument if the sizes do not agree.
namespace cubesvd {

class Kernel {
 public:
  Kernel() = default;
  Kernel(const Kernel&) = delete;
  Kernel& operator=(const Kernel&) = delete;
  virtual ~Kernel() = default;
};

class CpKernel : public Kernel {
 public:
  /// The matricised tensor times Khatri-Rao product (MTTKRP): writes the unfolding along `mode`
  /// times the Khatri-Rao product of the other factors.
  /// `out` holds a row per index of the mode, and may be the values of `factors[mode]`.
  virtual void mttkrp(Mode mode, std::span<const Matrix> factors, std::span<double> out) const = 0;
  /// The MTTKRP of the elementwise ratio x / m, where m is the CP model of `factors`. This is the
  /// multiplicative update of a Poisson model. Returns Σ x ln m if `wants_likelihood`, and else 0.
  /// Here `out` must not be the values of `factors[mode]`, which are read to compute m.
  /// @throws InvalidArgument if the tensor is dense.
  virtual double ratio_mttkrp(Mode mode, std::span<const Matrix> factors, std::span<double> out,
                              bool wants_likelihood) const = 0;
};

class TuckerKernel : public Kernel {
 public:
  /// X₍ₙ₎ (⊗ of the other factors) core₍ₙ₎ᵀ, without forming the wide matrix X₍ₙ₎ (⊗ …).
  [[nodiscard]] virtual Matrix product(Mode mode, std::span<const Matrix> factors,
                                       const DenseTensor& core) const = 0;
  /// X ×₁ U₁ᵀ ×₂ U₂ᵀ …
  [[nodiscard]] virtual DenseTensor project(std::span<const Matrix> factors) const = 0;
};

/// Writes a cell's design vector, which is its row in the design matrix of a least-squares problem.
/// The dot product of that vector with a factor row is the model's value in the cell.
/// Each thread calls a copy of its own, which may keep state.
class CellDesign {
 public:
  /// `cells` holds `count` cells of `order` indices each. `designs` receives a design vector of
  /// `length` values for each cell, and the vectors start `stride` values apart.
  struct Batch {
    const Index* cells;
    Mode order;
    Count count;
    double* designs;
    Count length;
    Count stride;
  };

  CellDesign() = default;
  /// `write(cell, design)` is inlined into the loop over a batch, because an indirect call for each
  /// cell would cost more than computing a short design vector.
  template <class Write>
    requires(!std::is_same_v<Write, CellDesign>)
  CellDesign(Write write)  // NOLINT(google-explicit-constructor): it stands in for a function.
      : write_all_([write = std::move(write)](const Batch& batch) mutable {
          const auto [cells, order, count, designs, length, stride] = batch;
          for (Count i = 0; i < count; ++i)
            write(std::span(cells + i * order, order), std::span(designs + i * stride, length));
        }) {}

  void operator()(const Batch& batch) const { write_all_(batch); }
  void operator()(std::span<const Index> cell, std::span<double> design) const {
    write_all_({cell.data(), cell.size(), 1, design.data(), design.size(), 0});
  }

 private:
  std::function<void(const Batch&)> write_all_;
};

/// Gives an entry a new value, or NaN to drop it. Each thread calls a copy of its own.
using CellMap = std::function<double(std::span<const Index> cell, double value)>;

/// Adds an entry's contribution to `sums`. Each thread calls a copy of its own.
using CellSum =
    std::function<void(std::span<const Index> cell, double value, std::span<double> sums)>;

/// The kernel for tensor completion, where a cell without an entry is unknown and not 0.
class ObservedKernel : public Kernel {
 public:
  struct Slices {
    Mode mode = 0;
    Index first = 0;
    Index count = 0;
  };

  /// Returns one row per slice, which holds the matrix Σ z zᵀ over the slice's entries. z is the
  /// entry's design vector of length `rank`, followed by its value divided by `scale`.
  [[nodiscard]] virtual Matrix normal_equations(Slices slices, Count rank, const CellDesign& design,
                                                double scale) const = 0;
};

}  // namespace cubesvd
