// The one place where Beast's parser is compiled.

#include <utility>

#include <boost/beast/src.hpp>
