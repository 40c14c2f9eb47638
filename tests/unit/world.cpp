#include "unit/world.hpp"

#include <algorithm>
#include <sstream>

#include "kube/built_in.hpp"

namespace ownerguard::test {
namespace {

const kube::Catalog& catalog() {
  static const kube::Catalog served = [] {
    kube::Catalog all;
    for (const kube::Resource& resource : kube::built_in_resources()) {
      all.add(resource);
    }
    all.add({"example.com", "v1", "Tracker", "trackers", {}, false});
    all.add({"a.example.com", "v1", "Widget", "widgets"});
    all.add({"b.example.com", "v1", "Widget", "widgets"});
    return all;
  }();
  return served;
}

kube::OwnerReference plain_reference(const std::string& name) {
  const bool tracker = name.starts_with("tracker");
  return {tracker ? "example.com/v1" : "v1", tracker ? "Tracker" : "ConfigMap", name, "uid-" + name};
}

kube::OwnerReference read_word(std::string word) {
  const auto cut_from = [&](std::size_t start) {
    std::string tail = word.substr(std::min(start, word.size()));
    word.resize(word.size() - tail.size());
    return tail;
  };
  const std::string flags = cut_from(word.find_first_of("*~!"));
  const std::string other = cut_from(word.find('@'));
  kube::OwnerReference reference = plain_reference(cut_from(word.rfind(':') + 1));
  if (!word.empty()) {
    word.pop_back();
    reference.kind = cut_from(word.find(':')).substr(1);
    reference.api_version = word;
  }
  if (!other.empty()) {
    reference.uid = "uid-" + other.substr(1);
  }
  for (const char flag : flags) {
    (flag == '!' ? reference.block_owner_deletion : reference.controller) = flag != '~';
  }
  return reference;
}

}  // namespace

kube::OwnerReferences references(std::string_view notation) {
  kube::OwnerReferences owners;
  std::istringstream words{std::string(notation)};
  for (std::string word; words >> word;) {
    owners.push_back(read_word(word));
  }
  return owners;
}

std::string notation_of(const kube::OwnerReferences& owners) {
  std::string notation;
  for (const kube::OwnerReference& owner : owners) {
    const kube::OwnerReference plain = plain_reference(owner.name);
    notation += notation.empty() ? "" : " ";
    if (owner.api_version != plain.api_version || owner.kind != plain.kind) {
      notation += owner.api_version + ":" + owner.kind + ":";
    }
    notation += owner.name;
    notation += owner.uid == plain.uid ? "" : "@" + owner.uid.substr(std::string_view("uid-").size());
    notation += owner.controller ? (*owner.controller ? "*" : "~") : "";
    notation += owner.blocks_deletion() ? "!" : "";
  }
  return notation;
}

policy::Write create(std::string_view owners, kube::StringMap annotations) {
  policy::Write write{
      .plural = "secrets",
      .object = {.api_version = "v1", .kind = "Secret", .ns = "here", .name = "copy", .uid = "uid-copy"},
      .user = {.name = "alice"}};
  for (const auto& [key, value] : annotations) {
    write.object.annotation_bytes += key.size() + value.size();
  }
  write.object.annotations = std::move(annotations);
  write.object.owners = references(owners);
  return write;
}

policy::Write update(std::string_view old_owners, std::string_view owners, kube::StringMap annotations) {
  policy::Write write = create(owners, std::move(annotations));
  write.old = write.object;
  write.old->owners = references(old_owners);
  return write;
}

policy::Write at_cluster_scope(policy::Write write) {
  write.group = "rbac.authorization.k8s.io";
  write.plural = "clusterroles";
  write.object.api_version = write.group + "/v1";
  write.object.kind = "ClusterRole";
  write.object.ns.clear();
  return write;
}

World::World() {
  using enum kube::Deletion;
  for (const char* name : {"settings", "other", "third"}) {
    add("here", name);
  }
  add("here", "held", pending);
  add("here", "leaving", foreground);
  add("here", "releasing", orphan);
  add("here", "forsaken", none, "gone*");
  add("here", "grandchild", none, "forsaken*");
  add("here", "child", none, "gone other");
  add("here", "freed", none, "releasing*");
  add("here", "obscure", none, "hidden*");
  add("here", "delayed", none, "slow*");
  add("there", "far");
  add("", "tracker");
  add("here", "v1:Secret:twin", none, "settings*");
  add("there", "v1:Secret:source", none, "far tracker*");
  add("there", "v1:Secret:local", none, "far*");
  add("there", "v1:Secret:bereft", none, "tracker-gone*");
  add("there", "v1:Secret:unowned");
}

void World::add(std::string_view ns, std::string_view who, kube::Deletion deletion, std::string_view owners) {
  const kube::OwnerReference identity = references(who).front();
  objects_.push_back({.kind = identity.kind,
                      .ns = std::string(ns),
                      .name = identity.name,
                      .uid = identity.uid,
                      .owners = references(owners),
                      .deletion = deletion});
}

policy::OwnerStatus World::owner(const kube::OwnerReference& reference, std::string_view dependent_ns) {
  const kube::Resource* resource = catalog().find(reference.api_version, reference.kind);
  if (resource == nullptr) {
    const kube::Resource* meant = catalog().suggest(reference.api_version, reference.kind);
    return meant != nullptr ? policy::KindNotServed{policy::ServedKind{meant->api_version(), meant->kind}}
                            : policy::KindNotServed{};
  }
  if (resource->namespaced && dependent_ns.empty()) {
    return policy::OwnerNamespaced{};
  }
  const std::string_view ns = resource->scope_for(dependent_ns);
  const kube::Lookup lookup = object(*resource, ns, reference.name);
  if (lookup.is<kube::Unavailable>() || lookup.is<kube::Unreadable>()) {
    return lookup.is<kube::Unavailable>() ? policy::OwnerStatus(*lookup.as<kube::Unavailable>())
                                          : *lookup.as<kube::Unreadable>();
  }
  const auto* named = lookup.as<kube::Object>();
  if (named != nullptr && (named->uid == reference.uid || find_uid(stale_index, reference.uid) != nullptr)) {
    return policy::OwnerFound{named->deletion};
  }
  const auto holder = std::ranges::find(objects_, reference.uid, &kube::Object::uid);
  if (index_is_filling || holder == objects_.end()) {
    return policy::OwnerMissing{.may_be_elsewhere = index_is_filling};
  }
  if (holder->kind != resource->kind && holder->name == reference.name && holder->ns == ns) {
    return policy::OwnerMissing{.actual_kind = policy::ServedKind{"v1", holder->kind}};
  }
  const bool elsewhere = holder->kind == resource->kind && holder->ns != ns;
  return elsewhere ? policy::OwnerStatus(policy::OwnerElsewhere{holder->ns}) : policy::OwnerMissing{};
}

policy::OwnerStatus World::locate(const kube::OwnerReference& reference, std::string_view dependent_ns) {
  const policy::OwnerStatus status = owner(reference, dependent_ns);
  return index_is_filling && status.is<policy::OwnerMissing>() ? kube::Unavailable{"still listing"} : status;
}

policy::KindLookup World::kind(std::string_view spelling) {
  const auto candidates = catalog().resolve(spelling);
  if (candidates.size() <= 1) {
    return candidates.empty() ? policy::KindLookup(kube::NotFound{}) : *candidates.front();
  }
  return policy::AmbiguousKind{{"Widget.a.example.com", "Widget.b.example.com"}};
}

kube::Lookup World::object(const kube::Resource& resource, std::string_view ns, std::string_view name) {
  ++questions;
  if (name == "slow") {
    return kube::Unavailable{"timed out"};
  }
  if (name == "hidden") {
    return kube::Unreadable{"forbidden"};
  }
  for (const kube::Object& candidate : objects_) {
    if (candidate.name == name && candidate.ns == ns && candidate.kind == resource.kind) {
      return candidate;
    }
  }
  return kube::NotFound{};
}

kube::Permission World::may(const kube::Access& access) {
  const auto right = rights.find(access.verb);
  return right == rights.end() ? kube::Allowed{} : right->second;
}

}  // namespace ownerguard::test
