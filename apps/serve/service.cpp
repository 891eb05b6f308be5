#include "serve/service.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <malloc.h>

#include "cubesvd/reports/reports.hpp"
#include "serve/questions.hpp"
#include "serve/writes.hpp"

namespace cubesvd::app {
namespace {

struct Route {
  std::string_view path;
  std::vector<std::string_view> methods{"GET", "HEAD"};
};

const std::vector<Route>& routes() {
  static const std::vector<Route> all{{"/recommend", {"GET", "HEAD", "POST"}},
                                      {"/predict"},
                                      {"/similar"},
                                      {"/taggings", {"POST", "DELETE"}},
                                      {"/info"},
                                      {"/healthz"},
                                      {"/metrics"},
                                      {"/openapi.json"}};
  return all;
}

const Route* route_of(std::string_view path) {
  const auto found = std::ranges::find(routes(), path, &Route::path);
  return found == routes().end() ? nullptr : &*found;
}

constexpr const char* kOpenApi =
#include "openapi.inc"
    ;

// Without this, the C library keeps the memory of old models for itself.
void return_free_memory() { ::malloc_trim(0); }

}  // namespace

Service::Service(std::string path, ServingOptions options, std::string token)
    : token_(std::move(token)), model_(std::move(path), with_reporting(std::move(options))) {
  return_free_memory();
}

ServingOptions Service::with_reporting(ServingOptions options) {
  options.live.on_background_work = [this](const std::exception_ptr& failure) {
    return_free_memory();
    try {
      if (failure) std::rethrow_exception(failure);
    } catch (const std::exception& error) {
      metrics_.count_background_failure();
      print_message("error", fmt::format("{}; it will be tried again", error.what()));
    }
  };
  return options;
}

std::optional<HttpResponse> Service::respond_at_once(const HttpRequest& request) const {
  const Route* route = route_of(request.path);
  if (route == nullptr) {
    std::vector<std::string_view> paths(routes().size());
    std::ranges::transform(routes(), paths.begin(), &Route::path);
    return refusal(404, fmt::format("there is no such path; there are {}", fmt::join(paths, ", ")));
  }
  if (std::ranges::count(route->methods, request.method) == 0) {
    HttpResponse response = refusal(405, "this path does not take that method");
    response.allow = fmt::format("{}", fmt::join(route->methods, ", "));
    return response;
  }
  if (is_write(request) && token_.empty())
    return refusal(403, "writing is off; start the service with --journal and --token-file");
  if (is_write(request) && !is_same_secret(token_in(request.authorization), token_))
    return refusal(401,
                   "writing needs the header Authorization: Bearer TOKEN, with the right token");
  if (request.method == "POST") {
    if (request.content_type.starts_with("multipart/"))
      return refusal(415, "the body must be JSON");
    if (!request.has_length) return refusal(411, "the body needs a Content-Length");
  }
  // To ignore a body that narrows a deletion would delete too much.
  if (request.method == "DELETE" && request.has_body)
    return refusal(400, "DELETE takes no body; give user, item and tag in the URL");
  if (request.path == "/healthz") return HttpResponse{200, to_text({{"status", "ok"}})};
  if (request.path == "/openapi.json") return HttpResponse{200, kOpenApi};
  if (request.path == "/metrics")
    return HttpResponse{200, metrics_.text(model_.status(), model_.snapshot().entries()),
                        "text/plain; version=0.0.4"};
  return std::nullopt;
}

std::string Service::info() const {
  const Snapshot current = model_.snapshot();
  const ServingStatus status = model_.status();
  Json json = Json::parse(json_of(current.base()));
  json.update(
      {{"shape", current.shape()},
       {"entries", current.entries()},
       {"model",
        {{"sha256", status.sha256}, {"age_seconds", age_of(status)}, {"loaded_at", status.loaded}}},
       {"unknown_share",
        {{"user", metrics_.unknown_share(kUser)}, {"item", metrics_.unknown_share(kItem)}}}});
  if (const auto& journal = status.journal)
    json["journal"] = {{"taggings", journal->taggings},
                       {"deletions", journal->deletions},
                       {"bytes", journal->bytes},
                       {"backlog", journal->backlog},
                       {"unerased", journal->unerased}};
  return to_text(json);
}

std::optional<HttpResponse> Service::take_step(HttpRequest& request, std::optional<Batch>& batch) {
  const auto ok = [](std::string json) { return HttpResponse{200, std::move(json)}; };
  const Parameters& parameters = request.parameters;
  if (request.path == "/info") return ok(info());
  if (request.path == "/similar") return ok(answer_similar(model_.snapshot(), parameters));
  if (request.path == "/predict")
    return ok(answer_predict(model_.snapshot(), parameters, metrics_));
  if (request.method == "DELETE") return ok(remove_taggings(model_, parameters));
  if (request.method != "POST")
    return ok(answer_recommend(model_.snapshot(), parameters, metrics_));
  if (!batch) {
    if (auto refused = unpack_body(request)) return refused;
    if (is_write(request)) return ok(add_taggings(model_, parameters, request.body));
    batch.emplace(model_.snapshot(), parameters, std::exchange(request.body, {}), metrics_);
  }
  auto json = batch->step();
  return json ? std::optional(ok(std::move(*json))) : std::nullopt;
}

Work Service::work_for(HttpRequest request) {
  return [this, request = std::move(request),
          batch = std::optional<Batch>()]() mutable -> std::optional<HttpResponse> {
    try {
      return take_step(request, batch);
    } catch (const InvalidArgument& error) {
      return refusal(400, error.what());
    } catch (const BacklogFull& error) {
      return refusal(429, error.what());
    } catch (const LimitExceeded& error) {
      return refusal(400, error.what());
    } catch (const DataError& error) {
      return refusal(404, error.what());
    } catch (const IoError& error) {
      print_message("error", error.what());
      return refusal(
          507, "the journal could not be written, as when its disk is full; nothing has changed");
    } catch (const std::exception& error) {
      print_message("error", error.what());
      return refusal(500, "the service failed; see its log");
    }
  };
}

void Service::count_request(std::string_view path, int status, double seconds) {
  metrics_.count_request(route_of(path) != nullptr ? path : "other", status, seconds);
}

void Service::reload() {
  try {
    model_.reload();
  } catch (...) {
    return_free_memory();
    metrics_.count_reload(false);
    throw;
  }
  return_free_memory();
  metrics_.count_reload(true);
}

}  // namespace cubesvd::app
