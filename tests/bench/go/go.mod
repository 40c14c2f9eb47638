module ownerguard.dev/bench

go 1.19
