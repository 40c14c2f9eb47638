// The one place where Asio's own functions are compiled.

#include <utility>

#include <boost/asio/impl/src.hpp>
