#include "admission/response.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "admission/json_patch.hpp"
#include "admission/warnings.hpp"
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
    std::string& action = response.audit_annotations[finding.rule->id];
    if (action != "deny") {
      action = name_of(finding.action);
    }
  }
  response.warnings.insert(response.warnings.end(), verdict.unchecked.begin(), verdict.unchecked.end());
  if (verdict.failure) {
    response.warnings.push_back(policy::unchecked_warning(verdict.failure->reason));
  }
  response.warnings.insert(response.warnings.end(), verdict.warnings.begin(), verdict.warnings.end());
  abridge(response.denials);
  response.warnings = fit_warnings(response.warnings, "finding");
  return response;
}

Response respond(const policy::Planned& planned, const kube::Object& object, Mode mode) {
  Response response;
  if (const auto* failure = planned.as<kube::Unavailable>()) {
    response.warnings = fit_warnings({policy::unchecked_warning(failure->reason)}, "warning");
    return response;
  }
  const policy::Plan& plan = *planned.as<policy::Plan>();
  if (plan.changes()) {
    response.audit_annotations["patch"] = plan.summary();
    if (mode == Mode::enforce) {
      response.patch = dump(to_json_patch(plan, object));
    } else {
      response.warnings.push_back("would be patched: " + plan.summary() + ".");
    }
  }
  response.warnings.insert(response.warnings.end(), plan.warnings.begin(), plan.warnings.end());
  for (const policy::Finding& finding : plan.removed) {
    response.audit_annotations[finding.rule->id] = name_of(finding.action);
    if (mode == Mode::enforce) {  // Otherwise the reference stays, and the validating hook explains it.
      response.warnings.push_back(finding.message());
    }
  }
  response.warnings = fit_warnings(response.warnings, "warning");
  return response;
}

std::string encode(std::string_view uid, const Response& response) {
  // Nearly every response is a plain "allowed". To build it as a JSON tree would cost more than the review.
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
    body += R"(,"warnings":)" + dump(response.warnings);
  }
  if (!response.audit_annotations.empty()) {
    body += R"(,"auditAnnotations":)" + dump(response.audit_annotations);
  }
  body += "}}";
  return body;
}

}  // namespace ownerguard::admission
