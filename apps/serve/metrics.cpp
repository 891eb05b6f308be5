#include "metrics.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cubesvd::app {

void ServiceMetrics::count_request(std::string_view path, int status, double seconds) {
  const std::scoped_lock lock(mutex_);
  ++requests_[{std::string(path), status}];
  ++buckets_[std::ranges::lower_bound(kBounds, seconds) - kBounds.begin()];
  seconds_ += seconds;
}

void ServiceMetrics::count_reload(bool has_succeeded) {
  const std::scoped_lock lock(mutex_);
  ++(has_succeeded ? reloads_ : failed_reloads_);
}

std::string ServiceMetrics::text() const {
  const std::scoped_lock lock(mutex_);
  std::string text;
  std::string name;
  const auto start = [&](std::string_view family, std::string_view type, std::string_view help) {
    name = fmt::format("cubesvd_{}", family);
    text += fmt::format("# HELP {0} {1}\n# TYPE {0} {2}\n", name, help, type);
  };
  start("requests_total", "counter", "Requests answered.");
  for (const auto& [key, count] : requests_)
    text += fmt::format("{}{{path=\"{}\",code=\"{}\"}} {}\n", name, key.first, key.second, count);
  start("request_seconds", "histogram", "Time from the start of a request to its answer.");
  Count total = 0;
  for (Count i = 0; i < buckets_.size(); ++i)
    text +=
        fmt::format("{}_bucket{{le=\"{}\"}} {}\n", name,
                    i < kBounds.size() ? fmt::to_string(kBounds[i]) : "+Inf", total += buckets_[i]);
  text += fmt::format("{0}_sum {1}\n{0}_count {2}\n", name, seconds_, total);
  start("reloads_total", "counter", "Attempts to load the model again.");
  return text + fmt::format("{0}{{result=\"ok\"}} {1}\n{0}{{result=\"failed\"}} {2}\n", name,
                            reloads_, failed_reloads_);
}

}  // namespace cubesvd::app
