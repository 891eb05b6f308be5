#include "cubesvd/data/generator.hpp"

#include <algorithm>
#include <numeric>

#include "cubesvd/data/dataset_builder.hpp"
#include "support/check.hpp"

namespace cubesvd::test {
namespace {

Dataset generate(const GeneratorOptions& options) {
  DatasetBuilder builder({{"user"}, {"picture"}, {"tag", true}}, Repeats::sum);
  generate_taggings(options, [&](const GeneratedTagging& row) {
    builder.add({generated_label(0, row.cell[0]), generated_label(1, row.cell[1]),
                 generated_label(2, row.cell[2])});
  });
  return std::move(builder).build().value;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(generator_test)

BOOST_AUTO_TEST_CASE(scale_one_is_artigo) {
  BOOST_CHECK(generated_size({}).shape == (Shape{1794, 23013, 78016}));
  BOOST_CHECK_EQUAL(generated_size({}).entries, 1'739'054);
  CHECK_FAILS(generated_size({.scale = 0}), InvalidArgument, "scale");
  CHECK_FAILS(generated_size({.entries = 5}), InvalidArgument, "78016 to");
}

BOOST_AUTO_TEST_CASE(the_size_is_exact_at_any_scale) {
  for (const GeneratorOptions& options :
       std::vector<GeneratorOptions>{{1e-9}, {1e-9, 200}, {1e-9, 5000}, {0.004}, {0.03}}) {
    const Dataset data = generate(options);
    BOOST_CHECK(data.shape() == generated_size(options).shape);
    BOOST_CHECK_EQUAL(data.values().size(), generated_size(options).entries);
  }
}

BOOST_AUTO_TEST_CASE(the_seed_decides) {
  BOOST_CHECK(generate({.scale = 0.002}) == generate({.scale = 0.002}));
  BOOST_CHECK(generate({.scale = 0.002}) != generate({.scale = 0.002, .seed = 2}));
}

BOOST_AUTO_TEST_CASE(a_few_tags_take_most_uses) {
  std::vector<Count> uses(generated_size({0.05}).shape[2], 0);
  generate_taggings({0.05}, [&](const GeneratedTagging& row) { ++uses[row.cell[2]]; });
  std::ranges::sort(uses, std::greater{});
  const Count top = std::reduce(uses.begin(), uses.begin() + std::ssize(uses) / 10);
  BOOST_CHECK_GT(2 * top, generated_size({0.05}).entries);
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cubesvd::test
