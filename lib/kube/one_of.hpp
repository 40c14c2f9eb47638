#pragma once

#include <variant>

namespace ownerguard::kube {

/// An outcome with several cases, each a type of its own. By default it is the first case.
template <class... Cases>
struct OneOf : std::variant<Cases...> {
  using std::variant<Cases...>::variant;

  template <class Case>
  bool is() const {
    return std::holds_alternative<Case>(*this);
  }

  /// Null if the outcome is another case.
  template <class Case>
  const Case* as() const {
    return std::get_if<Case>(this);
  }

  template <class Case>
  Case* as() {
    return std::get_if<Case>(this);
  }
};

}  // namespace ownerguard::kube
