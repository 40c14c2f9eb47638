#pragma once

#include <string>
#include <string_view>

namespace ownerguard::http {

/// A request or a response, with the few headers that this program reads.
struct Message {
  std::string method;
  std::string target;
  int status = 0;
  std::string content_type;
  std::string etag;
  std::string retry_after;
  std::string expect;
  std::string body;

  std::string_view path() const { return std::string_view(target).substr(0, target.find('?')); }
};

}  // namespace ownerguard::http
