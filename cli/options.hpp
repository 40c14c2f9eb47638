#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

#include "api/kubeconfig.hpp"
#include "kube/access.hpp"
#include "policy/repair.hpp"
#include "telemetry/log.hpp"
#include "webhook/options.hpp"

namespace ownerguard::cli {

enum class Exit : std::uint8_t { clean, findings, failure };

enum class Output : std::uint8_t { table, json, sarif };

/// The policy, and the cluster or snapshot.
struct Inputs {
  std::string policy_file;
  api::ConnectionFlags connection;
  std::vector<std::string> objects;
  std::chrono::milliseconds request_timeout{};
};

struct Reporting {
  Output output = Output::table;
  bool fail_on_warning = false;

  Exit exit_for(std::size_t denials, std::size_t warnings) const {
    return denials > 0 || (fail_on_warning && warnings > 0) ? Exit::findings : Exit::clean;
  }
};

struct ServeOptions {
  Inputs inputs;
  webhook::Options server;
  telemetry::log::Format log_format = telemetry::log::Format::text;
  telemetry::log::Level log_level = telemetry::log::Level::info;
};

struct CheckOptions {
  Inputs inputs;
  Reporting reporting;
  std::vector<std::string> files;
  std::string ns;
  kube::User user;
};

struct AuditOptions {
  Inputs inputs;
  Reporting reporting;
  std::string ns;
  bool all_namespaces = false;
  std::vector<std::string> resources;
  bool ignore_not_found = false;
  std::chrono::milliseconds settle{};
};

struct RepairOptions {
  AuditOptions scope;
  bool apply = false;
  policy::RepairOptions plan;
};

}  // namespace ownerguard::cli
