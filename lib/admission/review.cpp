#include "admission/review.hpp"

#include "admission/content_change.hpp"
#include "codec/object_reader.hpp"

namespace ownerguard::admission {
namespace {

using codec::DecodeError;
using codec::for_each_member;
using codec::read_string;
using codec::Value;

kube::User read_user(Value value) {
  kube::User user;
  for_each_member(value, "request.userInfo", [&](std::string_view key, Value member) {
    if (key == "username") {
      user.name = read_string(member, "request.userInfo.username");
    } else if (key == "uid") {
      user.uid = read_string(member, "request.userInfo.uid");
    } else if (key == "groups") {
      user.groups = codec::read_strings(member, "request.userInfo.groups");
    } else if (key == "extra") {
      std::size_t total = 0;
      for_each_member(member, "request.userInfo.extra", [&](std::string_view name, Value values) {
        auto& strings = user.extra[std::string(name)];
        strings = codec::read_strings(values, "request.userInfo.extra");
        total += strings.size();
        if (total > codec::most_entries) {
          codec::reject_length("request.userInfo.extra");
        }
      });
    }
  });
  return user;
}

void read_resource(Value value, policy::Write& write) {
  for_each_member(value, "request.resource", [&](std::string_view key, Value member) {
    if (key == "group") {
      write.group = read_string(member, "request.resource.group");
    } else if (key == "resource") {
      write.plural = read_string(member, "request.resource.resource");
    }
  });
}

bool is_undo(Value options) {
  bool undo = false;
  for_each_member(options, "request.options", [&](std::string_view key, Value member) {
    undo |= key == "fieldManager" &&
            read_string(member, "request.options.fieldManager") == policy::Write::undo_manager;
  });
  return undo;
}

void read_request(Value value, Review& review) {
  policy::Write& write = review.write;
  codec::Content content;
  codec::Content old_content;
  bool has_object = false;
  for_each_member(value, "request", [&](std::string_view key, Value member) {
    if (key == "uid") {
      review.uid = read_string(member, "request.uid");
    } else if (key == "operation") {
      review.operation = read_string(member, "request.operation");
    } else if (key == "resource") {
      read_resource(member, write);
    } else if (key == "subResource") {
      write.subresource = read_string(member, "request.subResource");
    } else if (key == "userInfo") {
      write.user = read_user(member);
    } else if (key == "dryRun") {
      write.dry_run = codec::read_flag(member, "request.dryRun").value_or(false);
    } else if (key == "options") {
      write.undoing = is_undo(member);
    } else if (key == "object" && !member.is_null()) {
      content.clear();
      write.object = codec::read_object(member, &content);
      has_object = true;
    } else if (key == "oldObject" && !member.is_null()) {
      old_content.clear();
      write.old = codec::read_object(member, &old_content);
    }
  });

  constexpr std::size_t longest_uid = 256;
  if (review.uid.empty() || review.uid.size() > longest_uid) {
    throw DecodeError(review.uid.empty() ? "request.uid is missing" : "request.uid is longer than 256 bytes");
  }
  const bool update = review.operation == "UPDATE";
  if (!update && review.operation != "CREATE" && review.operation != "DELETE" &&
      review.operation != "CONNECT") {
    throw DecodeError("request.operation must be CREATE, UPDATE, DELETE or CONNECT");
  }
  if (review.can_change_references() && !has_object) {
    throw DecodeError("request.object is missing");
  }
  if (!update) {
    write.old.reset();
  } else if (write.old && write.object.owners.size() > 1) {
    write.content = compare_content(std::move(old_content), std::move(content));
  }
}

}  // namespace

bool Review::can_change_references() const {
  const std::string& through = write.subresource;
  return (operation == "CREATE" || operation == "UPDATE") &&
         (through.empty() || through == "status" || through == "finalize" || through == "approval");
}

Review decode_review(std::string& body) {
  Review review;
  bool right_version = false;
  bool right_kind = false;
  bool has_request = false;
  codec::read_document(body, [&](Value root) {
    for_each_member(root, "the body", [&](std::string_view key, Value member) {
      if (key == "apiVersion") {
        right_version = read_string(member, "apiVersion") == "admission.k8s.io/v1";
      } else if (key == "kind") {
        right_kind = read_string(member, "kind") == "AdmissionReview";
      } else if (key == "request" && !has_request && !member.is_null()) {
        has_request = true;
        read_request(member, review);
      }
    });
  });
  if (!right_version || !right_kind) {
    throw DecodeError("the body must have apiVersion admission.k8s.io/v1 and kind AdmissionReview");
  }
  if (!has_request) {
    throw DecodeError("request is missing");
  }
  return review;
}

}  // namespace ownerguard::admission
