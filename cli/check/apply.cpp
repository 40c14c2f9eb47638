#include "check/apply.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "policy/controller/record.hpp"
#include "text/base64.hpp"

namespace ownerguard::check {
namespace {

using nlohmann::json;

/// The stored value may have more, because the API server adds defaults.
bool includes(const json& stored, const json& written) {
  if (written.is_object()) {
    return std::ranges::all_of(written.items(), [&](const auto& member) {
      return includes(stored.contains(member.key()) ? stored[member.key()] : json(), member.value());
    });
  }
  if (written.is_array()) {
    return (stored.is_array() || stored.is_null()) &&
           std::equal(stored.begin(), stored.end(), written.begin(), written.end(), includes);
  }
  return written.is_null() || stored == written;
}

json content_of(json object) {
  if (object["kind"] == "Secret" && object["stringData"].is_object() &&
      (object["data"].is_object() || object["data"].is_null())) {
    const json plain = std::move(object["stringData"]);
    for (const auto& [key, value] : plain.items()) {
      object["data"][key] = value.is_string() ? json(text::to_base64(value.get<std::string>())) : value;
    }
  }
  for (const char* key : {"apiVersion", "kind", "metadata", "status"}) {
    object.erase(key);
  }
  return object;
}

}  // namespace

kube::Object applied(const kube::Object& manifest, const kube::Object& stored) {
  kube::Object object = manifest;
  object.uid = stored.uid;
  object.labels.insert(stored.labels.begin(), stored.labels.end());
  object.annotations.insert(stored.annotations.begin(), stored.annotations.end());
  object.annotation_bytes = std::max(manifest.annotation_bytes, stored.annotation_bytes);

  const auto record = policy::Record::own(stored);
  const kube::OwnerReference* filled = record ? find_uid(stored.owners, record->uid) : nullptr;
  if (manifest.owners.empty()) {
    object.owners = stored.owners;
  } else if (filled != nullptr && find_uid(manifest.owners, filled->uid) == nullptr) {
    object.owners.insert(
        object.owners.begin() + std::min(filled - stored.owners.data(), std::ssize(object.owners)), *filled);
  }
  return object;
}

std::vector<std::string> changed_keys(const files::Node& manifest, const std::string& stored_json) {
  json stored = json::parse(stored_json, nullptr, false);
  std::vector<std::string> keys;
  if (stored.is_object()) {
    stored = content_of(std::move(stored));
    const json written = content_of(manifest.to_json());
    for (const auto& [key, value] : written.items()) {
      if (!includes(stored[key], value)) {
        keys.push_back(key);
      }
    }
  }
  return keys;
}

}  // namespace ownerguard::check
