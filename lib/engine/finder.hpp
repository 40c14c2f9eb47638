#pragma once

#include <array>
#include <optional>

#include "cluster/index.hpp"
#include "policy/facts.hpp"

namespace ownerguard::engine {

struct Timing {
  async::Time began;  ///< Nothing learnt before this proves a kind unserved.
  async::Time deadline = async::Time::max();
};

/// How many lookups had each result, by kube::Lookup::State.
struct LookupCounts {
  std::array<std::uint64_t, 4> index{};
  std::array<std::uint64_t, 4> live{};
};

/// Answers the policy's questions about the cluster. Arguments must outlive the task.
class Finder {
 public:
  /// A decision that ends in a write of our own takes nothing from the index but namespaces.
  enum class Trust : std::uint8_t { index, live_reads_only };

  Finder(cluster::Source& source, cluster::Index& index, Trust trust)
      : source_(source), index_(index), trust_(trust) {}

  /// The answers that need no I/O.
  std::optional<policy::OwnerFact> owner_at_once(const kube::OwnerReference& reference,
                                                 std::string_view dependent_ns);
  std::optional<policy::KindFact> kind_at_once(std::string_view spelling) const;

  async::Task<policy::OwnerFact> owner(const kube::OwnerReference& reference, const std::string& dependent_ns,
                                       Timing timing);
  async::Task<policy::KindFact> kind(const std::string& spelling, Timing timing);
  async::Task<kube::Lookup> object(const kube::Resource& resource, const std::string& ns,
                                   const std::string& name, async::Time deadline);

  cluster::Source& source() { return source_; }
  const LookupCounts& counts() const { return counts_; }

 private:
  struct Read;

  policy::OwnerFact unserved(const kube::OwnerReference& reference, std::string_view dependent_ns) const;
  std::optional<policy::OwnerFact> approval(const cluster::IndexedKind& kind, const cluster::OwnerKey& key,
                                            std::string_view ns);
  async::Task<policy::OwnerFact> follow(const kube::Resource& resource, const kube::OwnerReference& reference,
                                        const std::string& dependent_ns, Timing timing);
  async::Task<> carry_out(std::shared_ptr<Read> read);

  cluster::Source& source_;
  cluster::Index& index_;
  Trust trust_;
  LookupCounts counts_;
};

}  // namespace ownerguard::engine
