#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "kube/access.hpp"
#include "kube/answers.hpp"
#include "kube/resource.hpp"

namespace ownerguard::policy {

/// What the garbage collector would find on following one reference.
struct OwnerFact {
  enum class State : std::uint8_t {
    found,
    elsewhere,     ///< The uid belongs to an object in another namespace.
    absent,        ///< No object of that kind and name has that uid here.
    namespaced,    ///< The kind is namespaced and the dependent is not.
    unresolvable,  ///< The apiVersion and kind are not served.
    unreadable,    ///< Unknown for a lasting reason.
    unknown,       ///< Unknown for a passing reason.
  };

  State state = State::unknown;
  kube::Deletion deletion = kube::Deletion::none;  ///< If found.
  std::string other_namespace;                     ///< If elsewhere.
  std::string served_api_version;                  ///< If unresolvable: the likely meaning, or empty.
  std::string served_kind;
  std::string reason;  ///< If unreadable or unknown.

  bool dangles() const { return state == State::elsewhere || state == State::absent; }
  bool stalls_collector() const { return state == State::namespaced || state == State::unresolvable; }
};

/// What `Kind[.group]` means: nothing, one kind, or several.
struct KindFact {
  std::vector<kube::Resource> candidates;
  kube::Lookup::State state = kube::Lookup::State::unknown;
  std::string reason;
};

/// All that the policy knows of the world. No call blocks: a question that would need I/O is answered
/// "unknown" and noted, and the caller looks it up and runs the policy again.
class Facts {
 public:
  Facts() = default;
  Facts(const Facts&) = delete;
  Facts& operator=(const Facts&) = delete;
  virtual ~Facts() = default;

  /// An index may say "found". Only a live read says "absent" or "elsewhere".
  virtual OwnerFact owner(const kube::OwnerReference& reference, std::string_view dependent_ns) = 0;

  virtual KindFact kind(std::string_view spelling) = 0;

  /// Always a live read, so its uid may be written.
  virtual kube::Lookup object(const kube::Resource& resource, std::string_view ns, std::string_view name) = 0;

  /// Whether the writer has this access.
  virtual kube::Permission may(const kube::Access& access) = 0;
};

}  // namespace ownerguard::policy
