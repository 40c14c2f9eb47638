#include "kube/reference_json.hpp"

#include <array>
#include <nlohmann/json.hpp>

namespace ownerguard::kube {
namespace {

constexpr std::array flags{
    std::pair{"controller", &OwnerReference::controller},
    std::pair{"blockOwnerDeletion", &OwnerReference::block_owner_deletion},
};

constexpr std::array strings{
    std::pair{"apiVersion", &OwnerReference::api_version},
    std::pair{"kind", &OwnerReference::kind},
    std::pair{"name", &OwnerReference::name},
    std::pair{"uid", &OwnerReference::uid},
};

}  // namespace

void to_json(nlohmann::json& fields, const OwnerReference& reference) {
  for (const auto& [key, member] : strings) {
    fields[key] = reference.*member;
  }
  for (const auto& [key, member] : flags) {
    if (const auto flag = reference.*member) {
      fields[key] = *flag;
    }
  }
}

void from_json(const nlohmann::json& fields, OwnerReference& reference) {
  for (const auto& [key, member] : strings) {
    fields.at(key).get_to(reference.*member);
  }
  for (const auto& [key, member] : flags) {
    if (fields.contains(key)) {
      reference.*member = fields.at(key).get<bool>();
    }
  }
}

}  // namespace ownerguard::kube
