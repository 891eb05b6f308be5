#include "training.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace cubesvd::app {

OptionGroup training_option_group(std::vector<Option> own) {
  own.insert(
      own.end(),
      {{"predict", "COL,...",
        "the columns to predict from the others, in a table of any --columns"},
       {"together", "COL|none",
        "with --predict: rows that differ only in this column come together, like the tags of a "
        "post (default: a column of tags, words or lists)"},
       {"rank", "R,...|auto",
        "of the factors (default: 32, and 64 for pitf); auto chooses it on held-out taggings"},
       {"validation", "SPLIT",
        "how --rank auto splits the training data (default: as --split does, or else random)"},
       {"without", "SIGNAL,...",
        fmt::format("train auto without some of {}", fmt::join(signal_names(), ", "))}});
  return {"Training", std::move(own)};
}

}  // namespace cubesvd::app
