#include "commands/commands.hpp"
#include "commands/target.hpp"
#include "webhook/service.hpp"

namespace ownerguard::commands {

Exit serve(const ServeOptions& options) {
  telemetry::log::start(options.log_format, options.log_level);
  webhook::Options server = options.server;
  server.policy_file = options.inputs.policy_file;
  Target target(options.inputs);
  webhook::serve(target.loop(), server, target.source(), target.api());
  return Exit::clean;
}

}  // namespace ownerguard::commands
