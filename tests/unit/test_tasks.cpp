#include <gtest/gtest.h>

#include <memory>

#include "async/loop.hpp"
#include "async/single_flight.hpp"
#include "async/subprocess.hpp"
#include "unit/checks.hpp"

namespace ownerguard::async {
namespace {

using namespace std::chrono_literals;

/// Never ends by itself. `log` gets `mark` when its variables are destroyed.
Task<> hang(std::string& log, char mark) {
  const auto note = [mark](std::string* ended) { *ended += mark; };
  const std::unique_ptr<std::string, decltype(note)> on_exit(&log, note);
  co_await sleep_until(Time::max());
}

Task<> fail_soon() {
  co_await yield();
  throw std::runtime_error("failed");
}

Task<> then_note(Task<> task, std::string& log) {
  co_await std::move(task);
  log += '.';
}

TEST(Tasks, TheLoserOfARaceHasEndedWhenTheRaceDoes) {
  std::string log;
  Loop().run_to_end(then_note(first_of(hang(log, 'a'), yield()), log));
  EXPECT_EQ(log, "a.");
}

Task<> hang_with_children(std::string& log) {
  const auto note = [](std::string* ended) { *ended += 'p'; };
  const std::unique_ptr<std::string, decltype(note)> on_exit(&log, note);
  const std::function<Task<>(std::size_t)> child = [&](std::size_t /*position*/) { return hang(log, 'c'); };
  co_await for_each_index(100, 3, child);
  log += "went on after being cancelled";
}

TEST(Tasks, ACancelledParentOutlivesItsChildren) {
  std::string log;
  Loop().run_to_end(then_note(first_of(hang_with_children(log), yield()), log));
  EXPECT_EQ(log, "cccp.");
}

TEST(Tasks, AnExceptionCancelsTheOthersAndIsRethrown) {
  std::string log;
  EXPECT_EQ(
      test::error_from<std::runtime_error>([&] { Loop().run_to_end(first_of(hang(log, 'a'), fail_soon())); }),
      "failed");
  EXPECT_EQ(log, "a");
}

Task<> spawn_and_leave(Loop& loop, std::string& log) {
  loop.background().spawn(hang(log, 'b'));
  co_return;
}

TEST(Tasks, BackgroundTasksEndWithTheMainOne) {
  std::string log;
  Loop loop;
  loop.run_to_end(spawn_and_leave(loop, log));
  EXPECT_EQ(log, "b");
}

TEST(Tasks, SharedWorkRunsOnceAndOutlastsACallerThatGivesUp) {
  Loop loop;
  int runs = 0;
  SingleFlight flight(loop.background(), [&] {
    ++runs;
    return sleep_for(20ms);
  });
  std::vector<bool> ended(3);
  const std::function<Task<>(std::size_t)> join = [&](std::size_t caller) -> Task<> {
    ended[caller] = co_await flight.join(caller == 0 ? Time::min() : Time::max());
  };
  loop.run_to_end(for_each_index(3, 3, join));
  EXPECT_EQ(runs, 1);
  EXPECT_EQ(ended, (std::vector{false, true, true}));
}

Task<> run_shell(std::string script, Clock::duration timeout, std::string& outcome) {
  Command command;
  command.words = {"sh", "-c", script};
  const CommandResult result = co_await output_of(command, Clock::now() + timeout);
  outcome = result ? *result : result.error().what;
}

TEST(Subprocess, GivesItsOutputOrWhyThereIsNone) {
  const std::vector<std::tuple<std::string, Clock::duration, std::string>> cases{
      {"echo token", 1min, "token\n"},
      {"exit 3", 1min, "failed with exit status 3"},
      {"exec sleep 600", 50ms, "timed out, and was killed"},
      {"exec sleep 600 >&-", 50ms, "timed out, and was killed"},
  };
  for (const auto& [script, timeout, expected] : cases) {
    std::string outcome;
    Loop().run_to_end(run_shell(script, timeout, outcome));
    EXPECT_EQ(outcome, expected) << script;
  }
}

}  // namespace
}  // namespace ownerguard::async
