#include "serve/writes.hpp"

#include <fmt/format.h>

#include "serve/parameters.hpp"

namespace cubesvd::app {
namespace {

Tagging tagging_of(nlohmann::json& object, const Model& model) {
  // Unlike an id, a time may have a fraction.
  if (object.contains("time") && object["time"].is_number()) object["time"] = object["time"].dump();
  const Parameters fields = parameters_of(object);
  require_known(fields, {"user", "item", "tag", "time"});
  Tagging tagging{required(fields, "user"), required(fields, "item"), required(fields, "tag")};
  if (const std::string time = value_of(fields, "time"); !time.empty())
    tagging.time = read_time(model, time);
  return tagging;
}

}  // namespace

std::string add_taggings(ServedModel& model, const Parameters& parameters,
                         const std::string& body) {
  auto [objects, shared] =
      ListBody(body, "taggings",
               R"({"taggings": [{"user": "ada", "item": "photo7", "tag": "sea"}]})", parameters);
  const Snapshot current = model.snapshot();
  require_known(shared, {"ids", "names"});
  const LabelKinds kinds = take_kinds(shared, current.base());
  std::vector<Tagging> taggings;
  for (nlohmann::json& object : objects) {
    try {
      taggings.push_back(tagging_of(object, current.base()));
    } catch (const InvalidArgument& error) {
      throw InvalidArgument(fmt::format("tagging {}: {}", taggings.size() + 1, error.what()));
    }
  }
  return to_text({{"added", model.add(taggings, kinds)}});
}

std::string remove_taggings(ServedModel& model, Parameters parameters) {
  require_known(parameters, {"user", "item", "tag", "ids", "names"});
  const LabelKinds kinds = take_kinds(parameters, model.snapshot().base());
  // An empty value is likelier a slip than a wish to delete more.
  const auto narrowing = [&](const std::string& name) {
    if (parameters.contains(name) && value_of(parameters, name).empty())
      throw InvalidArgument(
          fmt::format("{0} is empty; leave it out to delete the taggings of any {0}", name));
    return value_of(parameters, name);
  };
  return to_text(
      {{"removed",
        model.remove({required(parameters, "user"), narrowing("item"), narrowing("tag")}, kinds)}});
}

}  // namespace cubesvd::app
