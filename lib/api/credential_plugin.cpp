#include "api/credential_plugin.hpp"

#include <unistd.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "async/subprocess.hpp"
#include "text/base64.hpp"
#include "text/quote.hpp"

namespace ownerguard::api {
namespace {

using nlohmann::json;

std::string exec_info(const CredentialPlugin& plugin, const Connection& connection, bool interactive) {
  json spec{{"interactive", interactive}};
  if (plugin.wants_cluster_info) {
    spec["cluster"] = {{"server", connection.server},
                       {"tls-server-name", connection.tls_server_name},
                       {"insecure-skip-tls-verify", !connection.verify},
                       {"certificate-authority-data", text::to_base64(connection.tls.authorities)}};
  }
  return json{{"apiVersion", plugin.api_version}, {"kind", "ExecCredential"}, {"spec", spec}}.dump();
}

Result<Credential> read_credential(const std::string& output, const std::string& subject) {
  try {
    const json status = json::parse(output).at("status");
    Credential credential{status.value("token", ""), status.value("clientCertificateData", ""),
                          status.value("clientKeyData", "")};
    if (credential == Credential()) {
      return Error(NoAnswer{subject + " gave neither a token nor a certificate"});
    }
    return credential;
  } catch (const json::exception&) {
    // The parser's own message would quote the output, which may hold a token.
    return Error(NoAnswer{subject + " did not print an ExecCredential"});
  }
}

}  // namespace

async::Task<Result<Credential>> run_plugin(const CredentialPlugin& plugin, const Connection& connection,
                                           async::Clock::duration timeout) {
  async::Command command;
  command.words = plugin.arguments;
  command.words.insert(command.words.begin(), plugin.command);
  // Otherwise standard input may hold the manifests.
  command.shares_input = plugin.may_interact && isatty(STDIN_FILENO) == 1;
  command.environment = plugin.environment;
  command.environment.emplace_back("KUBERNETES_EXEC_INFO",
                                   exec_info(plugin, connection, command.shares_input));
  if (command.shares_input) {
    timeout = std::max<async::Clock::duration>(timeout, std::chrono::minutes(5));
  }

  const std::string subject = "the credential plugin " + text::quote(plugin.command);
  const auto output = co_await async::output_of(command, async::Clock::now() + timeout);
  if (output) {
    co_return read_credential(*output, subject);
  }
  const async::CommandFailure failure = output.error();
  const bool needs_hint = !failure.started && !plugin.install_hint.empty();
  co_return Error(NoAnswer{subject + " " + failure.what + (needs_hint ? ". " + plugin.install_hint : "")});
}

}  // namespace ownerguard::api
