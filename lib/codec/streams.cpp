#include "codec/streams.hpp"

#include <charconv>

#include "codec/object.hpp"
#include "codec/object_reader.hpp"

namespace ownerguard::codec {
namespace {

WatchEvent::Type event_type(std::string_view word) {
  if (word == "ADDED" || word == "MODIFIED") {
    return WatchEvent::Type::stored;
  }
  if (word == "DELETED") {
    return WatchEvent::Type::deleted;
  }
  return word == "BOOKMARK" ? WatchEvent::Type::bookmark : WatchEvent::Type::error;
}

WatchEvent decode_event(std::string& json) {
  WatchEvent event;
  read_document(json, [&](Value root) {
    for_each_member(root, "an event", [&](std::string_view key, Value member) {
      if (key == "type") {
        event.type = event_type(read_string(member, "type"));
      } else if (key == "object") {
        Content content;
        event.object = read_object(member, &content);
        for (const auto& [name, value] : content) {
          if (name == "code") {
            std::from_chars(value.begin(), value.end(), event.error_code);
          }
        }
      }
    });
  });
  return event;
}

void read_list_metadata(Value value, ListEnd& end) {
  for_each_member(value, "metadata", [&](std::string_view key, Value member) {
    if (key == "resourceVersion") {
      end.resource_version = read_string(member, "metadata.resourceVersion");
    } else if (key == "continue") {
      end.continue_token = read_string(member, "metadata.continue");
    }
  });
}

}  // namespace

ListStream::ListStream(VisitObject visit)
    : splitter_("{[", [visit = std::move(visit)](std::string& json) {
        kube::Object object = decode_object(json);
        visit(object);
      }) {}

ListEnd ListStream::finish() {
  if (!splitter_.between_documents()) {
    throw DecodeError("the list was cut short");
  }
  ListEnd end;
  bool has_items = false;
  read_document(splitter_.envelope(), [&](Value root) {
    for_each_member(root, "a list", [&](std::string_view key, Value member) {
      has_items |= key == "items";
      if (key == "metadata") {
        read_list_metadata(member, end);
      }
    });
  });
  if (!has_items) {
    throw DecodeError("the answer is not a list");
  }
  return end;
}

WatchStream::WatchStream(std::function<void(const WatchEvent&)> visit)
    : splitter_("", [visit = std::move(visit)](std::string& json) { visit(decode_event(json)); }) {}

}  // namespace ownerguard::codec
