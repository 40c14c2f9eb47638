#include "target.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include "api/cluster.hpp"
#include "files/policy_file.hpp"
#include "kube/names.hpp"
#include "output/terminal.hpp"
#include "text/file.hpp"
#include "text/quote.hpp"

namespace ownerguard::cli {
namespace {

std::vector<files::InputFile> without(std::vector<files::InputFile> files,
                                      const std::vector<files::InputFile>& excluded) {
  const auto identity = [](const files::InputFile& file) {
    return std::filesystem::absolute(file.path).lexically_normal();
  };
  std::set<std::filesystem::path> unwanted;
  std::ranges::transform(excluded, std::inserter(unwanted, unwanted.end()), identity);
  std::erase_if(files, [&](const files::InputFile& file) {
    return file.in_folder && unwanted.contains(identity(file));
  });
  return files;
}

}  // namespace

policy::Policy load_policy(const Inputs& inputs) {
  return inputs.policy_file.empty()
             ? policy::Policy()
             : files::parse_policy(text::read_file(inputs.policy_file), inputs.policy_file);
}

Target::Target(const Inputs& inputs, api::Snapshot::Keep keep,
               const std::vector<files::InputFile>& excluded) {
  if (!inputs.objects.empty()) {
    const auto named = files::find_files(inputs.objects);
    const auto files = without(named, excluded);
    auto objects = files::read_manifests(files).objects;
    if (objects.empty() && files.size() == named.size()) {
      throw std::runtime_error("there is no Kubernetes object in what --objects names");
    }
    source_ = std::make_unique<api::Snapshot>(std::move(objects), keep);
    return;
  }
  auto connection = api::find_connection(inputs.connection);
  if (!connection) {
    throw std::runtime_error("there is no cluster to ask: give a kubeconfig, or a snapshot with --objects");
  }
  // As with kubectl, zero means no timeout.
  const auto timeout = inputs.request_timeout.count() > 0 ? inputs.request_timeout : std::chrono::days(1);
  auto live = std::make_unique<api::Cluster>(std::move(*connection), timeout, loop_.background());
  client_ = &live->client();
  source_ = std::move(live);
}

std::string Target::choose_namespace(const std::string& given) const {
  std::string ns = given.empty() && client_ != nullptr ? client_->connection().ns : given;
  if (!ns.empty() && !kube::is_subdomain(ns)) {
    throw std::runtime_error(text::quote(ns) + " is not a possible namespace");
  }
  return ns;
}

scan::Job Target::job(const AuditOptions& options, const policy::Policy& policy) {
  return {.source = *source_,
          .policy = policy,
          .ns = options.all_namespaces ? "" : choose_namespace(options.ns),
          .resources = options.resources,
          .ignore_not_found = options.ignore_not_found,
          .settle = client_ != nullptr ? options.settle : std::chrono::milliseconds(0),
          .progress = [line = std::make_shared<output::ProgressLine>()](const std::string& text) {
            line->show(text);
          }};
}

async::Task<> Target::discover_then(async::Task<> task) {
  const api::Result<> discovered = co_await source_->refresh(async::Clock::now(), async::Time::max());
  if (!discovered) {
    throw std::runtime_error("cannot use the cluster at " + client_->connection().server + ": " +
                             discovered.error().explanation());
  }
  co_await std::move(task);
}

}  // namespace ownerguard::cli
