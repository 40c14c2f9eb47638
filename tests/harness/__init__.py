"""What the tests share: a real control plane on loopback, the server under test, and clients for both."""
