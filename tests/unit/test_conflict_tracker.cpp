#include <gtest/gtest.h>

#include "engine/conflict_tracker.hpp"
#include "unit/world.hpp"

namespace ownerguard::test {
namespace {

using namespace std::chrono_literals;
using engine::ConflictTracker;
using policy::Write;

/// The write that takes the content from one letter to another, starting from this resourceVersion.
Write rewrite(char from, char to, std::size_t version) {
  Write write = update("settings other", "settings other");
  write.old->resource_version = std::to_string(version);
  write.content = {{"data"}, std::uint64_t{1} << (from - 'A'), std::uint64_t{1} << (to - 'A')};
  return write;
}

/// Takes the content through `states`, and gives one mark for each write: `!` if it is flagged.
std::string flagged(std::string_view states, std::chrono::seconds pause, void (*alter)(Write&) = nullptr) {
  ConflictTracker tracker;
  std::string marks;
  for (std::size_t step = 1; step < states.size(); ++step) {
    Write write = rewrite(states[step - 1], states[step], step);
    if (alter != nullptr) {
      alter(write);
    }
    marks += tracker.observe(write, ConflictTracker::Time(pause * step)) ? '!' : '.';
  }
  return marks;
}

TEST(ConflictTracker, TheThirdReversalInTenMinutesIsFlagged) {
  EXPECT_EQ(flagged("ABABAB", 1s), "...!!");
  EXPECT_EQ(flagged("ABABAB", 300s), "...!!");
  EXPECT_EQ(flagged("ABABAB", 301s), ".....");
}

TEST(ConflictTracker, ContentThatMovesOnIsNoFight) {
  EXPECT_EQ(flagged("ABCDEFG", 1s), "......");
  EXPECT_EQ(flagged("ABACDEF", 1s), "......");
}

TEST(ConflictTracker, SomeWritesDoNotCount) {
  const std::map<std::string, void (*)(Write&)> cases{
      {"dry runs", [](Write& write) { write.dry_run = true; }},
      {"retries of one write", [](Write& write) { write.old->resource_version = "7"; }},
      {"terminating", [](Write& write) { write.old->deletion = kube::Deletion::pending; }},
      {"creates", [](Write& write) { write.old.reset(); }},
      {"each to another object", [](Write& write) { write.old->uid = write.old->resource_version; }},
  };
  for (const auto& [name, alter] : cases) {
    EXPECT_EQ(flagged("ABABAB", 1s, alter), ".....") << name;
  }
}

TEST(ConflictTracker, TheMessageNamesTheOwnersAndTheKeys) {
  ConflictTracker tracker;
  std::optional<policy::Explanation> fight;
  for (std::size_t version = 0; version < 4; ++version) {
    fight = tracker.observe(rewrite('A', 'B', version), {});  // Another replica sees the writes from B to A.
  }
  ASSERT_TRUE(fight);
  EXPECT_EQ(fight->problem, R"("data" of this Secret keeps flipping back and forth between its owners )"
                            R"(ConfigMap "settings" and ConfigMap "other".)");
  EXPECT_EQ(fight->consequence, "Kubernetes would let that go on.");
  EXPECT_EQ(fight->fix, "Give each owner its own object, or make them agree.");
}

TEST(ConflictTracker, ControllersThatTakeTurnsAreFlagged) {
  ConflictTracker tracker;
  std::optional<policy::Explanation> fight;
  for (int turn = 0; turn < 4; ++turn) {
    EXPECT_FALSE(fight);
    Write write = turn % 2 == 0 ? update("settings*", "other*") : update("other*", "settings*");
    write.old->resource_version = std::to_string(turn);
    fight = tracker.observe(write, {});
  }
  ASSERT_TRUE(fight);
  EXPECT_EQ(fight->problem,
            R"(the controller keeps flipping between ConfigMap "other" and ConfigMap "settings".)");
  EXPECT_EQ(fight->consequence, "Kubernetes would delete the object with whichever wrote last.");
  EXPECT_EQ(fight->fix, "Give each controller its own object.");
}

TEST(ConflictTracker, AMillionObjectsNeitherOverfillTheTableNorHideAFight) {
  ConflictTracker tracker;
  Write bystander = rewrite('A', 'B', 1);
  std::size_t largest = 0;
  std::string marks;
  for (std::size_t number = 0; number < 1'000'000; ++number) {
    bystander.old->uid = std::to_string(number);
    ASSERT_FALSE(tracker.observe(bystander, {}));
    if (number % 10'000 == 0) {
      marks += tracker.observe(rewrite('A', 'B', number), {}) ? '!' : '.';
    }
    largest = std::max(largest, tracker.size());
  }
  EXPECT_LE(largest, ConflictTracker::capacity);
  EXPECT_EQ(marks, "..." + std::string(97, '!'));
}

}  // namespace
}  // namespace ownerguard::test
