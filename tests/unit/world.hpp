#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "kube/catalog.hpp"
#include "policy/facts.hpp"
#include "policy/write.hpp"

/// A small cluster in memory, and a short notation for writes to it.
namespace ownerguard::test {

/// Reads words of the form `[apiVersion:Kind:]name[@other][*~!]`. The kind is Tracker for a name that starts
/// with "tracker", and otherwise ConfigMap. The uid is "uid-" and the name, or `other`. `*` means
/// controller: true, `~` controller: false, and `!` blockOwnerDeletion: true.
kube::OwnerReferences references(std::string_view notation);
std::string notation_of(const kube::OwnerReferences& owners);

/// Writes of the Secret "copy" in the namespace "here".
policy::Write create(std::string_view owners, kube::StringMap annotations = {});
policy::Write update(std::string_view old_owners, std::string_view owners, kube::StringMap annotations = {});

/// Makes it a write of the ClusterRole "copy".
policy::Write at_cluster_scope(policy::Write write);

/// It holds:
/// - in "here", the ConfigMaps settings, other and third; and three that are terminating: held (by a
///   finalizer), leaving (in the foreground) and releasing (as an orphaning);
/// - in "here", ConfigMaps whose own owners are gone (forsaken), doomed (grandchild), alive (child), being
///   orphan-deleted (freed), forbidden (obscure) and timing out (delayed);
/// - in "there", the ConfigMap far;
/// - the cluster-scoped Tracker.example.com tracker;
/// - Secrets to copy, with their controllers: here/twin (settings), there/source (tracker),
///   there/local (far), there/bereft (a Tracker that is gone) and there/unowned.
///
/// A lookup of the name "slow" times out, and one of "hidden" is forbidden.
class World final : public policy::Facts {
 public:
  World();

  policy::OwnerStatus owner(const kube::OwnerReference& reference, std::string_view dependent_ns) override;
  policy::OwnerStatus locate(const kube::OwnerReference& reference, std::string_view dependent_ns) override;
  policy::KindLookup kind(std::string_view spelling) override;
  kube::Lookup object(const kube::Resource& resource, std::string_view ns, std::string_view name) override;
  kube::Permission may(const kube::Access& access) override;
  kube::OwnerPermissions owner_permissions() override { return enforcement; }

  std::map<std::string, kube::Permission> rights;  ///< By verb. Any other verb is granted.
  kube::OwnerReferences stale_index;               ///< Found as owners, though no live read finds them.
  kube::OwnerPermissions enforcement = kube::OwnerPermissions::not_enforced;
  bool index_is_filling = false;  ///< Then nothing is known of other namespaces.
  std::size_t questions = 0;

 private:
  void add(std::string_view ns, std::string_view who, kube::Deletion deletion = kube::Deletion::none,
           std::string_view owners = "");

  std::vector<kube::Object> objects_;
};

}  // namespace ownerguard::test
