#include <cmath>

#include "cubesvd/linalg/vector.hpp"
#include "cubesvd/mpi/distributed.hpp"
#include "mpi/exchange.hpp"
#include "tensor/entry_order.hpp"
#include "tensor/fiber_gram.hpp"
#include "tensor/shape.hpp"
#include "tensor/sparse_kernels.hpp"

// Each operation runs on the local entries, and its results are summed over the processes.
namespace cubesvd::mpi {
namespace {

using LocalEntries = std::shared_ptr<SparseTensor>;

template <class Array>
Array summed(Job& job, Array array) {
  sum(job, array.values());
  return array;
}

std::unique_ptr<TensorOperator> operator_of(Job& job, SparseTensor own, bool is_partial,
                                            std::optional<Mode> whole_fibers);

class SummedGram final : public GramOperator {
 public:
  SummedGram(Job& job, std::unique_ptr<GramOperator> local)
      : job_(job), local_(std::move(local)), properties_(local_->properties()) {
    // Each process has scaled its part differently. `weight_` converts to the largest of the
    // scales.
    const double own_scale = properties_.trace > 0 ? properties_.scale : 0;
    const double largest = largest_of(job, own_scale);
    properties_.scale = largest > 0 ? largest : 1;
    weight_ = std::pow(own_scale / properties_.scale, 2);
    properties_.trace = sum_of(job, weight_ * properties_.trace);
    // Report the costs of a serial run, so that the solver takes the same steps as it does there.
    const double row_cost = FiberGram::kRowCost * properties_.size;
    properties_.apply_cost = row_cost + sum_of(job, properties_.apply_cost - row_cost);
    properties_.matrix_cost = sum_of(job, properties_.matrix_cost);
  }

  [[nodiscard]] GramProperties properties() const override { return properties_; }

  void apply(std::span<const double> x, std::span<double> y) override {
    local_->apply(x, y);
    scale(y, weight_);
    sum(job_, y);
  }

  [[nodiscard]] Matrix matrix() const override {
    Matrix own = local_->matrix();
    scale(own.values(), weight_);
    return summed(job_, std::move(own));
  }

 private:
  Job& job_;
  std::unique_ptr<GramOperator> local_;
  GramProperties properties_;
  double weight_ = 0;
};

// The base of the distributed kernels. It keeps alive the entries that the local kernel borrows.
template <class Interface>
class SummedKernel : public Interface {
 public:
  using Maker = std::unique_ptr<Interface> (*)(const SparseTensor&, const Context&);

  SummedKernel(Job& own_job, LocalEntries own_entries, Maker make, Context own_context)
      : job(own_job),
        entries(std::move(own_entries)),
        context(std::move(own_context)),
        local(make(*entries, context)) {}

  Job& job;
  LocalEntries entries;
  Context context;
  std::unique_ptr<Interface> local;
};

struct SummedCp final : SummedKernel<CpKernel> {
  using SummedKernel::SummedKernel;

  void mttkrp(Mode mode, std::span<const Matrix> factors, std::span<double> out) const override {
    local->mttkrp(mode, factors, out);
    sum(job, out);
  }

  double ratio_mttkrp(Mode mode, std::span<const Matrix> factors, std::span<double> out,
                      bool wants_likelihood) const override {
    const double likelihood = local->ratio_mttkrp(mode, factors, out, wants_likelihood);
    sum(job, out);
    return sum_of(job, likelihood);
  }
};

struct SummedTucker final : SummedKernel<TuckerKernel> {
  using SummedKernel::SummedKernel;

  [[nodiscard]] Matrix product(Mode mode, std::span<const Matrix> factors,
                               const DenseTensor& core) const override {
    return summed(job, local->product(mode, factors, core));
  }

  [[nodiscard]] DenseTensor project(std::span<const Matrix> factors) const override {
    return summed(job, local->project(factors));
  }
};

struct SummedObserved final : SummedKernel<ObservedKernel> {
  using SummedKernel::SummedKernel;

  [[nodiscard]] Matrix normal_equations(Slices slices, Count rank, const CellDesign& design,
                                        double scale) const override {
    return summed(job, local->normal_equations(slices, rank, design, scale));
  }
};

class DistributedOperator final : public TensorOperator {
 public:
  DistributedOperator(Job& job, SparseTensor own, bool is_partial, std::optional<Mode> whole_fibers)
      : job_(job),
        shape_(own.shape()),
        local_(std::make_shared<SparseTensor>(std::move(own))),
        whole_fibers_(whole_fibers),
        is_partial_(is_partial),
        entries_(static_cast<Count>(sum_of(job, static_cast<double>(local_->size())))) {
    // Divide by the largest local norm before squaring, to avoid overflow.
    const double own_norm = cubesvd::norm(local_->values());
    const double largest = largest_of(job, own_norm);
    norm_ = largest > 0 ? largest * std::sqrt(sum_of(job, std::pow(own_norm / largest, 2))) : 0;
  }

  [[nodiscard]] const Shape& shape() const override { return shape_; }
  [[nodiscard]] double norm() const override { return norm_; }
  [[nodiscard]] Count entries() const override { return entries_; }
  [[nodiscard]] bool is_partial() const override { return is_partial_; }

  // A Aᵀ is a sum over the columns of the unfolding A, so each column must lie on one process.
  [[nodiscard]] std::unique_ptr<GramOperator> gram(Mode mode,
                                                   const Context& context) const override {
    redistribute_by_fibers(mode, context);
    return std::make_unique<SummedGram>(job_, make_operator(*local_)->gram(mode, context));
  }

  [[nodiscard]] DenseTensor project_mode(Mode mode, const Matrix& factor,
                                         const Context& context) const override {
    return summed(job_, make_operator(*local_)->project_mode(mode, factor, context));
  }

  [[nodiscard]] DenseTensor project(std::span<const Matrix> factors,
                                    const Context& context) const override {
    return summed(job_, sparse_core(*local_, factors, context));
  }

  [[nodiscard]] std::unique_ptr<CpKernel> cp_kernel(const Context& context) const override {
    return std::make_unique<SummedCp>(job_, local_, sparse_cp_kernel, context);
  }

  [[nodiscard]] std::unique_ptr<TuckerKernel> tucker_kernel(const Context& context) const override {
    return std::make_unique<SummedTucker>(job_, local_, sparse_tucker_kernel, context);
  }

  [[nodiscard]] std::unique_ptr<ObservedKernel> observed_kernel(
      const Context& context) const override {
    return std::make_unique<SummedObserved>(job_, local_, sparse_observed_kernel, context);
  }

  [[nodiscard]] std::unique_ptr<TensorOperator> mapped(const CellMap& map, bool is_partial,
                                                       const Context& context) const override {
    return operator_of(job_, map_entries(*local_, map, context), is_partial, whole_fibers_);
  }

  [[nodiscard]] std::vector<double> sums(Count count, const CellSum& add,
                                         const Context& context) const override {
    std::vector<double> totals = sum_entries(*local_, count, add, context);
    sum(job_, totals);
    return totals;
  }

  [[nodiscard]] Gaps gaps(Mode mode, const Context& context) const override {
    redistribute_by_fibers(mode, context);
    const Gaps own = find_gaps(*local_, mode, context);
    std::array totals{own.entries, own.cells, own.squares, own.squares_by_chance};
    sum(job_, totals);
    return {totals[0], totals[1], totals[2], totals[3]};
  }

  [[nodiscard]] TensorMemory memory(const Shape& ranks, const Context& context) const override {
    return make_operator(*local_, is_partial_)->memory(ranks, context);
  }

 private:
  // Brings each fiber along `mode` onto one process. The local entries are given up, or copied if a
  // kernel still reads them.
  void redistribute_by_fibers(Mode mode, const Context& context) const {
    require_mode(shape_, mode);
    if (whole_fibers_ == mode) return;
    Entries entries = local_.use_count() == 1 ? std::move(*local_).release() : local_->entries();
    local_ = std::make_shared<SparseTensor>(
        gather_fibers(job_, shape_, std::move(entries), mode, context));
    whole_fibers_ = mode;
  }

  Job& job_;
  Shape shape_;
  mutable LocalEntries local_;
  // The mode along which each fiber now lies on one process.
  mutable std::optional<Mode> whole_fibers_;
  bool is_partial_;
  Count entries_;
  double norm_ = 0;
};

std::unique_ptr<TensorOperator> operator_of(Job& job, SparseTensor own, bool is_partial,
                                            std::optional<Mode> whole_fibers) {
  return std::make_unique<DistributedOperator>(job, std::move(own), is_partial, whole_fibers);
}

}  // namespace

std::unique_ptr<TensorOperator> distribute(Job& job, const Shape& shape, Entries own,
                                           bool is_partial, const Context& context,
                                           Repeats repeats) {
  require_inside(shape, own);
  return operator_of(job, gather_fibers(job, shape, std::move(own), 0, context, repeats),
                     is_partial, 0);
}

}  // namespace cubesvd::mpi
