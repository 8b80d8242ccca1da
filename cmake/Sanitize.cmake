# A build for testing only: see docs/testing.md. tests/sanitize sets up how its tests are run.

option(GPUSH_SANITIZE "Build with AddressSanitizer, UBSan and leak checking" OFF)

if(GPUSH_SANITIZE)
  # GCC's "undefined" leaves out the conversion of a float that no integer holds.
  add_compile_options(-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
  add_compile_definitions(GPUSH_SANITIZE)
endif()
