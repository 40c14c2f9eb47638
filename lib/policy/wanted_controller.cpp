#include "policy/wanted_controller.hpp"

#include <fmt/format.h>

#include "kube/names.hpp"
#include "policy/validation.hpp"
#include "text/quote.hpp"

namespace ownerguard::policy {
namespace {

using State = kube::Lookup::State;

WantedController blocked(std::string obstacle) {
  return {.obstacle = std::move(obstacle)};
}

/// For a lookup that was unreadable or unknown.
WantedController failed(State state, const std::string& what, const std::string& reason) {
  std::string why = fmt::format("{} could not be looked up: {}", what, reason);
  return state == State::unknown ? WantedController{.undecided = std::move(why)} : blocked(std::move(why));
}

/// Copies are of the same kind as their source.
kube::Resource own_resource(const Write& write) {
  return {.group = write.group,
          .version = std::string(kube::split_api_version(write.object.api_version).version),
          .kind = write.object.kind,
          .plural = write.plural,
          .namespaced = !write.object.ns.empty()};
}

/// One text for "absent" and "forbidden", so that an annotation cannot be used to probe for names.
WantedController not_to_be_had(const Declaration& declaration, const std::string& what) {
  return blocked(
      what + (declaration.needs_rights() ? " does not exist, or you may not get it" : " does not exist yet"));
}

/// The writer has shown that they know this uid, so naming it again gives nothing away.
bool already_referenced(const Write& write, std::string_view uid) {
  return find_uid(write.object.owners, uid) != nullptr || find_uid(stored_references(write), uid) != nullptr;
}

/// What stops the writer from having us read this object for them, if anything does.
std::optional<WantedController> lacking_rights(const Declaration& declaration, const kube::Resource& resource,
                                               std::string_view ns, const std::string& what, Facts& facts) {
  if (!declaration.needs_rights()) {
    return std::nullopt;
  }
  // The API server authorises a request for a Namespace as if it were inside that namespace.
  const bool is_namespace = resource.qualified_name() == "namespaces";
  const auto permission = facts.may({"get", resource.group, resource.plural,
                                     std::string(is_namespace ? declaration.name : ns), declaration.name});
  if (permission.state == kube::Permission::State::granted) {
    return std::nullopt;
  }
  return permission.state == kube::Permission::State::refused
             ? not_to_be_had(declaration, what)
             : failed(State::unknown, "your right to get " + what, permission.reason);
}

std::string why_kind_cannot_own(const kube::Resource& resource, std::string_view name, const Write& write) {
  if (resource.namespaced && write.object.ns.empty()) {
    return fmt::format("{} is a namespaced kind, and this object is cluster-scoped",
                       text::bare(resource.kind));
  }
  if (resource.qualified_name() == "events") {
    return "Kubernetes does not let an Event own anything";
  }
  if (resource.group == write.group && resource.plural == write.plural && name == write.object.name) {
    return "an object cannot own itself";
  }
  return {};
}

WantedController from_lookup(const kube::Resource& resource, const kube::Object& owner, const Write& write) {
  if (owner.uid.empty() || owner.uid == write.uid()) {
    return blocked(kube::describe(resource.kind, owner.name) + " has no uid of its own");
  }
  return {
      .owner = kube::OwnerReference{resource.api_version(), resource.kind, owner.name, owner.uid, true, {}},
      .deletion = owner.deletion};
}

/// The stored controller, if this write keeps it and it is the one named. No uid is written, so the index
/// will do.
std::optional<WantedController> settled(const kube::Resource& resource, std::string_view name,
                                        const Write& write, Facts& facts) {
  const auto* stored = find_controller(stored_references(write));
  const auto* written = find_controller(write.object.owners);
  if (stored == nullptr || written == nullptr || *stored != *written || stored->name != name ||
      !kube::names_kind(*stored, resource.group, resource.kind)) {
    return std::nullopt;
  }
  const OwnerFact fact = facts.owner(*stored, write.object.ns);
  if (fact.state == OwnerFact::State::found) {
    return WantedController{.owner = *stored, .deletion = fact.deletion};
  }
  return std::nullopt;
}

WantedController unserved(const Declaration& declaration, const KindFact& kind) {
  const std::string what = "the kind " + text::quote(declaration.kind);
  if (kind.state == State::absent) {
    return blocked(what + " is not served");
  }
  if (kind.state != State::found) {
    return failed(kind.state, what, kind.reason);
  }
  std::vector<std::string> spellings;
  spellings.reserve(kind.candidates.size());
  for (const kube::Resource& candidate : kind.candidates) {
    spellings.push_back(kube::qualify(candidate.kind, candidate.group));
  }
  return blocked(fmt::format("{} is ambiguous; write {}", what, fmt::join(spellings, " or ")));
}

WantedController find_named(const Declaration& declaration, const Write& write, Facts& facts) {
  const KindFact kind = facts.kind(declaration.kind);
  if (kind.candidates.size() != 1) {
    return unserved(declaration, kind);
  }
  const kube::Resource& resource = kind.candidates.front();
  if (std::string obstacle = why_kind_cannot_own(resource, declaration.name, write); !obstacle.empty()) {
    return blocked(std::move(obstacle));
  }
  if (auto unchanged = settled(resource, declaration.name, write, facts)) {
    return *unchanged;
  }
  const std::string_view ns = resource.scope_for(write.object.ns);
  const std::string what = kube::describe(resource.kind, declaration.name);
  const kube::Lookup owner = facts.object(resource, ns, declaration.name);
  if (owner.state != State::found || !already_referenced(write, owner.object.uid)) {
    // With no reference to go by, the rights are needed whatever the read says: ask side by side with it.
    if (owner.state != State::unknown || (write.object.owners.empty() && stored_references(write).empty())) {
      if (auto refusal = lacking_rights(declaration, resource, ns, what, facts)) {
        return *refusal;
      }
    }
  }
  if (owner.state == State::found) {
    return from_lookup(resource, owner.object, write);
  }
  return owner.state == State::absent ? not_to_be_had(declaration, what)
                                      : failed(owner.state, what, owner.reason);
}

/// Reads the source's controller afresh, and takes it if the copy may have it.
WantedController inherit(const kube::OwnerReference& controller, const Declaration& declaration,
                         const Write& write, Facts& facts) {
  const KindFact kind =
      facts.kind(kube::qualify(controller.kind, kube::split_api_version(controller.api_version).group));
  if (kind.state == State::unknown) {
    return failed(kind.state, "the source's controller", kind.reason);
  }
  if (kind.candidates.size() != 1) {
    return blocked("the kind of the source's controller is not served");
  }
  const kube::Resource& resource = kind.candidates.front();
  if (resource.namespaced && declaration.source_ns != write.object.ns) {
    return blocked(fmt::format("the source's controller, {}, cannot own anything outside its namespace",
                               describe(controller)));
  }
  if (std::string obstacle = why_kind_cannot_own(resource, controller.name, write); !obstacle.empty()) {
    return blocked(std::move(obstacle));
  }
  const kube::Lookup owner = facts.object(resource, resource.scope_for(write.object.ns), controller.name);
  if (owner.state == State::unknown || owner.state == State::unreadable) {
    return failed(owner.state, "the source's controller", owner.reason);
  }
  if (owner.state == State::absent || owner.object.uid != controller.uid) {
    return blocked("the source's controller no longer exists");
  }
  return from_lookup(resource, owner.object, write);
}

WantedController find_inherited(const Declaration& declaration, const Write& write, Facts& facts) {
  const kube::Resource resource = own_resource(write);
  const std::string what = "the source " + text::quote(declaration.source_ns + "/" + declaration.name);
  const kube::Lookup source =
      facts.object(resource, resource.scope_for(declaration.source_ns), declaration.name);
  if (source.state == State::unknown) {
    return failed(source.state, what, source.reason);
  }
  const kube::OwnerReference* controller = find_controller(source.object.owners);
  if (controller == nullptr || !already_referenced(write, controller->uid)) {
    if (auto refusal =
            lacking_rights(declaration, resource, resource.scope_for(declaration.source_ns), what, facts)) {
      return *refusal;
    }
  }
  if (source.state != State::found) {
    return source.state == State::absent ? not_to_be_had(declaration, what)
                                         : failed(source.state, what, source.reason);
  }
  if (controller == nullptr) {
    return blocked(what + " has no controller to inherit");
  }
  return inherit(*controller, declaration, write, facts);
}

}  // namespace

WantedController find_wanted_controller(const Declaration& declaration, const Write& write, Facts& facts) {
  if (declaration.type == Declaration::Type::named) {
    return find_named(declaration, write, facts);
  }
  WantedController wanted = find_inherited(declaration, write, facts);
  if (declaration.rule != nullptr) {
    wanted.obstacle.clear();  // A copier marks every copy, and most have nothing to inherit.
  }
  return wanted;
}

std::optional<bool> declares(const Declaration& declaration, const kube::OwnerReference& reference,
                             const Write& write, Facts& facts) {
  if (declaration.type == Declaration::Type::named && declaration.name == reference.name) {
    const KindFact kind = facts.kind(declaration.kind);
    if (kind.state == State::unknown) {
      return std::nullopt;
    }
    return kind.candidates.size() == 1 &&
           kube::names_kind(reference, kind.candidates[0].group, kind.candidates[0].kind);
  }
  if (declaration.type == Declaration::Type::inherited) {
    const kube::Resource resource = own_resource(write);
    const kube::Lookup source =
        facts.object(resource, resource.scope_for(declaration.source_ns), declaration.name);
    if (source.state == State::unknown) {
      return std::nullopt;
    }
    const kube::OwnerReference* controller = find_controller(source.object.owners);
    return controller != nullptr && controller->uid == reference.uid;
  }
  return false;
}

}  // namespace ownerguard::policy
