#include "commands/target.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include "cluster/cluster.hpp"
#include "config/policy_file.hpp"
#include "kube/names.hpp"
#include "output/terminal.hpp"
#include "text/file.hpp"
#include "text/quote.hpp"

namespace ownerguard::commands {
namespace {

std::vector<config::InputFile> without(std::vector<config::InputFile> files,
                                       const std::vector<config::InputFile>& excluded) {
  const auto identity = [](const config::InputFile& file) {
    return std::filesystem::absolute(file.path).lexically_normal();
  };
  std::set<std::filesystem::path> unwanted;
  std::ranges::transform(excluded, std::inserter(unwanted, unwanted.end()), identity);
  std::erase_if(files, [&](const config::InputFile& file) {
    return file.in_folder && unwanted.contains(identity(file));
  });
  return files;
}

}  // namespace

policy::Policy load_policy(const Inputs& inputs) {
  return inputs.policy_file.empty()
             ? policy::Policy()
             : config::parse_policy(text::read_file(inputs.policy_file), inputs.policy_file);
}

Target::Target(const Inputs& inputs, cluster::Snapshot::Keep keep,
               const std::vector<config::InputFile>& excluded) {
  if (!inputs.objects.empty()) {
    const auto named = config::find_files(inputs.objects);
    const auto files = without(named, excluded);
    auto objects = config::read_manifests(files).objects;
    if (objects.empty() && files.size() == named.size()) {
      throw std::runtime_error("there is no Kubernetes object in what --objects names");
    }
    source_ = std::make_unique<cluster::Snapshot>(std::move(objects), keep);
    return;
  }
  auto connection = config::find_connection(inputs.connection);
  if (!connection) {
    throw std::runtime_error("there is no cluster to ask: give a kubeconfig, or a snapshot with --objects");
  }
  // As with kubectl, zero means no timeout.
  const auto timeout = inputs.request_timeout.count() > 0 ? inputs.request_timeout : std::chrono::days(1);
  auto live = std::make_unique<cluster::Cluster>(std::move(*connection), timeout);
  api_ = &live->api();
  source_ = std::move(live);
}

std::string Target::choose_namespace(const std::string& given) const {
  std::string ns = given.empty() && api_ != nullptr ? api_->connection().ns : given;
  if (!ns.empty() && !kube::is_subdomain(ns)) {
    throw std::runtime_error(text::quote(ns) + " is not a possible namespace");
  }
  return ns;
}

audit::Job Target::job(const AuditOptions& options, const policy::Policy& policy) {
  return {.source = *source_,
          .policy = policy,
          .ns = options.all_namespaces ? "" : choose_namespace(options.ns),
          .resources = options.resources,
          .ignore_not_found = options.ignore_not_found,
          .settle = api_ != nullptr ? options.settle : std::chrono::milliseconds(0),
          .progress = [line = std::make_shared<output::ProgressLine>()](const std::string& text) {
            line->show(text);
          }};
}

async::Task<> Target::discover() {
  const std::string failure = co_await source_->refresh(async::Clock::now(), async::Time::max());
  if (!failure.empty()) {
    throw std::runtime_error("cannot use the cluster at " + api_->connection().server + ": " + failure);
  }
}

}  // namespace ownerguard::commands
