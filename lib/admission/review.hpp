#pragma once

#include <string>

#include "policy/write.hpp"

namespace ownerguard::admission {

struct Review {
  std::string uid;
  std::string operation;
  policy::Write write;

  /// False for deletes, connects, and subresources through which references cannot change.
  bool can_change_references() const;
};

/// Decodes an admission.k8s.io/v1 AdmissionReview. Throws codec::DecodeError.
Review decode_review(std::string& body);

}  // namespace ownerguard::admission
