#include "policy/rules/wording.hpp"

#include <fmt/core.h>

#include "text/quote.hpp"

namespace ownerguard::policy::rules {

std::string entry_names(const JudgedEntry& entry) {
  return fmt::format("metadata.ownerReferences[{}] names {}", entry.position, describe(entry.reference()));
}

std::string this_object(const kube::Object& object) {
  return "this " + text::bare(object.kind);
}

std::string dangling_consequence(const JudgedEntry& entry) {
  const kube::Object& object = entry.object();
  const std::string it = this_object(object);
  const std::string place = object.ns.empty() ? "" : " from " + text::quote(object.ns);
  switch (entry.fate()) {
    case gc::Fate::deleted:
      return fmt::format("Kubernetes would delete {}{} at once.", it, place);
    case gc::Fate::stripped:
      return fmt::format("Kubernetes would remove the entry and keep {} for its other owner.", it);
    case gc::Fate::leaked:
      return fmt::format("Kubernetes would remove every entry with this uid and never collect {}.", it);
    case gc::Fate::stalled:
      return fmt::format("Kubernetes would never collect {} while another entry is unresolvable.", it);
    case gc::Fate::unreadable:
    case gc::Fate::unavailable:
      break;
  }
  return fmt::format("Kubernetes would delete {}{} at once, unless another of its owners exists.", it, place);
}

std::string write_instead(const ServedKind& served) {
  return fmt::format("Write apiVersion {} and kind {}", text::quote(served.api_version),
                     text::quote(served.kind));
}

std::string how_to_fill(const DeclaredController& declared) {
  return declared.obstacle ? "It cannot be filled in: " + *declared.obstacle + "." : "Run ownerguard repair.";
}

}  // namespace ownerguard::policy::rules
