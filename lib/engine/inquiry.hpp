#pragma once

#include <array>
#include <functional>
#include <map>
#include <tuple>

#include "engine/finder.hpp"

namespace ownerguard::engine {

/// The facts of one decision. What the index cannot answer is noted, to be looked up before the next round.
class Inquiry final : public policy::Facts {
 public:
  /// A nameless user is a command acting for itself, which the API server will judge when it writes.
  Inquiry(Finder& finder, const kube::User& user, Timing timing)
      : finder_(finder), user_(user), timing_(timing) {}

  policy::OwnerFact owner(const kube::OwnerReference& reference, std::string_view dependent_ns) override;
  policy::KindFact kind(std::string_view spelling) override;
  kube::Lookup object(const kube::Resource& resource, std::string_view ns, std::string_view name) override;
  kube::Permission may(const kube::Access& access) override;

  bool has_questions() const { return !questions_.empty(); }

  /// Looks up what was asked, side by side. What fails, or is not reached by the deadline, stays unknown.
  async::Task<> look_up();

 private:
  using Key = std::array<std::string, 5>;

  /// Returns the answer that stands for `key`, and if there is none yet, arranges to get it by `find`.
  template <class Answers, class Find>
  auto ask(Answers& answers, typename Answers::key_type key, Find find);

  Finder& finder_;
  const kube::User& user_;
  Timing timing_;
  std::map<Key, policy::OwnerFact> owners_;
  std::map<std::string, policy::KindFact> kinds_;
  std::map<Key, kube::Lookup> objects_;
  std::map<kube::Access, kube::Permission> permissions_;
  std::vector<std::function<async::Task<>()>> questions_;
};

/// Runs `decide(facts)` until it has had the answer to everything that it asks.
template <class Decide>
auto decide_with(Finder& finder, const kube::User& user, Timing timing, Decide decide)
    -> async::Task<std::invoke_result_t<Decide, policy::Facts&>> {
  Inquiry inquiry(finder, user, timing);
  auto decision = decide(inquiry);
  while (inquiry.has_questions()) {
    co_await inquiry.look_up();
    decision = decide(inquiry);
  }
  co_return decision;
}

}  // namespace ownerguard::engine
