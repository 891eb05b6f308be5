#include "cubesvd/tasks/convert.hpp"

#include <fmt/format.h>

#include "cubesvd/base/error.hpp"
#include "cubesvd/io/read.hpp"

namespace cubesvd {

Format output_format(const std::string& path, Format asked) {
  const Format format = asked == Format::automatic ? format_by_name(path) : asked;
  if (format == Format::automatic)
    throw InvalidArgument("the output's name does not tell its format; give `to`");
  return format;
}

Result<Outputs> convert(const std::shared_ptr<const Dataset>& data, const std::string& path,
                        Format format, const Context& context) {
  format = output_format(path, format);
  Result<Outputs> result;
  result.value.push_back({path, [data, format, context](const Sink& sink) {
                            write_dataset(sink, *data, format, context);
                          }});
  for (Mode mode = 0; mode < kMaxOrder; ++mode) {
    const std::string labels_path = fmt::format("{}.mode{}.csv", path, mode + 1);
    if (mode >= data->modes().size() || keeps_labels(data->modes()[mode], format)) {
      // An output without a producer deletes its file. A label file left by an older conversion
      // would be mistaken for this conversion's.
      if (path != "-" && holds_label_positions(labels_path)) result.value.push_back({labels_path});
    } else if (path == "-") {
      result.report.notices.push_back(
          fmt::format("the labels of {} are numbered from 1; `output=FILE` keeps them too",
                      data->modes()[mode].name()));
    } else {
      result.value.push_back({labels_path, [data, mode](const Sink& sink) {
                                write_label_positions(sink, data->modes()[mode]);
                              }});
    }
  }
  return result;
}

}  // namespace cubesvd
