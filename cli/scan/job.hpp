#pragma once

#include <functional>
#include <string>
#include <vector>

#include "api/source.hpp"
#include "policy/spec/policy.hpp"

namespace ownerguard::scan {

/// What to look at, for an audit or a repair.
struct Job {
  api::Source& source;
  const policy::Policy& policy;
  std::string ns;                      ///< Empty for the whole cluster.
  std::vector<std::string> resources;  ///< Kinds, or globs of `plural.group`. Empty for every kind.
  bool ignore_not_found = false;       ///< Whether one of `resources` may name nothing.
  /// How long the collector may leave a dangling reference alone before that counts as a finding.
  async::Clock::duration settle;
  std::function<void(const std::string&)> progress;
};

/// Which object a report is about.
struct Subject {
  std::string api_version;
  std::string kind;
  std::string ns;
  std::string name;
  std::string uid;

  static Subject of(const kube::Object& object) {
    return {object.api_version, object.kind, object.ns, object.name_or_prefix(), object.uid};
  }

  auto order() const { return std::tie(ns, kind, name, api_version); }
};

struct Unread {
  std::string resource;
  std::string reason;
};

/// How much was seen. A run with anything unread has not finished.
struct Coverage {
  std::size_t kinds = 0;
  std::size_t objects = 0;
  std::vector<Unread> unread;
};

}  // namespace ownerguard::scan
