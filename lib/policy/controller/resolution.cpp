#include "policy/controller/resolution.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kube/names.hpp"
#include "policy/gc/ancestry.hpp"
#include "text/quote.hpp"

namespace ownerguard::policy {
namespace {

using kube::OwnerReference;
using kube::Resource;
using Life = ResolvedOwner::Life;

/// For a lookup that found nothing. `if_absent` is the obstacle if it proved that there is nothing to find.
template <class Outcome>
Resolution not_found(const Outcome& outcome, const std::string& what, std::string if_absent) {
  if (const auto* unavailable = outcome.template as<Unavailable>()) {
    return Unavailable{lookup_failed(what, unavailable->reason)};
  }
  const auto* unreadable = outcome.template as<Unreadable>();
  return Obstacle{unreadable != nullptr ? lookup_failed(what, unreadable->reason) : std::move(if_absent)};
}

Life life_of(kube::Deletion deletion) {
  if (deletion == kube::Deletion::none) {
    return Life::living;
  }
  return deletion == kube::Deletion::pending ? Life::ending : Life::letting_go;
}

/// A copy is of the same kind as its source.
Resource own_resource(const Write& write) {
  return {.group = write.group,
          .version = std::string(kube::split_api_version(write.object.api_version).version),
          .kind = write.object.kind,
          .plural = write.plural,
          .namespaced = !write.object.ns.empty()};
}

class OwnerSearch {
 public:
  OwnerSearch(const Request& request, const Declaration& declaration, Facts& facts)
      : request_(request), object_(request.write.object), declaration_(declaration), facts_(facts) {}

  Resolution find(const NamedOwner& named) {
    const KindLookup kind = facts_.kind(named.kind);
    const auto* resource = kind.as<Resource>();
    if (resource == nullptr) {
      return explain_kind(kind, "the kind " + text::quote(named.kind));
    }
    if (auto obstacle = why_it_cannot_own(*resource, named.name)) {
      return *obstacle;
    }
    if (auto unchanged = unchanged_controller(*resource, named.name)) {
      return *unchanged;
    }
    const std::string what = kube::describe(resource->kind, named.name);
    const std::string_view ns = resource->scope_for(object_.ns);
    const kube::Lookup lookup = facts_.object(*resource, ns, named.name);
    const auto* owner = lookup.as<kube::Object>();
    if (owner == nullptr || !is_referenced(owner->uid)) {
      if (auto refusal = check_right_to_get(*resource, ns, named.name, what, lookup)) {
        return *refusal;
      }
    }
    return owner != nullptr ? accept(*resource, *owner)
                            : not_found(lookup, what, what + " does not exist yet");
  }

  Resolution find(const SourcesController& source) {
    const Resource resource = own_resource(request_.write);
    const std::string what = "the source " + text::quote(source.ns + "/" + source.name);
    const std::string_view ns = resource.scope_for(source.ns);
    const kube::Lookup lookup = facts_.object(resource, ns, source.name);
    const auto* found = lookup.as<kube::Object>();
    const OwnerReference* controller = found != nullptr ? find_controller(found->owners) : nullptr;
    if (controller == nullptr || !is_referenced(controller->uid)) {
      if (auto refusal = check_right_to_get(resource, ns, source.name, what, lookup)) {
        return *refusal;
      }
    }
    if (found == nullptr) {
      return not_found(lookup, what, what + " does not exist");
    }
    return controller != nullptr ? inherit(*controller, source.ns)
                                 : Obstacle{what + " has no controller to inherit"};
  }

 private:
  static Resolution explain_kind(const KindLookup& kind, const std::string& what) {
    if (const auto* ambiguous = kind.as<AmbiguousKind>()) {
      return Obstacle{
          fmt::format("{} is ambiguous; write {}", what, fmt::join(ambiguous->candidates, " or "))};
    }
    return not_found(kind, what, what + " is not served");
  }

  std::optional<Obstacle> why_it_cannot_own(const Resource& resource, std::string_view name) const {
    const Write& write = request_.write;
    if (resource.namespaced && object_.ns.empty()) {
      return Obstacle{fmt::format("{} is a namespaced kind, and this object is cluster-scoped",
                                  text::bare(resource.kind))};
    }
    if (resource.qualified_name() == "events") {
      return Obstacle{"Kubernetes does not let an Event own anything"};
    }
    if (resource.group == write.group && resource.plural == write.plural && name == object_.name) {
      return Obstacle{"an object cannot own itself"};
    }
    return std::nullopt;
  }

  /// The stored controller, if the write keeps it and it is the one named. No uid is written in that case,
  /// so the index may answer.
  std::optional<ResolvedOwner> unchanged_controller(const Resource& resource, std::string_view name) {
    const OwnerReference* stored = find_controller(request_.stored);
    const OwnerReference* written = find_controller(request_.written);
    if (stored == nullptr || written == nullptr || *stored != *written || stored->name != name ||
        !kube::names_kind(*stored, resource.group, resource.kind)) {
      return std::nullopt;
    }
    const OwnerStatus status = facts_.owner(*stored, object_.ns);
    const auto* found = status.as<OwnerFound>();
    return found != nullptr ? std::optional(ResolvedOwner{*stored, life_of(found->deletion)}) : std::nullopt;
  }

  /// If so, the writer knows this uid already, and needs no right to be told it.
  bool is_referenced(std::string_view uid) const {
    return find_uid(request_.written, uid) != nullptr || find_uid(request_.stored, uid) != nullptr;
  }

  /// The right is judged before the lookup's answer, so that a writer who lacks it cannot probe for names.
  std::optional<Resolution> check_right_to_get(const Resource& resource, std::string_view ns,
                                               const std::string& name, const std::string& what,
                                               const kube::Lookup& lookup) {
    // The access review runs beside the read, unless the read may show that it is not needed.
    const bool may_be_referenced = !request_.written.empty() || !request_.stored.empty();
    if (declaration_.authority != Authority::writer || (lookup.is<Unavailable>() && may_be_referenced)) {
      return std::nullopt;
    }
    // The API server authorises a request for a Namespace as if it were inside that namespace.
    const std::string scope(resource.qualified_name() == "namespaces" ? name : ns);
    const kube::Permission permission = facts_.may({"get", resource.group, resource.plural, scope, name});
    if (const auto* failure = permission.as<Unavailable>()) {
      return Unavailable{lookup_failed("your right to get " + what, failure->reason)};
    }
    return permission.is<kube::Forbidden>() ? std::optional<Resolution>(Obstacle{"you may not get " + what})
                                            : std::nullopt;
  }

  Resolution inherit(const OwnerReference& controller, const std::string& source_ns) {
    const KindLookup kind = facts_.kind(qualified_kind(controller));
    const auto* resource = kind.as<Resource>();
    if (resource == nullptr) {
      return explain_kind(kind, "the kind of the source's controller");
    }
    if (resource->namespaced && source_ns != object_.ns) {
      return Obstacle{fmt::format("the source's controller, {}, cannot own anything outside its namespace",
                                  describe(controller))};
    }
    if (auto obstacle = why_it_cannot_own(*resource, controller.name)) {
      return *obstacle;
    }
    const kube::Lookup lookup = facts_.object(*resource, resource->scope_for(object_.ns), controller.name);
    if (const auto* owner = lookup.as<kube::Object>(); owner != nullptr && owner->uid == controller.uid) {
      return accept(*resource, *owner);
    }
    return not_found(lookup, "the source's controller", "the source's controller no longer exists");
  }

  Resolution accept(const Resource& resource, const kube::Object& owner) {
    if (owner.uid.empty() || owner.uid == request_.write.uid()) {
      return Obstacle{kube::describe(resource.kind, owner.name) + " has no uid of its own"};
    }
    ResolvedOwner resolved{{resource.api_version(), resource.kind, owner.name, owner.uid, true, {}},
                           life_of(owner.deletion)};
    const OwnerReference* stored = find_controller(request_.stored);
    if (resolved.life != Life::living || (stored != nullptr && stored->uid == owner.uid)) {
      return resolved;
    }
    const gc::Outlook outlook = gc::predict_outlook(owner, owner.owners, facts_);
    if (const auto* failure = outlook.as<Unavailable>()) {
      return *failure;
    }
    resolved.life = outlook.is<gc::Doomed>() ? Life::ending : Life::living;
    return resolved;
  }

  const Request& request_;
  const kube::Object& object_;
  const Declaration& declaration_;
  Facts& facts_;
};

Naming naming_if(bool same) {
  return same ? Naming::this_owner : Naming::another_or_none;
}

}  // namespace

Resolution resolve(const Request& request, const Declaration& declaration, Facts& facts) {
  // A repair acts with its own rights, and cannot tell who wrote an annotation.
  if (declaration.authority == Authority::other_writers ||
      (declaration.authority == Authority::writer && request.purpose == Purpose::repair_rules_only)) {
    return NothingToAttach{};
  }
  const Target& target = declaration.target;
  if (const auto* malformed = target.as<Malformed>()) {
    return Obstacle{std::string(malformed->problem)};
  }
  if (const auto* sole = target.as<SoleOwner>()) {
    ResolvedOwner resolved{sole->reference};
    resolved.reference.controller = true;
    return resolved;
  }
  OwnerSearch search(request, declaration, facts);
  if (const auto* named = target.as<NamedOwner>()) {
    return search.find(*named);
  }
  const auto* source = target.as<SourcesController>();
  const Resolution resolution = source != nullptr ? search.find(*source) : NothingToAttach{};
  // A copier marks every copy, and most have nothing to inherit. That is not worth a warning.
  return resolution.is<Obstacle>() && declaration.origin.is<RuleOrigin>() ? NothingToAttach{} : resolution;
}

Naming what_is_named(const Request& request, const Declaration& declaration, const OwnerReference& reference,
                     Facts& facts) {
  if (const auto* named = declaration.target.as<NamedOwner>();
      named != nullptr && named->name == reference.name) {
    const KindLookup kind = facts.kind(named->kind);
    if (const auto* resource = kind.as<Resource>()) {
      return naming_if(kube::names_kind(reference, resource->group, resource->kind));
    }
    return kube::is_spelling_of(named->kind, reference) ? Naming::this_owner : Naming::unknown;
  }
  if (const auto* source = declaration.target.as<SourcesController>()) {
    const Resource resource = own_resource(request.write);
    const kube::Lookup lookup = facts.object(resource, resource.scope_for(source->ns), source->name);
    const auto* found = lookup.as<kube::Object>();
    if (found == nullptr) {
      return Naming::unknown;
    }
    const OwnerReference* controller = find_controller(found->owners);
    return naming_if(controller != nullptr && controller->uid == reference.uid);
  }
  const auto* sole = declaration.target.as<SoleOwner>();
  return naming_if(sole != nullptr && sole->reference.uid == reference.uid);
}

}  // namespace ownerguard::policy
