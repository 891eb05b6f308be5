#include <algorithm>
#include <cmath>
#include <numeric>

#include "capi/boundary.hpp"
#include "cubesvd/base/checked.hpp"
#include "cubesvd/data/roles.hpp"
#include "tensor/shape.hpp"

using namespace cubesvd;
using namespace cubesvd::capi;

namespace cubesvd::capi {

Vocabularies index_labels(size_t order, const uint32_t* shape) {
  constexpr Count kDoublesPerLabel = 10;
  require_order(order);
  Vocabularies modes;
  for (const Index size : array(shape, order, "shape")) {
    if (size == 0) throw InvalidArgument("a mode of the tensor is empty");
    Context{}.require_memory(dense_bytes(size, kDoublesPerLabel), "labelling each index");
    std::vector<std::uint64_t> numbers(size);
    std::iota(numbers.begin(), numbers.end(), 0);
    modes.push_back(Vocabulary::of_numbers(modes.size(), numbers));
  }
  return modes;
}

Coordinates coordinates_of(size_t order, const uint32_t* shape, size_t count,
                           const uint32_t* indices, const double* values) {
  Coordinates given{index_labels(order, shape), Entries(order)};
  Context{}.require_memory(sorting_memory(order, count), "sorting the entries");
  const auto cells = array(indices, count * order, "indices");
  for (Count i = 0; i < count; ++i)
    given.entries.add(cells.subspan(i * order, order), values == nullptr ? 1 : values[i]);
  return given;
}

Dataset dense_dataset(size_t order, const uint32_t* shape, const double* values) {
  Vocabularies modes = index_labels(order, shape);
  Shape sizes = shape_of(modes);
  Context{}.require_memory(dense_bytes(sizes), "the dense tensor");
  const auto cells = array(values, cell_count(sizes), "values");
  return {std::move(modes), DenseTensor(std::move(sizes), {cells.begin(), cells.end()})};
}

}  // namespace cubesvd::capi

cubesvd_status cubesvd_data_from_indices(size_t order, const uint32_t* shape, size_t count,
                                         const uint32_t* indices, const double* values,
                                         int is_partial, cubesvd_data** data) {
  return make(data, [&] {
    auto [modes, entries] = coordinates_of(order, shape, count, indices, values);
    Result<Dataset> result = make_dataset(std::move(modes), std::move(entries), Repeats::sum);
    if (is_partial != 0) result.value = std::move(result.value).as_partial();
    return result;
  });
}

cubesvd_status cubesvd_data_from_dense(size_t order, const uint32_t* shape, const double* values,
                                       cubesvd_data** data) {
  return make(data, [&] {
    Dataset dense = dense_dataset(order, shape, values);
    if (!std::ranges::all_of(dense.values(), [](double value) { return std::isfinite(value); }))
      throw DataError("a tensor's values must be finite");
    return Result<Dataset>{std::move(dense), {}};
  });
}

cubesvd_status cubesvd_data_from_labels(size_t order, const char* const* mode_names, size_t count,
                                        const char* const* labels, const double* values,
                                        const double* times, cubesvd_data** data) {
  return make(data, [&] {
    require_order(order);
    std::vector<ModeSpec> modes;
    for (const char* name : array(mode_names, order, "mode_names"))
      modes.push_back({required(name, "a mode's name"), role_of(name) == Role::tag});
    DatasetBuilder builder(std::move(modes),
                           values == nullptr ? Repeats::count_once : Repeats::sum);
    const auto cells = array(labels, checked_product(count, order), "labels");
    std::vector<std::string_view> row(order);
    for (Count i = 0; i < count; ++i) {
      for (Mode mode = 0; mode < order; ++mode)
        row[mode] = required(cells[i * order + mode], "a label");
      builder.add(row, values == nullptr ? 1 : values[i],
                  times == nullptr ? std::nullopt : std::optional(times[i]));
    }
    return std::move(builder).build();
  });
}

cubesvd_status cubesvd_data_read(const char* path, cubesvd_data** data) {
  return make(data, [&] {
    return format_by_name(required(path, "path")) == Format::table ? read_taggings(path)
                                                                   : read_dataset(path);
  });
}

const char* cubesvd_data_notice(const cubesvd_data* data, size_t number) {
  return data == nullptr ? nullptr : text_at(data->report.notices, number);
}

void cubesvd_data_free(cubesvd_data* data) { delete data; }
