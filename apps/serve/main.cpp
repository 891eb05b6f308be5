#include <fmt/format.h>

#include <csignal>
#include <thread>

#include "common/json.hpp"
#include "common/program.hpp"
#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"
#include "cubesvd/io/read.hpp"
#include "serve/http_server.hpp"
#include "service.hpp"

namespace cubesvd::app {
namespace {

// New threads inherit the signal mask, so these signals reach only the thread that calls sigwait.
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
}

std::string read_token(const Call& call) {
  const auto path = call.text("token-file");
  if (call.has("journal") && (!path || call.required("journal").empty()))
    throw InvalidArgument("writing needs both --journal and --token-file");
  if (!path) return {};
  std::string token(trim(read_text(*path)));
  const auto is_visible_ascii = [](char c) { return c > ' ' && c <= '~'; };
  if (token.empty() || !std::ranges::all_of(token, is_visible_ascii))
    throw InvalidArgument(*path + " must hold one token, of ASCII letters, digits or punctuation");
  return token;
}

ServingOptions serving_options(const Call& call) {
  ServingOptions options{call.text("journal").value_or("")};
  if (options.journal.empty() && (call.has("max-journal") || call.has("max-backlog")))
    throw InvalidArgument("--max-journal and --max-backlog need --journal");
  options.max_journal = call.integer("max-journal").value_or(options.max_journal);
  options.live.max_backlog = call.integer("max-backlog").value_or(options.live.max_backlog);
  // The default is one thread, because more would take cores from the requests during a reload.
  options.live.context = {static_cast<int>(call.integer("threads").value_or(1)),
                          call.context().memory_limit};
  return options;
}

void run(const Call& call) {
  const sigset_t signals = block_signals();
  const std::string host = call.text("host").value_or("127.0.0.1");
  if (host.empty()) throw InvalidArgument("--host is empty; 0.0.0.0 stands for all addresses");
  const auto asked_port = static_cast<int>(call.integer("port", 0, 65535).value_or(8080));
  // With SIGXFSZ ignored, a file size limit makes a write fail, as a full disk does.
  std::signal(SIGXFSZ, SIG_IGN);
  // The service goes on when the reader of its log has gone.
  std::signal(SIGPIPE, SIG_IGN);
  Service service(call.operands()[0], serving_options(call),
                  {read_token(call), call.has("public")});
  const JournalStatus journal = service.status().journal.value_or(JournalStatus{});
  if (journal.is_new) {
    call.notify(fmt::format("created the journal {}", call.required("journal")));
  } else if (journal.is_new_to_model) {
    call.notify(fmt::format("the journal {}, with {} and {}, now belongs to this model",
                            call.required("journal"), counted(journal.taggings, "tagging"),
                            counted(journal.deletions, "deletion")));
  }
  HttpServer server(service, host, asked_port, call.context().thread_count());
  const int port = server.port();
  if (call.has("json")) {
    print_json({{"host", host}, {"port", port}});
  } else {
    print(fmt::format("listening on {} port {}\n", host, port));
  }
  flush_output();

  std::exception_ptr failure;
  std::jthread network([&] {
    try {
      server.run();
    } catch (...) {
      failure = std::current_exception();
      // Wakes the main thread from sigwait.
      ::kill(::getpid(), SIGTERM);
    }
  });
  int signal = 0;
  while (sigwait(&signals, &signal) == 0) {
    if (signal != SIGHUP) break;
    reload(call, service);
  }
  server.drain();
  network.join();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace
}  // namespace cubesvd::app

int main(int argc, char** argv) {
  using namespace cubesvd::app;
  const Command serve{
      .usage = "MODEL [--port N] [--host ADDRESS] [--token-file FILE] [--public] [--journal FILE]",
      .summary =
          "Answer questions to a model over HTTP, and take new taggings. SIGHUP loads MODEL again, "
          "and SIGTERM drains",
      .groups =
          {{"Options",
            {{"port", "N", "0 takes a free one (default: 8080)"},
             {"host", "ADDRESS", "where to listen (default: 127.0.0.1)"}}},
           {"Access (with neither, it serves this machine alone)",
            {{"token-file", "FILE", "holds the token that every request but /healthz must give"},
             {"public", "",
              "answer questions without the token, alike for all users and with no row of the "
              "data"}}},
           {"Writing",
            {{"journal", "FILE",
              "where to keep the writes; it is made at the first start, and needs --token-file"},
             {"max-journal", "N",
              "the most taggings in the journal that the model lacks (default: 5000000)"},
             {"max-backlog", "N",
              "the most taggings that wait to be merged into the model (default: 200000)"}}}},
      .examples = {"model.npz --port 8080", "model.npz --host 0.0.0.0 --public",
                   "model.npz --journal journal.db --token-file token"},
      .run = run};
  return run_program({"cubesvd-serve", "", {serve}}, {argv, argv + argc});
}
