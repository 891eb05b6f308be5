#include <algorithm>
#include <latch>
#include <thread>

#include "cubesvd/cubesvd.hpp"
#include "support/check.hpp"
#include "support/files.hpp"

namespace cubesvd::test {

BOOST_AUTO_TEST_SUITE(shared_model_test)

BOOST_AUTO_TEST_CASE(each_of_256_threads_gets_the_single_threaded_answers) {
  for (const std::string& method : recommender_names()) {
    if (!std::filesystem::exists(stored_model("v1", "train-" + method))) continue;
    const Model model = load_model(stored_model("v1", "train-" + method), {.threads = 1});
    const auto ask = [&] {
      std::vector<Answer> answers{similar(model, 2, "sea"), search(model, 2, {"sea"}, 1),
                                  rank_labels(model, 1, {"ada", "", "sea"})};
      for (const char* user : {"ada", "bob", "adda"}) {
        for (const std::string& item : model.modes[1].labels())
          answers.push_back(recommend(model, {user, item, {"sky"}}));
      }
      return answers;
    };
    std::vector<std::vector<Answer>> answers(256);
    std::latch start(std::ssize(answers));
    std::vector<std::jthread> threads;
    threads.reserve(answers.size());
    for (auto& own : answers) {
      threads.emplace_back([&] {
        start.arrive_and_wait();
        own = ask();
      });
    }
    threads.clear();
    BOOST_CHECK_MESSAGE(std::ranges::count(answers, ask()) == 256, method);
  }
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cubesvd::test
