// A policy file. It is refused in one line that names the file, or it loads and can be applied.

#include "files/node.hpp"
#include "files/policy_file.hpp"
#include "fuzz/target.hpp"
#include "policy/mutation.hpp"
#include "policy/validation.hpp"
#include "unit/world.hpp"

namespace ownerguard::fuzz {

void try_input(const std::string& input) {
  static const policy::Write write = test::update("other*", "other* far gone");
  static test::World world;
  try {
    const policy::Policy policy = files::parse_policy(input, "policy.yaml");
    policy::validate(policy, write, world);
    policy::plan_mutation(policy, write, world);
  } catch (const files::FileError& error) {
    const std::string_view message = error.what();
    require(message.starts_with("policy.yaml:"), "an error names the file");
    require(message.find('\n') == std::string_view::npos, "an error is one line");
  }
}

}  // namespace ownerguard::fuzz
