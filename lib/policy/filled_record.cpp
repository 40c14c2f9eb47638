#include "policy/filled_record.hpp"

#include <nlohmann/json.hpp>

#include "kube/reference_json.hpp"
#include "policy/annotations.hpp"

namespace ownerguard::policy {

using nlohmann::json;

std::optional<FilledRecord> FilledRecord::on(const kube::Object& object) {
  const auto text = kube::lookup(object.annotations, filled_annotation);
  if (!text) {
    return std::nullopt;
  }
  try {
    const json fields = json::parse(*text);
    FilledRecord record{
        .uid = fields.at("uid").get<std::string>(),
        .ns = fields.at("namespace").get<std::string>(),
        .name = fields.at("name").get<std::string>(),
        .generate_name = fields.value("generateName", ""),
        .copied = fields.value("copied", false),
    };
    if (const auto replaces = fields.find("replaces"); replaces != fields.end()) {
      replaces->get_to(record.replaces);
    }
    return record;
  } catch (const json::exception&) {
    return FilledRecord();
  }
}

std::optional<FilledRecord> FilledRecord::own(const kube::Object& object) {
  auto record = on(object);
  return record && record->belongs_to(object) ? record : std::nullopt;
}

bool FilledRecord::belongs_to(const kube::Object& object) const {
  if (ns != object.ns) {
    return false;
  }
  if (!name.empty()) {
    return name == object.name;
  }
  // The API server appends five characters to at most 58 of the prefix.
  const std::string_view prefix = std::string_view(generate_name).substr(0, 58);
  return !prefix.empty() && generate_name == object.generate_name &&
         (object.name.empty() ||
          (object.name.starts_with(prefix) && object.name.size() == prefix.size() + 5));
}

void FilledRecord::place_at(const kube::Object& object) {
  ns = object.ns;
  name = object.name;
  generate_name = name.empty() ? object.generate_name : "";
}

std::string FilledRecord::to_string() const {
  json fields{{"uid", uid}, {"namespace", ns}, {"name", name}};
  if (!generate_name.empty()) {
    fields["generateName"] = generate_name;
  }
  if (!replaces.empty()) {
    fields["replaces"] = replaces;
  }
  if (copied) {
    fields["copied"] = true;
  }
  return fields.dump();
}

}  // namespace ownerguard::policy
