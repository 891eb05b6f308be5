#include <fmt/format.h>
#include <malloc.h>

#include <csignal>
#include <thread>

#include "common/json.hpp"
#include "common/program.hpp"
#include "cubesvd/base/error.hpp"
#include "serve/http_server.hpp"
#include "service.hpp"

namespace cubesvd::app {
namespace {

// Every thread inherits the block, so these reach only the one that waits for them.
sigset_t block_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGHUP, SIGINT, SIGTERM}) sigaddset(&signals, signal);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  return signals;
}

void reload(const Call& call, Service& service) {
  try {
    service.reload();
    call.notify("loaded the model again");
  } catch (const std::exception& error) {
    print_message("error", fmt::format("{}; the old model goes on serving", error.what()));
  }
  // Without this, the C library keeps the memory of old models for itself.
  ::malloc_trim(0);
}

void run(const Call& call) {
  const sigset_t signals = block_signals();
  const std::string host = call.text("host").value_or("127.0.0.1");
  if (host.empty()) throw InvalidArgument("--host is empty; 0.0.0.0 stands for all addresses");
  const auto asked_port = static_cast<int>(call.integer("port", 0, 65535).value_or(8080));
  // More threads would only take cores from the requests during a reload.
  Service service(call.operands()[0], {static_cast<int>(call.integer("threads").value_or(1)),
                                       call.context().memory_limit});
  HttpServer server(service, host, asked_port, call.context().thread_count());
  const int port = server.port();
  call.has("json") ? print_json({{"host", host}, {"port", port}})
                   : print(fmt::format("listening on {} port {}\n", host, port));
  flush_output();

  std::exception_ptr failure;
  std::jthread network([&] {
    try {
      server.run();
    } catch (...) {
      failure = std::current_exception();
      ::kill(::getpid(), SIGTERM);
    }
  });
  for (int signal = 0; sigwait(&signals, &signal) == 0 && signal == SIGHUP;) reload(call, service);
  server.drain();
  network.join();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace
}  // namespace cubesvd::app

int main(int argc, char** argv) {
  using namespace cubesvd::app;
  const Command serve{.usage = "MODEL [--port N] [--host ADDRESS]",
                      .summary =
                          "Answer /recommend, /similar, /info, /healthz and /metrics over HTTP. "
                          "SIGHUP loads MODEL again, and SIGTERM drains",
                      .groups = {{"Options",
                                  {{"port", "N", "0 takes a free one (default: 8080)"},
                                   {"host", "ADDRESS", "where to listen (default: 127.0.0.1)"}}}},
                      .examples = {"model.npz --port 8080"},
                      .run = run};
  return run_program({"cubesvd-serve", "", {serve}}, {argv, argv + argc});
}
