#include "service.hpp"

#include <fmt/format.h>

#include "cubesvd/base/error.hpp"
#include "cubesvd/reports/reports.hpp"
#include "cubesvd/store/model_file.hpp"
#include "questions.hpp"

namespace cubesvd::app {
namespace {

using httplib::Response;
using HttpRequest = httplib::Request;

constexpr std::array<std::string_view, 5> kPaths{"/recommend", "/similar", "/info", "/healthz",
                                                 "/metrics"};
constexpr const char* kJson = "application/json";

bool is_known(const std::string& path) { return std::ranges::count(kPaths, path) > 0; }

// Before any body is read.
HttpServer::HandlerResponse screen(const HttpRequest& request, Response& response) {
  const bool takes_post = request.path == "/recommend";
  const bool is_post = takes_post && request.method == "POST";
  if (!is_known(request.path)) {
    refuse(response, 404,
           fmt::format("there is no such path; there are {}", fmt::join(kPaths, ", ")));
  } else if (request.method != "GET" && request.method != "HEAD" && !is_post) {
    response.set_header("Allow", takes_post ? "GET, HEAD, POST" : "GET, HEAD");
    refuse(response, 405, "this path does not take that method");
  } else if (is_post && request.is_multipart_form_data()) {
    refuse(response, 415, "the body must be JSON");
  } else if (is_post && !request.has_header("Content-Length") &&
             !request.has_header("Transfer-Encoding")) {
    refuse(response, 411, "the body needs a Content-Length");
  } else if (request.get_header_value<uint64_t>("Content-Length") > HttpServer::kMaxBody) {
    response.status = 413;
  } else {
    return HttpServer::HandlerResponse::Unhandled;
  }
  return HttpServer::HandlerResponse::Handled;
}

void report(const HttpRequest& /*request*/, Response& response, const std::exception_ptr& failure) {
  try {
    std::rethrow_exception(failure);
  } catch (const InvalidArgument& error) {
    refuse(response, 400, error.what());
  } catch (const DataError& error) {
    refuse(response, 404, error.what());
  } catch (const std::exception& error) {
    print_message("error", error.what());
    refuse(response, 500, "the service failed; see its log");
  }
}

// The limit is on the unpacked bytes, so a small compressed body cannot get round it.
std::optional<std::string> read_body(const httplib::ContentReader& read, Response& response) {
  std::string body;
  const bool is_whole = read([&](const char* bytes, size_t size) {
    return body.append(bytes, size).size() <= HttpServer::kMaxBody;
  });
  if (is_whole) return body;
  response.status = body.size() > HttpServer::kMaxBody ? 413 : 400;
  return std::nullopt;
}

}  // namespace

Service::Service(std::string path, Context context)
    : path_(std::move(path)),
      context_(std::move(context)),
      loaded_(load()),
      server_([this](const HttpRequest& request, int status, double seconds) {
        metrics_.count_request(is_known(request.path) ? request.path : "other", status, seconds);
      }) {
  server_.set_pre_routing_handler(screen);
  server_.set_exception_handler(report);
  add_routes();
}

void Service::add_routes() {
  server_.Get("/recommend", [this](const HttpRequest& request, Response& response) {
    response.set_content(answer_recommend(current()->model, request.params), kJson);
  });
  server_.Post("/recommend", [this](const HttpRequest& request, Response& response,
                                    const httplib::ContentReader& read) {
    if (const auto body = read_body(read, response))
      response.set_content(answer_batch(current()->model, request.params, *body), kJson);
  });
  server_.Get("/similar", [this](const HttpRequest& request, Response& response) {
    response.set_content(answer_similar(current()->model, request.params), kJson);
  });
  server_.Get("/info", [this](const HttpRequest&, Response& response) {
    response.set_content(current()->info, kJson);
  });
  server_.Get("/healthz", [](const HttpRequest&, Response& response) {
    response.set_content(to_text({{"status", "ok"}}), kJson);
  });
  server_.Get("/metrics", [this](const HttpRequest&, Response& response) {
    response.set_content(metrics_.text(), "text/plain; version=0.0.4");
  });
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
