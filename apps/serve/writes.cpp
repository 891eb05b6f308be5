#include "serve/writes.hpp"

#include <fmt/format.h>

#include "serve/parameters.hpp"

namespace cubesvd::app {
namespace {

std::optional<double> time_in(const Parameters& fields, const Model& model) {
  const std::string time = value_of(fields, "time");
  return time.empty() ? std::nullopt : std::optional(read_time(model.schema, time));
}

Tagging tagging_of(const nlohmann::json& object, const Model& model) {
  const Parameters fields = parameters_of(object);
  require_known(fields, {"user", "item", "tag", "time"});
  return {required(fields, "user"), required(fields, "item"), required(fields, "tag"),
          time_in(fields, model)};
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
  for (const nlohmann::json& object : objects) {
    try {
      taggings.push_back(tagging_of(object, current.base()));
    } catch (const InvalidArgument& error) {
      throw InvalidArgument(fmt::format("tagging {}: {}", taggings.size() + 1, error.what()));
    }
  }
  return to_text({{"added", model.add(taggings, kinds)}});
}

std::string set_post_tags(ServedModel& model, const Parameters& parameters,
                          const std::string& body) {
  auto [tags, fields] = ListBody(
      body, "tags", R"({"user": "ada", "item": "photo7", "tags": ["sea", "ship"]})", parameters);
  const Snapshot current = model.snapshot();
  require_known(fields, {"user", "item", "time", "ids", "names"});
  const LabelKinds kinds = take_kinds(fields, current.base());
  PostTags post{
      required(fields, "user"), required(fields, "item"), {}, time_in(fields, current.base())};
  for (const nlohmann::json& tag : tags) post.tags.push_back(text_of("tag", tag));
  const WriteCounts counts = model.set_tags(post, kinds);
  return to_text({{"added", counts.added}, {"removed", counts.removed}});
}

std::string remove_taggings(ServedModel& model, Parameters parameters, const std::string& body) {
  if (!body.empty()) {
    // A proxy may drop the body of a DELETE. With the user in the URL and the item in the body, the
    // request would then delete all of the user's taggings.
    if (parameters.contains("user"))
      throw InvalidArgument("give user, item and tag all in the URL, or all in the body");
    const nlohmann::json object = parse_body(body);
    if (std::ranges::any_of(object, &nlohmann::json::is_null))
      throw InvalidArgument("a label is null; leave it out to delete the taggings of any");
    parameters.merge(parameters_of(object));
  }
  require_known(parameters, {"user", "item", "tag", "ids", "names"});
  const LabelKinds kinds = take_kinds(parameters, model.snapshot().base());
  // An absent item or tag matches any. An empty one is probably a mistake, so it is refused.
  const auto optional_label = [&](const std::string& name) {
    if (parameters.contains(name) && value_of(parameters, name).empty())
      throw InvalidArgument(
          fmt::format("{0} is empty; leave it out to delete the taggings of any {0}", name));
    return value_of(parameters, name);
  };
  const auto removed = model.remove(
      {required(parameters, "user"), optional_label("item"), optional_label("tag")}, kinds);
  return to_text({{"removed", removed}});
}

}  // namespace cubesvd::app
