#include "api/kubeconfig.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <filesystem>
#include <map>
#include <sstream>

#include "files/documents.hpp"
#include "text/base64.hpp"
#include "text/file.hpp"
#include "text/quote.hpp"

namespace ownerguard::api {
namespace {

namespace fs = std::filesystem;
using files::FileError;
using files::Node;
using files::parse_documents;

std::string environment(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets the environment
  return value != nullptr ? value : "";
}

/// A cluster, user or context, with the file against which its paths are resolved.
struct Entry {
  Node fields;
  std::string file;

  std::string path(const std::string& written) const {
    return written.empty() ? "" : (fs::absolute(file).parent_path() / written).string();
  }

  /// The value of `key-data`, or the content of the file named by `key`.
  std::string pem(const std::string& key) const {
    const Node& data = fields[key + "-data"];
    if (data.text.empty()) {
      return fields[key].text.empty() ? "" : text::read_file(path(fields[key].text));
    }
    auto decoded = text::from_base64(data.text);
    if (!decoded) {
      throw FileError(file, data.line, key + "-data is not base64");
    }
    return *decoded;
  }

  void refuse(std::string_view key, std::string_view advice) const {
    if (const Node& node = fields[key]; !node.text.empty() || !node.children.empty()) {
      throw FileError(file, node.line, fmt::format("{} is not supported; {}", key, advice));
    }
  }
};

/// Several files as one. The first to define a name wins.
class Kubeconfig {
 public:
  void merge(const std::string& file) {
    for (const Node& root : parse_documents(text::read_file(file), file)) {
      if (root.type != Node::Type::map) {
        throw FileError(file, root.line, "this is not a kubeconfig");
      }
      if (current_context_.empty()) {
        current_context_ = root["current-context"].text;
      }
      for (const std::string section : {"cluster", "user", "context"}) {
        for (const Node& named : root[section + "s"].children) {
          entries_.try_emplace({section, named["name"].text}, Entry{named[section], file});
        }
      }
    }
  }

  const Entry& get(const std::string& section, const std::string& name) const {
    const auto found = entries_.find({section, name});
    if (found == entries_.end()) {
      throw std::runtime_error(fmt::format("the kubeconfig has no {} {}", section, text::quote(name)));
    }
    return found->second;
  }

  const std::string& current_context() const { return current_context_; }

 private:
  std::string current_context_;
  std::map<std::pair<std::string, std::string>, Entry> entries_;
};

CredentialPlugin read_plugin(const Entry& user) {
  const Node& exec = user.fields["exec"];
  const std::string& command = exec["command"].text;
  CredentialPlugin plugin{
      .api_version = exec["apiVersion"].text,
      .command = command.find('/') == std::string::npos ? command : user.path(command),
      .install_hint = exec["installHint"].text,
      .wants_cluster_info = exec["provideClusterInfo"].as_bool().value_or(false),
      .may_interact = exec["interactiveMode"].text != "Never",
  };
  for (const Node& argument : exec["args"].children) {
    plugin.arguments.push_back(argument.text);
  }
  for (const Node& variable : exec["env"].children) {
    plugin.environment.emplace_back(variable["name"].text, variable["value"].text);
  }
  return plugin;
}

void read_user(const Entry& user, Connection& connection) {
  user.refuse("auth-provider", "use an exec plugin");
  user.refuse("username", "use a token or a client certificate");
  user.refuse("as-user-extra", "remove it, or use another context");
  connection.tls.certificate = user.pem("client-certificate");
  connection.tls.key = user.pem("client-key");
  connection.token = user.fields["token"].text;
  connection.token_file = user.path(user.fields["tokenFile"].text);
  if (user.fields["exec"].type == Node::Type::map) {
    connection.plugin = read_plugin(user);
  }
  for (const auto& [key, header] :
       {std::pair{"as", "Impersonate-User"}, std::pair{"as-uid", "Impersonate-Uid"}}) {
    if (!user.fields[key].text.empty()) {
      connection.impersonation.emplace_back(header, user.fields[key].text);
    }
  }
  for (const Node& group : user.fields["as-groups"].children) {
    connection.impersonation.emplace_back("Impersonate-Group", group.text);
  }
}

Connection from_context(const Kubeconfig& config, const std::string& name) {
  const Node& context = config.get("context", name).fields;
  const Entry& cluster = config.get("cluster", context["cluster"].text);
  cluster.refuse("proxy-url", "run kubectl proxy and point a context at it");
  Connection connection{
      .server = cluster.fields["server"].text,
      .tls_server_name = cluster.fields["tls-server-name"].text,
      .verify = !cluster.fields["insecure-skip-tls-verify"].as_bool().value_or(false),
      .tls = {.authorities = cluster.pem("certificate-authority")},
  };
  if (!context["namespace"].text.empty()) {
    connection.ns = context["namespace"].text;
  }
  if (!context["user"].text.empty()) {
    read_user(config.get("user", context["user"].text), connection);
  }
  return connection;
}

std::vector<std::string> kubeconfig_files(const ConnectionFlags& flags) {
  if (!flags.kubeconfig.empty()) {
    return {flags.kubeconfig};
  }
  const std::string listed = environment("KUBECONFIG");
  std::istringstream list(listed.empty() ? environment("HOME") + "/.kube/config" : listed);
  std::vector<std::string> files;
  for (std::string file; std::getline(list, file, ':');) {
    if (std::error_code inaccessible; fs::exists(file, inaccessible)) {
      files.push_back(file);
    }
  }
  return files;
}

std::optional<Connection> in_cluster(const std::string& folder) {
  const std::string host = environment("KUBERNETES_SERVICE_HOST");
  const std::string port = environment("KUBERNETES_SERVICE_PORT");
  if (host.empty() || port.empty()) {
    return std::nullopt;
  }
  Connection connection{
      .server =
          fmt::format("https://{}:{}", host.find(':') == std::string::npos ? host : "[" + host + "]", port),
      .tls = {.authorities = text::read_file(folder + "/ca.crt")},
      .token_file = folder + "/token",
  };
  if (fs::exists(folder + "/namespace")) {
    std::istringstream(text::read_file(folder + "/namespace")) >> connection.ns;
  }
  return connection;
}

}  // namespace

std::optional<Connection> find_connection(const ConnectionFlags& flags) {
  Kubeconfig config;
  const auto files = kubeconfig_files(flags);
  for (const std::string& file : files) {
    config.merge(file);
  }
  const std::string& context = flags.context.empty() ? config.current_context() : flags.context;
  if (!context.empty()) {
    return from_context(config, context);
  }
  if (!files.empty()) {
    throw std::runtime_error("the kubeconfig " + text::quote(files.front()) +
                             " has no current context; choose one with --context");
  }
  return in_cluster(flags.service_account_dir);
}

}  // namespace ownerguard::api
