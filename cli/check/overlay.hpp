#pragma once

#include <map>

#include "api/source.hpp"
#include "files/manifests.hpp"

namespace ownerguard::check {

/// Stands for the uid of an owner that is only in the files.
inline constexpr std::string_view unassigned_uid = "(not yet assigned)";

/// A cluster or a snapshot as it would be with some manifests applied. What is already stored keeps its uid.
class Overlay final : public api::Source {
 public:
  /// Gives each manifest the namespace that it would be applied in. `base` must have its catalog loaded.
  Overlay(api::Source& base, std::vector<files::Manifest>& manifests, const std::string& default_ns);

  /// Lists the kinds of which there are many manifests, which is quicker than reading each one.
  async::Task<> prefetch();

  /// The object as it is stored now, whatever the manifests say.
  async::Task<kube::Lookup> stored(const kube::Resource& resource, const std::string& ns,
                                   const std::string& name);

  const kube::Catalog& catalog() const override { return catalog_; }
  bool knows_every_kind() const override { return base_.knows_every_kind(); }
  async::Task<api::Result<>> refresh(async::Time since, async::Time deadline) override;
  async::Task<kube::Lookup> read(const kube::Resource& resource, const std::string& ns,
                                 const std::string& name, async::Time deadline) override;
  async::Task<api::Result<std::string>> read_whole(const kube::Resource& resource, const std::string& ns,
                                                   const std::string& name) override {
    return base_.read_whole(resource, ns, name);
  }
  async::Task<api::Result<>> list(const kube::Resource& resource, const std::string& ns,
                                  const codec::VisitObject& visit) override;
  async::Task<kube::OwnerPermissions> owner_permissions(async::Time deadline) override {
    return base_.owner_permissions(deadline);
  }
  async::Task<kube::Permission> may(const kube::User& user, const kube::Access& access,
                                    async::Time deadline) override {
    return base_.may(user, access, deadline);
  }

 private:
  using Place = std::pair<std::string, std::string>;

  struct Kind {
    const kube::Resource* served = nullptr;  ///< Null if only the manifests know of it.
    std::map<Place, const kube::Object*> given;
    std::map<Place, kube::Lookup> stored;
  };

  void add(kube::Object& object, const std::string& default_ns);
  /// False for a kind whose CRD is only in the manifests.
  bool may_be_stored(const kube::Resource& resource) const;
  async::Task<> prefetch(Kind& kind);

  api::Source& base_;
  const kube::Catalog base_catalog_;
  kube::Catalog catalog_;
  std::map<std::string, Kind> kinds_;
};

}  // namespace ownerguard::check
