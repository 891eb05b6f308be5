#include <cblas.h>
#include <omp.h>

#include <algorithm>
#include <atomic>
#include <thread>

#include "cubesvd/cubesvd.hpp"
#include "support/check.hpp"
#include "support/samples.hpp"
#include "support/taggings.hpp"

namespace cubesvd::test {

BOOST_AUTO_TEST_SUITE(host_test)

BOOST_AUTO_TEST_CASE(training_and_cancelling_leave_the_thread_settings) {
  const Dataset data = generated_taggings(2000);
  Random random(1);
  const DenseTensor dense = random_dense({300, 40, 30}, random);
  openblas_set_num_threads(5);
  omp_set_num_threads(3);
  std::ignore =
      hosvd(*make_operator(dense), {.ranks = {20}, .solver = Solver::lanczos}, {.threads = 2});
  for (const char* method : {"auto", "pitf", "hosvd", "hooi", "cp"}) {
    BOOST_TEST_INFO_SCOPE(method);
    std::ignore = train(data, {method, {4}}, {.threads = 2});
    std::stop_source stop;
    CHECK_FAILS(train(data, {method},
                      {.threads = 2,
                       .stop = stop.get_token(),
                       .on_progress = [&](const Progress&) { stop.request_stop(); }}),
                Cancelled, "cancelled");
    BOOST_CHECK_EQUAL(omp_get_max_threads(), 3);
    BOOST_CHECK_EQUAL(openblas_get_num_threads(), 5);
  }
}

BOOST_AUTO_TEST_CASE(more_threads_may_decompose_than_openblas_has_room_for) {
  Random random(2);
  const DenseTensor x = random_dense({120, 40, 40}, random);
  const auto fit = [&](int threads) {
    return hosvd(*make_operator(x), {.ranks = {10}}, {.threads = threads}).value.fit();
  };
  Values fits(256);
  std::vector<std::jthread> threads(fits.size());
  for (Count i = 0; i < fits.size(); ++i)
    threads[i] = std::jthread([&, i] { fits[i] = fit(i % 64 == 0 ? 2 : 1); });
  threads.clear();
  BOOST_CHECK(each_near(fits, Values(fits.size(), fit(1)), 1e-9));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cubesvd::test
