#pragma once

#include <boost/system/result.hpp>
#include <chrono>
#include <string>

#include "kube/one_of.hpp"

namespace ownerguard::api {

/// No whole answer came: the connection failed or timed out, or the body made no sense.
struct NoAnswer {
  std::string reason;
};

/// The API server answered with an error.
struct Status {
  int code = 0;
  std::string body;
  std::chrono::seconds retry_after{};

  /// The string at a JSON pointer into the body. Empty if there is none.
  std::string text_at(const std::string& pointer) const;
};

struct Error : kube::OneOf<NoAnswer, Status> {
  using OneOf::OneOf;

  bool has_code(int code) const { return is<Status>() && as<Status>()->code == code; }

  /// What went wrong, in words that may be shown to whoever made a write.
  std::string summary() const;

  /// The same with the API server's own message, for whoever runs ownerguard.
  std::string explanation() const;
};

template <class Value = void>
using Result = boost::system::result<Value, Error>;

}  // namespace ownerguard::api
