#include "cubesvd/serving/served_model.hpp"

#include <atomic>
#include <future>
#include <thread>

#include "support/check.hpp"
#include "support/files.hpp"

namespace cubesvd::test {

BOOST_FIXTURE_TEST_SUITE(served_model_test, Files)

BOOST_AUTO_TEST_CASE(a_reload_during_an_erasure_loses_no_tagging_that_was_added_again) {
  const std::string model = write("model.npz", read_whole_file(stored_model("v1", "train-auto")));
  std::atomic<bool> is_writing = false;
  std::atomic<bool> may_finish = false;
  const Context pausing{.threads = 1, .on_progress = [&](const Progress& progress) {
                          if (progress.stage != "writing") return;
                          is_writing = true;
                          may_finish.wait(false);
                        }};
  const ServingOptions options{.journal = path("journal.db"), .live = {.context = pausing}};
  Count entries = 0;
  {
    ServedModel served(model, options);
    const auto status = [&] { return served.status().journal.value_or(JournalStatus{}); };
    served.remove({"ada"});
    while (!is_writing || status().backlog > 0) std::this_thread::yield();
    BOOST_CHECK_EQUAL(served.add({{"ada", "harbour", "sea"}}), 1);
    entries = served.snapshot().entries();
    // The file still has the tagging, and its draft does not.
    auto reloading = std::async(std::launch::async, [&] { served.reload(); });
    reloading.wait_for(std::chrono::milliseconds(500));
    may_finish = true;
    may_finish.notify_all();
    reloading.get();
    while (status().unerased > 0) std::this_thread::yield();
    BOOST_CHECK_EQUAL(served.snapshot().entries(), entries);
  }
  BOOST_CHECK_EQUAL(ServedModel(model, options).snapshot().entries(), entries);
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cubesvd::test
