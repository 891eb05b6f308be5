#include "reports/json.hpp"

namespace cubesvd {

void write_json(const Sink& sink, const Outputs& outputs) {
  Json files = Json::array();
  for (const Output& output : outputs) {
    if (output.produce) files.push_back(output.path);
  }
  write_line(sink, {{"files", std::move(files)}});
}

void write_json(const Sink& sink, const GeneratedFile& generated) {
  write_line(sink, {{"file", generated.output.path},
                    {"shape", generated.size.shape},
                    {"entries", generated.size.entries}});
}

}  // namespace cubesvd
