#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "codec/json_splitter.hpp"
#include "kube/object.hpp"

/// The bodies of lists and watches, decoded as they arrive. Everything here throws DecodeError.
namespace ownerguard::codec {

using VisitObject = std::function<void(kube::Object&)>;

struct ListEnd {
  std::string resource_version;
  std::string continue_token;
};

class ListStream {
 public:
  explicit ListStream(VisitObject visit);

  void feed(std::string_view bytes) { splitter_.feed(bytes); }

  /// Throws unless the body was one whole list: anything else must not pass for an empty one.
  ListEnd finish();

 private:
  JsonSplitter splitter_;
};

struct WatchEvent {
  enum class Type : std::uint8_t { stored, deleted, bookmark, error };

  Type type = Type::error;
  kube::Object object;
  int error_code = 0;
};

class WatchStream {
 public:
  explicit WatchStream(std::function<void(const WatchEvent&)> visit);

  void feed(std::string_view bytes) { splitter_.feed(bytes); }

 private:
  JsonSplitter splitter_;
};

}  // namespace ownerguard::codec
