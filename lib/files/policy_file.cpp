#include "files/policy_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "files/documents.hpp"
#include "files/setting.hpp"
#include "kube/built_in.hpp"
#include "kube/names.hpp"
#include "policy/rules/rules.hpp"
#include "text/quote.hpp"
#include "text/words.hpp"

namespace ownerguard::files {
namespace {

using policy::ControllerRule;
using policy::Match;

template <std::size_t Count>
using Words = std::array<std::string_view, Count>;

/// A controller that loses one of these to another owner creates a replacement.
constexpr Words<9> workloads{"pods",
                             "replicationcontrollers",
                             "replicasets.apps",
                             "deployments.apps",
                             "statefulsets.apps",
                             "daemonsets.apps",
                             "controllerrevisions.apps",
                             "jobs.batch",
                             "cronjobs.batch"};

policy::ActionOverrides read_actions(const Setting& setting) {
  Words<policy::rules::all.size()> ids;
  std::ranges::transform(policy::rules::all, ids.begin(), &policy::Rule::id);
  policy::ActionOverrides actions;
  for (const Setting& member : setting.members()) {
    const policy::Rule& rule = *policy::rules::all.at(member.key_among(ids, "rule"));
    const auto action = static_cast<policy::Action>(member.value_among(policy::action_names, "action"));
    if (!rule.allows(action)) {
      std::vector<std::string_view> allowed(rule.allowed_actions.size());
      std::ranges::transform(rule.allowed_actions, allowed.begin(), policy::name_of);
      member.fail(fmt::format("{} does not take the action {}; use one of {}", rule.id, name_of(action),
                              fmt::join(allowed, ", ")));
    }
    actions[&rule] = action;
  }
  return actions;
}

/// A misspelt resource would silently match nothing. Without a cluster, only the built-in ones can be vetted.
void vet_resource(const Setting& setting) {
  const std::string& name = setting.text();
  if (name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-.*") == std::string::npos) {
    const kube::KindSpelling parts(name);
    const bool is_singular = std::ranges::any_of(kube::built_in_resources(), [&](const auto& resource) {
      return resource.group == parts.group && text::lower_case(resource.kind) == parts.word &&
             resource.plural != parts.word;
    });
    if (name.find('*') != std::string::npos ||
        (parts.group.find('.') != std::string_view::npos && !is_singular)) {
      return;
    }
  }
  std::vector<std::string> known;
  for (const kube::Resource& resource : kube::built_in_resources()) {
    known.push_back(resource.qualified_name());
  }
  if (std::ranges::find(known, name) != known.end()) {
    return;
  }
  const std::vector<std::string_view> candidates(known.begin(), known.end());
  const auto with_group = std::ranges::find_if(
      candidates, [&](std::string_view candidate) { return candidate.starts_with(name + "."); });
  setting.fail(fmt::format(
      "unknown resource {}; did you mean \"{}\"? Write plural.group, in lower case", text::quote(name),
      with_group != candidates.end() ? *with_group : text::nearest_spelling(name, candidates)));
}

Match::Globs read_globs(const Setting& setting) {
  Match::Globs globs;
  for (const Setting& element : setting.elements()) {
    if (element.text().empty()) {
      element.fail("must not be empty");
    }
    if (setting.key() == "resources") {
      vet_resource(element);
    }
    globs.push_back(element.text());
  }
  if (globs.empty()) {
    setting.fail("an empty list would match nothing; leave the key out to match everything");
  }
  return globs;
}

std::vector<std::string> read_annotated_resources(const Setting& setting) {
  if (setting.is_null()) {
    setting.fail("must be a list; write [] to have annotations count nowhere");
  }
  std::vector<std::string> resources;
  for (const Setting& element : setting.elements()) {
    if (element.text().find('*') != std::string::npos) {
      element.fail("must name one resource, with no *");
    }
    vet_resource(element);
    resources.push_back(element.text());
  }
  return resources;
}

Match read_match(const Setting& setting) {
  constexpr Words<7> keys{"resources", "namespaces", "names", "users", "groups", "labels", "annotations"};
  constexpr std::array lists{&Match::resources, &Match::namespaces, &Match::names, &Match::users,
                             &Match::groups};
  if (setting.is_null()) {
    setting.fail("must be a map; write {} to match everything");
  }
  Match match;
  for (const Setting& member : setting.members()) {
    const std::size_t position = member.key_among(keys);
    if (position < lists.size()) {
      match.*lists.at(position) = read_globs(member);
      continue;
    }
    if (member.is_null()) {
      member.fail("must be a map of keys to globs");
    }
    for (const Setting& entry : member.members()) {
      (member.key() == "labels" ? match.labels : match.annotations)[entry.key()] = entry.text();
    }
  }
  return match;
}

/// The members of a map, which must have the required keys and may have only the valid ones.
std::vector<Setting> members_of(const Setting& setting, std::span<const std::string_view> valid,
                                std::size_t required) {
  auto members = setting.members();
  for (const Setting& member : members) {
    member.key_among(valid);
  }
  for (const std::string_view key : valid.first(required)) {
    if (std::ranges::find(members, key, &Setting::key) == members.end()) {
      setting.fail(fmt::format("the key \"{}\" is missing", key));
    }
  }
  return members;
}

policy::Exception read_exception(const Setting& setting) {
  policy::Exception exception;
  for (const Setting& member : members_of(setting, Words<2>{"match", "actions"}, 2)) {
    if (member.key() == "match") {
      exception.match = read_match(member);
    } else {
      exception.actions = read_actions(member);
    }
  }
  return exception;
}

void read_method(const Setting& setting, ControllerRule& rule) {
  if (setting.key() == "inherit") {
    rule.method = ControllerRule::Method::inherit;
    if (!setting.flag()) {
      setting.fail("must be true; remove the entry to turn it off");
    }
    return;
  }
  const bool promote = setting.key() == "promote";
  const std::string& value = setting.text();
  const auto slash = value.find('/');
  rule.method = promote ? ControllerRule::Method::promote : ControllerRule::Method::owner;
  rule.kind = value.substr(0, slash);
  if (!kube::is_kind_spelling(rule.kind) || promote != (slash == std::string::npos)) {
    setting.fail(promote ? "must be Kind[.group]" : "must be Kind[.group]/name");
  }
  if (!promote) {
    try {
      rule.owner_name = policy::NameTemplate(std::string_view(value).substr(slash + 1));
    } catch (const std::invalid_argument& error) {
      setting.fail(error.what());
    }
  }
}

void vet_replace(const Setting& setting, const ControllerRule& rule) {
  if (rule.method == ControllerRule::Method::promote) {
    setting.fail("promote never replaces a controller");
  }
  for (const std::string_view workload : workloads) {
    if (rule.match.covers_resource(workload)) {
      setting.fail(fmt::format(
          "cannot be used on {}: a workload's controller would create replacements without end", workload));
    }
  }
}

ControllerRule read_controller(const Setting& setting) {
  ControllerRule rule;
  int methods = 0;
  const auto members =
      members_of(setting, Words<6>{"name", "match", "owner", "promote", "inherit", "replace"}, 2);
  for (const Setting& member : members) {
    if (member.key() == "name") {
      rule.name = member.text();
      if (rule.name.empty()) {
        member.fail("must not be empty");
      }
    } else if (member.key() == "match") {
      rule.match = read_match(member);
    } else if (member.key() == "replace") {
      rule.replace = member.flag();
    } else {
      read_method(member, rule);
      ++methods;
    }
  }
  if (methods != 1) {
    setting.fail("needs exactly one of owner, promote and inherit");
  }
  if (rule.replace) {
    vet_replace(*std::ranges::find(members, "replace", &Setting::key), rule);
  }
  return rule;
}

std::vector<ControllerRule> read_controllers(const Setting& setting) {
  std::vector<ControllerRule> rules;
  std::set<std::string> names;
  for (const Setting& element : setting.elements()) {
    const ControllerRule& rule = rules.emplace_back(read_controller(element));
    if (!names.insert(rule.name).second) {
      element.fail(fmt::format("an earlier entry already has the name {}", text::quote(rule.name)));
    }
  }
  return rules;
}

}  // namespace

policy::Policy parse_policy(const std::string& text, const std::string& file) {
  const auto documents = parse_documents(text, file);
  policy::Policy policy{.from_file = true};
  if (documents.empty()) {
    return policy;
  }
  if (documents.size() > 1) {
    throw FileError(file, documents[1].line, "a policy is one YAML document, and a second begins here");
  }
  for (const Setting& member :
       members_of({documents.front(), file},
                  Words<4>{"actions", "exceptions", "controllers", "annotatedResources"}, 0)) {
    if (member.key() == "actions") {
      policy.actions = read_actions(member);
    } else if (member.key() == "controllers") {
      policy.controllers = read_controllers(member);
    } else if (member.key() == "annotatedResources") {
      policy.annotated_resources = read_annotated_resources(member);
    } else {
      for (const Setting& element : member.elements()) {
        policy.exceptions.push_back(read_exception(element));
      }
    }
  }
  return policy;
}

}  // namespace ownerguard::files
