# Turns files into a C array of EmbeddedFile (kernels/support/embedded.h), so that the program needs
# no files beside it. Included, it defines gpush_embed; run as a script, it writes the C file.

if(CMAKE_SCRIPT_MODE_FILE)
  string(REPLACE "," ";" FILES "${FILES}")
  set(arrays "")
  set(rows "")
  foreach(file IN LISTS FILES)
    string(MAKE_C_IDENTIFIER "text_${file}" array)
    file(READ "${FOLDER}/${file}" bytes HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
    string(APPEND arrays "static const unsigned char ${array}[] = {${bytes}0};\n")
    string(APPEND rows "  {\"${file}\", (const char *)${array}},\n")
  endforeach()
  file(WRITE "${OUTPUT}" "#include \"kernels/support/embedded.h\"\n${arrays}"
                         "const EmbeddedFile ${NAME}[] = {\n${rows}  {0, 0}};\n")
  return()
endif()

# Embeds the files of `folder` that match the patterns as the array `name`, and sets the variable
# `name` to the generated source.
function(gpush_embed name folder)
  set(folder "${PROJECT_SOURCE_DIR}/${folder}")
  list(TRANSFORM ARGN PREPEND "${folder}/" OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE "${folder}" ${patterns})
  list(TRANSFORM files PREPEND "${folder}/" OUTPUT_VARIABLE paths)
  string(REPLACE ";" "," files "${files}")
  set(output "${PROJECT_BINARY_DIR}/generated/${name}.c")
  add_custom_command(
    OUTPUT "${output}"
    COMMAND ${CMAKE_COMMAND} "-DNAME=${name}" "-DFOLDER=${folder}" "-DFILES=${files}"
            "-DOUTPUT=${output}" -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    DEPENDS ${paths} "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    VERBATIM)
  set(${name} "${output}" PARENT_SCOPE)
endfunction()
