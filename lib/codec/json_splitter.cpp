#include "codec/json_splitter.hpp"

#include "codec/decode_error.hpp"

namespace ownerguard::codec {
namespace {

constexpr std::size_t deepest = 10'000;  // As in the API server's own decoder.
constexpr std::size_t largest =
    16U << 20U;  // etcd stores 1.5 MiB, and escaping can make that six times more.

}  // namespace

void JsonSplitter::feed(std::string_view bytes) {
  std::size_t kept = 0;
  std::size_t position = 0;
  while (position < bytes.size()) {
    if (in_string_) {
      position = skip_string(bytes, position);
      continue;
    }
    const char letter = bytes[position++];
    if (!in_object_ && open_ == path_ && (letter != ']' || path_.empty())) {
      keep(bytes.substr(kept, position - 1 - kept));
      in_object_ = letter == '{';
      kept = in_object_ ? position - 1 : position;
      if (!in_object_ && std::string_view(", \t\r\n").find(letter) == std::string_view::npos) {
        throw DecodeError("malformed JSON: expected an object");
      }
    }
    if (letter == '"') {
      in_string_ = true;
    } else if (letter == '{' || letter == '[') {
      open_ += letter;
      if (open_.size() > deepest) {
        throw DecodeError("an object is nested too deeply");
      }
    } else if (letter == '}' || letter == ']') {
      if (!open_.ends_with(letter == '}' ? '{' : '[')) {
        throw DecodeError("malformed JSON: the brackets do not match");
      }
      open_.pop_back();
      if (in_object_ && open_.size() == path_.size()) {
        keep(bytes.substr(kept, position - kept));
        kept = position;
        in_object_ = false;
        on_object_(object_);
        object_.clear();
      }
    }
  }
  keep(bytes.substr(kept));
}

std::size_t JsonSplitter::skip_string(std::string_view bytes, std::size_t position) {
  while (position < bytes.size()) {
    const char letter = bytes[position++];
    if (!escaped_ && letter == '"') {
      in_string_ = false;
      break;
    }
    escaped_ = !escaped_ && letter == '\\';
  }
  return position;
}

void JsonSplitter::keep(std::string_view bytes) {
  std::string& text = in_object_ ? object_ : envelope_;
  if (text.size() + bytes.size() > largest) {
    throw DecodeError("an object is larger than 16 MiB");
  }
  text += bytes;
}

}  // namespace ownerguard::codec
