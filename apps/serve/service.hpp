#pragma once

#include <memory>
#include <mutex>

#include "cubesvd/model/model.hpp"
#include "http_server.hpp"
#include "metrics.hpp"
#include "serve/http.hpp"

namespace cubesvd::app {

/// The routes, and the model that answers them.
class Service {
 public:
  /// It throws what `load_model` throws.
  Service(std::string path, Context context);

  /// The response that needs neither the body nor any work, if there is one.
  [[nodiscard]] std::optional<HttpResponse> respond_at_once(const HttpRequest& request) const;
  /// For any other request. It runs on any thread, keeps to one model, and throws nothing.
  [[nodiscard]] Work work_for(HttpRequest request) const;
  void count_request(std::string_view path, int status, double seconds);

  /// Loads the file again. Requests under way end with the model that they began with.
  /// If it throws, the old model goes on serving.
  void reload();

 private:
  struct Loaded {
    Model model;
    std::string info;
  };

  [[nodiscard]] std::shared_ptr<const Loaded> load() const;
  [[nodiscard]] std::shared_ptr<const Loaded> current() const;

  std::string path_;
  Context context_;
  mutable std::mutex mutex_;
  std::shared_ptr<const Loaded> loaded_;
  ServiceMetrics metrics_;
};

}  // namespace cubesvd::app
