#pragma once

#include <compare>
#include <map>
#include <string>
#include <vector>

namespace ownerguard::kube {

/// Who is writing, as the API server authenticated them. The name is empty when a command acts for itself.
struct User {
  std::string name;
  std::string uid;
  std::vector<std::string> groups;
  std::map<std::string, std::vector<std::string>> extra;
};

/// One verb on one object, as RBAC sees it.
struct Access {
  std::string verb;
  std::string group;
  std::string plural;
  std::string ns;
  std::string name;

  std::strong_ordering operator<=>(const Access&) const = default;
};

}  // namespace ownerguard::kube
