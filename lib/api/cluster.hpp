#pragma once

#include <map>

#include "api/access_reviews.hpp"
#include "api/client.hpp"
#include "api/discovery.hpp"
#include "api/owner_permissions.hpp"
#include "api/source.hpp"
#include "async/budget.hpp"

namespace ownerguard::api {

/// A real cluster.
class Cluster final : public Source {
 public:
  /// Work that several callers share runs in `background`, which must end before this object does.
  Cluster(Connection connection, async::Clock::duration timeout, async::TaskGroup& background)
      : client_(std::move(connection), timeout, background),
        discovery_(client_, background),
        owner_permissions_(client_, background) {}

  Client& client() { return client_; }

  const kube::Catalog& catalog() const override { return discovery_.catalog(); }
  bool knows_every_kind() const override { return true; }
  async::Task<Result<>> refresh(async::Time since, async::Time deadline) override {
    return discovery_.refresh(since, deadline);
  }
  async::Task<kube::Lookup> read(const kube::Resource& resource, const std::string& ns,
                                 const std::string& name, async::Time deadline) override;
  async::Task<Result<std::string>> read_whole(const kube::Resource& resource, const std::string& ns,
                                              const std::string& name) override;
  async::Task<Result<>> list(const kube::Resource& resource, const std::string& ns,
                             const codec::VisitObject& visit) override;
  async::Task<kube::OwnerPermissions> owner_permissions(async::Time deadline) override {
    return owner_permissions_.get(deadline);
  }
  async::Task<kube::Permission> may(const kube::User& user, const kube::Access& access,
                                    async::Time deadline) override {
    return access_reviews_.may(user, access, deadline);
  }

 private:
  /// What is remembered about reading one resource.
  struct Reads {
    /// Each resource has its own queue, so one whose server hangs delays no other.
    async::Budget turns{16};
    async::Time get_refused_until;  ///< Until then, objects are read by list.
  };

  /// Nothing if a list has to answer instead.
  async::Task<std::optional<kube::Lookup>> read_by_get(const kube::Resource& resource, const std::string& ns,
                                                       const std::string& name, async::Time deadline);
  async::Task<kube::Lookup> read_by_list(const kube::Resource& resource, const std::string& ns,
                                         const std::string& name, async::Time deadline);

  Client client_;
  Discovery discovery_;
  AccessReviews access_reviews_{client_};
  OwnerPermissionsProbe owner_permissions_;
  std::map<std::string, Reads> reads_;
};

}  // namespace ownerguard::api
