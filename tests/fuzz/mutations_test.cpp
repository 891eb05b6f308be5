#include "cubesvd/base/random.hpp"
#include "support/check.hpp"
#include "targets.hpp"

namespace cubesvd::test {

BOOST_AUTO_TEST_SUITE(mutations_test)

BOOST_AUTO_TEST_CASE(a_changed_input_is_read_or_refused) {
  constexpr std::string_view kTelling = "\"\n\r,;\t 09-.e\xFF";
  Random random(1);
  for (const fuzz::Target& target : fuzz::targets()) {
    BOOST_TEST_INFO_SCOPE(target.name);
    Count refused = 0;
    for (const std::string& seed : target.seeds()) {
      BOOST_CHECK_NO_THROW(target.read(seed));
      for (int trial = 0; trial < 60; ++trial) {
        std::string changed = seed;
        changed.replace(random.below(seed.size()), random.below(3), random.below(3),
                        kTelling[random.below(kTelling.size())]);
        refused += fuzz::accepts(target, changed) ? 0 : 1;
      }
    }
    BOOST_CHECK_GT(refused, 0);
  }
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cubesvd::test
