#pragma once

#include "api/client.hpp"
#include "codec/streams.hpp"

namespace ownerguard::api {

/// Lists metadata, a page at a time. A watch can start from the result's resourceVersion.
async::Task<Result<codec::ListEnd>> list_all(Client& client, const kube::Resource& resource,
                                             const std::string& ns, const codec::VisitObject& visit);

async::Task<Result<codec::ListEnd>> list_by_name(Client& client, const kube::Resource& resource,
                                                 const std::string& ns, const std::string& name,
                                                 async::Time deadline, const codec::VisitObject& visit);

/// The field selector for one name.
std::string select_name(std::string_view name);

}  // namespace ownerguard::api
