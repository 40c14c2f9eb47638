// The lookups, over a source whose reads and lists can fail or hang.

#include <gtest/gtest.h>

#include "async/loop.hpp"
#include "engine/deferred_facts.hpp"
#include "kube/built_in.hpp"
#include "unit/world.hpp"

namespace ownerguard::test {
namespace {

using namespace std::chrono_literals;
using async::Clock;
using async::Task;
using async::Time;
using policy::OwnerStatus;

class FakeSource final : public api::Source {
 public:
  FakeSource() {
    for (const kube::Resource& resource : kube::built_in_resources()) {
      served.add(resource);
    }
  }

  const kube::Catalog& catalog() const override { return served; }
  bool knows_every_kind() const override { return true; }

  Task<api::Result<>> refresh(Time /*since*/, Time /*deadline*/) override {
    ++refreshes;
    if (installed) {
      served.add(*installed);
    }
    co_return discovery;
  }

  Task<kube::Lookup> read(const kube::Resource& resource, const std::string& ns, const std::string& name,
                          Time deadline) override {
    ++reads;
    co_await async::sleep_until(reads_hang ? deadline : Clock::now());
    for (const kube::Object& object : objects) {
      if (!read_failure && object.kind == resource.kind && object.ns == ns && object.name == name) {
        co_return object;
      }
    }
    co_return read_failure.value_or(kube::NotFound());
  }

  Task<api::Result<>> list(const kube::Resource& resource, const std::string& /*ns*/,
                           const codec::VisitObject& visit) override {
    co_await async::sleep_for(list_time);
    for (kube::Object object : objects) {
      if (object.kind == resource.kind) {
        visit(object);
      }
    }
    co_return api::Result<>();
  }

  Task<api::Result<std::string>> read_whole(const kube::Resource& /*resource*/, const std::string& /*ns*/,
                                            const std::string& /*name*/) override {
    throw std::logic_error("no lookup may read an object's content");
  }

  Task<kube::OwnerPermissions> owner_permissions(Time /*deadline*/) override {
    co_return kube::OwnerPermissions::not_enforced;
  }

  Task<kube::Permission> may(const kube::User& /*user*/, const kube::Access& /*access*/,
                             Time /*deadline*/) override {
    co_return kube::Allowed();
  }

  kube::Catalog served;
  std::optional<kube::Resource> installed;  ///< The next refresh finds it.
  api::Result<> discovery;
  std::vector<kube::Object> objects{
      {.kind = "ConfigMap", .ns = "here", .name = "settings", .uid = "uid-settings"},
      {.kind = "ConfigMap", .ns = "there", .name = "far", .uid = "uid-far"},
      {.kind = "Gadget", .ns = "here", .name = "g", .uid = "uid-g"}};
  std::optional<kube::Lookup> read_failure;
  bool reads_hang = false;
  Clock::duration list_time{};
  int reads = 0;
  int refreshes = 0;
};

std::string name_of(const OwnerStatus& status) {
  if (const auto* missing = status.as<policy::OwnerMissing>()) {
    if (missing->actual_kind) {
      return "a " + missing->actual_kind->kind;
    }
    return missing->may_be_elsewhere ? "not here" : "missing";
  }
  constexpr std::array names{"unavailable", "unreadable", "found",     "",
                             "elsewhere",   "namespaced", "not served"};
  return names.at(status.index());
}

class Lookups : public testing::Test {
 protected:
  using Trust = engine::Resolver::Trust;
  using Question = OwnerStatus (policy::Facts::*)(const kube::OwnerReference&, std::string_view);

  /// Asks about each reference in turn, as one review each. `patience` is a review's time for lookups.
  std::string ask(std::string_view owners, Question question = &policy::Facts::owner,
                  Clock::duration patience = 1min) {
    async::Loop loop;
    index::Index index(loop.background(), index::list_once(source));
    engine::Resolver resolver(source, index, trust);
    std::string answers;
    const auto each = [&]() -> Task<> {
      const kube::User user;
      const kube::OwnerReferences asked = references(owners);
      for (const kube::OwnerReference& owner : asked) {
        const engine::Timing timing{Clock::now(), Clock::now() + patience};
        const auto decide = [&](policy::Facts& facts) { return (facts.*question)(owner, "here"); };
        const OwnerStatus status = co_await engine::decide_with(resolver, user, timing, decide);
        answers += (answers.empty() ? "" : ", ") + name_of(status);
      }
    };
    loop.run_to_end(each());
    return answers;
  }

  FakeSource source;
  Trust trust = Trust::index;
};

TEST_F(Lookups, TellEachPlaceThatAnOwnerCanBe) {
  EXPECT_EQ(ask("settings far gone settings@old v1:Service:settings", &policy::Facts::locate),
            "found, elsewhere, missing, missing, a ConfigMap");
}

TEST_F(Lookups, TheIndexApprovesWithoutAReadAndNeverDeniesWithoutOne) {
  EXPECT_EQ(ask("gone settings settings gone", &policy::Facts::locate), "missing, found, found, missing");
  EXPECT_EQ(source.reads, 2);
}

TEST_F(Lookups, ACommandThatWritesTrustsOnlyLiveReads) {
  trust = Trust::live_reads_only;
  source.read_failure = kube::NotFound();
  EXPECT_EQ(ask("gone settings", &policy::Facts::locate), "missing, missing");
}

TEST_F(Lookups, AFailedReadIsNeverAnAbsentOwner) {
  source.read_failure = kube::Unavailable();
  EXPECT_EQ(ask("gone"), "unavailable");
  source.read_failure = kube::Unreadable();
  EXPECT_EQ(ask("gone"), "unreadable");
}

TEST_F(Lookups, TheIndexAnswersForAReadThatHangs) {
  source.reads_hang = true;
  source.list_time = 5ms;
  EXPECT_EQ(ask("settings", &policy::Facts::owner, 1h), "found");
}

TEST_F(Lookups, AnUnfinishedListProvesNothingOfOtherNamespaces) {
  source.list_time = 1h;
  EXPECT_EQ(ask("settings far"), "found, not here");
  EXPECT_EQ(ask("far", &policy::Facts::locate, 700ms), "unavailable");
}

TEST_F(Lookups, AnUnknownKindIsBelievedOnlyAfterARefresh) {
  EXPECT_EQ(ask("x.io/v1:Gadget:g"), "not served");
  EXPECT_EQ(source.refreshes, 2);

  source.discovery = api::Error(api::NoAnswer{"timed out"});
  EXPECT_EQ(ask("x.io/v1:Gadget:g"), "unavailable");

  source.discovery = {};
  source.installed = kube::Resource{"x.io", "v1", "Gadget", "gadgets"};
  EXPECT_EQ(ask("x.io/v1:Gadget:g"), "found");
}

TEST_F(Lookups, AKindWhoseServerIsNotAnsweringIsUnknown) {
  source.served.mark_stale("x.io/v1");
  EXPECT_EQ(ask("x.io/v1:Gadget:g"), "unavailable");
}

}  // namespace
}  // namespace ownerguard::test
