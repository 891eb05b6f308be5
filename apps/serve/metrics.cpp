#include "metrics.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ctime>

namespace cubesvd::app {

void ServiceMetrics::count_request(std::string_view path, int status, double seconds) {
  const std::scoped_lock lock(mutex_);
  ++requests_[{std::string(path), status}];
  const auto bucket = std::ranges::lower_bound(kBounds, seconds) - kBounds.begin();
  ++buckets_[bucket];
  seconds_ += seconds;
}

void ServiceMetrics::count_reload(bool has_succeeded) {
  const std::scoped_lock lock(mutex_);
  if (has_succeeded) {
    ++reloads_;
  } else {
    ++failed_reloads_;
  }
}

void ServiceMetrics::count_label(Mode mode, bool is_known) {
  if (is_known) {
    ++labels_.at(mode).known;
  } else {
    ++labels_.at(mode).unknown;
  }
}

double ServiceMetrics::unknown_share(Mode mode) const {
  const auto unknown = static_cast<double>(labels_.at(mode).unknown);
  const auto known = static_cast<double>(labels_.at(mode).known);
  return unknown / std::max(unknown + known, 1.0);
}

double age_of(const ServingStatus& status) {
  return static_cast<double>(std::time(nullptr)) - std::floor(status.written);
}

std::string ServiceMetrics::text(const ServingStatus& status, Count entries) const {
  const std::scoped_lock lock(mutex_);
  std::string text;
  std::string name;
  // Writes the header of a metric family, and sets `name` for the samples that follow.
  const auto start = [&](std::string_view family, std::string_view type, std::string_view help) {
    name = fmt::format("cubesvd_{}", family);
    text += fmt::format("# HELP {0} {1}\n# TYPE {0} {2}\n", name, help, type);
  };
  start("requests_total", "counter", "Requests answered.");
  for (const auto& [key, count] : requests_)
    text += fmt::format("{}{{path=\"{}\",code=\"{}\"}} {}\n", name, key.first, key.second, count);
  start("request_seconds", "histogram", "Time from the start of a request to its answer.");
  Count total = 0;
  for (Count i = 0; i < buckets_.size(); ++i) {
    // Prometheus's buckets are cumulative.
    total += buckets_[i];
    const std::string bound = i < kBounds.size() ? fmt::to_string(kBounds[i]) : "+Inf";
    text += fmt::format("{}_bucket{{le=\"{}\"}} {}\n", name, bound, total);
  }
  text += fmt::format("{0}_sum {1}\n{0}_count {2}\n", name, seconds_, total);
  start("reloads_total", "counter", "Attempts to load the model again.");
  text += fmt::format("{0}{{result=\"ok\"}} {1}\n{0}{{result=\"failed\"}} {2}\n", name, reloads_,
                      failed_reloads_);

  const auto single = [&](std::string_view family, std::string_view type, std::string_view help,
                          auto value) {
    start(family, type, help);
    text += fmt::format("{} {}\n", name, value);
  };
  start("model_info", "gauge", "The model file, as it was loaded.");
  text += fmt::format("{}{{sha256=\"{}\"}} 1\n", name, status.sha256);
  single("model_age_seconds", "gauge", "Time since the model file was written.", age_of(status));
  single("model_entries", "gauge", "Entries that answers come from.", entries);
  constexpr std::array kModeNames{"user", "item"};
  start("labels_asked_total", "counter", "Users and items that questions named.");
  for (const Mode mode : {kUser, kItem})
    text += fmt::format(
        "{0}{{mode=\"{1}\",known=\"false\"}} {2}\n{0}{{mode=\"{1}\",known=\"true\"}} {3}\n", name,
        kModeNames[mode], labels_[mode].unknown.load(), labels_[mode].known.load());
  start("unknown_share", "gauge", "The share of those that the model did not know.");
  for (const Mode mode : {kUser, kItem})
    text += fmt::format("{}{{mode=\"{}\"}} {}\n", name, kModeNames[mode], unknown_share(mode));
  if (!status.journal) return text;
  single("journal_taggings", "gauge", "Taggings in the journal that the model lacks.",
         status.journal->taggings);
  single("journal_retained", "gauge", "Taggings in the journal that the model has.",
         status.journal->retained);
  single("journal_writes_total", "counter", "Writes that the journal has taken.",
         status.journal->writes);
  single("journal_deletions", "gauge", "Deletions in the journal.", status.journal->deletions);
  single("journal_bytes", "gauge", "Size of the journal on disk.", status.journal->bytes);
  single("journal_backlog", "gauge", "Writes that are not yet folded in.", status.journal->backlog);
  single("journal_unerased", "gauge", "Deletions that may still be in the files.",
         status.journal->unerased);
  single("background_failures_total", "counter", "Failed attempts to fold writes in, or to erase.",
         background_failures_.load());
  return text;
}

}  // namespace cubesvd::app
