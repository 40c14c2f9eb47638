#include "policy/controller/declaration.hpp"

#include <algorithm>

#include "kube/names.hpp"
#include "policy/controller/annotations.hpp"
#include "policy/controller/exemptions.hpp"
#include "text/words.hpp"

namespace ownerguard::policy {
namespace {

using kube::OwnerReference;
using kube::OwnerReferences;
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

// A problem never repeats the annotation's value: a Secret's annotations may be as secret as its data.
Target parse_owner(std::string_view value) {
  auto [kind, name] = split_at_slash(value);
  if (!kube::is_kind_spelling(kind) || !is_plausible_name(name)) {
    return Malformed{"its value must be Kind[.group]/name, with no namespace, or none"};
  }
  return NamedOwner{std::move(kind), std::move(name)};
}

Target parse_source(std::string_view value) {
  auto [ns, name] = split_at_slash(value);
  if (!kube::is_subdomain(ns) || !kube::is_subdomain(name)) {
    return Malformed{"its value must be namespace/name"};
  }
  return SourcesController{std::move(ns), std::move(name)};
}

Target expand_owner(const ControllerRule& rule, const kube::Object& object) {
  auto name = rule.owner_name.expand(object);
  if (!name) {
    return NothingDeclared{};
  }
  if (!rule.owner_name.is_literal() && !is_plausible_name(*name)) {
    return Malformed{"its placeholders give an impossible name"};
  }
  return NamedOwner{rule.kind, std::move(*name)};
}

Target read_copier_mark(const kube::Object& object) {
  for (const std::string_view mark : copier_marks) {
    if (const auto value = kube::lookup(object.annotations, mark)) {
      Target source = parse_source(*value);
      return source.is<Malformed>() ? NothingDeclared{} : source;
    }
  }
  return NothingDeclared{};
}

/// Finds the declaration of either the written or the stored object.
class DeclarationSearch {
 public:
  DeclarationSearch(const Request& request, const kube::Object& object, const OwnerReferences& references)
      : request_(request), object_(object), references_(references) {}

  Declaration run() const {
    if (opts_out(object_)) {
      return {OptedOut{}};
    }
    const bool annotations_count =
        request_.policy.honours_annotations(request_.write) && !has_copied_annotations(request_, object_);
    Declaration annotated = annotations_count ? read_annotations(object_) : Declaration();
    if (const auto exemption = find_exemption(object_)) {
      return {NeverFilled{*exemption}, annotated.origin};
    }
    if (request_.written_record && request_.lacks_policy_for(*request_.written_record)) {
      return {};  // The rule that we cannot see may outrank the annotations.
    }
    if (auto ruled = first_rule({Method::owner, Method::promote})) {
      return *ruled;
    }
    if (!annotated.target.is<NothingDeclared>()) {
      return annotated;
    }
    return first_rule({Method::inherit}).value_or(Declaration());
  }

 private:
  std::optional<Declaration> first_rule(std::initializer_list<Method> methods) const {
    for (const ControllerRule& rule : request_.policy.controllers) {
      if (std::ranges::count(methods, rule.method) == 0 || !rule.match.covers_object(resource_, object_)) {
        continue;
      }
      Declaration declaration{target_of(rule), RuleOrigin{rule.name},
                              rule.method == Method::inherit ? Authority::writer : Authority::policy,
                              rule.replace};
      if (declaration.target.is<NothingDeclared>()) {
        continue;
      }
      if (rule.match.covers_writer(request_.write.user)) {
        return unless_backup(rule, std::move(declaration));
      }
      if (filled_the_object(rule, declaration.target)) {
        declaration.authority = Authority::other_writers;
        return declaration;
      }
    }
    return std::nullopt;
  }

  Target target_of(const ControllerRule& rule) const {
    if (rule.method == Method::owner) {
      return expand_owner(rule, object_);
    }
    if (rule.method == Method::inherit) {
      return read_copier_mark(object_);
    }
    // To promote an entry that we added would keep it after its own declaration had gone.
    if (references_.size() == 1 && kube::is_spelling_of(rule.kind, references_.front()) &&
        !is_ours(references_.front())) {
      return SoleOwner{references_.front()};
    }
    return NothingDeclared{};
  }

  bool is_ours(const OwnerReference& entry) const {
    const Record* record = request_.record_of(entry.uid);
    return (record != nullptr && record->added() == Added::entry) || request_.carries(entry.uid);
  }

  bool filled_the_object(const ControllerRule& rule, const Target& target) const {
    return std::ranges::any_of(references_, [&](const OwnerReference& entry) {
      const Record* record = request_.record_of(entry.uid);
      if (record == nullptr || !record->origin.is<UnknownOrigin>()) {
        return record != nullptr && record->origin == Origin(RuleOrigin{rule.name});
      }
      const auto* named = target.as<NamedOwner>();
      return named != nullptr ? named->name == entry.name : target.is<SourcesController>();
    });
  }

  Declaration unless_backup(const ControllerRule& rule, Declaration declaration) const {
    if (!declaration.names_an_owner() || !foreign_ || foreign_->uid.empty() || request_.stored_record ||
        foreign_->name == object_.name) {
      return declaration;
    }
    const bool chosen_by_name =
        rule.owner_name.uses_object_name() || std::ranges::count(rule.match.names, object_.name) > 0;
    const bool copy_of_source = declaration.target == Target(SourcesController{foreign_->ns, foreign_->name});
    if (!chosen_by_name && !copy_of_source) {
      declaration.target = Backup{foreign_->name + foreign_->generate_name};
    }
    return declaration;
  }

  const Request& request_;
  const kube::Object& object_;
  const OwnerReferences& references_;
  const std::string resource_ = request_.write.resource();
  const std::optional<Record> foreign_ = Record::foreign(object_);
};

}  // namespace

Declaration find_declaration(const Request& request) {
  return DeclarationSearch(request, request.write.object, request.written).run();
}

Declaration find_old_declaration(const Request& request) {
  return request.write.old ? DeclarationSearch(request, *request.write.old, request.stored).run()
                           : Declaration();
}

Declaration read_annotations(const kube::Object& object) {
  if (const auto value = kube::lookup(object.annotations, controller_annotation)) {
    return {parse_owner(*value), AnnotationOrigin{std::string(controller_annotation)}, Authority::writer};
  }
  if (const auto value = kube::lookup(object.annotations, copied_from_annotation)) {
    return {parse_source(*value), AnnotationOrigin{std::string(copied_from_annotation)}, Authority::writer};
  }
  return {};
}

bool has_copied_annotations(const Request& request, const kube::Object& object) {
  const bool annotated = object.annotations.contains(controller_annotation) ||
                         object.annotations.contains(copied_from_annotation);
  if (!annotated || !request.policy.honours_annotations(request.write) || opts_out(object)) {
    return false;
  }
  const auto record = Record::on(object);
  return record && (record->copied || !record->belongs_to(object));
}

}  // namespace ownerguard::policy
