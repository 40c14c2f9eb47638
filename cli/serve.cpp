#include "commands.hpp"
#include "target.hpp"
#include "webhook/service.hpp"

namespace ownerguard::cli {

Exit run_serve(const ServeOptions& options) {
  telemetry::log::start(options.log_format, options.log_level);
  webhook::Options server = options.server;
  server.policy_file = options.inputs.policy_file;
  Target target(options.inputs);
  webhook::serve(target.loop(), server, target.source(), target.client());
  return Exit::clean;
}

}  // namespace ownerguard::cli
