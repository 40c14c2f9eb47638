#pragma once

#include <array>
#include <functional>
#include <map>
#include <tuple>

#include "engine/resolver.hpp"

namespace ownerguard::engine {

/// The facts of one decision. What the index cannot answer is noted, to be looked up before the next round.
class DeferredFacts final : public policy::Facts {
 public:
  /// A user with no name is a command acting for itself. The API server judges its rights when it writes.
  DeferredFacts(Resolver& resolver, const kube::User& user, Timing timing)
      : resolver_(resolver), user_(user), timing_(timing) {}

  policy::OwnerStatus owner(const kube::OwnerReference& reference, std::string_view dependent_ns) override;
  policy::OwnerStatus locate(const kube::OwnerReference& reference, std::string_view dependent_ns) override;
  policy::KindLookup kind(std::string_view spelling) override;
  kube::Lookup object(const kube::Resource& resource, std::string_view ns, std::string_view name) override;
  kube::Permission may(const kube::Access& access) override;
  kube::OwnerPermissions owner_permissions() override;

  bool has_questions() const { return !questions_.empty(); }

  /// Looks up what was asked, side by side. What fails, or is not reached by the deadline, stays Unavailable.
  async::Task<> look_up();

 private:
  /// A reference, and the namespace of the dependent that has it.
  struct OwnerQuestion {
    kube::OwnerReference reference;
    std::string ns;

    bool operator<(const OwnerQuestion& other) const {
      return std::pair(reference.identity(), std::tie(ns)) <
             std::pair(other.reference.identity(), std::tie(other.ns));
    }
  };

  /// Returns the answer that stands for `key`. If there is none yet, it arranges to get one by `find(key)`.
  template <class Answers, class Find>
  auto ask(Answers& answers, typename Answers::key_type key, Find find);

  Resolver& resolver_;
  const kube::User& user_;
  Timing timing_;
  std::map<OwnerQuestion, policy::OwnerStatus> owners_;
  std::map<OwnerQuestion, policy::OwnerStatus> located_owners_;
  std::map<std::string, policy::KindLookup> kinds_;
  std::map<std::array<std::string, 3>, kube::Lookup> objects_;  ///< By resource, namespace and name.
  std::map<kube::Access, kube::Permission> permissions_;
  std::map<std::monostate, kube::OwnerPermissions> owner_permissions_;
  std::vector<std::function<async::Task<>()>> questions_;
};

/// Runs `decide(facts)` until it has had the answer to everything that it asks.
template <class Decide>
auto decide_with(Resolver& resolver, const kube::User& user, Timing timing, Decide decide)
    -> async::Task<std::invoke_result_t<Decide, policy::Facts&>> {
  DeferredFacts facts(resolver, user, timing);
  auto decision = decide(facts);
  while (facts.has_questions()) {
    co_await facts.look_up();
    decision = decide(facts);
  }
  co_return decision;
}

}  // namespace ownerguard::engine
