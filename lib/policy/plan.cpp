#include "policy/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "policy/controller/annotations.hpp"
#include "text/quote.hpp"

namespace ownerguard::policy {
namespace {

std::string describe_edit(const Edit& edit) {
  if (edit.after == nullptr) {
    return "remove owner " + describe(*edit.before);
  }
  if (edit.before == nullptr) {
    return (edit.after->is_controller() ? "add controller " : "add owner ") + describe(*edit.after);
  }
  if (edit.before->is_controller() != edit.after->is_controller()) {
    return fmt::format("make {} {}", describe(*edit.after),
                       edit.after->is_controller() ? "the controller" : "a plain owner");
  }
  return fmt::format("correct the reference to {} in {}", describe(*edit.after),
                     text::quote(edit.after->api_version));
}

}  // namespace

Plan::Plan(const kube::Object& object) {
  before.references = object.owners;
  before.filled = kube::lookup(object.annotations, filled_annotation);
  after = before;
}

std::vector<Edit> Plan::edits() const {
  std::unordered_map<std::string_view, int> surplus;  // How many more entries each uid has before than after.
  for (const auto& reference : before.references) {
    ++surplus[reference.uid];
  }
  for (const auto& reference : after.references) {
    --surplus[reference.uid];
  }
  std::vector<Edit> edits;
  std::size_t from = 0;
  std::size_t to = 0;
  while (from < before.references.size() || to < after.references.size()) {
    const auto* old = from < before.references.size() ? &before.references[from] : nullptr;
    const auto* wanted = to < after.references.size() ? &after.references[to] : nullptr;
    if (old != nullptr && wanted != nullptr && *old == *wanted) {
      ++from;
      ++to;
    } else if (old != nullptr && (wanted == nullptr || surplus[old->uid] > 0)) {
      edits.push_back({to, old, nullptr});
      --surplus[old->uid];
      ++from;
    } else if (old == nullptr || surplus[wanted->uid] < 0) {
      edits.push_back({to++, nullptr, wanted});
      ++surplus[wanted->uid];
    } else {
      edits.push_back({to++, old, wanted});
      ++from;
    }
  }
  return edits;
}

std::string Plan::summary() const {
  constexpr std::size_t most = 8;
  const auto all = edits();
  std::vector<std::string> steps;
  for (std::size_t i = 0; i < std::min(all.size(), most); ++i) {
    steps.push_back(describe_edit(all[i]));
  }
  if (all.size() > most) {
    steps.push_back(fmt::format("and {} more", all.size() - most));
  }
  if (steps.empty() && changes()) {
    steps.push_back(
        fmt::format("{} {}", after.filled ? "record the controller in" : "remove", filled_annotation));
  }
  return fmt::format("{}", fmt::join(steps, ", "));
}

void Plan::apply_to(kube::Object& object) const {
  object.owners = after.references;
  if (after.filled) {
    object.annotations[std::string(filled_annotation)] = *after.filled;
  } else {
    object.annotations.erase(std::string(filled_annotation));
  }
}

void Plan::remove(std::vector<Finding> faults) {
  std::vector<bool> faulty(after.references.size());
  for (Finding& fault : faults) {
    if (fault.reference) {
      faulty[*fault.reference] = true;
      removed.push_back(std::move(fault));
    }
  }
  kube::OwnerReferences sound;
  for (std::size_t position = 0; position < faulty.size(); ++position) {
    if (!faulty[position]) {
      sound.push_back(std::move(after.references[position]));
    }
  }
  after.references = std::move(sound);
}

}  // namespace ownerguard::policy
