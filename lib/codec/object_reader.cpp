#include "codec/object_reader.hpp"

#include <algorithm>
#include <utility>

#include "codec/object.hpp"

namespace ownerguard::codec {
namespace {

kube::OwnerReference read_reference(Value value) {
  kube::OwnerReference reference;
  for_each_member(value, "each entry of metadata.ownerReferences", [&](std::string_view key, Value member) {
    if (key == "apiVersion") {
      reference.api_version = read_string(member, "metadata.ownerReferences[].apiVersion");
    } else if (key == "kind") {
      reference.kind = read_string(member, "metadata.ownerReferences[].kind");
    } else if (key == "name") {
      reference.name = read_string(member, "metadata.ownerReferences[].name");
    } else if (key == "uid") {
      reference.uid = read_string(member, "metadata.ownerReferences[].uid");
    } else if (key == "controller") {
      reference.controller = read_flag(member, "metadata.ownerReferences[].controller");
    } else if (key == "blockOwnerDeletion") {
      reference.block_owner_deletion = read_flag(member, "metadata.ownerReferences[].blockOwnerDeletion");
    }
  });
  return reference;
}

void read_annotations(Value value, kube::Object& object) {
  for_each_member(value, "metadata.annotations", [&](std::string_view key, Value member) {
    const std::string_view text = read_string(member, "each value of metadata.annotations");
    object.annotation_bytes += key.size() + text.size();
    if (key != "kubectl.kubernetes.io/last-applied-configuration") {
      object.annotations.emplace_hint(object.annotations.end(), key, text);
    }
  });
}

kube::Deletion read_finalizers(Value value) {
  auto deletion = kube::Deletion::pending;
  for_each_element(value, "metadata.finalizers", [&](Value element) {
    const std::string_view finalizer = read_string(element, "each entry of metadata.finalizers");
    if (finalizer == "foregroundDeletion") {
      deletion = kube::Deletion::foreground;
    } else if (finalizer == "orphan") {
      deletion = kube::Deletion::orphan;
    }
  });
  return deletion;
}

void read_metadata(Value value, kube::Object& object) {
  bool terminating = false;
  auto deletion = kube::Deletion::pending;
  for_each_member(value, "metadata", [&](std::string_view key, Value member) {
    if (key == "name") {
      object.name = read_string(member, "metadata.name");
    } else if (key == "namespace") {
      object.ns = read_string(member, "metadata.namespace");
    } else if (key == "uid") {
      object.uid = read_string(member, "metadata.uid");
    } else if (key == "generateName") {
      object.generate_name = read_string(member, "metadata.generateName");
    } else if (key == "resourceVersion") {
      object.resource_version = read_string(member, "metadata.resourceVersion");
    } else if (key == "deletionTimestamp") {
      terminating = !read_string(member, "metadata.deletionTimestamp").empty();
    } else if (key == "finalizers") {
      deletion = read_finalizers(member);
    } else if (key == "annotations") {
      read_annotations(member, object);
    } else if (key == "labels") {
      for_each_member(member, "metadata.labels", [&](std::string_view label, Value text) {
        object.labels.emplace_hint(object.labels.end(), label,
                                   read_string(text, "each value of metadata.labels"));
      });
    } else if (key == "ownerReferences") {
      object.owners.clear();
      for_each_element(member, "metadata.ownerReferences",
                       [&](Value element) { object.owners.push_back(read_reference(element)); });
    }
  });
  object.deletion = terminating ? deletion : kube::Deletion::none;
}

}  // namespace

kube::Object read_object(Value value, Content* content) {
  kube::Object object;
  bool has_metadata = false;
  for_each_member(value, "an object", [&](std::string_view key, Value member) {
    if (key == "metadata") {
      if (std::exchange(has_metadata, true)) {
        throw DecodeError("metadata appears twice");
      }
      read_metadata(member, object);
    } else if (key == "apiVersion") {
      object.api_version = read_string(member, "apiVersion");
    } else if (key == "kind") {
      object.kind = read_string(member, "kind");
    } else if (content != nullptr && key != "status") {
      content->emplace_back(key, simdjson::to_json_string(member));
    }
  });
  return object;
}

kube::Object decode_object(std::string& json) {
  kube::Object object;
  read_document(json, [&](Value root) { object = read_object(root); });
  return object;
}

}  // namespace ownerguard::codec
