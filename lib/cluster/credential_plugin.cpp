#include "cluster/credential_plugin.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <system_error>

#include "text/base64.hpp"
#include "text/quote.hpp"

namespace ownerguard::cluster {
namespace {

using nlohmann::json;

std::string exec_info(const config::CredentialPlugin& plugin, const config::Connection& connection,
                      bool interactive) {
  json spec{{"interactive", interactive}};
  if (plugin.wants_cluster_info) {
    spec["cluster"] = {{"server", connection.server},
                       {"tls-server-name", connection.tls_server_name},
                       {"insecure-skip-tls-verify", !connection.verify},
                       {"certificate-authority-data", text::to_base64(connection.tls.authorities)}};
  }
  return json{{"apiVersion", plugin.api_version}, {"kind", "ExecCredential"}, {"spec", spec}}.dump();
}

std::vector<std::string> environment_with(const std::vector<std::pair<std::string, std::string>>& additions) {
  std::vector<std::string> variables;
  for (char** variable = environ; *variable != nullptr; ++variable) {
    variables.emplace_back(*variable);
  }
  for (const auto& [name, value] : additions) {
    const std::string prefix = name + "=";
    std::erase_if(variables, [&](const std::string& variable) { return variable.starts_with(prefix); });
    variables.push_back(prefix + value);
  }
  return variables;
}

std::vector<char*> as_pointers(std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  std::ranges::transform(strings, pointers.begin(), [](std::string& string) { return string.data(); });
  return pointers;
}

std::string output_of(std::vector<std::string> command, std::vector<std::string> environment,
                      bool interactive) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot be started");
  }
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  if (!interactive) {  // Standard input may hold the manifests.
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  }
  pid_t child = 0;
  const int error = posix_spawnp(&child, command[0].c_str(), &actions, nullptr, as_pointers(command).data(),
                                 as_pointers(environment).data());
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);

  constexpr std::size_t longest = 1U << 20U;
  std::string output;
  std::array<char, 4096> block{};
  for (ssize_t length = 0;
       output.size() < longest && (length = read(ends[0], block.data(), block.size())) > 0;) {
    output.append(block.data(), length);
  }
  close(ends[0]);
  if (error != 0) {
    throw std::system_error(error, std::generic_category(), "cannot be started");
  }
  int status = 0;
  if (waitpid(child, &status, 0) < 0 || status != 0) {
    throw std::runtime_error(
        WIFEXITED(status) ? "failed with exit status " + std::to_string(WEXITSTATUS(status)) : "was killed");
  }
  return output;
}

}  // namespace

Credential run_plugin(const config::CredentialPlugin& plugin, const config::Connection& connection) {
  const bool interactive = plugin.may_interact && isatty(STDIN_FILENO) == 1;
  std::vector<std::string> command = plugin.arguments;
  command.insert(command.begin(), plugin.command);
  auto additions = plugin.environment;
  additions.emplace_back("KUBERNETES_EXEC_INFO", exec_info(plugin, connection, interactive));

  const std::string subject = "the credential plugin " + text::quote(plugin.command) + " ";
  try {
    const json status =
        json::parse(output_of(command, environment_with(additions), interactive)).at("status");
    Credential credential{status.value("token", ""), status.value("clientCertificateData", ""),
                          status.value("clientKeyData", "")};
    if (credential == Credential()) {
      throw std::runtime_error("gave neither a token nor a certificate");
    }
    return credential;
  } catch (const json::exception&) {
    throw std::runtime_error(subject +
                             "did not print an ExecCredential");  // The parser's message would quote it.
  } catch (const std::system_error& error) {
    throw std::runtime_error(subject + error.what() +
                             (plugin.install_hint.empty() ? "" : ". " + plugin.install_hint));
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(subject + error.what());
  }
}

}  // namespace ownerguard::cluster
