ownerguard_library(runtime api policy)
ownerguard_library(webhook runtime admission engine)
