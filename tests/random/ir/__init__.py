"""Random LLVM IR, and a model that says what it must compute."""
