"""What manifests and lock files say: dependencies, the stack, and how to run the tests."""
