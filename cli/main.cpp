#include <sys/prctl.h>
#include <sys/resource.h>

#include <csignal>
#include <exception>
#include <iostream>

#include "command_line.hpp"
#include "text/quote.hpp"

namespace {

/// A core dump would hold Secrets, tokens and keys. RLIMIT_CORE alone does not stop one that the kernel
/// pipes to a handler.
void forbid_core_dumps() {
  const rlimit none{0, 0};
  setrlimit(RLIMIT_CORE, &none);
  prctl(PR_SET_DUMPABLE, 0);
}

}  // namespace

int main(int argc, char** argv) {
  using ownerguard::cli::Exit;
  forbid_core_dumps();
  std::signal(SIGPIPE, SIG_IGN);  // OpenSSL writes to sockets without MSG_NOSIGNAL.
  try {
    const Exit status = ownerguard::cli::run_command_line({argv + 1, argv + argc});
    if (!std::cout.flush()) {
      throw std::runtime_error("the output could not be written");
    }
    return static_cast<int>(status);
  } catch (const std::exception& error) {
    std::cerr << "ownerguard: " << ownerguard::text::one_line(error.what()) << '\n';
    return static_cast<int>(Exit::failure);
  }
}
