#include "output/formatting.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "output/terminal.hpp"
#include "policy/controller/annotations.hpp"
#include "text/quote.hpp"

namespace ownerguard::output {
namespace {

std::string diff_line(char sign, std::string_view text) {
  return "    " + styled(sign == '+' ? Style::green : Style::red, fmt::format("{} {}", sign, text)) + '\n';
}

std::string spell_out(const kube::OwnerReference& reference) {
  return fmt::format("{} {} {}, uid {}", reference.is_controller() ? "controller" : "owner",
                     text::bare(reference.api_version), describe(reference), text::bare(reference.uid));
}

}  // namespace

std::string name_of(const scan::Subject& subject) {
  return text::bare(subject.kind) + ' ' +
         text::bare(subject.ns.empty() ? subject.name : subject.ns + '/' + subject.name);
}

std::string label(policy::Action action) {
  return styled(action == policy::Action::deny ? Style::red : Style::yellow,
                fmt::format("{:<5}", policy::name_of(action)));
}

std::string diff_of(const policy::Plan& plan) {
  std::string lines;
  for (const policy::Edit& edit : plan.edits()) {
    if (edit.before != nullptr) {
      lines += diff_line('-', spell_out(*edit.before));
    }
    if (edit.after != nullptr) {
      lines += diff_line('+', spell_out(*edit.after));
    }
  }
  if (plan.before.filled != plan.after.filled) {
    lines +=
        diff_line(plan.after.filled ? '+' : '-', fmt::format("annotation {}", policy::filled_annotation));
  }
  return lines;
}

nlohmann::ordered_json to_fields(const scan::Subject& subject) {
  nlohmann::ordered_json fields{{"apiVersion", subject.api_version},
                                {"kind", subject.kind},
                                {"namespace", subject.ns},
                                {"name", subject.name}};
  if (!subject.uid.empty()) {
    fields["uid"] = subject.uid;
  }
  return fields;
}

std::string print_json(const nlohmann::ordered_json& document) {
  return document.dump(2, ' ', true, nlohmann::json::error_handler_t::replace) + '\n';
}

}  // namespace ownerguard::output
