#include "unit/world.hpp"

#include <algorithm>
#include <sstream>

#include "kube/built_in.hpp"

namespace ownerguard::test {
namespace {

using Found = kube::Lookup::State;
using State = policy::OwnerFact::State;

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

policy::OwnerFact World::owner(const kube::OwnerReference& reference, std::string_view dependent_ns) {
  const kube::Resource* resource = catalog().find(reference.api_version, reference.kind);
  if (resource == nullptr) {
    const kube::Resource* meant = catalog().suggest(reference.api_version, reference.kind);
    return {.state = State::unresolvable,
            .served_api_version = meant != nullptr ? meant->api_version() : "",
            .served_kind = meant != nullptr ? meant->kind : ""};
  }
  if (resource->namespaced && dependent_ns.empty()) {
    return {.state = State::namespaced};
  }
  const std::string_view ns = resource->scope_for(dependent_ns);
  const kube::Lookup named = object(*resource, ns, reference.name);
  if (!named.reason.empty()) {
    return {.state = named.state == Found::unknown ? State::unknown : State::unreadable,
            .reason = named.reason};
  }
  if (named.state == Found::found &&
      (named.object.uid == reference.uid || find_uid(stale_index, reference.uid) != nullptr)) {
    return {.state = State::found, .deletion = named.object.deletion};
  }
  const auto holder = std::ranges::find(objects_, reference.uid, &kube::Object::uid);
  if (holder != objects_.end() && holder->kind == resource->kind && holder->ns != ns) {
    return {.state = State::elsewhere, .other_namespace = holder->ns};
  }
  return {.state = State::absent};
}

policy::KindFact World::kind(std::string_view spelling) {
  policy::KindFact fact;
  for (const kube::Resource* candidate : catalog().resolve(spelling)) {
    fact.candidates.push_back(*candidate);
  }
  fact.state = fact.candidates.empty() ? Found::absent : Found::found;
  return fact;
}

kube::Lookup World::object(const kube::Resource& resource, std::string_view ns, std::string_view name) {
  ++questions;
  if (name == "slow") {
    return {.state = Found::unknown, .reason = "timed out"};
  }
  if (name == "hidden") {
    return {.state = Found::unreadable, .reason = "forbidden"};
  }
  for (const kube::Object& candidate : objects_) {
    if (candidate.name == name && candidate.ns == ns && candidate.kind == resource.kind) {
      return {.state = Found::found, .object = candidate};
    }
  }
  return {.state = Found::absent};
}

kube::Permission World::may(const kube::Access& access) {
  const auto right = rights.find(access.verb);
  return right == rights.end() ? kube::Permission{kube::Permission::State::granted}
                               : kube::Permission{right->second, "timed out"};
}

}  // namespace ownerguard::test
