# Writes the bytes of INPUT to OUTPUT as the C++ string `umatscope::kernels::NAME`.
# Hex escapes keep every byte, whatever quotes or line ends the kernel holds.
file(READ ${INPUT} bytes HEX)
string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${bytes}")
file(WRITE ${OUTPUT} "#include \"kernels/Sources.h\"\n"
                     "constinit const std::string_view umatscope::kernels::${NAME} = \"${escaped}\";\n")
