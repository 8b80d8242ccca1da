#error "this is the tests' own CCCL"
