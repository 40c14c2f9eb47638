#include "check/overlay.hpp"

#include "api/snapshot.hpp"

namespace ownerguard::check {

using async::Task;

Overlay::Overlay(api::Source& base, std::vector<files::Manifest>& manifests, const std::string& default_ns)
    : base_(base), base_catalog_(base.catalog()), catalog_(base_catalog_) {
  api::add_defined_kinds(manifests, catalog_);
  for (files::Manifest& manifest : manifests) {
    if (manifest.object.kind != "AdmissionReview") {
      add(manifest.object, default_ns);
    }
  }
}

void Overlay::add(kube::Object& object, const std::string& default_ns) {
  // A manifest may leave its namespace out, so an unknown kind counts as namespaced. An exported object has
  // a uid, and lacks a namespace only if it is cluster-scoped.
  catalog_.add(api::guess_resource(object, !object.ns.empty() || object.uid.empty()));
  const kube::Resource& resource = *catalog_.find(object.api_version, object.kind);
  object.ns = std::string(resource.scope_for(object.ns.empty() ? default_ns : object.ns));
  if (!object.name.empty()) {
    kinds_[resource.qualified_name()].given[{object.ns, object.name}] = &object;
  }
  if (const kube::Resource* served = base_catalog_.find(object.api_version, object.kind)) {
    kinds_[resource.qualified_name()].served = served;
  }
}

bool Overlay::may_be_stored(const kube::Resource& resource) const {
  return !base_.knows_every_kind() || base_catalog_.find(resource.api_version(), resource.kind) != nullptr;
}

Task<> Overlay::prefetch() {
  constexpr std::size_t many = 200;
  for (auto& [name, kind] : kinds_) {
    if (kind.served != nullptr && kind.given.size() >= many && base_.knows_every_kind()) {
      co_await prefetch(kind);
    }
  }
}

Task<> Overlay::prefetch(Kind& kind) {
  const std::string& first_ns = kind.given.begin()->first.first;
  const std::string ns = first_ns == kind.given.rbegin()->first.first ? first_ns : "";
  const codec::VisitObject keep = [&kind](kube::Object& object) {
    if (const Place place(object.ns, object.name); kind.given.contains(place)) {
      kind.stored[place] = std::move(object);
    }
  };
  const api::Result<> listed = co_await base_.list(*kind.served, ns, keep);
  if (listed) {
    for (const auto& [place, object] : kind.given) {
      kind.stored.try_emplace(place, kube::NotFound());
    }
  }
}

Task<kube::Lookup> Overlay::stored(const kube::Resource& resource, const std::string& ns,
                                   const std::string& name) {
  Kind& kind = kinds_[resource.qualified_name()];
  const Place place(ns, name);
  if (const auto known = kind.stored.find(place); known != kind.stored.end()) {
    co_return known->second;
  }
  kube::Lookup lookup = kube::NotFound();
  if (may_be_stored(resource)) {
    lookup = co_await base_.read(resource, ns, name, async::Time::max());
  }
  co_return kind.stored[place] = lookup;
}

/// Discovery was read when the command started, which is recent enough.
Task<api::Result<>> Overlay::refresh(async::Time /*since*/, async::Time /*deadline*/) {
  co_return api::Result<>();
}

Task<kube::Lookup> Overlay::read(const kube::Resource& resource, const std::string& ns,
                                 const std::string& name, async::Time /*deadline*/) {
  kube::Lookup lookup = co_await stored(resource, ns, name);
  const auto& given = kinds_[resource.qualified_name()].given;
  const auto manifest = given.find(Place(ns, name));
  if (manifest == given.end() || lookup.is<kube::Object>() || lookup.is<kube::Unavailable>()) {
    co_return lookup;
  }
  // A cluster gives a new object a new uid, whatever its manifest says.
  kube::Object object = *manifest->second;
  const bool will_be_created = lookup.is<kube::NotFound>() && base_.knows_every_kind();
  if (will_be_created || object.uid.empty()) {
    object.uid = unassigned_uid;
    object.uid_is_known =
        lookup.is<kube::NotFound>();  // If its kind is unreadable, it may be stored already.
  }
  co_return object;
}

Task<api::Result<>> Overlay::list(const kube::Resource& resource, const std::string& ns,
                                  const codec::VisitObject& visit) {
  const auto& given = kinds_[resource.qualified_name()].given;
  for (const auto& [place, object] : given) {
    if (ns.empty() || place.first == ns) {
      kube::Object copy = *object;
      visit(copy);
    }
  }
  if (!may_be_stored(resource)) {
    co_return api::Result<>();
  }
  co_return co_await base_.list(resource, ns, visit);
}

}  // namespace ownerguard::check
