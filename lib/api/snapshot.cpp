#include "api/snapshot.hpp"

#include <nlohmann/json.hpp>

#include "kube/built_in.hpp"
#include "kube/names.hpp"
#include "text/quote.hpp"

namespace ownerguard::api {

using async::Task;

void add_defined_kinds(const std::vector<files::Manifest>& manifests, kube::Catalog& catalog) {
  for (const files::Manifest& manifest : manifests) {
    if (manifest.object.kind != "CustomResourceDefinition") {
      continue;
    }
    const files::Node& spec = manifest.document["spec"];
    kube::Resource resource{.group = spec["group"].text,
                            .kind = spec["names"]["kind"].text,
                            .plural = spec["names"]["plural"].text,
                            .namespaced = spec["scope"].text != "Cluster"};
    for (const files::Node& short_name : spec["names"]["shortNames"].children) {
      resource.short_names.push_back(short_name.text);
    }
    for (const files::Node& version : spec["versions"].children) {
      resource.version = version["name"].text;
      if (version["served"].as_bool().value_or(true)) {
        catalog.add(resource);
      }
    }
  }
}

kube::Resource guess_resource(const kube::Object& object, bool namespaced) {
  const auto [group, version] = kube::split_api_version(object.api_version);
  return {.group = std::string(group),
          .version = std::string(version),
          .kind = object.kind,
          .plural = kube::guess_plural(object.kind),
          .namespaced = namespaced};
}

Snapshot::Snapshot(std::vector<files::Manifest> manifests, Keep keep) {
  for (const kube::Resource& resource : kube::built_in_resources()) {
    catalog_.add(resource);
  }
  add_defined_kinds(manifests, catalog_);
  for (files::Manifest& manifest : manifests) {
    kube::Object& object = manifest.object;
    if (object.name.empty()) {
      continue;
    }
    catalog_.add(guess_resource(object, !object.ns.empty()));
    const kube::Resource& resource = *catalog_.find(object.api_version, object.kind);
    object.ns = resource.scope_for(object.ns.empty() ? "default" : std::string(object.ns));
    const files::Manifest* earlier = find(resource, object.ns, object.name);
    if (earlier != nullptr && earlier->object.uid != object.uid) {
      throw files::FileError(manifest.file, manifest.document.line,
                             kube::describe(object.kind, object.name) + " is also in " +
                                 text::quote(earlier->file) + ", with another uid");
    }
    object.uid_is_known = !object.uid.empty();
    if (keep == Keep::metadata) {
      manifest.document = {};
    }
    Place place(object.ns, object.name);
    kinds_[resource.qualified_name()].insert_or_assign(std::move(place), std::move(manifest));
  }
}

const files::Manifest* Snapshot::find(const kube::Resource& resource, const std::string& ns,
                                      const std::string& name) const {
  const auto kind = kinds_.find(resource.qualified_name());
  if (kind == kinds_.end()) {
    return nullptr;
  }
  const auto found = kind->second.find({ns, name});
  return found == kind->second.end() ? nullptr : &found->second;
}

Task<Result<>> Snapshot::refresh(async::Time /*since*/, async::Time /*deadline*/) {
  co_return Result<>();
}

Task<kube::Lookup> Snapshot::read(const kube::Resource& resource, const std::string& ns,
                                  const std::string& name, async::Time /*deadline*/) {
  if (const files::Manifest* manifest = find(resource, ns, name)) {
    co_return manifest->object;
  }
  if (kinds_.contains(resource.qualified_name())) {
    co_return kube::NotFound();
  }
  co_return kube::Unreadable{"the snapshot holds no " + text::bare(resource.qualified_name())};
}

Task<Result<std::string>> Snapshot::read_whole(const kube::Resource& resource, const std::string& ns,
                                               const std::string& name) {
  const files::Manifest* manifest = find(resource, ns, name);
  if (manifest == nullptr) {
    co_return Error(NoAnswer{"the snapshot does not hold it"});
  }
  co_return manifest->document.to_json().dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

Task<Result<>> Snapshot::list(const kube::Resource& resource, const std::string& ns,
                              const codec::VisitObject& visit) {
  if (const auto kind = kinds_.find(resource.qualified_name()); kind != kinds_.end()) {
    for (const auto& [place, manifest] : kind->second) {
      if (ns.empty() || place.first == ns) {
        kube::Object copy = manifest.object;
        visit(copy);
      }
    }
  }
  co_return Result<>();
}

Task<kube::OwnerPermissions> Snapshot::owner_permissions(async::Time /*deadline*/) {
  co_return kube::OwnerPermissions::not_enforced;
}

/// Files hold no authoriser, and whoever can read them knows every uid already.
Task<kube::Permission> Snapshot::may(const kube::User& /*user*/, const kube::Access& /*access*/,
                                     async::Time /*deadline*/) {
  co_return kube::Allowed();
}

}  // namespace ownerguard::api
