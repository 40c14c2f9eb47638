#include <iostream>

#include "check/report.hpp"
#include "check/sarif.hpp"
#include "commands.hpp"
#include "target.hpp"

namespace ownerguard::cli {

Exit run_check(const CheckOptions& options) {
  const policy::Policy policy = load_policy(options.inputs);
  const auto files = files::find_files(options.files);
  files::Manifests manifests = files::read_manifests(files);
  if (manifests.objects.empty()) {
    // In `helm template | ownerguard check -f -`, empty input means that helm failed.
    throw std::runtime_error("there is no Kubernetes object in what -f names");
  }
  Target target(options.inputs, api::Snapshot::Keep::everything, files);
  const std::string ns = target.choose_namespace(options.ns);
  const check::Request request{policy, options.user, ns.empty() ? "default" : ns};
  std::vector<check::Result> results;
  target.run(check::check(target.source(), manifests.objects, request, results));
  const check::Report report(std::move(results), manifests.skipped);

  switch (options.reporting.output) {
    case Output::table:
      std::cout << report.table();
      break;
    case Output::json:
      std::cout << report.json();
      break;
    case Output::sarif:
      std::cout << check::to_sarif(report.results());
      break;
  }
  for (const check::Result& result : report.results()) {
    if (result.verdict.failure) {
      throw files::FileError(result.manifest->file, result.manifest->document.line,
                             "no verdict: " + result.verdict.failure->reason);
    }
  }
  return options.reporting.exit_for(report.denied(), report.warned());
}

}  // namespace ownerguard::cli
