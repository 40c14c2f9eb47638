#include "async/subprocess.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/read.hpp>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <csignal>
#include <optional>
#include <system_error>

#include "async/loop.hpp"

namespace ownerguard::async {
namespace {

namespace asio = boost::asio;
using Pipe = asio::posix::basic_stream_descriptor<Executor>;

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

/// A child process, which is killed if it is still running when this object goes.
class Child {
 public:
  explicit Child(const Executor& executor) : pipe_(executor) {}
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  ~Child() {
    if (pid_ != 0 && !status) {
      kill(pid_, SIGKILL);
      waitpid(pid_, nullptr, 0);
    }
  }

  std::error_code start(Command command) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) {
      return {errno, std::generic_category()};
    }
    pipe_.assign(ends[0]);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    if (!command.shares_input) {
      posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    }
    std::vector<std::string> environment = environment_with(command.environment);
    const int error = posix_spawnp(&pid_, command.words[0].c_str(), &actions, nullptr,
                                   as_pointers(command.words).data(), as_pointers(environment).data());
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    return {error, std::generic_category()};
  }

  Task<> finish() {
    constexpr std::size_t longest_output = 1U << 20U;
    boost::system::error_code end_of_output;
    co_await asio::async_read(pipe_, asio::dynamic_buffer(output, longest_output),
                              asio::redirect_error(asio::use_awaitable_t<Executor>(), end_of_output));
    pipe_.close();
    int raw_status = 0;
    while (waitpid(pid_, &raw_status, WNOHANG) == 0) {
      co_await sleep_for(std::chrono::milliseconds(2));
    }
    status = raw_status;
  }

  std::string output;
  std::optional<int> status;

 private:
  Pipe pipe_;
  pid_t pid_ = 0;
};

}  // namespace

Task<CommandResult> output_of(const Command& command, Time deadline) {
  Child child(co_await asio::this_coro::executor);
  if (const std::error_code error = child.start(command)) {
    co_return CommandFailure{"cannot be started: " + error.message(), false};
  }
  co_await first_of(child.finish(), sleep_until(deadline));
  if (!child.status) {
    co_return CommandFailure{"timed out, and was killed"};
  }
  if (*child.status != 0) {
    co_return CommandFailure{WIFEXITED(*child.status)
                                 ? "failed with exit status " + std::to_string(WEXITSTATUS(*child.status))
                                 : "was killed"};
  }
  co_return CommandResult(boost::system::in_place_value, std::move(child.output));
}

}  // namespace ownerguard::async
