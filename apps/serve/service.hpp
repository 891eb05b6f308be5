#pragma once

#include "cubesvd/serving/served_model.hpp"
#include "serve/access.hpp"
#include "serve/metrics.hpp"

namespace cubesvd::app {

class Batch;

/// The routes, and the model that answers them.
class Service {
 public:
  /// Throws the same errors as the constructor of ServedModel.
  Service(std::string path, ServingOptions options, Access access);

  [[nodiscard]] const Access& access() const { return access_; }
  [[nodiscard]] ServingStatus status() const { return model_.status(); }

  [[nodiscard]] static bool is_write(const HttpRequest& request) {
    return request.path == "/taggings" || request.path == "/backup";
  }

  /// The response that needs neither the body nor any work, if there is one.
  [[nodiscard]] std::optional<HttpResponse> respond_at_once(const HttpRequest& request) const;
  /// The work for a request that `respond_at_once` did not answer. The work may run on any thread,
  /// uses a single snapshot of the model, and throws nothing.
  [[nodiscard]] Work work_for(HttpRequest request);
  void count_request(std::string_view path, int status, double seconds);

  /// Loads the file again. Requests under way end with the model that they began with.
  /// If it throws, the old model goes on serving.
  void reload();

 private:
  [[nodiscard]] ServingOptions with_background_callback(ServingOptions options);
  [[nodiscard]] std::optional<HttpResponse> take_step(HttpRequest& request,
                                                      std::optional<Batch>& batch);
  [[nodiscard]] std::string write(const HttpRequest& request);
  [[nodiscard]] std::string info() const;

  Access access_;
  bool takes_writes_;
  ServiceMetrics metrics_;
  ServedModel model_;
};

}  // namespace cubesvd::app
