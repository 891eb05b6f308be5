#pragma once

#include "cubesvd/serving/served_model.hpp"
#include "serve/access.hpp"
#include "serve/metrics.hpp"

namespace cubesvd::app {

class Batch;

/// The routes, and the model that answers them.
class Service {
 public:
  /// It throws what a ServedModel throws.
  Service(std::string path, ServingOptions options, Access access);

  [[nodiscard]] const Access& access() const { return access_; }
  [[nodiscard]] ServingStatus status() const { return model_.status(); }

  [[nodiscard]] static bool is_write(const HttpRequest& request) {
    return request.path == "/taggings" || request.path == "/backup";
  }

  /// The response that needs neither the body nor any work, if there is one.
  [[nodiscard]] std::optional<HttpResponse> respond_at_once(const HttpRequest& request) const;
  /// For any other request. It runs on any thread, keeps to one snapshot, and throws nothing.
  [[nodiscard]] Work work_for(HttpRequest request);
  void count_request(std::string_view path, int status, double seconds);

  /// Loads the file again. Requests under way end with the model that they began with.
  /// If it throws, the old model goes on serving.
  void reload();

 private:
  [[nodiscard]] ServingOptions with_reporting(ServingOptions options);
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
