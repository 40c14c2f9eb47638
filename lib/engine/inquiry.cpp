#include "engine/inquiry.hpp"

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
auto Inquiry::ask(Answers& answers, typename Answers::key_type key, Find find) {
  const auto [entry, is_new] = answers.try_emplace(std::move(key));
  auto& answer = entry->second;
  if (is_new) {
    answer.reason = "timed out";
    questions_.emplace_back([&answer, find = std::move(find)] { return store(find(), answer); });
  }
  return answer;
}

policy::OwnerFact Inquiry::owner(const kube::OwnerReference& reference, std::string_view dependent_ns) {
  const auto key = [&] {
    return Key{reference.uid, reference.name, reference.kind, reference.api_version,
               std::string(dependent_ns)};
  };
  // A live answer outranks the index, which may be behind.
  if (const auto known = owners_.empty() ? owners_.end() : owners_.find(key()); known != owners_.end()) {
    return known->second;
  }
  if (auto indexed = finder_.owner_at_once(reference, dependent_ns)) {
    return std::move(*indexed);
  }
  return ask(owners_, key(), [this, reference, ns = std::string(dependent_ns)] {
    return finder_.owner(reference, ns, timing_);
  });
}

policy::KindFact Inquiry::kind(std::string_view spelling) {
  if (auto known = finder_.kind_at_once(spelling)) {
    return std::move(*known);
  }
  return ask(kinds_, std::string(spelling),
             [this, word = std::string(spelling)] { return finder_.kind(word, timing_); });
}

kube::Lookup Inquiry::object(const kube::Resource& resource, std::string_view ns, std::string_view name) {
  return ask(objects_,
             {resource.group, resource.version, resource.plural, std::string(ns), std::string(name)},
             [this, resource, ns = std::string(ns), name = std::string(name)] {
               return finder_.object(resource, ns, name, timing_.deadline);
             });
}

kube::Permission Inquiry::may(const kube::Access& access) {
  if (user_.name.empty()) {
    return {.state = kube::Permission::State::granted};
  }
  return ask(permissions_, access,
             [this, access] { return finder_.source().may(user_, access, timing_.deadline); });
}

Task<> Inquiry::look_up() {
  const auto questions = std::exchange(questions_, {});
  const std::function<Task<>(std::size_t)> answer = [&](std::size_t position) -> Task<> {
    if (async::Clock::now() < timing_.deadline) {
      co_await questions[position]();
    }
  };
  co_await async::for_each_index(questions.size(), lookups_per_decision, answer);
}

}  // namespace ownerguard::engine
