#pragma once

#include <memory>
#include <mutex>

#include "cubesvd/model/model.hpp"
#include "http_server.hpp"
#include "metrics.hpp"

namespace cubesvd::app {

/// The routes, and the model that answers them.
class Service {
 public:
  /// It throws what `load_model` throws.
  Service(std::string path, Context context);

  [[nodiscard]] HttpServer& server() { return server_; }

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
  void add_routes();

  std::string path_;
  Context context_;
  mutable std::mutex mutex_;
  std::shared_ptr<const Loaded> loaded_;
  ServiceMetrics metrics_;
  HttpServer server_;
};

}  // namespace cubesvd::app
