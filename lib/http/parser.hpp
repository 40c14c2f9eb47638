#pragma once

#include <utility>

#include <boost/beast/http/basic_parser.hpp>

#include "http/message.hpp"

namespace ownerguard::http {

/// Beast's parser, filling a Message. It stops after the header, so that the caller can vet that first.
template <bool IsRequest>
class Parser final : public boost::beast::http::basic_parser<IsRequest> {
 public:
  using error_code = boost::system::error_code;

  Message message;

  /// Parses `unread`, then `fresh`, as far as the end of the header or of the message. Leaves the rest in
  /// `unread`.
  error_code feed(std::string& unread, std::string_view fresh) {
    const bool had_header = this->is_header_done();
    const bool direct = unread.empty();
    std::string_view bytes = direct ? fresh : unread.append(fresh);
    error_code error;
    while (!bytes.empty() && !error && !this->is_done() && had_header == this->is_header_done()) {
      bytes.remove_prefix(this->put(boost::asio::buffer(bytes.data(), bytes.size()), error));
    }
    if (direct) {
      unread.assign(bytes);
    } else {
      unread.erase(0, unread.size() - bytes.size());
    }
    // Beast limits the header, but would wait without end for the end of a chunk's size line.
    constexpr std::size_t longest_line = 32768;
    if (error == boost::beast::http::error::need_more) {
      return unread.size() > longest_line ? boost::beast::http::error::bad_chunk : error_code();
    }
    return error;
  }

 private:
  using Text = boost::beast::string_view;
  using Field = boost::beast::http::field;

  void on_request_impl(boost::beast::http::verb /*verb*/, Text method, Text target, int /*version*/,
                       error_code& /*error*/) override {
    message.method = method;
    message.target = target;
  }

  void on_response_impl(int status, Text /*reason*/, int /*version*/, error_code& /*error*/) override {
    message.status = status;
  }

  void on_field_impl(Field field, Text /*name*/, Text value, error_code& /*error*/) override {
    if (field == Field::content_type) {
      message.content_type = value;
    } else if (field == Field::etag) {
      message.etag = value;
    } else if (field == Field::retry_after) {
      message.retry_after = value;
    } else if (field == Field::expect) {
      message.expect = value;
    }
  }

  std::size_t on_body_impl(Text bytes, error_code& /*error*/) override {
    message.body.append(bytes.data(), bytes.size());
    return bytes.size();
  }

  std::size_t on_chunk_body_impl(std::uint64_t /*remain*/, Text bytes, error_code& error) override {
    return on_body_impl(bytes, error);
  }

  void on_header_impl(error_code& /*error*/) override {}
  void on_body_init_impl(const boost::optional<std::uint64_t>& /*length*/, error_code& /*error*/) override {}
  void on_chunk_header_impl(std::uint64_t /*size*/, Text /*extensions*/, error_code& /*error*/) override {}
  void on_finish_impl(error_code& /*error*/) override {}
};

}  // namespace ownerguard::http
