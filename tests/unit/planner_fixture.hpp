#pragma once

#include <gtest/gtest.h>

#include "policy/mutation.hpp"
#include "unit/checks.hpp"
#include "unit/policies.hpp"

namespace ownerguard::test {

inline std::string not_applied(const std::string& why, const std::string& key = controller_key) {
  return "controller: annotation " + key + " was not applied: " + why + ".";
}

class Planner : public testing::Test {
 protected:
  /// Throws if a failed lookup left the write without a plan.
  policy::Plan plan(const policy::Write& write) {
    return std::get<policy::Plan>(plan_mutation(policy, write, world));
  }

  /// The references that the write ends with, and the warning if one is due.
  void expect(const policy::Write& write, const std::string& owners, const std::string& warning = "") {
    SCOPED_TRACE("written with: " + notation_of(write.object.owners));
    const policy::Plan planned = plan(write);
    EXPECT_EQ(notation_of(planned.after.references), owners);
    EXPECT_EQ(planned.warnings, warning.empty() ? Strings() : Strings{warning});
  }

  void expect_no_plan(const policy::Write& write, const std::string& why) {
    const policy::Planned planned = plan_mutation(policy, write, world);
    ASSERT_TRUE(planned.is<kube::Unavailable>());
    EXPECT_EQ(planned.as<kube::Unavailable>()->reason, why);
  }

  policy::Policy policy;
  World world;
};

}  // namespace ownerguard::test
