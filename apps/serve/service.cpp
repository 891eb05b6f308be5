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
  Audience audience = Audience::owner;
  std::vector<std::string_view> methods{"GET", "HEAD"};
};

const std::vector<Route>& routes() {
  static const std::vector<Route> all{
      {"/recommend", Audience::public_questions, {"GET", "HEAD", "POST"}},
      {"/predict", Audience::public_questions, {"GET", "HEAD", "POST"}},
      {"/similar", Audience::public_questions},
      {"/taggings", Audience::owner, {"POST", "PUT", "DELETE"}},
      {"/backup", Audience::owner, {"POST"}},
      {"/info"},
      {"/healthz", Audience::anyone},
      {"/metrics"},
      {"/openapi.json", Audience::public_questions}};
  return all;
}

const Route* route_of(std::string_view path) {
  const auto found = std::ranges::find(routes(), path, &Route::path);
  return found == routes().end() ? nullptr : &*found;
}

constexpr const char* kOpenApi =
#include "openapi.inc"
    ;

// Without this call, malloc keeps the memory of old models and does not return it to the system.
void return_free_memory() { ::malloc_trim(0); }

}  // namespace

Service::Service(std::string path, ServingOptions options, Access access)
    : access_(std::move(access)),
      takes_writes_(!options.journal.empty()),
      model_(std::move(path), with_background_callback(std::move(options))) {
  return_free_memory();
}

// Adds the callback that follows background work, such as a fold-in. The callback releases free
// memory, and logs and counts any failure.
ServingOptions Service::with_background_callback(ServingOptions options) {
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
  const Audience audience = route != nullptr ? route->audience : Audience::public_questions;
  if (auto refused = access_.check(request, audience)) return refused;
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
  if (is_write(request) && !takes_writes_)
    return refusal(403, "writing is off; start the service with --journal and --token-file");
  if ((request.method == "POST" || request.method == "PUT") && request.path != "/backup") {
    if (request.content_type.starts_with("multipart/"))
      return refusal(415, "the body must be JSON");
    if (!request.has_length) return refusal(411, "the body needs a Content-Length");
  }
  if (auto refused = refuse_padded_labels(request.parameters)) return refused;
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
    json["journal"] = {{"taggings", journal->taggings},   {"retained", journal->retained},
                       {"deletions", journal->deletions}, {"writes", journal->writes},
                       {"bytes", journal->bytes},         {"backlog", journal->backlog},
                       {"unerased", journal->unerased}};
  return to_text(json);
}

std::string Service::write(const HttpRequest& request) {
  if (request.path == "/backup") return to_text({{"file", model_.back_up_journal()}});
  if (request.method == "POST") return add_taggings(model_, request.parameters, request.body);
  if (request.method == "PUT") return set_post_tags(model_, request.parameters, request.body);
  return remove_taggings(model_, request.parameters, request.body);
}

// Most requests are answered in the first step. For a batch, the first step also fills `batch`, and
// each step answers one question.
std::optional<HttpResponse> Service::take_step(HttpRequest& request, std::optional<Batch>& batch) {
  const auto ok = [](std::string json) { return HttpResponse{200, std::move(json)}; };
  if (!batch) {
    if (!request.body.empty()) {
      if (auto refused = unpack_body(request)) return refused;
    }
    if (is_write(request)) return ok(write(request));
    if (request.path == "/info") return ok(info());

    const Snapshot model =
        access_.trusts(request) ? model_.snapshot() : model_.snapshot().for_public();
    const Parameters& parameters = request.parameters;
    if (request.path == "/similar") return ok(answer_similar(model, parameters));
    const Endpoint endpoint = request.path == "/predict" ? Endpoint::predict : Endpoint::recommend;
    if (request.method != "POST") return ok(answer_question(endpoint, model, parameters, metrics_));
    if (endpoint == Endpoint::predict) {
      if (const auto single = single_prediction(parameters, request.body))
        return ok(answer_question(endpoint, model, *single, metrics_));
    }
    // Moving the body out frees it as soon as it is parsed.
    const std::string body = std::move(request.body);
    batch.emplace(endpoint, model, parameters, body, metrics_);
  }
  auto json = batch->step();
  if (!json) return std::nullopt;
  return ok(std::move(*json));
}

Work Service::work_for(HttpRequest request) {
  return [this, request = std::move(request),
          batch = std::optional<Batch>()]() mutable -> std::optional<HttpResponse> {
    try {
      return take_step(request, batch);
    } catch (const Forbidden& error) {
      return access_.needs_token(error.what());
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
      return refusal(507,
                     "the journal's disk is full or has failed, so the outcome is unknown; a retry "
                     "is safe");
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
