// The costs inside one review, without TLS or HTTP. Run build/tests/micro_bench.

#include <benchmark/benchmark.h>

#include <algorithm>

#include "admission/review.hpp"
#include "engine/conflict_tracker.hpp"
#include "policy/mutation.hpp"
#include "text/file.hpp"
#include "unit/world.hpp"

namespace ownerguard {
namespace {

void decode(benchmark::State& state, const std::string& name) {
  std::string body = text::read_file(RECORDED_REVIEWS "/" + name + ".json");
  while (state.KeepRunning()) {
    benchmark::DoNotOptimize(admission::decode_review(body));
  }
  state.SetBytesProcessed(state.iterations() * std::ssize(body));
}
BENCHMARK_CAPTURE(decode, pod_create, "pod-create");
BENCHMARK_CAPTURE(decode, pod_update, "pod-update");
BENCHMARK_CAPTURE(decode, configmap_update, "configmap-update");
BENCHMARK_CAPTURE(decode, secret_fill, "secret-fill");
BENCHMARK_CAPTURE(decode, custom_resource, "custom-resource");
BENCHMARK_CAPTURE(decode, denial, "denial");

/// Fills a Secret from its annotation, after passing over rules that fail only on its name.
void plan_fill(benchmark::State& state) {
  policy::Policy policy;
  for (int number = 0; number < state.range(0); ++number) {
    const std::string name = "secret-" + std::to_string(number);
    policy.controllers.push_back({.name = name,
                                  .match = {.resources = {"secrets"}, .namespaces = {"h*"}, .names = {name}},
                                  .kind = "ConfigMap",
                                  .owner_name = policy::NameTemplate("other")});
  }
  const policy::Write write = test::create("", {{"ownerguard.dev/controller", "ConfigMap/settings"}});
  test::World world;
  while (state.KeepRunning()) {
    if (!std::get<policy::Plan>(policy::plan_mutation(policy, write, world)).changes()) {
      state.SkipWithError("the Secret was not filled");
    }
  }
}
BENCHMARK(plan_fill)->ArgName("rules")->Arg(0)->Arg(100);

/// Each iteration hands over another object.
void track_distinct_objects(benchmark::State& state) {
  engine::ConflictTracker tracker;
  policy::Write write = test::update("settings*", "other*");
  std::size_t objects = 0;
  std::size_t largest = 0;
  while (state.KeepRunning()) {
    write.old->uid = std::to_string(++objects);
    benchmark::DoNotOptimize(tracker.observe(write, {}));
    largest = std::max(largest, tracker.size());
  }
  state.counters["largest_size"] = static_cast<double>(largest);
  state.counters["capacity"] = engine::ConflictTracker::capacity;
}
BENCHMARK(track_distinct_objects)->Iterations(1'000'000);

}  // namespace
}  // namespace ownerguard
