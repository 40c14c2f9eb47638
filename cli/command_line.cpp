#include "command_line.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <iostream>

#include "commands.hpp"
#include "completion.hpp"
#include "policy/rules/rules.hpp"
#include "text/duration.hpp"
#include "text/quote.hpp"
#include "text/words.hpp"

namespace ownerguard::cli {
namespace {

/// A flag whose value is one of a few words. Its type name lists them, for help and for completion.
template <class Value>
void add_choice(CLI::App& command, const std::string& flag, Value& value,
                std::vector<std::pair<std::string, Value>> choices, const std::string& help) {
  std::vector<std::string> words(choices.size());
  std::ranges::transform(choices, words.begin(), [](const auto& choice) { return choice.first; });
  const auto choose = [&value, choices](const std::string& word) {
    value = std::ranges::find(choices, word, &std::pair<std::string, Value>::first)->second;
  };
  command.add_option_function<std::string>(flag, choose, help)
      ->check(CLI::IsMember(words).description(""))
      ->type_name(CLI::detail::join(words, "|"))
      ->default_str(words.front());
}

void add_duration(CLI::App& command, const std::string& flag, std::chrono::milliseconds& value,
                  const std::string& initial, const std::string& help) {
  const auto parse = [&value, flag](const std::string& word) {
    const auto duration = text::parse_duration(word);
    if (!duration) {
      throw CLI::ValidationError(flag, text::quote(word) + " is not a duration such as 500ms, 30s or 90d");
    }
    value = *duration;
  };
  parse(initial);
  command.add_option_function<std::string>(flag, parse, help)->type_name("DURATION")->default_str(initial);
}

void add_inputs(CLI::App& command, Inputs& inputs) {
  command.add_option("--policy", inputs.policy_file, "The policy file")->type_name("PATH");
  command
      .add_option("--kubeconfig", inputs.connection.kubeconfig,
                  "Instead of $KUBECONFIG, ~/.kube/config or the Pod's account")
      ->type_name("PATH");
  command.add_option("--context", inputs.connection.context, "The kubeconfig's context to use")
      ->type_name("NAME");
  command
      .add_option("--service-account-dir", inputs.connection.service_account_dir,
                  "Where the Pod's token and ca.crt are")
      ->type_name("PATH");
  command.add_option("--objects", inputs.objects, "Files or folders that stand in for the cluster")
      ->type_name("PATH");
  add_duration(command, "--request-timeout", inputs.request_timeout, "30s",
               "For each request to the API server");
}

void add_reporting(CLI::App& command, Reporting& reporting,
                   std::vector<std::pair<std::string, Output>> outputs) {
  add_choice(command, "-o,--output", reporting.output, std::move(outputs), "The format");
  add_choice(command, "--fail-on", reporting.fail_on_warning, {{"deny", false}, {"warn", true}},
             "The least finding that gives exit status 1");
}

void add_scope(CLI::App& command, AuditOptions& options) {
  add_inputs(command, options.inputs);
  add_reporting(command, options.reporting, {{"table", Output::table}, {"json", Output::json}});
  auto* one = command.add_option("-n,--namespace", options.ns, "Instead of the context's namespace")
                  ->type_name("NAME");
  command
      .add_flag("-A,--all-namespaces", options.all_namespaces, "Every namespace, and cluster-scoped objects")
      ->excludes(one);
  command.add_option("--resources", options.resources, "Only these kinds, such as secrets,deployments.apps")
      ->delimiter(',')
      ->type_name("KIND");
  command
      .add_flag("--ignore-not-found", options.ignore_not_found, "Pass over --resources that are not served")
      ->needs("--resources");
  // The collector takes up to 30 s to notice a new kind.
  add_duration(command, "--settle", options.settle, "40s",
               "How long to let the garbage collector finish a deletion");
}

void add_certificates(CLI::App& command, webhook::Options& options) {
  webhook::SelfIssued& own = options.self_issued;
  auto* files = command.add_option("--cert-dir", options.cert_dir, "The folder with tls.crt and tls.key")
                    ->type_name("PATH");
  command
      .add_option("--client-ca", options.client_ca, "Require a client certificate from this CA for reviews")
      ->type_name("PATH");
  auto* secret = command
                     .add_option("--cert-secret", own.secret,
                                 "Make the certificates, and share them through this Secret")
                     ->type_name("NAMESPACE/NAME")
                     ->excludes(files);
  command.add_option("--cert-dns-name", own.dns_names, "A name for the certificate")
      ->type_name("NAME")
      ->needs(secret);
  command
      .add_option("--webhook-configuration", own.webhook_configuration,
                  "Keep the caBundle of these configurations current")
      ->type_name("NAME")
      ->needs(secret);
  add_duration(command, "--cert-lifetime", own.certificate_lifetime, "90d", "Of a certificate that it makes");
  add_duration(command, "--ca-lifetime", own.authority_lifetime, "1825d", "Of a CA that it makes");
}

void add_serve(CLI::App& app, ServeOptions& options, Exit& status) {
  using telemetry::log::Format;
  using telemetry::log::Level;
  CLI::App& command = *app.add_subcommand("serve", "Run the admission webhook");
  webhook::Options& server = options.server;
  add_choice(command, "--mode", server.mode,
             {{"enforce", admission::Mode::enforce}, {"warn", admission::Mode::warn}},
             "With warn, nothing is denied or patched");
  command.add_option("--listen", server.listen, "HTTPS: reviews and probes")
      ->type_name("ADDRESS")
      ->capture_default_str();
  command.add_option("--admin-listen", server.admin_listen, "HTTP: metrics and probes")
      ->type_name("ADDRESS")
      ->capture_default_str();
  add_inputs(command, options.inputs);
  add_certificates(command, server);
  command.add_option("--max-body", server.max_body, "The largest review")
      ->transform(CLI::AsSizeValue(false).description(""))
      ->check(CLI::Range(1 << 10, 1 << 30).description(""))
      ->type_name("SIZE")
      ->default_str("20MiB");
  add_duration(command, "--drain", server.drain, "5s", "How long to keep serving after SIGTERM");
  add_choice(command, "--log-format", options.log_format, {{"text", Format::text}, {"json", Format::json}},
             "Of the log, on standard error");
  add_choice(command, "--log-level", options.log_level,
             {{"info", Level::info}, {"debug", Level::debug}, {"warn", Level::warn}, {"error", Level::error}},
             "The least that is logged");
  command.footer(
      "Examples:\n"
      "  ownerguard serve --cert-dir certs --policy policy.yaml --mode warn\n"
      "  ownerguard serve --cert-dir certs --objects snapshot.yaml --listen 127.0.0.1:9443");
  command.callback([&] { status = run_serve(options); });
}

void add_check(CLI::App& app, CheckOptions& options, Exit& status) {
  CLI::App& command =
      *app.add_subcommand("check", "Say what the webhook would make of manifests or AdmissionReviews");
  command.add_option("-f,--filename", options.files, "Files, folders, or - for standard input")
      ->type_name("PATH")
      ->required();
  add_inputs(command, options.inputs);
  add_reporting(command, options.reporting,
                {{"table", Output::table}, {"json", Output::json}, {"sarif", Output::sarif}});
  command.add_option("-n,--namespace", options.ns, "For manifests that name none")->type_name("NAME");
  auto* user =
      command.add_option("--as", options.user.name, "Judge the writes as this user's")->type_name("NAME");
  command.add_option("--as-group", options.user.groups, "And as this group's")
      ->type_name("NAME")
      ->needs(user);
  command.footer(
      "Examples:\n"
      "  ownerguard check -f manifests/ --policy policy.yaml\n"
      "  helm template shop ./chart | ownerguard check -f - -n shop\n"
      "  ownerguard check -f manifests/ --objects snapshot.yaml -o sarif > ownerguard.sarif");
  command.callback([&] { status = run_check(options); });
}

void add_audit(CLI::App& app, AuditOptions& options, Exit& status) {
  CLI::App& command =
      *app.add_subcommand("audit", "Report bad references and missing controllers among stored objects");
  add_scope(command, options);
  command.footer(
      "Examples:\n"
      "  ownerguard audit -A\n"
      "  ownerguard audit -n shop --policy policy.yaml --fail-on warn -o json");
  command.callback([&] { status = run_audit(options); });
}

void add_repair(CLI::App& app, RepairOptions& options, Exit& status) {
  CLI::App& command =
      *app.add_subcommand("repair", "Plan the patches that audit's findings call for, and send them");
  add_scope(command, options.scope);
  command.add_flag("--apply", options.apply, "Send the patches")->excludes("--objects");
  auto* undo =
      command.add_flag("--undo", options.plan.undo, "Take out the controllers that ownerguard filled in");
  command
      .add_flag("--rules-only", options.plan.rules_only,
                "Fill only what the policy names, not what annotations do")
      ->excludes(undo);
  command.add_flag("--rescue", options.plan.rescue,
                   "Also keep objects that the garbage collector is due to delete");
  command.footer(
      "Examples:\n"
      "  ownerguard repair -A --policy policy.yaml\n"
      "  ownerguard repair -n shop --policy policy.yaml --apply\n"
      "  ownerguard repair -A --undo --apply");
  command.callback([&] { status = run_repair(options); });
}

void add_completion(CLI::App& app, std::string& shell) {
  CLI::App& command = *app.add_subcommand("completion", "Print a shell's completion script");
  command.add_option("shell", shell, "The shell")
      ->check(CLI::IsMember({"bash", "zsh", "fish"}).description(""))
      ->type_name("bash|zsh|fish")
      ->required();
  command.footer("Examples:\n  source <(ownerguard completion bash)");
  command.callback([&] { std::cout << completion_script(shell); });
}

Grammar grammar_of(CLI::App& app) {
  Grammar grammar;
  for (const CLI::App* command : app.get_subcommands(nullptr)) {
    for (const CLI::Option* option : command->get_options()) {
      const std::string values = option->get_expected_min() == 0 ? "" : option->get_type_name();
      for (const std::string& name : CLI::detail::split(option->get_name(false, true), ',')) {
        grammar[command->get_name()][name] = values;
      }
    }
  }
  return grammar;
}

/// Each rule on a line: its id, its default action, and the actions that it takes. The schemas are written
/// from this.
std::string list_rules() {
  std::string lines;
  for (const policy::Rule* rule : policy::rules::all) {
    lines.append(rule->id).append(" ").append(name_of(rule->default_action));
    for (const policy::Action action : rule->allowed_actions) {
      lines.append(" ").append(name_of(action));
    }
    lines += '\n';
  }
  return lines;
}

void reject_unknown_command(const Grammar& grammar, const std::string& word) {
  if (word.starts_with('-') || grammar.contains(word)) {
    return;
  }
  std::vector<std::string_view> names;
  for (const auto& [name, flags] : grammar) {
    names.emplace_back(name);
  }
  throw std::runtime_error("there is no command " + text::quote(word) + "; did you mean " +
                           text::quote(text::nearest_spelling(word, names)) + "?");
}

}  // namespace

Exit run_command_line(std::vector<std::string> arguments) {
  CLI::App app("Guards the ownerReferences of a Kubernetes cluster.", "ownerguard");
  app.set_version_flag("--version", "ownerguard " OWNERGUARD_VERSION);
  app.require_subcommand(1);
  app.get_formatter()->column_width(40);

  Exit status = Exit::clean;
  ServeOptions serve;
  CheckOptions check;
  AuditOptions audit;
  RepairOptions repair;
  std::string shell;
  add_serve(app, serve, status);
  add_check(app, check, status);
  add_audit(app, audit, status);
  add_repair(app, repair, status);
  add_completion(app, shell);
  app.footer(
      "Exit status: 0 clean, 1 findings that the policy denies, 2 could not run or finish.\n"
      "For flags and examples: ownerguard COMMAND --help");

  if (arguments.empty()) {
    std::cerr << app.help();
    return Exit::failure;
  }
  if (arguments.front() == "__complete") {
    std::cout << complete(grammar_of(app), {arguments.begin() + 1, arguments.end()});
    return Exit::clean;
  }
  if (arguments.front() == "__rules") {
    std::cout << list_rules();
    return Exit::clean;
  }
  reject_unknown_command(grammar_of(app), arguments.front());
  try {
    std::ranges::reverse(arguments);  // CLI11 takes them from the back.
    app.parse(arguments);
  } catch (const CLI::Success& help_or_version) {
    app.exit(help_or_version);
  }
  return status;
}

}  // namespace ownerguard::cli
