#include "policy/declaration.hpp"

#include <algorithm>

#include "kube/names.hpp"
#include "kube/resource.hpp"
#include "policy/annotations.hpp"
#include "policy/filled_record.hpp"
#include "text/quote.hpp"
#include "text/words.hpp"

namespace ownerguard::policy {
namespace {

using Type = Declaration::Type;
using Method = ControllerRule::Method;

std::pair<std::string, std::string> split_at_slash(std::string_view value) {
  const std::string_view head = value.substr(0, value.find('/'));
  return {std::string(head), std::string(value.substr(std::min(head.size() + 1, value.size())))};
}

/// Stricter than the API server, so that a placeholder cannot carry free text into a message or a lookup.
bool is_plausible_name(std::string_view name) {
  std::string plain = text::lower_case(name);
  std::ranges::replace_if(
      plain, [](char letter) { return letter == ':' || letter == '_' || letter == '@'; }, '-');
  return kube::is_subdomain(plain);
}

bool is_sole_owner_of_kind(const kube::OwnerReferences& references, std::string_view spelling) {
  if (references.size() != 1) {
    return false;
  }
  const kube::OwnerReference& owner = references.front();
  const std::string lowered = text::lower_case(spelling);
  const kube::KindSpelling wanted(lowered);
  return (wanted.word == text::lower_case(owner.kind) || wanted.word == kube::guess_plural(owner.kind)) &&
         (wanted.group.empty() || wanted.group == kube::split_api_version(owner.api_version).group);
}

Declaration from_rule(const ControllerRule& rule, const kube::Object& object,
                      const kube::OwnerReferences& references) {
  if (rule.method == Method::promote) {
    return {.type = is_sole_owner_of_kind(references, rule.kind) ? Type::promoted : Type::none,
            .rule = &rule};
  }
  auto name = rule.owner_name.expand(object);
  if (!name) {
    return {};
  }
  if (!rule.owner_name.is_literal() && !is_plausible_name(*name)) {
    return {.type = Type::malformed, .rule = &rule, .complaint = "its placeholders give an impossible name"};
  }
  return {.type = Type::named, .kind = rule.kind, .name = std::move(*name), .rule = &rule};
}

// Complaints never repeat an annotation's value: a Secret's annotations may be as secret as its data.
Declaration from_controller_annotation(std::string_view value) {
  auto [kind, name] = split_at_slash(value);
  if (!kube::is_kind_spelling(kind) || !is_plausible_name(name)) {
    return {.type = Type::malformed,
            .annotation = controller_annotation,
            .complaint = "its value must be Kind[.group]/name, with no namespace, or none"};
  }
  return {.type = Type::named,
          .kind = std::move(kind),
          .name = std::move(name),
          .annotation = controller_annotation};
}

Declaration from_source(std::string_view annotation, std::string_view value, const ControllerRule* rule) {
  auto [ns, name] = split_at_slash(value);
  if (!kube::is_subdomain(ns) || !kube::is_subdomain(name)) {
    return {.type = rule == nullptr ? Type::malformed : Type::none,
            .annotation = annotation,
            .complaint = "its value must be namespace/name"};
  }
  return {.type = Type::inherited,
          .source_ns = std::move(ns),
          .name = std::move(name),
          .annotation = annotation,
          .rule = rule};
}

Declaration from_our_annotations(const kube::Object& object) {
  if (const auto value = kube::lookup(object.annotations, controller_annotation)) {
    return from_controller_annotation(*value);
  }
  if (const auto value = kube::lookup(object.annotations, copied_from_annotation)) {
    return from_source(copied_from_annotation, *value, nullptr);
  }
  return {};
}

Declaration from_marks(const ControllerRule& rule, const kube::Object& object) {
  for (const std::string_view mark : copier_marks) {
    if (const auto value = kube::lookup(object.annotations, mark)) {
      return from_source(mark, *value, &rule);
    }
  }
  return {};
}

bool annotations_were_copied(const kube::Object& object) {
  const auto record = FilledRecord::on(object);
  return record && (record->copied || !record->belongs_to(object));
}

}  // namespace

std::string Declaration::origin() const {
  return rule != nullptr ? "rule " + text::quote(rule->name) : "annotation " + std::string(annotation);
}

Declaration find_declaration(const Policy& policy, const Write& write, const kube::Object& object,
                             const kube::OwnerReferences& references) {
  if (opts_out(object)) {
    return {};
  }
  Declaration annotated = takes_annotations(object) ? from_our_annotations(object) : Declaration();
  const bool copied = annotated.type != Type::none && annotations_were_copied(object);

  const std::string resource = kube::qualify(write.plural, write.group);
  Declaration marked;
  for (const ControllerRule& rule : policy.controllers) {
    if (!rule.match.covers(resource, object, write.user)) {
      continue;
    }
    if (rule.method != Method::inherit) {
      Declaration ruled = from_rule(rule, object, references);
      if (ruled.type != Type::none) {
        ruled.copied = copied;
        return ruled;
      }
    } else if (marked.type == Type::none) {
      marked = from_marks(rule, object);
    }
  }
  if (annotated.type != Type::none && !copied) {
    return annotated;
  }
  marked.copied = copied;
  return marked;
}

}  // namespace ownerguard::policy
