#include "codec/discovery.hpp"

#include <algorithm>

#include "codec/json_reader.hpp"

namespace ownerguard::codec {
namespace {

struct Version {
  std::string name;
  bool stale = false;
  std::vector<kube::Resource> resources;
};

std::string read_member(Value object, std::string_view wanted) {
  std::string text;
  for_each_member(object, "discovery", [&](std::string_view key, Value member) {
    if (key == wanted) {
      text = read_string(member, wanted);
    }
  });
  return text;
}

kube::Resource read_resource(Value value) {
  kube::Resource resource{.listable = false, .watchable = false};
  for_each_member(value, "a resource", [&](std::string_view key, Value member) {
    if (key == "resource") {
      resource.plural = read_string(member, "resource");
    } else if (key == "responseKind") {
      resource.kind = read_member(member, "kind");
    } else if (key == "scope") {
      resource.namespaced = read_string(member, "scope") == "Namespaced";
    } else if (key == "shortNames") {
      resource.short_names = read_strings(member, "shortNames");
    } else if (key == "verbs") {
      const auto verbs = read_strings(member, "verbs");
      resource.listable = std::ranges::count(verbs, "list") > 0;
      resource.watchable = std::ranges::count(verbs, "watch") > 0;
    }
  });
  return resource;
}

Version read_version(Value value) {
  Version version;
  for_each_member(value, "a version", [&](std::string_view key, Value member) {
    if (key == "version") {
      version.name = read_string(member, "version");
    } else if (key == "freshness") {
      version.stale = read_string(member, "freshness") == "Stale";
    } else if (key == "resources") {
      for_each_element(member, "resources",
                       [&](Value element) { version.resources.push_back(read_resource(element)); });
    }
  });
  return version;
}

void read_group(Value value, Discovered& discovered) {
  std::string group;
  std::vector<Version> versions;
  for_each_member(value, "a group", [&](std::string_view key, Value member) {
    if (key == "metadata") {
      group = read_member(member, "name");
    } else if (key == "versions") {
      for_each_element(member, "versions", [&](Value element) { versions.push_back(read_version(element)); });
    }
  });
  for (Version& version : versions) {
    if (version.stale) {
      discovered.stale.push_back(kube::Resource{.group = group, .version = version.name}.api_version());
      continue;
    }
    for (kube::Resource& resource : version.resources) {
      resource.group = group;
      resource.version = version.name;
      if (!resource.kind.empty()) {  // An entry that only holds subresources has none.
        discovered.resources.push_back(std::move(resource));
      }
    }
  }
}

}  // namespace

Discovered decode_discovery(std::string& json) {
  Discovered discovered;
  bool aggregated = false;
  read_document(json, [&](Value root) {
    for_each_member(root, "discovery", [&](std::string_view key, Value member) {
      if (key == "kind") {
        aggregated = read_string(member, "kind") == "APIGroupDiscoveryList";
      } else if (key == "items") {
        for_each_element(member, "items", [&](Value element) { read_group(element, discovered); });
      }
    });
  });
  if (!aggregated) {
    throw DecodeError("it has no aggregated discovery, which takes Kubernetes 1.30 or later");
  }
  return discovered;
}

}  // namespace ownerguard::codec
