#include "admission/response.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "admission/json_patch.hpp"
#include "text/base64.hpp"
#include "text/quote.hpp"

namespace ownerguard::admission {
namespace {

using nlohmann::json;

void abridge(std::vector<std::string>& messages) {
  if (messages.size() > most_reported) {
    const std::size_t more = messages.size() - most_reported;
    messages.resize(most_reported);
    messages.push_back(fmt::format("and {} more", more));
  }
}

void warn_if_undecided(const std::string& undecided, Response& response) {
  if (!undecided.empty()) {
    response.warnings.push_back(policy::unchecked_note(undecided));
  }
}

/// The API server may cut a warning at 256 characters, so a longer one continues in the next.
void append_in_pieces(std::string_view warning, json& warnings) {
  constexpr std::size_t longest = 250;
  std::string lead;
  while (lead.size() + warning.size() > longest) {
    const std::string_view head = warning.substr(0, longest - lead.size());
    const auto sentence_end = head.rfind(". ");
    std::size_t cut = sentence_end != std::string_view::npos ? sentence_end + 1 : head.rfind(' ');
    if (cut == std::string_view::npos || cut == 0) {
      cut = head.size();
    }
    warnings.push_back(lead + std::string(head.substr(0, cut)));
    warning.remove_prefix(cut + (warning[cut] == ' ' ? 1 : 0));
    lead = "... ";
  }
  warnings.push_back(lead + std::string(warning));
}

std::string dump(const json& value) {
  return value.dump(-1, ' ', false, json::error_handler_t::replace);
}

}  // namespace

Response respond(const policy::Verdict& verdict, Mode mode) {
  Response response;
  for (const policy::Finding& finding : verdict.findings) {
    const bool deny = finding.action == policy::Action::deny;
    if (deny && mode == Mode::enforce) {
      response.denials.push_back(finding.message());
    } else {
      response.warnings.push_back((deny ? "would be denied: " : "") + finding.message());
    }
    std::string& action = response.audit_annotations[id_of(finding.rule)];
    if (action != "deny") {
      action = name_of(finding.action);
    }
  }
  response.warnings.insert(response.warnings.end(), verdict.notes.begin(), verdict.notes.end());
  warn_if_undecided(verdict.undecided, response);
  abridge(response.denials);
  abridge(response.warnings);
  return response;
}

Response respond(const policy::Plan& plan, const kube::Object& object, Mode mode) {
  Response response;
  if (plan.changes()) {
    response.audit_annotations["patch"] = plan.summary();
    if (mode == Mode::enforce) {
      response.patch = dump(to_json_patch(plan, object));
    } else {
      response.warnings.push_back("would be patched: " + plan.summary() + ".");
    }
  }
  for (const policy::Finding& finding : plan.removed) {
    response.audit_annotations[id_of(finding.rule)] = name_of(finding.action);
    if (mode == Mode::enforce) {  // Otherwise the reference stays, and the validating hook explains it.
      response.warnings.push_back(finding.message());
    }
  }
  response.warnings.insert(response.warnings.end(), plan.warnings.begin(), plan.warnings.end());
  warn_if_undecided(plan.undecided, response);
  abridge(response.warnings);
  return response;
}

std::string encode(std::string_view uid, const Response& response) {
  // The envelope and a plain "allowed" are nearly all the traffic, and cost more to build as a tree than to
  // judge.
  std::string body;
  body.reserve(160);
  body += R"({"apiVersion":"admission.k8s.io/v1","kind":"AdmissionReview","response":{"uid":)";
  if (text::needs_no_escaping(uid)) {
    body.append(1, '"').append(uid).append(1, '"');
  } else {
    body += dump(uid);
  }
  body += response.denials.empty() ? R"(,"allowed":true)" : R"(,"allowed":false)";
  if (!response.denials.empty()) {
    // Not 422, which a controller that is releasing an object takes for success.
    body += R"(,"status":{"code":403,"reason":"Forbidden","message":)" +
            dump(fmt::format("{}", fmt::join(response.denials, "\n"))) + "}";
  }
  if (!response.patch.empty()) {
    body += R"(,"patchType":"JSONPatch","patch":")" + text::to_base64(response.patch) + '"';
  }
  if (!response.warnings.empty()) {
    json warnings;
    for (const std::string& warning : response.warnings) {
      append_in_pieces(warning, warnings);
    }
    body += R"(,"warnings":)" + dump(warnings);
  }
  if (!response.audit_annotations.empty()) {
    body += R"(,"auditAnnotations":)" + dump(response.audit_annotations);
  }
  body += "}}";
  return body;
}

}  // namespace ownerguard::admission
