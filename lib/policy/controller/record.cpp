#include "policy/controller/record.hpp"

#include <nlohmann/json.hpp>

#include "kube/reference_json.hpp"
#include "policy/controller/annotations.hpp"
#include "text/quote.hpp"

namespace ownerguard::policy {
namespace {

using nlohmann::json;

Origin read_origin(const json& fields) {
  if (fields.contains("rule")) {
    return RuleOrigin{fields.at("rule").get<std::string>()};
  }
  if (fields.contains("annotation")) {
    return AnnotationOrigin{fields.at("annotation").get<std::string>()};
  }
  return UnknownOrigin{};
}

void read_replaced(const json& fields, Record& record) {
  for (kube::OwnerReference& entry : fields.value("replaces", kube::OwnerReferences())) {
    if (entry.uid == record.uid) {
      record.original = std::move(entry);
    } else if (!record.origin.is<UnknownOrigin>()) {
      // Version 0.1.0 also listed the owners that it had filled in earlier, which must never come back.
      record.displaced.push_back(std::move(entry));
    }
  }
}

}  // namespace

std::string describe(const Origin& origin) {
  if (const auto* rule = origin.as<RuleOrigin>()) {
    return "rule " + text::quote(rule->name);
  }
  const auto* annotation = origin.as<AnnotationOrigin>();
  return annotation != nullptr ? "annotation " + text::bare(annotation->key) : "the declaration";
}

std::optional<Record> Record::on(const kube::Object& object) {
  const auto text = kube::lookup(object.annotations, filled_annotation);
  if (!text) {
    return std::nullopt;
  }
  try {
    const json fields = json::parse(*text);
    Record record{
        .uid = fields.at("uid").get<std::string>(),
        .ns = fields.at("namespace").get<std::string>(),
        .name = fields.at("name").get<std::string>(),
        .generate_name = fields.value("generateName", ""),
        .origin = read_origin(fields),
        .copied = fields.value("copied", false),
        .withdrawn = fields.value("withdrawn", false),
    };
    read_replaced(fields, record);
    return record;
  } catch (const json::exception&) {
    return Record();
  }
}

std::optional<Record> Record::own(const kube::Object& object) {
  auto record = on(object);
  return record && record->belongs_to(object) ? record : std::nullopt;
}

std::optional<Record> Record::foreign(const kube::Object& object) {
  auto record = on(object);
  return record && !record->belongs_to(object) ? record : std::nullopt;
}

Added Record::added() const {
  if (!original) {
    return Added::entry;
  }
  return original->is_controller() ? Added::nothing : Added::flag;
}

bool Record::belongs_to(const kube::Object& object) const {
  if (ns != object.ns) {
    return false;
  }
  if (!name.empty()) {
    return name == object.name;
  }
  // The API server appends five of these characters to at most 58 of the prefix.
  constexpr std::string_view generated = "bcdfghjklmnpqrstvwxz2456789";
  const std::string_view prefix = std::string_view(generate_name).substr(0, 58);
  const bool may_be_generated = object.name.starts_with(prefix) && object.name.size() == prefix.size() + 5 &&
                                object.name.find_first_not_of(generated, prefix.size()) == std::string::npos;
  return !prefix.empty() && generate_name == object.generate_name &&
         (object.name.empty() || may_be_generated);
}

void Record::place_at(const kube::Object& object) {
  ns = object.ns;
  name = object.name;
  generate_name = name.empty() ? object.generate_name : "";
}

std::string Record::to_string() const {
  json fields{{"uid", uid}, {"namespace", ns}, {"name", name}};
  if (!generate_name.empty()) {
    fields["generateName"] = generate_name;
  }
  if (const auto* rule = origin.as<RuleOrigin>()) {
    fields["rule"] = rule->name;
  } else if (const auto* annotation = origin.as<AnnotationOrigin>()) {
    fields["annotation"] = annotation->key;
  }
  for (const kube::OwnerReference& entry : displaced) {
    fields["replaces"].push_back(entry);
  }
  if (original) {
    fields["replaces"].push_back(*original);
  }
  if (copied) {
    fields["copied"] = true;
  }
  if (withdrawn) {
    fields["withdrawn"] = true;
  }
  return fields.dump(-1, ' ', false, json::error_handler_t::replace);
}

}  // namespace ownerguard::policy
