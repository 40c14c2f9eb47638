#pragma once

#include <map>

#include "async/budget.hpp"
#include "cluster/api_client.hpp"
#include "cluster/discovery.hpp"
#include "cluster/source.hpp"

namespace ownerguard::cluster {

/// A real cluster.
class Cluster final : public Source {
 public:
  Cluster(config::Connection connection, async::Clock::duration timeout)
      : api_(std::move(connection), timeout), discovery_(api_) {}

  ApiClient& api() { return api_; }

  const kube::Catalog& catalog() const override { return discovery_.catalog(); }
  bool knows_every_kind() const override { return true; }
  async::Task<std::string> refresh(async::Time since, async::Time deadline) override {
    return discovery_.refresh(since, deadline);
  }
  async::Task<kube::Lookup> read(const kube::Resource& resource, const std::string& ns,
                                 const std::string& name, async::Time deadline) override;
  async::Task<std::string> read_whole(const kube::Resource& resource, const std::string& ns,
                                      const std::string& name) override;
  async::Task<std::string> list(const kube::Resource& resource, const std::string& ns,
                                const codec::VisitObject& visit) override;
  async::Task<kube::Permission> may(const kube::User& user, const kube::Access& access,
                                    async::Time deadline) override;

 private:
  /// A kind whose server hangs fills its own queue, and delays no other.
  async::Task<async::Budget::Share> take_turn(const kube::Resource& resource, async::Time deadline);

  ApiClient api_;
  Discovery discovery_;
  std::map<std::string, async::Budget> turns_;
};

}  // namespace ownerguard::cluster
