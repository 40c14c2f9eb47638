#pragma once

#include <map>

#include "api/source.hpp"
#include "files/manifests.hpp"

namespace ownerguard::api {

/// Adds the kinds that the CRDs among these manifests define.
void add_defined_kinds(const std::vector<files::Manifest>& manifests, kube::Catalog& catalog);

/// The kind of an object, as far as the object itself shows it.
kube::Resource guess_resource(const kube::Object& object, bool namespaced);

/// Files that stand in for a cluster. They prove an owner absent only if they hold others of its kind.
class Snapshot final : public Source {
 public:
  enum class Keep : std::uint8_t { metadata, everything };

  /// Throws files::FileError if two objects have one name and different uids.
  Snapshot(std::vector<files::Manifest> manifests, Keep keep);

  const kube::Catalog& catalog() const override { return catalog_; }
  bool knows_every_kind() const override { return false; }
  async::Task<Result<>> refresh(async::Time since, async::Time deadline) override;
  async::Task<kube::Lookup> read(const kube::Resource& resource, const std::string& ns,
                                 const std::string& name, async::Time deadline) override;
  async::Task<Result<std::string>> read_whole(const kube::Resource& resource, const std::string& ns,
                                              const std::string& name) override;
  async::Task<Result<>> list(const kube::Resource& resource, const std::string& ns,
                             const codec::VisitObject& visit) override;
  async::Task<kube::OwnerPermissions> owner_permissions(async::Time deadline) override;
  async::Task<kube::Permission> may(const kube::User& user, const kube::Access& access,
                                    async::Time deadline) override;

 private:
  using Place = std::pair<std::string, std::string>;

  const files::Manifest* find(const kube::Resource& resource, const std::string& ns,
                              const std::string& name) const;

  kube::Catalog catalog_;
  std::map<std::string, std::map<Place, files::Manifest>> kinds_;
};

}  // namespace ownerguard::api
