option(GPUSH_SANITIZE "Build with AddressSanitizer, UBSan and leak checking" OFF)

if(GPUSH_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()
