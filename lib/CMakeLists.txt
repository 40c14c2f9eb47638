# One target for each folder, listed so that each uses only those above it.
ownerguard_library(text fmt::fmt OpenSSL::Crypto)
ownerguard_library(kube text nlohmann_json::nlohmann_json)
ownerguard_library(policy kube)
ownerguard_library(codec kube simdjson::simdjson)
ownerguard_library(admission codec policy)
ownerguard_library(tls OpenSSL::SSL)
ownerguard_library(files codec policy yaml-cpp)
ownerguard_library(telemetry spdlog::spdlog nlohmann_json::nlohmann_json ${PROMETHEUS_CORE})
ownerguard_library(async Boost::headers Threads::Threads)
ownerguard_library(http async telemetry text tls Boost::url)
ownerguard_library(api files http)
ownerguard_library(index api)
ownerguard_library(engine index policy)

target_compile_definitions(async PUBLIC
  BOOST_ASIO_SEPARATE_COMPILATION
  BOOST_ASIO_NO_DEPRECATED
  BOOST_ASIO_RECYCLING_ALLOCATOR_CACHE_SIZE=8 # One request is several coroutine frames deep.
)
# GCC takes the inlined halves of Asio's coroutine allocator for a mismatched pair.
target_compile_options(async PUBLIC $<$<CXX_COMPILER_ID:GNU>:-Wno-mismatched-new-delete>)
target_compile_definitions(http PRIVATE BOOST_BEAST_SEPARATE_COMPILATION)
