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
  /// Writes the unfolding along `mode` times the Khatri-Rao product of the other factors.
  /// `out` holds a row per index of the mode, and may be the values of `factors[mode]`.
  virtual void mttkrp(Mode mode, std::span<const Matrix> factors, std::span<double> out) const = 0;
  /// The same for the tensor x / m, where m is the CP model of `factors`: the ratio by which a
  /// Poisson model is updated. Returns Σ x ln m if `wants_likelihood`, and else 0.
  /// @throws InvalidArgument if the tensor is dense.
  virtual double ratio_mttkrp(Mode mode, std::span<const Matrix> factors, std::span<double> out,
                              bool wants_likelihood) const = 0;
};

class TuckerKernel : public Kernel {
 public:
  /// X₍ₙ₎ (⊗ of the other factors) core₍ₙ₎ᵀ, without the wide matrix in the middle.
  [[nodiscard]] virtual Matrix product(Mode mode, std::span<const Matrix> factors,
                                       const DenseTensor& core) const = 0;
  /// X ×₁ U₁ᵀ ×₂ U₂ᵀ …
  [[nodiscard]] virtual DenseTensor project(std::span<const Matrix> factors) const = 0;
};

/// Writes the vector whose dot product with a factor row is the model's value in a cell.
/// Each thread calls a copy of its own, which may keep state.
class CellDesign {
 public:
  /// `count` cells one after the other, and for each a design of `length` items, `stride` apart.
  struct Batch {
    const Index* cells;
    Mode order;
    Count count;
    double* designs;
    Count length;
    Count stride;
  };

  CellDesign() = default;
  /// `write(cell, design)` is compiled into the loop over a batch, since a call costs more than a
  /// short design does.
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

/// Gives an entry a new value, or NaN to drop it. It is copied likewise.
using CellMap = std::function<double(std::span<const Index> cell, double value)>;

/// Adds an entry's part to some sums. It is copied likewise.
using CellSum =
    std::function<void(std::span<const Index> cell, double value, std::span<double> sums)>;

/// For a tensor of which only the entries are known.
class ObservedKernel : public Kernel {
 public:
  struct Slices {
    Mode mode = 0;
    Index first = 0;
    Index count = 0;
  };

  /// One row per slice: Σ z zᵀ over its entries, where z is a design of length `rank` and then the
  /// entry's value over `scale`.
  [[nodiscard]] virtual Matrix normal_equations(Slices slices, Count rank, const CellDesign& design,
                                                double scale) const = 0;
};

}  // namespace cubesvd
