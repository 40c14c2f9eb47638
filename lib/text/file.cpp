#include "text/file.hpp"

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <stdexcept>
#include <system_error>

#include "text/quote.hpp"

namespace ownerguard::text {

std::string read_file(const std::string& path) {
  constexpr std::size_t largest = std::size_t{1} << 30U;
  const std::unique_ptr<FILE, decltype(&std::fclose)> file(std::fopen(path.c_str(), "rbe"), std::fclose);
  std::string content;
  std::array<char, 16384> block{};
  while (file) {
    const std::size_t length = std::fread(block.data(), 1, block.size(), file.get());
    if (length == 0) {
      break;
    }
    if (content.size() + length > largest) {
      throw std::runtime_error(quote(path) + " is larger than the limit of 1 GiB");
    }
    content.append(block.data(), length);
  }
  if (!file || std::ferror(file.get()) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot read " + quote(path));
  }
  return content;
}

}  // namespace ownerguard::text
