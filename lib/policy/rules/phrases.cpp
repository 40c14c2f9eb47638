#include "policy/rules/phrases.hpp"

#include <fmt/core.h>

#include "text/quote.hpp"

namespace ownerguard::policy::rules {

std::string entry_names(const Survey& survey, std::size_t position) {
  return fmt::format("metadata.ownerReferences[{}] names {}", position, describe(survey.reference(position)));
}

std::string this_object(const kube::Object& object) {
  return "this " + text::bare(object.kind);
}

std::string dangling_consequence(Survey& survey, std::size_t position) {
  const kube::Object& object = survey.object();
  const std::string it = this_object(object);
  const std::string place = object.ns.empty() ? "" : " from " + text::quote(object.ns);
  switch (survey.fate(position)) {
    case Fate::deleted:
      return fmt::format("Kubernetes would delete {}{} at once.", it, place);
    case Fate::stripped:
      return fmt::format("Kubernetes would remove the entry and keep {} for its other owner.", it);
    case Fate::leaked:
      return fmt::format("Kubernetes would remove every entry with this uid and never collect {}.", it);
    case Fate::stalled:
      return fmt::format("Kubernetes would never collect {} while another entry is unresolvable.", it);
    case Fate::unreadable:
    case Fate::unknown:
      break;
  }
  return fmt::format("Kubernetes would delete {}{} at once, unless another of its owners exists.", it, place);
}

}  // namespace ownerguard::policy::rules
