#include "admission/json_patch.hpp"

#include <nlohmann/json.hpp>

#include "kube/reference_json.hpp"
#include "policy/controller/annotations.hpp"

namespace ownerguard::admission {
namespace {

using nlohmann::json;

void add(json& patch, std::string path, json value) {
  json& operation = patch.emplace_back();
  operation["op"] = "add";
  operation["path"] = std::move(path);
  operation["value"] = std::move(value);
}

void remove(json& patch, const std::string& path) {
  patch.push_back({{"op", "remove"}, {"path", path}});
}

void patch_references(const policy::Plan& plan, json& patch) {
  const std::string list = "/metadata/ownerReferences";
  if (plan.before.references == plan.after.references) {
    return;
  }
  if (plan.before.references.empty()) {
    add(patch, list, plan.after.references);  // Appending to an absent list would fail the write.
    return;
  }
  if (plan.after.references.empty()) {
    remove(patch, list);
    return;
  }
  for (const policy::Edit& edit : plan.edits()) {
    const std::string entry = list + "/" + std::to_string(edit.position);
    if (edit.after == nullptr) {
      remove(patch, entry);
    } else if (edit.before == nullptr) {
      add(patch, entry, *edit.after);
    } else {
      for (json& operation : json::diff(*edit.before, *edit.after, entry)) {
        // Unlike "replace", "add" also works on a field that we read as empty because it was absent.
        operation["op"] = operation["op"] == "remove" ? "remove" : "add";
        patch.push_back(std::move(operation));
      }
    }
  }
}

void patch_record(const policy::Plan& plan, const kube::Object& object, json& patch) {
  static const std::string key(policy::filled_annotation);
  static const std::string path = (json::json_pointer("/metadata/annotations") / key).to_string();
  if (plan.before.filled == plan.after.filled) {
    return;
  }
  if (!plan.after.filled) {
    remove(patch, path);
  } else if (object.annotation_bytes == 0) {
    add(patch, "/metadata/annotations", {{key, *plan.after.filled}});
  } else {
    add(patch, path, *plan.after.filled);
  }
}

}  // namespace

json to_json_patch(const policy::Plan& plan, const kube::Object& object) {
  json patch = json::array();
  patch_references(plan, patch);
  patch_record(plan, object, patch);
  return patch;
}

}  // namespace ownerguard::admission
