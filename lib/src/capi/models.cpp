#include "capi/boundary.hpp"

using namespace cubesvd;
using namespace cubesvd::capi;

namespace {

template <class T>
std::optional<T> unless_zero(T value) {
  return value == 0 ? std::nullopt : std::optional(value);
}

Context context_of(const cubesvd_options& options) {
  Context context{.threads = options.threads, .memory_limit = options.memory_limit};
  if (options.progress == nullptr) return context;
  context.on_progress = [options](const Progress& progress) {
    if (options.progress(std::string(progress.stage).c_str(), progress.fraction,
                         options.user_data) != 0)
      throw Cancelled();
  };
  return context;
}

DecomposeOptions decompose_options(const cubesvd_options& given) {
  const auto ranks = array(given.ranks, given.rank_count, "ranks");
  DecomposeOptions options{
      .ranks = {ranks.begin(), ranks.end()},
      .energy = unless_zero(given.energy),
      .seed = unless_zero(given.seed).value_or(kDefaultSeed),
      .stopping = {unless_zero(given.tolerance), unless_zero(given.iterations)},
      .nonnegative = given.nonnegative != 0,
      .restarts = unless_zero(given.restarts)};
  if (given.method != nullptr) options.method = given.method;
  return options;
}

}  // namespace

cubesvd_status cubesvd_decompose(const cubesvd_data* data, const cubesvd_options* options,
                                 cubesvd_model** model) {
  return make(model, [&] {
    const cubesvd_options given = options == nullptr ? cubesvd_options{} : *options;
    return decompose(required(data, "data")->value, decompose_options(given), context_of(given));
  });
}

cubesvd_status cubesvd_train(const cubesvd_data* data, const cubesvd_options* options,
                             cubesvd_model** model) {
  return make(model, [&] {
    const cubesvd_options given = options == nullptr ? cubesvd_options{} : *options;
    const DecomposeOptions all = decompose_options(given);
    RecommenderOptions own{.ranks = all.ranks, .seed = all.seed};
    if (given.method != nullptr) own.method = given.method;
    // One struct serves both calls, so it can hold options that no recommender takes.
    Settings others = settings_of(all);
    others.erase("rank");
    require_accepted(others, {&recommender_named(own.method), 1}, recommender_methods());
    return train(required(data, "data")->value, own, context_of(given));
  });
}

cubesvd_status cubesvd_model_load(const char* path, cubesvd_model** model) {
  return make(model, [&] { return Result<Model>{load_model(required(path, "path")), {}}; });
}

cubesvd_status cubesvd_model_save(const cubesvd_model* model, const char* path) {
  return guarded([&] { save_model(required(model, "model")->value, required(path, "path")); });
}

void cubesvd_model_free(cubesvd_model* model) { delete model; }

size_t cubesvd_model_order(const cubesvd_model* model) {
  return model == nullptr ? 0 : model->value.modes.size();
}

double cubesvd_model_fit(const cubesvd_model* model) {
  return model == nullptr ? 0 : model->value.decomposition->fit();
}

const double* cubesvd_model_core(const cubesvd_model* model) {
  if (model == nullptr || model->value.decomposition->form() != Form::tucker) return nullptr;
  return model->value.decomposition->tucker().core().values().data();
}

const char* cubesvd_model_label(const cubesvd_model* model, size_t mode, size_t index) {
  return mode < cubesvd_model_order(model) ? text_at(model->value.modes[mode].labels(), index)
                                           : nullptr;
}

const char* cubesvd_model_notice(const cubesvd_model* model, size_t number) {
  return model == nullptr ? nullptr : text_at(model->report.notices, number);
}

cubesvd_status cubesvd_model_mode(const cubesvd_model* model, size_t mode,
                                  cubesvd_mode* description) {
  return guarded([&] {
    const Decomposition& result = *required(model, "model")->value.decomposition;
    const Matrix& factor = result.factor(mode);
    *required(description, "description") = {model->value.modes[mode].name().c_str(), factor.rows(),
                                             factor.columns(), factor.values().data(),
                                             result.singular_values()[mode].data()};
  });
}
