#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace ownerguard::codec {

/// Cuts objects out of a JSON stream that arrives in arbitrary pieces, so that only one is held at a time.
class JsonSplitter {
 public:
  /// `path` is the brackets that enclose each wanted object: none for a sequence, `{[` for a list's items.
  JsonSplitter(std::string_view path, std::function<void(std::string&)> on_object)
      : path_(path), on_object_(std::move(on_object)) {}

  /// Throws DecodeError.
  void feed(std::string_view bytes);

  bool between_documents() const { return open_.empty(); }

  /// What surrounds the objects: for a list, the same list with no items.
  std::string& envelope() { return envelope_; }

 private:
  /// The position after the closing quote, or the end of `bytes`.
  std::size_t skip_string(std::string_view bytes, std::size_t position);
  void keep(std::string_view bytes);

  std::string_view path_;
  std::function<void(std::string&)> on_object_;
  std::string open_;
  std::string object_;
  std::string envelope_;
  bool in_object_ = false;
  bool in_string_ = false;
  bool escaped_ = false;
};

}  // namespace ownerguard::codec
