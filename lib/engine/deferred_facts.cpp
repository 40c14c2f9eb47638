#include "engine/deferred_facts.hpp"

#include <utility>

namespace ownerguard::engine {
namespace {

using async::Task;

constexpr std::size_t lookups_per_decision = 8;

template <class Answer>
Task<> store(Task<Answer> finding, Answer& answer) {
  answer = co_await std::move(finding);
}

}  // namespace

template <class Answers, class Find>
auto DeferredFacts::ask(Answers& answers, typename Answers::key_type key, Find find) {
  const auto [entry, is_new] = answers.try_emplace(std::move(key));
  if (is_new) {
    questions_.emplace_back(
        [asked = entry, find = std::move(find)] { return store(find(asked->first), asked->second); });
  }
  return entry->second;
}

policy::OwnerStatus DeferredFacts::owner(const kube::OwnerReference& reference,
                                         std::string_view dependent_ns) {
  // A live answer outranks the index, which may be behind.
  if (const auto known =
          owners_.empty() ? owners_.end() : owners_.find({reference, std::string(dependent_ns)});
      known != owners_.end()) {
    return known->second;
  }
  if (const auto found = resolver_.cached_owner(reference, dependent_ns)) {
    return *found;
  }
  return ask(owners_, {reference, std::string(dependent_ns)}, [this](const OwnerQuestion& asked) {
    return resolver_.owner(asked.reference, asked.ns, timing_);
  });
}

policy::OwnerStatus DeferredFacts::locate(const kube::OwnerReference& reference,
                                          std::string_view dependent_ns) {
  policy::OwnerStatus status = owner(reference, dependent_ns);
  if (const auto* missing = status.as<policy::OwnerMissing>();
      missing == nullptr || !missing->may_be_elsewhere) {
    return status;
  }
  return ask(located_owners_, {reference, std::string(dependent_ns)}, [this](const OwnerQuestion& asked) {
    return resolver_.locate(asked.reference, asked.ns, timing_);
  });
}

policy::KindLookup DeferredFacts::kind(std::string_view spelling) {
  if (auto known = resolver_.cached_kind(spelling)) {
    return std::move(*known);
  }
  return ask(kinds_, std::string(spelling),
             [this](const std::string& asked) { return resolver_.kind(asked, timing_); });
}

kube::Lookup DeferredFacts::object(const kube::Resource& resource, std::string_view ns,
                                   std::string_view name) {
  return ask(objects_, {resource.api_version() + "/" + resource.plural, std::string(ns), std::string(name)},
             [this, resource](const auto& asked) {
               return resolver_.object(resource, asked[1], asked[2], timing_.deadline);
             });
}

kube::Permission DeferredFacts::may(const kube::Access& access) {
  if (user_.name.empty()) {
    return kube::Allowed{};
  }
  return ask(permissions_, access, [this](const kube::Access& asked) {
    return resolver_.source().may(user_, asked, timing_.deadline);
  });
}

kube::OwnerPermissions DeferredFacts::owner_permissions() {
  return ask(owner_permissions_, {}, [this](std::monostate /*asked*/) {
    return resolver_.source().owner_permissions(timing_.deadline);
  });
}

Task<> DeferredFacts::look_up() {
  const auto questions = std::exchange(questions_, {});
  const std::function<Task<>(std::size_t)> answer = [&](std::size_t position) -> Task<> {
    if (async::Clock::now() < timing_.deadline) {
      co_await questions[position]();
    }
  };
  co_await async::for_each_index(questions.size(), lookups_per_decision, answer);
}

}  // namespace ownerguard::engine
