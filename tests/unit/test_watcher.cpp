#include <gtest/gtest.h>

#include <map>

#include "api/watcher.hpp"

namespace ownerguard::api {
namespace {

using namespace std::chrono_literals;
using Type = codec::WatchEvent::Type;

/// Writes down each change, as `+a` or `-a`.
class Journal final : public WatchSink {
 public:
  void put(const kube::Object& object) override {
    held_.insert_or_assign(kube::PackedUid(object.uid), object.uid);
    changes_ += "+" + object.uid;
  }

  void erase(const kube::PackedUid& uid) override { changes_ += "-" + held_.extract(uid).mapped(); }

  std::vector<kube::PackedUid> uids() const override {
    std::vector<kube::PackedUid> all;
    all.reserve(held_.size());
    for (const auto& [uid, name] : held_) {
      all.push_back(uid);
    }
    return all;
  }

  void set_state(SyncState now) override { state = now; }
  std::string take_changes() { return std::exchange(changes_, ""); }

  SyncState state = SyncState::filling;

 private:
  std::map<kube::PackedUid, std::string> held_;
  std::string changes_;
};

Error status(int code, std::chrono::seconds retry_after = 0s) {
  return Status{.code = code, .retry_after = retry_after};
}

std::string request_of(const Watcher::Step& step) {
  if (const auto* watch = step.request.as<Watcher::Watch>()) {
    return "watch from " + watch->resource_version;
  }
  return step.request.is<Watcher::List>() ? "list" : "stop";
}

/// It has listed a and b, at version 10.
class Watching : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_EQ(request_of(watcher.start()), "list");
    ASSERT_EQ(request_of(list("ab", codec::ListEnd{"10"})), "watch from 10");
    ASSERT_EQ(sink.take_changes(), "+a+b");
    ASSERT_EQ(sink.state, SyncState::healthy);
  }

  Watcher::Step list(std::string_view uids, const Result<codec::ListEnd>& end) {
    for (const char uid : uids) {
      watcher.on_listed({.uid = {uid}});
    }
    return watcher.on_list_end(end);
  }

  Result<> event(Type type, const std::string& uid, const std::string& version) {
    return watcher.on_event({type, {.uid = uid, .resource_version = version}});
  }

  Journal sink;
  Watcher watcher{sink};
};

TEST_F(Watching, EventsReachTheSinkAndTheNextWatchResumesAfterThem) {
  EXPECT_TRUE(event(Type::stored, "c", "11") && event(Type::deleted, "a", "12") &&
              event(Type::bookmark, "", "20"));
  const Watcher::Step next = watcher.on_watch_end({}, 30s);
  EXPECT_EQ(sink.take_changes(), "+c-a");
  EXPECT_EQ(request_of(next), "watch from 20");
  EXPECT_EQ(next.backoff, 0s);
}

TEST_F(Watching, ARelistGivesWhatWasDeletedMeanwhile) {
  EXPECT_EQ(request_of(watcher.on_watch_end(status(410), 30s)), "list");
  EXPECT_EQ(sink.state, SyncState::healthy);
  EXPECT_EQ(request_of(list("bc", codec::ListEnd{"50"})), "watch from 50");
  EXPECT_EQ(sink.take_changes(), "+b+c-a");
}

TEST_F(Watching, AListThatStopsShortDeletesNothing) {
  watcher.on_watch_end(status(410), 30s);
  EXPECT_EQ(request_of(list("c", status(500))), "list");
  EXPECT_EQ(sink.take_changes(), "+c");
  EXPECT_EQ(sink.state, SyncState::failing);

  list("ab", codec::ListEnd{"50"});
  EXPECT_EQ(sink.take_changes(), "+a+b-c");
  EXPECT_EQ(sink.state, SyncState::healthy);
}

TEST_F(Watching, AnErrorEventThatOnlyAListMendsAsksForOne) {
  for (const auto& [code, request] :
       std::map<int, std::string>{{404, "watch from 10"}, {410, "list"}, {504, "list"}}) {
    const Result<> end = watcher.on_event({.type = Type::error, .error_code = code});
    ASSERT_FALSE(end);
    EXPECT_EQ(request_of(watcher.on_watch_end(end, 30s)), request) << code;
    list("ab", codec::ListEnd{"10"});
  }
}

TEST_F(Watching, LosingTheApiServerAsksForAListSinceEtcdMayHaveBeenRestored) {
  for (const Error& error : {Error(NoAnswer{"connection refused"}), status(502)}) {
    watcher.on_watch_accepted();
    EXPECT_EQ(request_of(watcher.on_watch_end(error, 30s)), "list");
    EXPECT_EQ(sink.state, SyncState::failing);
    EXPECT_EQ(request_of(list("a", codec::ListEnd{"3"})), "watch from 3");
  }
  EXPECT_EQ(sink.take_changes(), "+a-b+a");
}

TEST_F(Watching, AServerThatListsAndRefusesWatchesIsNotListedAgain) {
  EXPECT_EQ(request_of(watcher.on_watch_end(status(503), 0s)), "watch from 10");
}

TEST_F(Watching, ARefusalIsRetriedWithBackoffAndRetryAfter) {
  std::vector<Watcher::Duration> backoffs;
  for (int attempt = 0; attempt < 8; ++attempt) {
    const Watcher::Step next = watcher.on_watch_end(status(429, 3s), 0s);
    EXPECT_EQ(request_of(next), "watch from 10");
    EXPECT_EQ(next.retry_after, 3s);
    backoffs.push_back(next.backoff);
  }
  EXPECT_EQ(backoffs,
            (std::vector<Watcher::Duration>{200ms, 400ms, 800ms, 1600ms, 3200ms, 6400ms, 10s, 10s}));
  EXPECT_EQ(sink.state, SyncState::failing);

  watcher.on_watch_accepted();
  EXPECT_EQ(sink.state, SyncState::healthy);
  watcher.on_watch_end({}, 30s);
  EXPECT_EQ(watcher.on_watch_end(status(429), 0s).backoff, 200ms);
}

TEST_F(Watching, AWatchThatEndsAtOnceIsNotReopenedAtOnce) {
  EXPECT_EQ(watcher.on_watch_end({}, 5ms).backoff, 200ms);
  EXPECT_EQ(watcher.on_watch_end({}, 5ms).backoff, 400ms);
}

TEST_F(Watching, ASinkThatMissedAnOutageIsNotTrustedDuringItsRelist) {
  watcher.on_watch_end(status(500), 0s);
  watcher.on_watch_accepted();
  EXPECT_EQ(request_of(watcher.on_watch_end(status(410), 30s)), "list");
  EXPECT_EQ(sink.state, SyncState::failing);
}

TEST_F(Watching, ForbiddenIsToldApartAndAnUnservedResourceStops) {
  watcher.on_watch_end(status(403), 0s);
  EXPECT_EQ(sink.state, SyncState::forbidden);
  EXPECT_EQ(request_of(watcher.on_watch_end(status(404), 0s)), "stop");
  EXPECT_EQ(sink.state, SyncState::unwatched);
}

}  // namespace
}  // namespace ownerguard::api
