#include <iostream>

#include "commands/commands.hpp"
#include "commands/target.hpp"
#include "output/check_report.hpp"
#include "output/sarif.hpp"

namespace ownerguard::commands {

Exit check(const CheckOptions& options) {
  const policy::Policy policy = load_policy(options.inputs);
  const auto files = config::find_files(options.files);
  config::Manifests manifests = config::read_manifests(files);
  if (manifests.objects.empty()) {
    // A pipeline whose first command failed must not pass.
    throw std::runtime_error("there is no Kubernetes object in what -f names");
  }
  Target target(options.inputs, cluster::Snapshot::Keep::everything, files);
  const std::string ns = target.choose_namespace(options.ns);
  const check::Request request{policy, options.user, ns.empty() ? "default" : ns};
  const output::CheckReport report(target.run(check::check(target.source(), manifests.objects, request)),
                                   manifests.skipped);

  switch (options.reporting.output) {
    case Output::table:
      std::cout << report.table();
      break;
    case Output::json:
      std::cout << report.json();
      break;
    case Output::sarif:
      std::cout << output::to_sarif(report.results());
      break;
  }
  for (const check::Result& result : report.results()) {
    if (!result.undecided().empty()) {
      throw config::FileError(result.manifest->file, result.manifest->document.line,
                              "no verdict: " + result.undecided());
    }
  }
  return options.reporting.exit_for(report.denied(), report.warned());
}

}  // namespace ownerguard::commands
