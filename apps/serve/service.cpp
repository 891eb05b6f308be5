#include "service.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "cubesvd/base/error.hpp"
#include "cubesvd/reports/reports.hpp"
#include "cubesvd/store/model_file.hpp"
#include "questions.hpp"

namespace cubesvd::app {
namespace {

constexpr std::array<std::string_view, 6> kPaths{"/recommend", "/predict", "/similar",
                                                 "/info",      "/healthz", "/metrics"};

bool is_known(std::string_view path) { return std::ranges::count(kPaths, path) > 0; }

std::optional<HttpResponse> take_step(const Model& model, HttpRequest& request,
                                      std::optional<Batch>& batch) {
  if (request.path == "/similar")
    return HttpResponse{200, answer_similar(model, request.parameters)};
  if (request.path == "/predict")
    return HttpResponse{200, answer_predict(model, request.parameters)};
  if (request.method != "POST")
    return HttpResponse{200, answer_recommend(model, request.parameters)};
  if (!batch) {
    if (auto refused = unpack_body(request)) return refused;
    batch.emplace(model, request.parameters, std::exchange(request.body, {}));
  }
  auto json = batch->step();
  return json ? std::optional(HttpResponse{200, std::move(*json)}) : std::nullopt;
}

}  // namespace

Service::Service(std::string path, Context context)
    : path_(std::move(path)), context_(std::move(context)), loaded_(load()) {}

std::optional<HttpResponse> Service::respond_at_once(const HttpRequest& request) const {
  if (!is_known(request.path))
    return refusal(404,
                   fmt::format("there is no such path; there are {}", fmt::join(kPaths, ", ")));
  const bool takes_post = request.path == "/recommend";
  if (takes_post && request.method == "POST") {
    if (request.content_type.starts_with("multipart/"))
      return refusal(415, "the body must be JSON");
    if (!request.has_length) return refusal(411, "the body needs a Content-Length");
  } else if (request.method != "GET" && request.method != "HEAD") {
    HttpResponse response = refusal(405, "this path does not take that method");
    response.allow = takes_post ? "GET, HEAD, POST" : "GET, HEAD";
    return response;
  }
  if (request.path == "/healthz") return HttpResponse{200, to_text({{"status", "ok"}})};
  if (request.path == "/info") return HttpResponse{200, current()->info};
  if (request.path == "/metrics")
    return HttpResponse{200, metrics_.text(), "text/plain; version=0.0.4"};
  return std::nullopt;
}

Work Service::work_for(HttpRequest request) const {
  return [loaded = current(), request = std::move(request),
          batch = std::optional<Batch>()]() mutable -> std::optional<HttpResponse> {
    try {
      return take_step(loaded->model, request, batch);
    } catch (const InvalidArgument& error) {
      return refusal(400, error.what());
    } catch (const LimitExceeded& error) {
      return refusal(400, error.what());
    } catch (const DataError& error) {
      return refusal(404, error.what());
    } catch (const std::exception& error) {
      print_message("error", error.what());
      return refusal(500, "the service failed; see its log");
    }
  };
}

void Service::count_request(std::string_view path, int status, double seconds) {
  metrics_.count_request(is_known(path) ? path : "other", status, seconds);
}

std::shared_ptr<const Service::Loaded> Service::load() const {
  Model model = load_model(path_, context_);
  std::string info = json_of(model);
  return std::make_shared<const Loaded>(Loaded{std::move(model), std::move(info)});
}

std::shared_ptr<const Service::Loaded> Service::current() const {
  const std::scoped_lock lock(mutex_);
  return loaded_;
}

void Service::reload() {
  try {
    std::shared_ptr<const Loaded> other = load();
    const std::scoped_lock lock(mutex_);
    loaded_.swap(other);
  } catch (...) {
    metrics_.count_reload(false);
    throw;
  }
  metrics_.count_reload(true);
}

}  // namespace cubesvd::app
